"""Balance from a live league."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from random import Random
from statistics import NormalDist, fmean

import pytest

import season
from season import ClubInput, MemberInput, ResultInput
from tests.league.builders import BEFORE, MONTH, by_id, ids, make, play, play_season, rules, to_week
from tests.league.test_ratings import book, sea
from tests.odds import books
from tests.odds.test_balance import pyramid
from tests.odds.test_commands import run, texts  # noqa: F401
from tests.web.servers import make_league, ok, serving


def ladder(where, **options):
    return make(where, options={"rules": pyramid()}, **{"low": 12, "mid": 10, "high": 8} | options)


def sizes(report):
    return {island.island: (island.today, *island.sizes) for island in report.islands}


def test_the_open_season_keeps_its_rules_and_the_other_rulebook_moves_the_sizes_after_it(location):
    with ladder(location) as league:
        events = league.about().events
        own, other = league.balance(pyramid(low_up=3), seasons=3, leagues=1)
        assert league.about().events == events
    assert sizes(own) == {"high": (8,) * 4, "mid": (10,) * 4, "low": (12,) * 4}
    assert sizes(other) == {"high": (8,) * 4, "mid": (10, 10, 11, 12), "low": (12, 12, 11, 10)}
    assert (own.rules, other.rules, own.outset.season) == ("trial", "trial.toml", 2)


def test_the_moves_of_the_open_season_come_first(tmp_path):
    with make(tmp_path, options={"rules": pyramid(low_up=5)}, low=12, mid=10, high=8) as league:
        (report,) = league.balance(seasons=1, leagues=1)
    assert sizes(report) == {"high": (8, 8), "mid": (10, 13), "low": (12, 9)}


def test_clubs_join_and_leave_at_the_rates_seen(location):
    with sea(location, "random", clubs=90, size=20) as league:
        play(league, 1)
        league.import_clubs(map(ClubInput, ids("new", 10)))
        league.disband(*ids("sea", 5))
        play(league, 2)
        with ThreadPoolExecutor(1) as thread:
            (report,) = league.balance(seasons=5, leagues=8, executor=thread)
        (still,) = league.balance(seasons=3, leagues=1, joining=4, leaving=0)
    # In half a season, 10 joined and 5 of 100 left.
    assert (report.outset.joining, report.outset.leaving) == (20, 0.1)
    # n' = 20 - n / 10, from 95, for 4.5 seasons.
    assert report.islands[0].sizes[-1] == pytest.approx(200 - 105 * 2.71828**-0.45, abs=6)
    assert still.islands[0].sizes == (97, 101, 105)


def test_turnout_is_each_clubs_own(tmp_path):
    with make(tmp_path, grey=10, auto=False) as league:
        league.update_club("grey001", auto_signup=True)
        for week in (1, 2, 3):
            to_week(league, week, "signup_opens")
            league.sign_up(*(c for c in ids("grey", 4)[1:] if league.status(c).state == "signup-open"))
            play(league, week)
        (report,) = league.balance(seasons=1, leagues=1)
    assert report.outset.turnout == pytest.approx(4 / 10, abs=0.03)


def test_the_cost_is_what_the_ledger_then_grants(tmp_path):
    with make(tmp_path, options={"rules": books.small_grand_line()}, bronze=13, months=0) as league:
        league.import_members(MemberInput(c, f"{c}-{n}") for c in ids("bronze", 13) for n in range(3))
        (report,) = league.balance(seasons=1, leagues=1)
        league.schedule(MONTH)
        play_season(league)
        granted = Counter()
        for row in league.rewards():
            granted[row.item] += row.amount
    # Medals go by members' figures, and this league is sent none.
    assert {item: amount for item, amount in report.cost().items() if item != "medal"} == granted


def test_battlefields_are_as_lopsided_as_the_true_strengths_make_them_and_less_so_by_rating(tmp_path):
    dice = Random(1)
    true = {club: dice.gauss(0, 1.5) for club in ids("sea", 100)}

    def result(fixture):
        return [ResultInput(fixture.battlefield, c, round(dice.gauss(true[c] + 9), 3)) for c in fixture.clubs]

    with sea(tmp_path, "random", clubs=100, size=10, months=2) as league:
        play(league, 1, 2, 3, 4, 1, 2, 3, result=result)
        own, other = league.balance(book("rating", size=10), seasons=3, leagues=1, drift=0)
    expected = fmean(NormalDist(0, 2**0.5).cdf(abs(a - b)) for a, b in combinations(true.values(), 2))
    assert own.islands[0].lopsided == pytest.approx(expected, abs=0.03)
    assert 0.5 < other.islands[0].lopsided < expected - 0.1


@pytest.mark.parametrize(
    "name",
    ["grand-line", "grand-prix", "football", "double-elimination", "cup", "double-cup", "swiss", "world-cup"],
)
def test_each_shipped_rulebook_is_played_before_and_in_its_first_season(tmp_path, name):
    with season.create(tmp_path / "league.db", rules=name, seed=1, manual_clock=BEFORE) as league:
        league.import_clubs(ClubInput(club, auto_signup=True) for club in ids("c", 10))
        before = league.balance(seasons=2, leagues=1)
        if league.rulebook().calendar.kind == "ready":
            league.start()
        else:
            league.schedule(MONTH)
            to_week(league, 1)
        league.import_results(line for f in league.fixtures(week=1, open=True) for line in by_id(f))
        for (report,) in (before, league.balance(seasons=2, leagues=1)):
            assert sum(island.sizes[0] for island in report.islands) == 10
            assert any(0.5 < (island.lopsided or 0) < 1 for island in report.islands)


def test_an_island_that_the_other_rulebook_lacks_needs_a_successor(tmp_path):
    renamed = season.Upload("new.toml", pyramid().data.replace(b"high", b"top"))
    with ladder(tmp_path) as league:
        with pytest.raises(season.Refusal, match="season balance --live FILE --move high=ISLAND"):
            league.balance(renamed)
        _, other = league.balance(renamed, moves={"high": "top"}, seasons=1, leagues=1)
        assert (other.islands[0].island, other.islands[0].sizes) == ("top", (8,))
        assert league.rulebook().islands[-1].id == "high"


@pytest.mark.parametrize(
    ("clubs", "options", "cause"),
    [
        (0, {}, "no clubs to start from"),
        (3, {"leaving": 2}, "leaving: must be from 0 to 1"),
        (3, {"joining": 10**6}, "the limit is 20,000,000"),
        (3, {"moves": {"a": "b"}}, "none is given"),
        (3, {"rules": "football", "moves": {"grey": "league"}, "joining": 1000}, "rounds a season"),
        (3, {"seconds": 0.01}, "CPU seconds"),
    ],
)
def test_what_cannot_be_played_is_refused(tmp_path, clubs, options, cause):
    with make(tmp_path, grey=clubs, months=0) as league, pytest.raises(season.Refusal, match=cause):
        league.balance(**options)


def test_the_command_sets_two_rulebooks_side_by_side(run, tmp_path):  # noqa: F811
    ladder(tmp_path).close()
    (tmp_path / "open.toml").write_bytes(pyramid(low_up=3).data)
    out = run("balance --live open.toml --seasons 2 --leagues 1 --picture both.svg").out
    assert ["mid", "10", "10", "10", "→", "11"] in [line.split() for line in out.splitlines()]
    assert {"trial", "open.toml"} <= set(texts(tmp_path / "both.svg"))
    assert len(json.loads(run("ratings --island mid --format json").out)) == 10
    for wrong in ("", "--live --clubs 9", "open.toml --joining 1", "--live open.toml open.toml"):
        run(f"balance {wrong}", code=2)


def test_over_http_it_needs_an_admin_and_is_bounded(tmp_path):
    wider = rules(up=("top = 160", "top = 1")).data.decode()
    with serving(make_league(tmp_path, auto=True)) as site:
        answer = ok(site.admin.post("/api/balance", json={"rules": wider, "seasons": 2, "leagues": 1}))
        assert [report["rules"] for report in answer["reports"]] == ["grand-line", "rules"]
        assert answer["picture"].startswith("<svg")
        assert [who.post("/api/balance", json={}).status_code for who in (site.anyone, site.game)] == [
            401,
            403,
        ]
        costly = site.admin.post("/api/balance", json={"rules": wider, "joining": 5000, "seasons": 30})
        assert (costly.status_code, "CPU seconds" in costly.text) == (422, True)
        # Text is never taken for a path on the server.
        assert site.admin.post("/api/balance", json={"rules": "football"}).status_code == 422
        first = ok(site.anyone.get("/api/ratings?limit=5"))
        rest = ok(site.anyone.get("/api/ratings", params={"cursor": first["cursor"]}))
        assert [row["rank"] for row in first["items"] + rest["items"]] == [*range(1, 9)]


def test_a_league_that_everyone_leaves_is_reported_empty(tmp_path):
    with ladder(tmp_path, low=1, mid=1, high=0) as league:
        (report,) = league.balance(seasons=30, leagues=1, leaving=1)
    assert [(island.clubs, island.lopsided) for island in report.islands] == [(0, None)] * 3
    assert "0 today → 0 clubs" in report.picture()


def test_a_play_off_between_two_islands_is_refused(tmp_path):
    cup = '[[islands.stages]]\nid = "cup"\nenter = "all"\nformat = "single-elimination"'
    joined = books.ladder(cup, low='moves = [{ to = "mid", top = 1, by = "cup", on = "mid" }]')
    with ladder(tmp_path) as league:
        for balance in (league.balance, season.balance):
            with pytest.raises(season.BadInput, match="a play-off joins 'low' and 'mid'"):
                balance(joined)
