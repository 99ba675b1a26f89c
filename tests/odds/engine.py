"""The real engine, on a real database, living through one future's luck."""

from unittest.mock import patch

import numpy as np

import season
from season import ClubInput, ResultInput
from season.odds import reading
from season.odds.luck import Model
from season.odds.real import Lots
from tests.league.builders import BEFORE, MONTH, ids


def fickle(clubs, absence=0.15):
    """Equal clubs that often stay away, and whose scores often tie."""
    same = np.ones(clubs)
    return Model(0 * same, 0 * same, 0.85 * same, absence * same, usual_score=5, score_spread=1.5)


def league_of(folder, book, island, clubs):
    league = season.create(folder / "league.db", rules=book, seed=1, manual_clock=BEFORE)
    regions = ["north", "north", "south", None, "north", "east", "south", "west"]
    league.import_clubs(
        ClubInput(club, None, regions[n % 8], island, auto_signup=True)
        for n, club in enumerate(ids("c", clubs))
    )
    league.schedule(MONTH)
    return league


def position_of(league, island):
    found = league._handle.read(reading.open_season, island)
    return found[0].position if found else None


def live_through(league, island, luck, disband_at=None):
    """Play the open season, and return the positions on the way since a club last disbanded."""
    start = position_of(league, island)
    clubs, seen, stops = start.clubs, [start], iter(range(1000))
    gone = set()

    def day(name):
        return luck.on(next(draft for draft in seen[-1].drafts if draft.round == name))

    def look():
        if position_of(league, island) and next(stops) == disband_at:
            gone.add(clubs[disband_at % len(clubs)])
            league.disband(*gone)
            seen.clear()
        if position := position_of(league, island):
            seen.append(position)

    def dice(_seed, _purpose, name):
        return Lots(dict(zip(clubs, day(name).lot[0].tolist(), strict=True)))

    def advance(moment):
        league.advance(max(moment, league.about().now))
        look()

    with patch("season.league.stored.Dice", dice):
        while league.about().season == start.season:
            left = [row for row in league.calendar() if row.state != "settled"]
            rounds = [row for row in left if row.week == min(row.week for row in left)]
            for row in (row for row in rounds if row.signup_opens and row.island == island):
                advance(row.signup_opens)
                for club, comes in zip(clubs, day(row.round).signs_up[0], strict=True):
                    if not comes and club not in gone and league.status(club).round == row.round:
                        league.withdraw(club)
            advance(min(row.locks for row in rounds))
            league.advance(max(row.ends for row in rounds))
            due = [fixture for fixture in league.fixtures(open=True) if fixture.state == "overdue"]
            for half in filter(None, (due[::2], due[1::2])):
                league.import_results(
                    [line for one in half for line in _result(start, one, day(one.round), luck.model)]
                )
                look()
    return seen


def _result(position, fixture, day, model):
    seats, stage = [position.index[club] for club in fixture.clubs], position.rules.stage(fixture.stage)
    form, absent = day.form[0, seats], day.absent[0, seats]
    scores = model.scoreline(form[0] - form[1]) if stage.head_to_head else model.scores(form)
    places = [None] * len(seats)
    if stage.knockout and scores[0] == scores[1] and not absent.any():
        places = [1, 2] if form[0] > form[1] else [2, 1]
    for club, score, place, away in zip(fixture.clubs, scores.tolist(), places, absent, strict=True):
        yield ResultInput(fixture.battlefield, club, *((None, None, "no-show") if away else (score, place)))
