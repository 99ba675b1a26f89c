"""Balance for a league of cohorts."""

from collections import Counter
from random import Random

import pytest

import season
from season import ScoreInput, Upload
from season.odds.balance import cohorts
from tests.live.builders import rules, started

WEEKLY = "weekly-cohorts"


def ten_up():
    book = season.load_rulebook(WEEKLY).model_dump(exclude_unset=True)
    for island in book["islands"][:-1]:
        island["moves"][0]["top"] = 10
    return season.Rulebook.model_validate(book)


def week(league, players, scores=None):
    league.submit_scores(ScoreInput(f"p{n}", scores(n) if scores else n) for n in players)


def close(league):
    league.advance(next(row for row in league.seasons() if row.opened and not row.closed).ends)


def sizes(report):
    return {island.island: island.sizes for island in report.islands}


def test_of_100_new_players_24_go_up_and_four_cohorts_are_paid():
    report = season.balance(WEEKLY, clubs=100, seasons=1, leagues=1)
    assert [(f.from_, f.to, f.clubs) for f in report.flows] == [("bronze", "silver", 24)]
    assert report.cost() == {"chest": 24, "gems": 4 * (30 + 20 + 10)}
    assert report.sample is None


def test_with_ten_up_34_go_up_and_a_short_cohort_rounds_the_top_up_and_the_bottom_down():
    # Then 66 in bronze send 10 + 10 + 2 up, and 34 in silver send 10 + 2 up and 5 + 0 down.
    report = sizes(season.balance(ten_up(), clubs=100, seasons=3, leagues=2))
    assert (report["bronze"], report["silver"], report["gold"]) == ((100, 66, 49), (0, 34, 39), (0, 0, 12))


def test_a_million_players_are_played_from_a_sample(monkeypatch):
    monkeypatch.setattr(cohorts, "_SAMPLE", 2_000)
    report = season.balance(WEEKLY, clubs=1_000_000, start={"diamond": 6_000}, seasons=1, leagues=50)
    assert (report.clubs, report.sample) == (1_000_000, 2_000)
    flows, paid = (
        {f.to: f.clubs for f in report.flows},
        {(p.island, p.item): p.amount for p in report.rewards},
    )
    assert flows["silver"] == pytest.approx(994_000 * 7 / 30, rel=0.002)
    # The 12 who stand for diamond's 200 cohorts are not paid as one short cohort, which would make it 150,000.
    assert paid["diamond", "gems"] == pytest.approx(200 * 300, rel=0.3)
    assert flows["platinum"] == pytest.approx(200 * 5, rel=0.3)


def test_luck_alone_makes_even_cohorts_and_a_draw_by_rating_closer_ones():
    def lopsided(stage="", **options):
        return season.balance(rules(stage), clubs=200, seasons=9, leagues=1, **options).islands[-1].lopsided

    assert lopsided(spread=0) == 0.5
    assert lopsided('draw = "rating", rating_band = 2', spread=2) < lopsided(spread=2) - 0.03


@pytest.mark.parametrize("seed", range(4))
def test_sizes_and_rewards_agree_with_the_engine(tmp_path, seed):
    dice = Random(seed)
    players, size = dice.randint(20, 90), dice.randint(3, 12)
    second = '{ ranks = "2-3", items = { b = 3 } }'
    text = f"""
        name = "drawn"
        calendar = {{ kind = "period", length = "7d" }}
        [[islands]]
        id = "low"
        stages = [{{ id = "w", format = "cohorts", size = {size}, rewards = [{second}] }}]
        moves = [{{ to = "high", top = {dice.choice([2, '"40%"'])}, rewards = [{second}] }}]
        [[islands]]
        id = "high"
        stages = [{{ id = "w", format = "cohorts", size = {size + 2} }}]
        moves = [{{ to = "low", bottom = {dice.choice([3, '"30%"'])}, rewards = [{{ items = {{ c = 2 }} }}] }}]
        rewards = [{{ ranks = "1-4", items = {{ a = 7 }} }}]
    """
    book, high = Upload("drawn.toml", text.encode()), []
    with started(tmp_path / "a.db", book) as league:
        for _ in range(4):
            high.append(sum(row.island == "high" for row in league.clubs()))
            week(league, range(players), lambda _: dice.random())
            close(league)
        paid = Counter()
        for row in league.rewards():
            paid[row.item] += row.amount
    report = season.balance(book, clubs=players, seasons=4, leagues=1)
    assert sizes(report)["high"] == tuple(high)
    assert sum((Counter({one.item: one.total}) for one in report.rewards), Counter()) == paid


def test_the_idle_go_down_when_the_engine_would_send_them(tmp_path):
    book = rules(high='{ to = "low", idle = 3 }')
    made_up = season.balance(book, clubs=8, start={"high": 4}, turnout=0, seasons=5, leagues=1)
    assert sizes(made_up)["high"] == (4, 4, 4, 0, 0)
    with started(tmp_path / "a.db", book) as league:
        week(league, range(400))
        for _ in range(3):
            close(league)
        # The 200 who went up have been idle for two seasons, and this is their third.
        (report,) = league.balance(seasons=1, leagues=1)
        assert report.outset.turnout < 0.01
        assert (report.islands[0].today, report.islands[0].sizes[0]) == (200, pytest.approx(0, abs=3))
        close(league)
        assert {row.island for row in league.clubs()} == {"low"}


def test_the_open_season_ends_as_it_stands_and_the_other_rulebook_takes_over(location):
    with started(location, WEEKLY) as league:
        week(league, range(100))
        before = league.history(limit=10_000)
        own, other = league.balance(ten_up(), seasons=2, leagues=2)
        assert league.history(limit=10_000) == before
    for report in own, other:
        assert [(one.today, one.sizes[0]) for one in report.islands[-2:]] == [(0, 24), (100, 76)]
        assert (report.clubs, report.outset.joining, report.sample) == (100, 0, None)
    assert sizes(own)["gold"][1] < sizes(other)["gold"][1]


def grown(where):
    """600 found it, and 120 join in each of two more seasons. A player scores again three times in four."""
    league, dice = started(where, WEEKLY), Random(1)
    for known, size in (0, 600), (600, 720), (720, 840):
        scoring = [n for n in range(size) if n >= known or dice.random() < 0.75]
        dice.shuffle(scoring)
        week(league, scoring, lambda n: round(n % 10 + dice.gauss(0, 1), 2))
        close(league)
    return league


def test_turnout_joining_and_strengths_are_those_seen(tmp_path):
    with grown(tmp_path / "a.db") as league:
        (report,) = league.balance(seasons=3, leagues=1)
    assert (report.outset.joining, report.outset.leaving) == (120, 0)
    assert report.outset.turnout == pytest.approx(0.75, abs=0.03)
    # The season that has just opened brings 120, and so does the first that is played.
    assert [sum(at) for at in zip(*sizes(report).values(), strict=True)] == [1080, 1200, 1320]
    strengths = [island.strength for island in report.islands[1:]]
    assert strengths == sorted(strengths, reverse=True)


def test_players_who_never_scored_do_not_lower_the_turnout_of_those_who_did(tmp_path):
    with started(tmp_path / "a.db", WEEKLY) as league:
        league.import_clubs([season.ClubInput(f"silent{n}") for n in range(100)])
        week(league, range(100))
        close(league)
        (report,) = league.balance(seasons=1, leagues=1)
    # Half are assumed to turn out at 90%, and half have been seen not to.
    assert report.outset.turnout == pytest.approx(0.45, abs=0.01)


def test_a_sample_of_a_live_league_gives_about_the_same_figures(location, monkeypatch):
    with grown(location) as league:
        (whole,) = league.balance(seasons=3)
        monkeypatch.setattr(cohorts, "_SAMPLE", 420)
        (part,) = league.balance(seasons=3)
        with pytest.raises(season.BadInput, match="needs cohorts here too"):
            league.balance("grand-line")
    assert (whole.sample, part.clubs) == (None, 840)
    assert part.sample == pytest.approx(420, abs=2)
    assert [one.today for one in part.islands] == [one.today for one in whole.islands]
    assert part.cost() == pytest.approx(whole.cost(), rel=0.15)
    assert sizes(part)["silver"] == pytest.approx(sizes(whole)["silver"], rel=0.15)


def test_a_league_that_nobody_has_scored_in_is_refused(tmp_path):
    with started(tmp_path / "a.db", WEEKLY) as league, pytest.raises(season.Refusal, match="no players"):
        league.balance()


def test_the_picture_speaks_of_players():
    assert "100 players, 2 seasons" in season.balance(WEEKLY, clubs=100, seasons=2).picture()
