"""Placing, restoring and merging clubs, and islands that a rulebook does away with."""

import pytest

from domain.league import island_table, placing, zones
from domain.league.club import BadMerge, Club, Disbanded
from domain.league.club_events import Member
from domain.league.league import League, LeagueCreated
from domain.league.rulebook import Rulebook
from domain.league.rulings import Ruling, landings
from domain.league.succession import BadSuccessor, IslandsLost, island_moves
from tests.rules.given import Given, at, recorded

WEEKLY = {"id": "w", "weeks": [1, 2]}
TIMES = {"locks": "10:00", "draw": "11:00", "starts": "12:00", "ends": "13:00"}


def book(islands, **ends):
    """One letter is an island, the lowest first, and each promotes to the next. `ends` gives last seasons."""
    rules = [
        {"id": name, "stages": [WEEKLY], "last_season": ends.get(name)}
        | {"moves": [{"to": to, "top": 1} for to in islands[level + 1 : level + 2]]}
        for level, name in enumerate(islands)
    ]
    return Rulebook.model_validate({"name": "r", "calendar": {"times": TIMES}, "islands": rules})


def league(rulebook, *, opened=True):
    made = League("")
    made.found(LeagueCreated(timezone="UTC", seed=1, first_season=1, manual_clock=True), rulebook, at(0))
    if opened:
        made.schedule(1, "2027-03", at(0))
        made.open(1, at(0))
    return made


def club(name, members=""):
    made = Club(name)
    made.register(name, None, "x", False, at(0))
    made.change_members([Member(one, one, 1) for one in members], (), 30, at(0))
    return made


@pytest.mark.parametrize(
    ("to", "made", "expected"),
    [
        ({"a": "z", "b": "x"}, [Ruling("b", "x", "a", "y")], {"b": "z"}),
        ({"a": "x", "b": "y"}, [Ruling("b", "x", "a", "z")], {"b": "y"}),
        (
            {"a": "z", "b": "x", "c": "y"},
            [Ruling("b", "x", "a", "z"), Ruling("c", "y", "b", "x")],
            {"c": "z"},
        ),
        ({"b": "x"}, [Ruling("b", "x", "a", "y")], {"b": "y"}),
        ({"a": "z"}, [Ruling("a", "x")], {"a": "x"}),
        ({"a": "z", "b": "x"}, [Ruling("b", "x", "a", "z"), Ruling("b", "y")], {"b": "y"}),
    ],
)
def test_a_merge_goes_by_both_moves_and_a_placing_overrules_what_came_before(to, made, expected):
    assert landings(league(book("xyz")), 2, to, made) == expected


def test_a_club_is_placed_only_between_its_rounds():
    season = Given("abc", WEEKLY, idle="c")
    season.lock(season["w-1"])
    placing.must_be_between_rounds(season, "c")
    with pytest.raises(placing.InARound, match="S1-i-w-1"):
        placing.must_be_between_rounds(season, "a")
    season.play("w-1", "ab")
    placing.must_be_between_rounds(season, "a")


def test_a_club_that_left_is_out_of_the_table_the_cut_and_the_moves():
    final = {"id": "f", "weeks": [3], "enter": "table", "cut": {"top": "50%"}}
    season = Given("abcd", WEEKLY, final, moves=[{"to": "up", "top": 1}, {"to": "down", "bottom": 1}])
    season.play("w-1", "abcd")
    season.left = season.disbanded = {"a"}
    assert season.order() == "bcd"
    assert zones.zones(season, [row.tally for row in island_table.of_island(season)]) == (
        {"b": "f", "c": "f"},
        {"b": 0, "d": 1},
    )
    assert (season.field("w-2"), season.field("f-3")) == ("bcd", "bc")


def test_a_club_that_merged_plays_no_more_but_moves_by_its_rank():
    season = Given("abc", WEEKLY, moves=[{"to": "up", "top": 1}, {"to": "down", "bottom": 1}]).play(
        "w-1", "abc"
    )
    season.absorbed = season.disbanded = {"a", "c"}
    assert season.field("w-2") == "b"
    assert [finish.to for finish in zones.finishes(season)[0]] == ["up", "i", "down"]


def test_a_banned_member_does_not_go_along_in_a_merge():
    going, host = club("a", "pq"), club("b", "r")
    going.bench("q", True, 30, at(1))
    assert going.merge_into(host, 2, 30, "too few", at(1)) == 1
    assert (going.disbanded, going.members, host.roster) == (True, {}, ("p", "r"))
    with pytest.raises(Disbanded):
        host.merge_into(going, 2, 30, "back", at(2))
    with pytest.raises(BadMerge):
        host.merge_into(host, 2, 30, "itself", at(2))


def test_only_the_members_who_left_as_it_disbanded_are_remembered():
    full, empty = club("a", "pq"), club("b", "r")
    full.change_members((), ["q"], 30, at(1))
    empty.change_members((), ["r"], 30, at(1))
    for one in (full, empty):
        one.disband(at(2))
    assert (full.released, empty.released) == (("p",), ())


@pytest.mark.parametrize(
    ("new", "held", "opened", "missing"),
    [
        (book("xYz"), "y", False, "'y' .from season 1"),
        (book("xYz"), "x", True, "'y' .from season 2"),
        (book("Xyz"), "z", True, "'x' .from season 2"),
        (book("xyz", z=3), "x", True, "'z' .from season 4"),
    ],
)
def test_a_rulebook_is_refused_if_clubs_are_on_an_island_that_it_drops_or_can_get_there(
    new, held, opened, missing
):
    ours = league(book("xyz"), opened=opened)
    recorded(ours)
    with pytest.raises(IslandsLost, match=missing):
        ours.adopt(new, at(1), held=held)
    assert recorded(ours) == []


def test_an_island_out_of_reach_may_go_but_then_takes_no_club():
    ours = league(book("xyz"))
    ours.adopt(book("xy"), at(1), held="x")
    with pytest.raises(IslandsLost, match="--move z=ISLAND"):
        ours.must_lead_on("y")
    ours.adopt(book("xy"), at(1), {"z": "y"}, "x")
    ours.must_lead_on("y")


def test_a_change_of_era_that_was_planned_needs_no_word():
    ours = league(book("xyz", y=1, z=4))
    ours.adopt(book("wxyz", y=1, z=4), at(1), held="xyz")
    assert (ours.landing(2, "y"), ours.landing(5, "z")) == ("w", "w")


def test_successors_are_followed_through_rulebooks_and_forgotten_once_an_island_is_back():
    ours = league(book("xyz"))
    ours.adopt(book("xpz"), at(1), {"y": "p"}, "y")
    with pytest.raises(IslandsLost, match="'p'"):
        ours.adopt(book("xqz"), at(1), held="y")
    ours.adopt(book("xqz"), at(1), {"p": "q"}, "y")
    assert ours.landing(2, "y") == "q"
    ours.adopt(book("xyz"), at(1), held="y")
    assert ours.landing(2, "y") == "y"
    with pytest.raises(IslandsLost):
        ours.adopt(book("xqz"), at(1), held="y")


@pytest.mark.parametrize("said", [["w=x"], ["y=w"], ["z=x"], ["y"], ["y=x", "y=z"]])
def test_a_successor_that_makes_no_sense_is_refused(said):
    with pytest.raises(BadSuccessor):
        league(book("xyz")).adopt(book("xz"), at(1), island_moves(said), "y")
