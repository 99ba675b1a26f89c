"""Whole seasons for islands of every size, with ties, no-shows and disbanding."""

from collections import Counter
from datetime import timedelta
from math import ceil
from random import Random

import pytest

from season import MemberInput, ResultInput
from tests.league.builders import make, rules

ISLANDS = ("grey", "bronze", "blue", "moon", "golden")
# Between them, islands that are empty, a walkover, less than their cut, one battlefield and several.
SIZES = [
    dict(zip(ISLANDS, counts, strict=True))
    for counts in ((0, 1, 0, 2, 1), (45, 3, 21, 0, 4), (2, 25, 1, 13, 43))
]
BOOK = rules(cut=("top = 200", "top = 12"), up=("top = 120", "top = 5"))


def run(path, sizes, seed, seasons, short_steps=False):
    league, dice = make(path, months=seasons, options={"rules": BOOK, "seed": seed}, **sizes), Random(seed)
    league.import_members(
        MemberInput(row.club, f"{row.club}-{n}") for row in league.clubs()[::3] for n in (1, 2)
    )
    gone = set()
    for moment in sorted({row.ends for row in league.calendar()}):
        for hours in (150, 23, 22, 21, 10, 1, 0.5) if short_steps else ():
            league.advance(moment - timedelta(hours=hours))
        league.advance(moment)
        if (clubs := league.clubs()) and dice.random() < 0.3:
            gone.add(club := dice.choice(clubs).club)
            league.disband(club)
        league.import_results(
            ResultInput(f.battlefield, club, status="no-show")
            if dice.random() < 0.15
            else ResultInput(f.battlefield, club, dice.randrange(3))
            for f in league.fixtures(open=True)
            for club in f.clubs
        )
    return league, gone


@pytest.mark.parametrize(("seed", "sizes"), list(enumerate(SIZES)))
def test_what_holds_in_every_season(tmp_path, seed, sizes):
    league, gone = run(tmp_path, sizes, seed, seasons=2)
    assert [row.state for row in league.seasons()] == ["closed"] * 2
    expected = {f"{island}{n:03}": island for island, count in sizes.items() for n in range(1, count + 1)}
    for number in (7, 8):
        rows = league.standings(season=number)
        assert len({row.club for row in rows}) == len(rows)
        assert {r.club: r.island for r in rows if r.club not in gone} == {
            c: expected[c] for c in expected.keys() - gone
        }
        for island in ISLANDS:
            ranks = [row.rank for row in rows if row.island == island]
            assert ranks == list(range(1, len(ranks) + 1))
        fixtures, island_of = league.fixtures(season=number), {row.club: row.island for row in rows}
        assert (
            max(Counter((f.starts.date(), club) for f in fixtures for club in f.clubs).values(), default=1)
            == 1
        )
        assert all(island_of[club] == f.island and len(f.clubs) <= 20 for f in fixtures for club in f.clubs)
        nobody_is_out_before_a_second_defeat(league, number, gone)
        expected |= {move.club: move.to for move in league.moves(season=number)}
    rewards = league.rewards()
    assert (
        len({r.key for r in rewards})
        == len({(r.source, r.club, r.member, r.item) for r in rewards})
        == len(rewards)
    )
    placed = {(r.battlefield[:-4], r.club) for r in league.results() if r.place}
    assert {(r.source, r.club) for r in rewards if "." not in r.source} == placed
    assert league.check_replay() == []


def nobody_is_out_before_a_second_defeat(league, number, gone):
    results = league.results(season=number, island="golden")
    drawn, defeats = Counter(row.battlefield for row in results), Counter()
    finalists = {row.club for row in results if row.stage == "final"}
    for row in results:
        # In week 4 of the losers' side, and past ten in week 3 of the winners', only the final's places are wins.
        last_chance = (row.stage, row.week) == ("losers", 4)
        won = (
            row.club in finalists
            if last_chance
            else row.place and row.place <= ceil(drawn[row.battlefield] / 2)
        )
        defeats[row.club] += row.stage != "final" and not won
    for club in {row.club for row in league.standings(season=number, island="golden")} - finalists - gone:
        assert defeats[club] >= 2


def test_one_long_advance_equals_many_short_ones(tmp_path):
    long, _ = run(tmp_path / "long.db", SIZES[1], 1, seasons=1)
    short, _ = run(tmp_path / "short.db", SIZES[1], 1, seasons=1, short_steps=True)
    assert long.history() == short.history()


def test_one_advance_over_three_seasons_equals_one_a_day(tmp_path):
    alone = dict.fromkeys(("grey", "blue"), 1)
    long, short = make(tmp_path / "a.db", months=3, **alone), make(tmp_path / "b.db", months=3, **alone)
    end = long.advance("2027-06-01").now
    for days in range(92, -1, -1):
        short.advance(end - timedelta(days=days))
    assert [row.state for row in long.seasons()] == ["closed"] * 3
    assert long.history() == short.history()
