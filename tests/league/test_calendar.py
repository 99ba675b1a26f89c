import calendar
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

import season
from schedulers.calendar import plan_island
from tests.league.builders import make, rules

SHANGHAI = ZoneInfo("Asia/Shanghai")


def at(day, clock):
    return datetime.fromisoformat(f"{day}T{clock}+08:00")


def test_every_month_from_2024_to_2040_has_four_saturdays_and_closes_the_day_after():
    book = season.load_rulebook("grand-line")
    for year in range(2024, 2041):
        for month in range(1, 13):
            weeks = calendar.monthcalendar(year, month)
            saturdays = [
                date(year, month, week[calendar.SATURDAY]) for week in weeks if week[calendar.SATURDAY]
            ]
            plans = plan_island(book, book.island("bronze"), 7, f"{year}-{month:02}", SHANGHAI)
            assert [plan.week for plan in plans] == [1, 2, 3, 4, 5]
            for plan, day in zip(plans, saturdays[:4], strict=False):
                assert dict(plan.moments) == {
                    "signup_opens": at(day - timedelta(5), "00:00"),
                    "locks": at(day - timedelta(1), "22:00"),
                    "draw": at(day, "00:00"),
                    "entry": at(day, "19:55"),
                    "starts": at(day, "20:00"),
                    "ends": at(day, "21:00"),
                }
            sunday = saturdays[3] + timedelta(1)
            assert dict(plans[4].moments) == {
                "signup_opens": None,
                "locks": at(saturdays[3], "23:00"),
                "draw": at(sunday, "00:00"),
                "entry": at(sunday, "19:55"),
                "starts": at(sunday, "20:00"),
                "ends": at(sunday, "21:30"),
            }


def test_february_2026_closes_on_1_march_and_march_on_the_29th(tmp_path):
    league = make(tmp_path, month="2026-02", months=2, options={"manual_clock": "2026-01-01"})
    assert {row.starts.date() for row in league.calendar() if row.week == 5} == {
        date(2026, 3, 1),
        date(2026, 3, 29),
    }


def test_stages_carry_the_games_names_and_codes(tmp_path):
    stages = {}
    for row in make(tmp_path).calendar():
        stages.setdefault((row.island, row.stage, row.client_name, row.type, row.map), []).append(row.week)
        assert row.map_name == f"{row.client_name}_MAP"
    assert stages == {
        ("grey", "weekly", "GREY_WEEK", 15, 13): [1, 2, 3, 4],
        ("grey", "advancement", "GREY_WEEK_HIGH", 16, 14): [2, 3, 4],
        ("grey", "monthly", "GREY_MONTH", 17, 15): [5],
        ("bronze", "weekly", "GREEN_WEEK", 18, 16): [1, 2, 3, 4],
        ("bronze", "monthly", "GREEN_MONTH", 19, 17): [5],
        ("blue", "weekly", "BLUE_WEEK", 20, 18): [1, 2, 3, 4],
        ("blue", "monthly", "BLUE_MONTH", 21, 19): [5],
        ("moon", "weekly", "PURPLE_WEEK", 22, 20): [1, 2, 3, 4],
        ("moon", "monthly", "PURPLE_MONTH", 23, 21): [5],
        ("golden", "winners", "GOLDEN_VICTOR", 24, 22): [1, 2, 3],
        ("golden", "losers", "GOLDEN_LOOSER", 25, 23): [2, 3, 4],
        ("golden", "final", "GOLDEN_FINAL", 26, 24): [5],
    }


def night_league(tmp_path, month, starts, ends):
    book = rules(
        "grand-prix",
        weekly=("every_days = 14", "every_days = 7"),
        starts=('starts = "14:00"', f'starts = "{starts}"'),
        ends=('ends = "16:00"', f'ends = "{ends}"'),
    )
    options = {"rules": book, "timezone": "America/New_York"}
    return make(tmp_path, month=month, options=options, championship=1)


@pytest.mark.parametrize(
    ("month", "week", "starts", "ends", "expected"),
    [
        # New York skips 02:00-03:00 on 14 March 2027, and has 01:00-02:00 twice on 7 November.
        ("2027-03", 2, "02:30", "04:30", ("2027-03-14T03:30:00-04:00", "2027-03-14T04:30:00-04:00")),
        ("2027-03", 2, "02:30", "03:00", ("2027-03-14T03:30:00-04:00", "2027-03-14T04:00:00-04:00")),
        ("2027-11", 1, "01:15", "01:45", ("2027-11-07T01:15:00-04:00", "2027-11-07T01:45:00-04:00")),
    ],
)
def test_a_round_in_a_skipped_or_repeated_hour_is_played_once(tmp_path, month, week, starts, ends, expected):
    league = night_league(tmp_path, month, starts, ends)
    row = league.calendar()[week - 1]
    assert (row.starts.isoformat(), row.ends.isoformat()) == expected
    begin = datetime.fromisoformat(expected[0]) - timedelta(hours=2)
    done = [step for n in range(20) for step in league.advance(begin + timedelta(minutes=15 * n)).done]
    own = [(step.action, step.at.isoformat()) for step in done if step.subject == row.round]
    assert own[-2:] == [("start", expected[0]), ("settle", expected[1])]
    assert [action for action, _ in own] == ["lock", "draw", "start", "settle"]


def test_a_month_whose_first_lock_has_passed_cannot_be_scheduled(tmp_path):
    league = make(tmp_path, months=0, options={"manual_clock": "2027-03-05T22:00"})
    with pytest.raises(season.Refusal, match="first lock was 2027-03-05T22:00"):
        league.schedule("2027-03")
    assert league.seasons() == []


def test_scheduling_twice_changes_nothing_and_one_season_is_open_at_a_time(tmp_path):
    league = make(tmp_path, months=2)
    assert league.schedule("2027-03", months=2).changed == 0
    assert league.schedule("2027-04", months=2).changed == 1
    assert [(s.season, s.month, s.state) for s in league.seasons()] == [
        (7, "2027-03", "open"),
        (8, "2027-04", "scheduled"),
        (9, "2027-05", "scheduled"),
    ]


def test_seasons_come_in_order(tmp_path):
    league = make(tmp_path, month="2027-05")
    with pytest.raises(season.Refusal, match="seasons come in order"):
        league.schedule("2027-04")


def test_the_real_clock_cannot_be_passed(tmp_path):
    league = season.create(tmp_path / "l.db", clock=lambda: at("2027-03-01", "12:00"))
    with pytest.raises(season.Refusal, match="--manual-clock"):
        league.advance("2027-03-01T12:01")


def test_listed_dates(tmp_path):
    book = rules(
        "football", kind=('kind = "weekly"', 'kind = "dates"\ndates = [2027-03-10, 2027-04-01, 2028-03-07]')
    )
    league = make(tmp_path, options={"rules": book}, league=2)
    assert [row.starts.isoformat() for row in league.calendar()] == [
        "2027-03-10T15:00:00+00:00",
        "2027-04-01T15:00:00+00:00",
    ]
    with pytest.raises(season.Refusal, match="lists no date in 2027-09"):
        league.schedule("2027-09")
