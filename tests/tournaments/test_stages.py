"""Groups, slots and stages side by side. A club is one letter, and seeds go by the alphabet."""

from itertools import combinations
from string import ascii_lowercase

import pytest

import season
from domain.league.groups import kept_apart
from domain.league.pairing.bracket import seeding
from season import BadInput, ClubInput, MatchInput
from season.files.rulebook import load_rulebook
from tests.cli.shell import ROOT
from tests.tournaments import books
from tests.tournaments.books import (
    KNOCKOUT,
    LEAGUE,
    OPEN,
    book,
    by_name,
    island,
    matches,
    one,
    ranks,
    started,
    win,
)

SNAKE = LEAGUE | {"groups": 2, "draw": "snake"}
CROSSED = KNOCKOUT | {"slots": ["1A", "2B", "1B", "2A"]}


def groups(league):
    found = {}
    for row in league.standings(stage="league"):
        found[row.group] = "".join(sorted(found.get(row.group, "") + row.club))
    return found


def test_groups_go_by_snake_around_those_that_are_given(tmp_path):
    assert groups(started(tmp_path, one(SNAKE | {"groups": 3}), "abcdefgh")) == {
        "A": "afg",
        "B": "beh",
        "C": "cd",
    }
    league = books.entered(str(tmp_path / "given.db"), one(SNAKE), "abcd")
    league.import_clubs([ClubInput("a", group="B"), ClubInput("b", group="B")])
    league.start()
    assert groups(league) == {"A": "cd", "B": "ab"}


def test_by_lot_each_group_has_one_club_from_each_pot(tmp_path):
    draws = [
        groups(started(str(tmp_path / f"{n}.db"), one(LEAGUE | {"groups": 3}), "abcdefghi", n))
        for n in range(4)
    ]
    for group in (group for draw in draws for group in draw.values()):
        assert [ascii_lowercase.index(club) // 3 for club in group] == [0, 1, 2]
    assert len({draw["A"] for draw in draws}) > 1


def test_a_match_opens_when_its_own_groups_are_over(tmp_path):
    slots = ["1A", "1B", "1C", "1D"]
    league = started(tmp_path, one(SNAKE | {"groups": 4}, KNOCKOUT | {"slots": slots}), "abcdefgh")
    win(league, "ah", "cf")
    assert [league.status(club).state for club in "ahb"] == ["qualified", "out", "drawn"]
    win(league, "gb")
    assert [sorted(pair) for pair in matches(league)] == [["a", "g"], ["d", "e"]]


def test_a_deduction_counts_in_its_group(tmp_path):
    league = started(tmp_path, one(SNAKE, CROSSED), "abcd")
    win(league, "ad")
    before = books.tick(league)
    league.adjust("a", -4, reason="an ineligible player")
    win(league, "bc")
    assert matches(league) == ["ba", "dc"]
    assert ranks(league, group="A") == "1d 2a"
    assert ranks(league, group="A", as_of=before) == "1a 2d"


def test_after_a_kept_correction_no_club_fills_two_slots(tmp_path):
    slots = ["1A", "1B", "2A", "1C"]
    league = started(tmp_path, one(SNAKE | {"groups": 3}, KNOCKOUT | {"slots": slots}), "abcdef")
    win(league, "af", "be")
    league.amend([MatchInput("f", "a", 1, 0)], reason="swapped", published="keep")
    win(league, "cd")
    assert matches(league) == ["ab", "fc"]


@pytest.mark.parametrize(("count", "each"), [(count, 2) for count in range(2, 10)] + [(2, 4), (4, 4), (8, 4)])
def test_clubs_of_one_group_meet_as_late_as_they_can(count, each):
    places = {f"{group}-{place}": (group, place) for place in range(each) for group in range(count)}
    seats = kept_apart(list(places), places)
    assert [places[club][1] for club in seats] == [place for _, place in places.values()]
    line = seeding(len(seats))
    parts = {club: line.index(seat) * each // len(line) for seat, club in enumerate(seats)}
    assert all(parts[a] != parts[b] for a, b in combinations(seats, 2) if places[a][0] == places[b][0])


def test_the_halves_of_a_split_carry_points_and_keep_their_order(tmp_path):
    half = LEAGUE | {"enter": "table", "carry": {"of": "league", "share": "1/2"}, "legs": 3}
    top, bottom = (
        half | {"id": "top", "cut": {"top": 2}},
        half | {"id": "low", "cut": {"skip": 2, "top": 2}, "beside": "top"},
    )
    league = started(tmp_path, one(LEAGUE, top, bottom), "abcd")
    win(league, *combinations("abcd", 2))
    assert {row.week for row in league.fixtures(open=True)} == {4, 5, 6}
    by_name(league)
    # 9, 6, 3 and 0 points are halved and rounded up, and the winners of the halves add 9.
    halves = [(row.club, row.points) for name in ("top", "low") for row in league.standings(stage=name)]
    assert (halves, ranks(league)) == ([("a", 14), ("b", 3), ("c", 11), ("d", 0)], "1a 2b 3c 4d")


def test_a_slot_may_take_a_side_of_an_earlier_match(tmp_path):
    first = KNOCKOUT | {"id": "play-in", "slots": [{"rank": 3}, {"rank": 4}], "in_table": False}
    last = KNOCKOUT | {"slots": [{"rank": 1}, [{"rank": 2}, {"winner": "final", "of": "play-in"}]]}
    league = started(tmp_path, one(LEAGUE, first, last), "abcd")
    win(league, *combinations("abcd", 2), "dc")
    assert matches(league) == ["bd"]


def test_a_correction_on_one_island_reaches_the_play_off_on_another(tmp_path):
    league = season.create(tmp_path / "two.db", rules=ROOT / "fixtures/rulebooks/relegation-play-off.toml")
    league.import_clubs(ClubInput(club, island="first" if club < "d" else "second") for club in "abcdef")
    league.start()
    win(league, *combinations("def", 2), "ab", "ac")
    assert [row.stage for row in league.fixtures(open=True)] == ["league"]
    win(league, "bc")
    assert league.status("b").round == "S1-second-play-off-final-leg1"
    win(league, "be", "be")
    assert {(row.club, row.to) for row in league.moves()} == {("c", "second"), ("d", "first")}
    league.amend([MatchInput("c", "b", 1, 0)], reason="swapped", published="redo")
    win(league, "ec", "ec")
    assert {row.club: row.to for row in league.moves()} == dict(
        zip("bcde", ["second"] * 2 + ["first"] * 2, strict=True)
    )
    assert not league.check_replay()


def test_a_swiss_takes_a_late_entrant_and_lets_one_sit_a_round_out(tmp_path):
    league = books.entered(tmp_path, "swiss", "abcdefgx")
    league.withdraw("x")
    league.start()
    league.import_clubs([ClubInput("h")])
    league.withdraw("a")
    by_name(league)
    rounds = [{row.club for row in league.results(week=week)} for week in (1, 2, 3)]
    assert ["".join(sorted(clubs)) for clubs in rounds] == ["abcdefg", "bcdefgh", "abcdefgh"]


def foreign(name, other):
    play_off = KNOCKOUT | {
        "in_table": False,
        "slots": [{"rank": 1}, {"rank": 1, "of": "ko", "island": other}],
    }
    return island(name, LEAGUE, play_off)


BEST = KNOCKOUT | {"slots": ["1A", {"rank": 2, "best": 1}]}
SEMIS = KNOCKOUT | {"id": "semis", "slots": ["1A", "2B", "1B", "2A"]}
CUT = LEAGUE | {"id": "top", "enter": "table", "cut": {"top": 3}}


@pytest.mark.parametrize(
    ("rules", "key", "cause"),
    [
        (one(SNAKE, KNOCKOUT | {"slots": ["1A", "1C"]}), "slots", "nothing fills it: there is no group 'C'"),
        (one(LEAGUE, CROSSED), "slots", "nothing fills it: no stage before it has groups"),
        (one(SNAKE, KNOCKOUT | {"slots": ["1A", {"rank": 2, "best": 3}]}), "slots", "has 2 groups"),
        (
            one(LEAGUE, CUT, KNOCKOUT | {"slots": [{"rank": n, "of": "top"} for n in (1, 4)]}),
            "slots",
            "up to 3",
        ),
        (
            one(SNAKE, SEMIS, KNOCKOUT | {"slots": ["3A", {"loser": "W2-1", "of": "semis"}]}),
            "slots",
            "no match 'W2-1'",
        ),
        (one(SNAKE, BEST | {"allocation": {"A": "A"}}), "allocation", "from the groups B"),
        (one(SNAKE, KNOCKOUT | {"slots": ["1A", "1A"]}), "slots", "one club could fill both"),
        (
            one(SNAKE, KNOCKOUT | {"slots": ["2A", {"rank": 2, "best": 1}]}),
            "slots",
            "one club could fill both",
        ),
        (
            one(SNAKE, SEMIS, KNOCKOUT | {"slots": ["2A", {"loser": "W1-2", "of": "semis"}]}),
            "slots",
            "could fill both",
        ),
        (
            one(
                SNAKE, SEMIS, KNOCKOUT | {"slots": [{"winner": m, "of": "semis"} for m in ("W1-1", "final")]}
            ),
            "slots",
            "both",
        ),
        (
            one(LEAGUE, CUT, CUT | {"id": "low", "beside": "top", "cut": {"skip": 2, "top": 3}}),
            "beside",
            "in both",
        ),
        (one(LEAGUE, KNOCKOUT | {"slots": [{"rank": 1}, {"rank": 2, "of": "ko"}]}), "slots", "a circle"),
        (book(foreign("north", "south"), foreign("south", "north")), "slots", "a circle: 'ko' of"),
        (one(OPEN | {"slots": [1, 2, 3]}), "slots", "2, 4, 8… slots, not 3"),
        (one(OPEN | {"slots": [1, 3]}), "slots", "seed 2 has no slot"),
        (one(OPEN | {"slots": [1, "A1"]}), "slots", "'A1' is not a slot"),
        (one(OPEN | {"ties": {"semis": {"best_of": 3}}}), "ties", "no round 'semis'"),
    ],
)
def test_a_mistake_is_refused_with_its_line(rules, key, cause):
    with pytest.raises(BadInput) as refusal:
        load_rulebook(rules)
    problem = refusal.value.problems[0]
    line = int(problem.where.split("line ")[1].split(",")[0].split(":")[0].split()[0])
    assert cause in problem.cause
    assert rules.data.decode().splitlines()[line - 1].startswith(key)
