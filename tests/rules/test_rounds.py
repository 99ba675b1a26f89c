"""Who meets whom, and who goes on."""

from domain.league import routes
from tests.rules.given import Given

OPEN = {"id": "open", "weeks": [1]}
UPPER = {"id": "upper", "weeks": [2], "enter": "routes"}
CUP = {"id": "cup", "enter": "all", "format": "single-elimination"}


def onward(season, name):
    return "".join(sorted(season.sent_on([season[name].id])))


def test_battlefields_differ_in_size_by_at_most_one():
    assert sorted(map(len, Given("abcdefg", OPEN | {"size": 3}).drawn("open-1"))) == [2, 2, 3]


def test_a_snake_deals_the_table_out_and_back():
    season = Given("abcd", OPEN, {"id": "snake", "weeks": [2], "size": 2, "draw": "snake"}).play(
        "open-1", "badc"
    )
    assert season.drawn("snake-2") == ["bc", "ad"]


def test_a_draw_by_region_keeps_regions_apart():
    season = Given("abcd", OPEN | {"draw": "region"})
    season.homes = {"a": "north", "b": "south", "c": "south", "d": "north"}
    assert season.drawn("open-1") == ["ad", "bc"]


def test_a_route_takes_the_top_of_each_battlefield():
    heats = OPEN | {"size": 2, "draw": "snake", "routes": [{"to": "upper", "top": 1}]}
    assert onward(Given("abcd", heats, UPPER).play("open-1", "adcb"), "open-1") == "ac"


def test_a_limit_takes_the_best_across_battlefields():
    heats = OPEN | {"size": 2, "draw": "snake", "routes": [{"to": "upper", "top": 1, "limit": 1}]}
    assert onward(Given("abcd", heats, UPPER).play("open-1", "cadb"), "open-1") == "c"


def test_a_no_show_takes_no_spot():
    season = Given("abc", OPEN | {"routes": [{"to": "upper", "top": 2}]}, UPPER).play("open-1", "b")
    assert onward(season, "open-1") == "b"


def test_a_club_that_disbands_before_the_round_settles_passes_its_spot_on():
    season = Given("abc", OPEN | {"routes": [{"to": "upper", "top": 1}]}, UPPER)
    season.drawn("open-1")
    season.ends("open-1", "abc")
    season.disbanded.add("a")
    season.settle(season["open-1"])
    assert onward(season, "open-1") == "b"


def test_the_top_seed_meets_the_lowest_and_winners_go_on():
    season = Given("abcd", CUP)
    assert season.drawn("cup-1") == ["ad", "bc"]
    season.ends("cup-1", "dbac")
    season.settle(season["cup-1"])
    assert season.drawn("cup-2") == ["bd"]


def test_the_final_ends_a_knockout_and_the_later_out_ranks_higher():
    season = Given("abcd", CUP, table=["progress"]).play("cup-1", "dcba").play("cup-2", "dc")
    assert routes.ends_the_stage(season, season["cup-2"], routes.destinations(season, season["cup-2"]))
    assert season.order() == "dcab"


def test_a_club_that_disbands_while_still_in_goes_out_behind_those_that_play():
    season = Given("abcd", CUP, table=["progress"]).play("cup-1", "abcd")
    season.disbanded.add("a")
    assert season.play("cup-2", "b").order() == "bacd"
