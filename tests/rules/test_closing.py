"""Who moves, and who is paid."""

from domain.league import island_table, rewards, zones
from domain.league.ledger import Claim, Granted, Owed, reconcile
from tests.rules.given import Given

OPEN = {"id": "open", "weeks": [1]}
UP, DOWN = {"to": "up", "top": 1}, {"to": "down", "bottom": 1}
GOLD = Claim("a", None, None, "gold")


def moves(season):
    return {finish.club: finish.to for finish in zones.finishes(season)[0] if finish.to != "i"}


def test_the_top_goes_up_and_the_bottom_down():
    assert moves(Given("abc", OPEN, moves=[UP, DOWN]).play("open-1", "cab")) == {"c": "up", "b": "down"}


def test_nobody_moves_on_an_island_where_nobody_played():
    assert moves(Given("abc", OPEN, moves=[UP, DOWN], idle="abc").play("open-1", "")) == {}


def test_a_disbanded_club_passes_on_a_place_at_the_top_but_fills_one_at_the_bottom():
    season = Given("abcd", OPEN, moves=[UP, DOWN]).play("open-1", "abcd")
    season.disbanded |= {"a", "d"}
    assert moves(season) == {"b": "up"}


def test_a_move_may_ask_for_a_place_in_a_stage():
    final = {"id": "final", "weeks": [2], "enter": "table", "cut": {"top": 2}, "weight": 0}
    season = Given("abc", OPEN, final, moves=[UP | {"placed_in": "final"}]).play("open-1", "abc")
    assert zones.zones(season, [row.tally for row in island_table.of_island(season)]) == (
        {"a": "final", "b": "final"},
        {"a": 0},
    )
    assert moves(season.play("final-2", "b")) == {"b": "up"}


def test_a_play_off_moves_its_winner_once_it_has_one():
    playoff = {
        "id": "off",
        "enter": "table",
        "cut": {"top": 2},
        "format": "single-elimination",
        "in_table": False,
    }
    season = Given("abc", OPEN, playoff, moves=[UP | {"by": "off"}]).play("open-1", "abc")
    assert moves(season) == {}
    assert moves(season.play("off-2", "ba")) == {"b": "up"}


def test_a_round_pays_by_place_and_a_no_show_gets_nothing():
    prizes = [{"ranks": "1", "items": {"gold": 5}}, {"items": {"gold": 1}}]
    season = Given("abc", OPEN | {"rewards": prizes}).play("open-1", "ab")
    assert rewards.for_round(season, season["open-1"]) == {
        "S1-i-open-1": {GOLD: 6, GOLD._replace(club="b"): 1}
    }


def test_a_season_pays_for_ranks_and_moves_apart():
    up = UP | {"rewards": [{"items": {"gold": 9}}]}
    season = Given("ab", OPEN, moves=[up], rewards=[{"items": {"gold": 2}}]).play("open-1", "a")
    assert rewards.for_season(season, *zones.finishes(season)) == {
        "S1-i.rank": {GOLD: 2},
        "S1-i.move": {GOLD: 9},
    }


def test_an_imported_season_pays_nothing():
    season = Given("ab", OPEN, rewards=[{"items": {"gold": 2}}]).play("open-1", "ab")
    season.imported = True
    assert rewards.for_season(season, *zones.finishes(season)) == {}


def entries(owed, *granted):
    revision, due = reconcile(Owed(owed), granted)
    return revision, [(grant.amount, grant.reverses) for grant in due]


def test_what_was_granted_is_not_granted_again():
    assert entries({GOLD: 5}, Granted(GOLD, 5, 1))[1] == []


def test_another_amount_reverses_the_grant_and_makes_a_new_one():
    assert entries({GOLD: 3}, Granted(GOLD, 5, 1)) == (2, [(-5, 1), (3, None)])


def test_what_was_reversed_can_be_owed_again():
    assert entries({GOLD: 5}, Granted(GOLD, 5, 1), Granted(GOLD, -5, 2, 1)) == (3, [(5, None)])
