"""What a rulebook does over many seasons."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

import season
from season import FigureInput, MemberInput
from season.odds import futures
from season.odds.balance.seasons import paid
from season.odds.luck import Luck
from tests.league.builders import by_id, make, to_week
from tests.odds.books import ladder, small_grand_line
from tests.odds.engine import fickle, position_of

DAY = '[[islands.stages]]\nid = "day"\nweeks = [1]\nenter = "all"'


def pyramid(low_up=2, mid_down=2, mid_up=1, high_down=1):
    def moves(*parts):
        return f"moves = [{', '.join(f'{{ to = {to!r}, {end} = {n} }}' for to, end, n in parts if n)}]"

    middle = moves(("high", "top", mid_up), ("low", "bottom", mid_down))
    return ladder(f"{middle}\n{DAY}", moves(("mid", "top", low_up)), moves(("mid", "bottom", high_down)))


def flags(book, **options):
    report = season.balance(
        book, **{"clubs": 60, "start": {"mid": 20, "high": 20}, "seasons": 9, "leagues": 1} | options
    )
    return {(flag.island, flag.kind) for flag in report.flags}


def test_the_grand_line_settles_at_the_sizes_that_its_moves_imply():
    report = season.balance("grand-line", clubs=1_500, seasons=15, leagues=1)
    islands = {island.island: island for island in report.islands}
    assert [(name, one.clubs) for name, one in islands.items()] == [
        ("golden", 40), ("moon", 80), ("blue", 200), ("bronze", 280), ("grey", 900)
    ]  # fmt: skip
    assert {(flow.from_, flow.to): flow.clubs for flow in report.flows} == {
        ("grey", "bronze"): 160, ("bronze", "grey"): 160, ("bronze", "blue"): 120, ("blue", "bronze"): 120,
        ("blue", "moon"): 80, ("moon", "blue"): 40, ("moon", "golden"): 40, ("golden", "blue"): 40,
    }  # fmt: skip
    assert [island.fastest_climb for island in report.islands] == [4, 3, 2, 1, None]
    assert (islands["golden"].bounce, islands["grey"].bounce) == (1, None)
    assert sum(island.peak for island in report.islands) == pytest.approx(1)
    assert islands["golden"].strength > islands["blue"].strength > islands["grey"].strength
    assert [(p.amount, p.total) for p in report.rewards if p.item == "golden-trophy"] == [(1, 15 - 4)]
    assert (report.flags, report.fallback) == ((), None)


def test_where_all_is_luck_a_newcomer_bounces_as_often_as_any_club_goes_down():
    start = {"mid": 10, "high": 10}
    report = season.balance(pyramid(5, 5, 2, 2), clubs=30, start=start, seasons=60, leagues=1, spread=0)
    assert report.islands[1].bounce == pytest.approx(5 / 10, abs=0.09)
    assert report.islands[0].bounce == pytest.approx(2 / 10, abs=0.11)


def test_islands_that_cannot_be_reached_or_that_drain_or_swell_are_flagged():
    assert flags(pyramid()) == set()
    assert flags(pyramid(mid_up=0, high_down=0), start={"mid": 20}) == {("high", "unreachable")}
    assert flags(pyramid(high_down=0)) == {("high", "swells"), ("mid", "drains")}
    assert flags(pyramid(low_up=3)) == {("mid", "swells"), ("low", "drains")}
    assert ("low", "drains") in flags(pyramid(low_up=9, mid_down=1), seasons=15)
    assert ("high", "not-seen") in flags(pyramid(), start={}, seasons=2)


def test_an_island_that_no_club_leaves_does_not_drain():
    report = season.balance("grand-line", clubs=20, seasons=3, leagues=1, turnout=0)
    assert report.islands[-1].sizes == (20, 20, 20)
    assert {flag.kind for flag in report.flags} == {"not-seen"}


def test_a_new_era_starts_every_club_on_its_lowest_island():
    book = season.load_rulebook("grand-line").model_copy(update={"first_season": 5})
    report = season.balance(book, clubs=30, seasons=3, leagues=1)
    assert {one.island: one.sizes for one in report.islands if any(one.sizes)} == {
        "salt": (30, 30, 0),
        "grey": (0, 0, 30),
    }


def test_the_number_of_workers_changes_nothing():
    asked = {"clubs": 40, "seasons": 3, "leagues": 3, "turnout": 0.8}
    with ThreadPoolExecutor(2) as two:
        report = season.balance("grand-line", **asked, executor=two)
    assert report == season.balance("grand-line", **asked) != season.balance("grand-line", **asked, seed=2)


def test_a_rulebook_past_the_fast_path_says_so():
    report = season.balance("double-elimination", clubs=6, seasons=2, leagues=1)
    assert "'bracket' is double-elimination" in report.fallback


def test_rewards_are_counted_as_the_engines_ledger_grants_them(tmp_path):
    with make(tmp_path, options={"rules": small_grand_line()}, bronze=13) as league:
        league.import_members(
            MemberInput(row.club, f"{row.club}-{n}") for row in league.clubs() for n in range(3)
        )
        position, model = position_of(league, "bronze"), fickle(13, absence=0)
        for week in range(1, 6):
            to_week(league, week)
            due = league.fixtures(open=True)
            league.import_results(
                [line for fixture in due for line in by_id(fixture)],
                figures=[
                    FigureInput(
                        battlefield=one.battlefield, member=f"{club}-{n}", kills=n, deaths=0, sieges=0
                    )
                    for one in due
                    for club in one.clubs
                    for n in range(3)
                ],
            )
        granted = Counter()
        for row in league.rewards():
            granted["bronze", row.item] += row.amount
    model.turnout[:] = 1
    assert paid(position.rules, futures.player(position, model)[0](Luck(model, 1, 1)), members=3) == granted
    assert len(granted) == 4


@pytest.mark.parametrize(
    ("book", "options", "cause"),
    [
        ("grand-line", {"clubs": 0}, "clubs: must be from 1"),
        ("grand-line", {"spread": float("nan")}, "spread: must be from 0"),
        ("grand-line", {"start": {"bronz": 3}}, "did you mean 'bronze'"),
        ("grand-line", {"clubs": 5, "start": {"bronze": 3, "blue": 3}}, "places 6 clubs"),
        ("grand-line", {"clubs": 10**6}, "the limit is 20,000,000"),
        ("football", {"clubs": 50_000}, "rounds a season"),
    ],
)
def test_a_population_that_cannot_be_played_is_refused(book, options, cause):
    with pytest.raises(season.BadInput, match=cause):
        season.balance(book, **options)
