"""Placings, restorings and merges among results and corrections, under every kind of rulebook."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from functools import partial
from random import Random

import pytest

import season
from season import ClubInput, MemberInput
from tests.league.builders import in_order
from tests.simulation import setups

WHY = {"reason": "chance"}


def meddle(league, dice, clubs):
    club, other = dice.sample(clubs, 2)
    played = [f for f in league.fixtures(club=club) if f.state == "finished"]
    choice = dice.choice(("keep", "redo-unplayed"))
    with suppress(season.Refusal):
        match dice.choice(
            ("place", "place", "place", "merge", "disband", "restore", "restore", "amend", "amend")
        ):
            case "place":
                league.place_club(club, dice.choice(league.islands()).island, **WHY)
            case "merge":
                league.merge_club(club, other, **WHY)
            case "disband":
                league.disband(club)
            case "restore":
                gone = [row.club for row in league.clubs(disbanded=True) if row.island is None]
                league.restore_club(dice.choice(gone or clubs), **WHY)
            case "amend" if played:
                league.amend(shuffled(dice.choice(played), dice), published=choice, **WHY)


def shuffled(fixture, dice):
    return in_order(fixture.battlefield, dice.sample(fixture.clubs, len(fixture.clubs)))


def check_tables(league, number):
    """A club has one row, on its island, with the points of its results there."""
    rows, earned = league.standings(season=number), Counter()
    for result in league.results(season=number):
        earned[result.island, result.club] += result.points
    assert {row.club: row.points for row in rows} == {row.club: earned[row.island, row.club] for row in rows}
    assert len(rows) == len({row.club for row in rows})
    assert {(row.club, row.island) for row in league.clubs()} <= {(row.club, row.island) for row in rows}
    with ThreadPoolExecutor(1) as executor:
        odds = league.odds(futures=3, executor=executor)
    assert [(row.club, row.rank) for row in odds] == [(row.club, row.rank) for row in rows]
    for row, question in (
        (row, question) for row in odds for question in ("promotion", "relegation", "first")
    ):
        proven = {"clinched": 1, "out-of-reach": 0}.get(getattr(row, f"{question}_verdict"))
        assert proven in (None, getattr(row, question))


@pytest.mark.parametrize("seed", range(4))
def test_every_table_stays_true(tmp_path, seed):
    dice = Random(seed)
    book = [partial(setups.grand_line, big=False), *setups.MATCHES.values()][seed % 4](dice)
    league = season.create(
        tmp_path / "league.db", rules=setups.as_file(book), seed=1, manual_clock="2027-02-28"
    )
    islands, clubs = [row.island for row in league.islands()], [f"c{number}" for number in range(9)]
    league.import_clubs(ClubInput(club, island=dice.choice(islands), auto_signup=True) for club in clubs)
    league.import_members(MemberInput(club, f"{club}-1") for club in clubs)
    league.schedule("2027-03", months=2)
    seen = {}
    for _ in range(30):
        for _ in range(2):
            meddle(league, dice, clubs)
        about, due = league.about(), league.health().next_due
        if about.season is None or league.seasons()[-1].state == "closed":
            break
        check_tables(league, about.season)
        seen[about.now, about.season] = [
            (r.island, r.club, r.points) for r in league.standings(season=about.season)
        ]
        ends = [
            r.ends
            for r in league.calendar(season=about.season)
            if r.ends > about.now and r.state != "settled"
        ]
        league.advance(dice.choice((due, None, None)) or min(ends, default=about.now + timedelta(1)))
        for fixture in league.fixtures(open=True):
            if fixture.state == "overdue":
                league.import_results(shuffled(fixture, dice))
        assert not [item for item in league.health().waiting if item.state == "failed"]
    for (then, number), rows in seen.items():
        assert [(r.island, r.club, r.points) for r in league.standings(season=number, as_of=then)] == rows
    for club in clubs:
        league.voyage(club)
    assert league.check_replay() == []
