"""Odds in tournaments: what the rules alone decide, and futures that end as the stored season does."""

import os
import random
from dataclasses import replace
from functools import partialmethod
from pathlib import Path

import pytest

import season
from season import ClubInput, FixtureInput, MatchInput
from season.odds import futures, real
from season.odds.luck import Luck
from tests.cli.conftest import season as shell  # noqa: F401
from tests.league.builders import ids
from tests.odds.engine import fickle, position_of
from tests.odds.test_agreement import assert_same, assert_within_bounds
from tests.tournaments.books import (
    DAILY,
    KNOCKOUT,
    LEAGUE,
    OPEN,
    START,
    book,
    entered,
    island,
    one,
    started,
    win,
)
from tests.tournaments.test_any_field import Evening
from tests.tournaments.test_lists import listed, make
from tests.web.servers import serving

DEPTH = int(os.environ.get("SEASON_ODDS_DEPTH", 1))
USA = Path(__file__).parents[2] / "fixtures" / "rulebooks" / "world-cup-1994.toml"
POINTS = ["points", "difference", "seed"]
PLAIN = {"id": "league", "enter": "all", "format": "round-robin"}
GROUPS = LEAGUE | {"groups": 2, "draw": "snake"}
HALF = {"format": "round-robin", "enter": "table", "carry": {"of": "league", "share": "50%"}, "table": POINTS}
PLAY_OFF = KNOCKOUT | {"in_table": False, "legs": 2, "slots": [{"rank": 3}, {"rank": 2, "island": "low"}]}


def pyramid(**options):
    up = [{"to": "high", "top": 1}, {"to": "high", "top": 1, "by": "ko", "on": "high"}]
    down = [{"to": "low", "bottom": 1}, {"to": "low", "bottom": 1, "by": "ko"}]
    low, high = (
        island("low", PLAIN, table=POINTS, moves=up),
        island("high", PLAIN, PLAY_OFF, table=POINTS, moves=down),
    )
    return book(low, high, **options)


BOOKS = {
    "cup": ("cup", 6),
    "double-cup": ("double-cup", 5),
    "swiss": ("swiss", 5),
    "league": (one(PLAIN, table=POINTS), 5),
    "legs": (one(OPEN | {"legs": 2, "away_goals": True, "third_place": True}), 5),
    "games": (one(OPEN | {"best_of": 3, "ties": {"final": {"best_of": 5}}}, table=["progress", "seed"]), 6),
    "groups": (one(GROUPS, KNOCKOUT | {"slots": ["1A", "2B", "1B", "2A"]}), 7),
    "thirds": (one(GROUPS, KNOCKOUT | {"slots": ["1A", {"rank": 2, "best": 1}, "1B", "bye"]}), 6),
    "cut": (one(GROUPS, KNOCKOUT | {"enter": "table", "cut": {"top": 4, "of": "league"}}), 6),
    "dated": (one(GROUPS, KNOCKOUT | {"slots": ["1A", "2B", "1B", "2A"]}, calendar=DAILY), 6),
    "split": (
        one(
            LEAGUE,
            HALF | {"id": "top", "cut": {"top": 3, "of": "league"}},
            HALF | {"id": "rest", "beside": "top", "cut": {"top": 2, "skip": 3, "of": "league"}},
        ),
        5,
    ),
    "pyramid": (pyramid(), 8),
}


def field(where, rules, clubs):
    league = season.create(where / "season.db", rules=rules, seed=1, manual_clock=START)
    homes = [row.island for row in league.islands()]
    names = ids("c", clubs)
    league.import_clubs(ClubInput(c, island=homes[n % len(homes)], seed=n + 1) for n, c in enumerate(names))
    return league


def luck_of(position, count, seed, absence=0.1):
    model = fickle(len(position.clubs), absence)
    model.linked = {name: fickle(len(other.clubs), absence) for name, other in position.linked.items()}
    return Luck(model, count, seed)


def report(league, row, future):
    number = [clubs for _, clubs in future.pairings(row.round)].index(row.clubs)
    home, away = lines = future.records[row.round].results[number]
    if home.score == away.score and home.penalties is None and {home.place, away.place} == {1, 2}:
        return league.import_results(
            season.ResultInput(row.battlefield, x.club, x.score, x.place) for x in lines
        )
    sides = [part for line in lines for part in (line.club, line.status or line.score)]
    kicks = None if home.penalties is None else (home.penalties, away.penalties)
    return league.report(*sides, penalties=kicks, battlefield=row.battlefield)


@pytest.mark.parametrize("seed", range(DEPTH))
@pytest.mark.parametrize("name", BOOKS)
def test_from_any_moment_a_future_ends_as_the_stored_season_does(tmp_path, name, seed):
    """Results come in any order. Once in a while a club is banned, and another future is then followed."""
    league, dice = field(tmp_path, *BOOKS[name]), random.Random(f"{name}{seed}")
    league.start()
    islands, seen, ban_at = [row.island for row in league.islands()], [], dice.randrange(12)
    while league.about().season:
        now = league.about().now
        if not (waiting := [row for row in league.fixtures(open=True) if (row.starts or now) <= now]):
            league.advance(league.health().next_due)
            continue
        if len(seen) == ban_at * len(islands):
            league.ban_club(dice.choice(league.clubs()).club, reason="a test")
            seen, ban_at = [], -1
            continue
        seen += [position_of(league, name) for name in islands]
        row = dice.choice(waiting)
        report(league, row, next(real.played(seen[-1], luck_of(seen[-1], 1, seed)))[row.island])
    moved = {row.club: row.to for row in league.moves()}
    for position in seen:
        rules = position.rules
        truth = {
            row.club: (row.rank, moved.get(row.club, rules.id)) for row in league.standings(island=rules.id)
        }
        play, ways = (
            futures.player(position, luck_of(position, 1, 0).model)[0],
            [*(m.to for m in rules.moves), rules.id],
        )
        ending = play(luck_of(position, 1, seed))
        assert {
            c: (ending.rank[0, at], ways[ending.move[0, at]]) for c, at in position.index.items()
        } == truth
        assert_within_bounds(position, play(luck_of(position, 6 * DEPTH, seed + 1, absence=0.25)))


class Watched(Evening):
    def check(self, waiting):
        if position := position_of(self.league, self.league.islands()[0].island):
            assert_within_bounds(
                position, real.play(position, luck_of(position, 3, len(waiting), absence=0.25))
            )


@pytest.mark.parametrize("seed", range(DEPTH))
@pytest.mark.parametrize(
    "name", ["cup", "double-cup", "swiss", "two legs", "groups", "swiss groups", "dated"]
)
def test_no_future_contradicts_a_verdict_after_corrections_late_entries_and_departures(tmp_path, name, seed):
    Watched(tmp_path, name, 7, seed).play()


def test_a_play_off_with_a_guest_has_odds_between_its_legs(tmp_path):
    league = field(tmp_path, *BOOKS["pyramid"])
    league.start()
    while (row := league.fixtures(open=True)[0]).round != "S1-high-ko-final-leg2":
        league.report(min(row.clubs), 9, max(row.clubs), 0, battlefield=row.battlefield)
    # The guest, c004, leads by nine: it was second of the even numbers, and c005 third of the odd.
    assert sorted(row.clubs) == ["c004", "c005"]
    assert chances(league, "promotion", futures=100, island="low")["c004"] > 0.7


def chances(league, kind="first", futures=600, **which):
    """A verdict where there is one."""
    rows = league.odds(futures=futures, **which)
    return {row.club: getattr(row, f"{kind}_verdict") or getattr(row, kind) for row in rows}


def about(*values):
    return [pytest.approx(value, abs=0.06) if isinstance(value, float) else value for value in values]


@pytest.mark.parametrize(
    "rules", ["cup", one(OPEN | {"legs": 2, "away_goals": True}), one(OPEN | {"best_of": 5})]
)
def test_equal_players_have_equal_chances_before_the_start(tmp_path, rules):
    league = entered(tmp_path, rules, "abcd")
    before = league.about().events
    assert list(chances(league).values()) == about(0.25, 0.25, 0.25, 0.25)
    assert league.about().events == before


def test_a_bye_is_one_match_less_to_lose_until_a_late_entrant_takes_it(tmp_path):
    league = started(tmp_path, "cup", "abc")
    bye = next(row for row in league.odds(futures=600) if row.club == "a")
    assert [bye.finishes[2], sum(bye.finishes[:2])] == about(0, 1.0)
    assert 0.38 < bye.first < 0.54
    league.import_clubs([ClubInput("d")])
    assert list(chances(league).values()) == about(0.25, 0.25, 0.25, 0.25)


def test_who_is_out_cannot_win_until_the_score_is_put_right(tmp_path):
    league = started(tmp_path, "cup", "abcd")
    win(league, "ad")
    assert [club for club, chance in chances(league, futures=50).items() if chance == "out-of-reach"] == ["d"]
    semi = league.fixtures(club="a")[0].battlefield
    league.amend([MatchInput("a", "d", 0, 1, battlefield=semi)], reason="a slip", published="redo")
    assert [club for club, chance in chances(league, futures=50).items() if chance == "out-of-reach"] == ["a"]
    win(league, "bc", "db")
    assert chances(league, futures=50) == dict.fromkeys("abc", "out-of-reach") | {"d": "clinched"}


def test_a_club_that_has_withdrawn_is_in_no_future(tmp_path):
    league = entered(tmp_path, "swiss", "abcde")
    league.withdraw("a")
    assert chances(league, futures=50)["a"] == 0
    league.start()
    assert chances(league, futures=50)["a"] == 0


def test_two_wins_in_a_group_of_four_can_be_enough(tmp_path):
    league = started(tmp_path, BOOKS["groups"][0], "abcdefgh")
    win(league, "ae", "ah", "de", "dh")
    odds = chances(league, "qualify", futures=600)
    assert [odds[club] for club in "adeh"] == ["clinched", "clinched", "out-of-reach", "out-of-reach"]
    assert sum(odds[club] for club in "bcfg") == pytest.approx(2)


def test_a_slot_that_a_correction_kept_stays_with_its_club(tmp_path):
    league = started(tmp_path, BOOKS["groups"][0], "abcdef")
    win(league, "ad", "ae", "de", "bc", "bf", "cf")
    match = next(row.battlefield for row in league.fixtures(club="d") if "e" in row.clubs)
    league.amend([MatchInput("e", "d", 1, 0, battlefield=match)], reason="a slip", published="keep")
    odds = chances(league, "qualify", futures=50)
    assert (odds["d"], odds["e"]) == ("clinched", "out-of-reach")


def test_as_many_go_up_by_a_play_off_as_come_down(tmp_path):
    league = field(tmp_path, *BOOKS["pyramid"])
    league.start()
    rows = league.odds(futures=200)
    up, down = sum(row.promotion or 0 for row in rows), sum(row.relegation or 0 for row in rows)
    assert up == pytest.approx(down) == pytest.approx(1.5, abs=0.12)
    assert [row for row in rows if row.island == "low"] == league.odds(island="low", futures=200)


@pytest.mark.parametrize(("rules", "teams"), [("world-cup", 32), (USA, 24)])
def test_sixteen_go_through_and_one_wins_the_world_cup(shell, tmp_path, rules, teams):  # noqa: F811
    entered(tmp_path, rules, ids("t", teams)).close()
    rows = shell.json("odds --futures 20")
    assert [sum(row[kind] for row in rows) for kind in ("qualify", "first")] == pytest.approx([16, 1])
    shell("start")
    assert "in knockout" in shell("odds --futures 20")


def test_the_route_gives_odds_before_the_start(tmp_path, monkeypatch):
    monkeypatch.setattr(season.League, "odds", partialmethod(season.League.odds, futures=600))
    with serving(entered(tmp_path, "cup", ["grey001", "b"])) as site:
        rows = site.anyone.get("/api/odds").json()["items"]
    assert [row["first"] for row in rows] == about(0.5, 0.5)


@pytest.mark.parametrize(("rows", "by_real_rules"), [(listed(5), False), (listed(5)[:10], True)])
def test_a_list_is_played_to_its_end_whether_or_not_it_gives_the_last_matches(tmp_path, rows, by_real_rules):
    """A has 15 points, B 9, C 6 and D none. The last round is D v A and C v B."""
    league = make(tmp_path)
    league.import_fixtures(rows)
    a, b, c, d = league.odds(futures=300)
    assert (a.first, d.finishes[3], bool(a.fallback)) == (1, 1, by_real_rules)
    assert a.first_verdict == (None if by_real_rules else "clinched")
    assert sum(b.finishes[1:3]) == sum(c.finishes[1:3]) == 1
    assert 0 < c.finishes[1] < 0.5


def test_arrays_play_a_list_as_the_real_rules_do_though_its_first_match_was_put_off(tmp_path):
    league, rows = make(tmp_path), listed(3)
    league.import_fixtures(
        [replace(rows[0], home_score=None, away_score=None, date=None, time=None), *rows[1:]]
    )
    position = position_of(league, "league")
    play, fallback = futures.player(position, luck_of(position, 1, 1).model)
    assert fallback is None
    assert_same(play(luck_of(position, 20, 1)), real.play(position, luck_of(position, 20, 1)))


@pytest.mark.parametrize(
    ("rules", "rows", "played"),
    [
        ("football", listed(2)[:3], [6] * 4),
        ("swiss", listed(1, ["ad bc"]), [2] * 4),
        (
            BOOKS["split"][0],
            [FixtureInput("a", "b", 1, 0), FixtureInput("d", "c", 1, 0), FixtureInput("e", "a", 1, 0)],
            [6, 6, 6, 5, 5],
        ),
    ],
)
def test_a_future_plays_the_matches_that_a_list_lacks(tmp_path, rules, rows, played):
    league = make(tmp_path, rules)
    league.import_fixtures(rows)
    position = position_of(league, league.islands()[0].island)
    (future,) = next(real.played(position, luck_of(position, 1, 1))).values()
    assert sorted((tally.played for tally in future.tallies()), reverse=True) == played
    assert_within_bounds(position, real.play(position, luck_of(position, 20, 2)))
