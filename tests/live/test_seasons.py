import re
from datetime import date

import pytest

import season
from season import BadInput, ClubInput, Refusal, Upload
from tests.live.builders import held, on_high, rules, score


def spans(league):
    return [(f"{row.starts:%m-%d %H:%M}", f"{row.ends:%m-%d %H:%M}") for row in league.seasons()]


@pytest.fixture
def new(tmp_path):
    made = []

    def new(book, at="2027-03-03T10:01"):
        made.append(season.create(tmp_path / f"{len(made)}.db", rules=book, manual_clock=at))
        return made[-1]

    yield new
    for league in made:
        with league:
            assert league.check_replay() == []


@pytest.mark.parametrize(
    ("calendar", "ends"),
    [
        ('length = "7d"\nbegins = "Monday 00:00"', ["03-08 00:00", "03-15 00:00"]),
        ('length = "14d"\nbegins = "Wednesday 18:00"', ["03-10 18:00", "03-24 18:00"]),
        ('length = "1d"\nbegins = "11:00"', ["03-03 11:00", "03-04 11:00"]),
        ('length = "2m"\nbegins = "00:00"', ["03-03 10:02", "03-03 10:04"]),
        ('length = "2m"', ["03-03 10:03", "03-03 10:05"]),
        ('length = "1mo"\nbegins = "04:00"', ["04-01 04:00", "05-01 04:00"]),
    ],
)
def test_a_season_starts_now_and_the_next_begins_as_it_ends(new, calendar, ends):
    league = new(rules(calendar=calendar))
    assert [league.start().changed for _ in "12"] == [1, 0]
    league.advance(league.seasons()[0].ends)
    assert spans(league) == [("03-03 10:01", ends[0]), (ends[0], ends[1])]
    assert league.about().season == 2


@pytest.mark.parametrize(
    ("calendar", "first", "hours"),
    [
        ('length = "1d"\nbegins = "02:30"', "2027-03-27T02:30", [24, 23, 24]),
        ('length = "1d"\nbegins = "02:30"', "2027-10-30T02:30", [24, 25, 24]),
        ('length = "30m"\nbegins = "00:00"', "2027-10-31T02:00", [0.5] * 5),
    ],
)
def test_seasons_across_a_change_of_clocks(new, calendar, first, hours):
    league = new(rules(calendar=calendar, top='timezone = "Europe/Berlin"'))
    league.schedule(first, seasons=len(hours))
    assert [(row.ends.timestamp() - row.starts.timestamp()) / 3600 for row in league.seasons()] == hours


def test_scheduling_twice_changes_nothing_and_a_break_takes_no_scores(new):
    league = new(rules())
    league.start()
    assert [league.schedule("2027-03-15", seasons=k).changed for k in (2, 2, 3)] == [2, 0, 1]
    with pytest.raises(Refusal, match="seasons come in order"):
        league.schedule("2027-03-30")
    league.advance("2027-03-09")
    with pytest.raises(Refusal, match="season 2 begins at 2027-03-15"):
        league.submit_score("a", 1)
    league.postpone_season(2, "2027-03-22T12:00", reason="a patch")
    assert spans(league)[1:3] == [("03-22 12:00", "03-29 00:00"), ("03-29 00:00", "04-05 00:00")]
    league.start()
    assert spans(league)[1:3] == [("03-09 00:00", "03-15 00:00"), ("03-15 00:00", "03-22 00:00")]
    with pytest.raises(Refusal, match="has begun"):
        league.postpone_season(2, "2027-03-10", reason="a patch")
    with pytest.raises(Refusal, match="as long as its season"):
        league.postpone("S3-low-week-1", "2027-03-16", reason="a patch")


def test_a_calendar_that_does_not_repeat_stops_unless_it_is_kept_scheduled(new):
    league = new(rules(calendar='length = "1d"\nrepeat = false'))
    league.start()
    league.scheduler(keep_scheduled=True).tick()
    league.advance("2027-03-10")
    assert (spans(league)[1:], league.about().season) == ([("03-04 10:01", "03-05 10:01")], None)


def test_a_new_rulebook_holds_from_the_next_season(new):
    league = new(rules())
    league.start()
    league.schedule("2027-03-08", seasons=2)
    league.use_rules(rules('combine = "best"', 'length = "1d"'))
    assert score(league, "a1 a1")[1].total == 2
    assert spans(league)[1:] == [("03-08 00:00", "03-09 00:00"), ("03-09 00:00", "03-10 00:00")]


def test_players_go_from_cohorts_to_rounds_and_back(new):
    league = new(rules())
    league.start()
    score(league, "a4 b3 c2 d1")
    league.use_rules("cup", moves={"low": "cup", "high": "cup"})
    league.advance("2027-03-09")
    league.start()
    league.use_rules(rules(), moves={"cup": "high"})
    while waiting := league.fixtures(open=True):
        league.report(waiting[0].clubs[0], 1, waiting[0].clubs[1], 0)
    assert (on_high(league), score(league, "a1")[0].season) == ("abcd", 3)


def test_a_multiplier_and_a_grant_reach_those_who_scored(new):
    league = new(rules())
    league.start()
    league.import_clubs([ClubInput("z")])
    score(league, "a4 b3")
    league.multiply_rewards("S1-low-week-1", 3, reason="a holiday")
    league.grant("sorry", 1, round="S1-low-week-1", reason="an outage")
    league.advance("2027-03-08")
    assert held(league) == {"a sorry": 1, "b sorry": 1, "a gems": 30, "a chest": 1}


def test_weekly_rounds_take_the_first_dates_still_to_come(new):
    # On Wednesday 3 March, Saturday's match day has locked since Monday.
    league = new("football")
    league.import_clubs(map(ClubInput, "ab"))
    league.start()
    assert [f"{row.starts:%m-%d}" for row in league.calendar()] == ["03-13", "03-20"]
    league.schedule("2027-03-25")
    assert [(row.season, row.starts.day) for row in league.calendar()][2] == (2, 27)
    league.postpone_season(2, date(2027, 4, 7), reason="the pitch")
    assert f"{league.calendar(season=2)[0].starts:%m-%d}" == "04-10"


@pytest.mark.parametrize(
    ("book", "cause"),
    [
        (rules(calendar=""), "how long a season lasts"),
        (rules(calendar='length = "0m"'), "not the length of a season"),
        (rules(calendar='length = "3d"\nbegins = "Monday 00:00"'), "whole weeks"),
        (rules(calendar='length = "7h"\nbegins = "00:00"'), "divides a day"),
        (rules('draw = "snake"'), "one after the other"),
        (rules('enter = "all"'), "by their scores alone"),
        (rules(high='{ to = "low", idle = 1, top = 1 }'), "only `idle` and `to`"),
        (Upload("r.toml", rules().data.replace(b'"period"', b'"ready"')), 'kind = "period"'),
    ],
)
def test_a_rulebook_of_cohorts_is_checked(book, cause):
    with pytest.raises(BadInput, match=cause):
        season.load_rulebook(book)


@pytest.mark.parametrize(
    ("written", "key"),
    [("top = 2", "top"), ("bottom = 2", "bottom"), ('ranks = "1"', "ranks"), ("{ items", "ranks")],
)
def test_a_zone_or_a_reward_must_lie_within_a_cohort(written, key):
    def with_rank(rank):
        new = f'{{ ranks = "{rank}-9", items' if written == "{ items" else re.sub(r"\d", str(rank), written)
        return Upload("small.toml", rules().data.replace(written.encode(), new.encode()))

    season.load_rulebook(with_rank(4))
    with pytest.raises(season.BadInput, match=f"{key}.*a cohort of 4 has no rank 5"):
        season.load_rulebook(with_rank(5))
