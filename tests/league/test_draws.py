from math import ceil
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from domain.chance import Dice
from domain.league.draw_rules import FOR_BATTLEFIELDS, groups_by
from season import ClubInput
from tests.league.builders import ids, make, play, table, to_week


def drawn(name, clubs, size, regions=None):
    level = dict.fromkeys(clubs, 0)
    known = {"table": level, "ratings": level, "powers": level, "regions": regions or dict.fromkeys(clubs)}
    return groups_by(
        name, SimpleNamespace(clubs=clubs, size=size, seeds={}, shuffled=Dice(1).shuffled, **known)
    )


@given(st.integers(0, 500), st.sampled_from(FOR_BATTLEFIELDS))
def test_n_entrants_make_ceil_n_over_20_battlefields_whose_sizes_differ_by_at_most_one(count, draw):
    clubs = ids("c", count)
    groups = drawn(draw, clubs, 20)
    assert len(groups) == ceil(count / 20)
    assert sorted(club for group in groups for club in group) == clubs
    assert {len(group) for group in groups} <= {
        count // max(1, len(groups)),
        ceil(count / max(1, len(groups))),
    }


def test_a_snake_turns_at_each_end():
    assert drawn("snake", list("abcdefgh"), 3) == [("a", "f", "g"), ("b", "e", "h"), ("c", "d")]


def by_region(**regions):
    region_of = {club: None if name == "none" else name for name, clubs in regions.items() for club in clubs}
    return sorted("".join(sorted(group)) for group in drawn("region", list(region_of), 20, region_of))


def test_a_region_of_one_joins_the_smallest_other_one_at_a_time_ties_by_name():
    assert by_region(east="abc", west="de", none="fghi", north="x") == ["abc", "dex", "fghi"]
    assert by_region(west="ab", east="cd", north="x") == ["ab", "cdx"]
    assert by_region(east="a", north="b", south="c", west="def") == ["abc", "def"]
    assert by_region(east="a") == ["a"]


def test_grey_is_drawn_by_region_and_the_higher_islands_across_regions(tmp_path):
    league = make(tmp_path, grey=4, bronze=4)
    league.import_clubs(ClubInput(c, region="ew"[int(c[-1]) % 2]) for c in ids("grey", 4) + ids("bronze", 4))
    to_week(league, 1)
    assert [(f.battlefield, f.clubs) for f in league.fixtures()] == [
        ("S7-grey-weekly-1-001", ("grey002", "grey004")),
        ("S7-grey-weekly-1-002", ("grey001", "grey003")),
        ("S7-bronze-weekly-1-001", tuple(ids("bronze", 4))),
    ]


def test_the_seed_decides_the_draw_and_each_round_has_its_own(tmp_path):
    def draws(name, seed):
        league = make(tmp_path / name, options={"seed": seed}, bronze=60)
        play(league, 1, 2)
        return [[fixture.clubs for fixture in league.fixtures(week=week)] for week in (1, 2)]

    first = draws("a.db", 5)
    assert first == draws("b.db", 5) != draws("c.db", 6)
    assert first[0] != first[1]


def test_the_monthly_is_a_snake_by_the_table(tmp_path):
    league = make(tmp_path, bronze=40)
    play(league, 1, 2, 3, 4)
    order = table(league, "bronze")
    to_week(league, 5)
    assert set(league.fixture("S7-bronze-monthly-5-001").clubs) == set(order[0::4] + order[3::4])


def test_a_battlefield_of_one_is_a_walkover_from_the_battles_start(tmp_path):
    league = make(tmp_path, bronze=1)
    league.advance("2027-03-06T19:59")
    assert (league.fixtures(open=True), league.results()) == ([], [])
    league.advance("2027-03-06T20:00")
    assert [(row.place, row.score, row.points) for row in league.results()] == [(1, 0, 20)]
