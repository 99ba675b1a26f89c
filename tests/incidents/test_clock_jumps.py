"""A clock that is far ahead is not believed on its own word."""

from datetime import UTC, datetime, timedelta

import pytest

import season
from season import ClubInput
from season.api.doors import webhooks
from tests.league.builders import make
from tests.operations.processes import command, log_of, wait_for

THEN = datetime(2027, 2, 28, tzinfo=UTC)


def later(days, since=THEN):
    return lambda: since + timedelta(days=days)


@pytest.fixture
def made(location):
    make(location, grey=4, options={"manual_clock": None, "clock": later(0)}).close()
    return location


def clock_of(league):
    return [item.state for item in league.health().waiting if item.subject == "clock"]


def test_a_clock_that_is_a_year_fast_records_nothing(made):
    log = log_of(made)
    with season.open(made, clock=later(365)) as fast:
        for write in (fast.advance, fast.scheduler().tick, lambda: fast.import_clubs([ClubInput("x")])):
            with pytest.raises(season.Refusal, match="season clock confirm") as refused:
                write()
            assert refused.value.code == "clock-jumped"
        assert clock_of(fast) == ["jumped"]
    assert log_of(made) == log
    with season.open(made, clock=later(0)) as mended:
        assert (mended.health().ok, mended.schedule("2027-04").changed) == (True, 1)


def test_a_running_scheduler_waits_until_its_clock_is_mended(made, caplog):
    days = [0]
    with season.open(made, clock=lambda: later(days[0])()) as league, league.scheduler():
        days[0] = 365
        wait_for(lambda: not league.health().ok)
        days[0] = 2
        wait_for(lambda: league.calendar(island="grey")[0].state == "open")
        assert max(row.at for row in league.history()) <= later(2)()


def test_a_league_that_really_was_stopped_catches_up_as_of_each_moment(made):
    with season.open(made, clock=later(365)) as league:
        preview = league.confirm_clock(reason="a year off", dry_run=True)
        assert ("S7-grey-weekly-1", "late") in [(row.round, row.change) for row in preview.rounds]
        assert clock_of(league) == ["jumped"]
        assert league.confirm_clock(reason="a year off", version=preview.version) == preview
        assert (clock_of(league), league.confirm_clock(reason="again").changed) == ([], 0)
        assert max(row.at for row in league.history()) < later(40)()
        assert (league.import_clubs([ClubInput("x")]).changed, league.check_replay()) == (1, [])


def test_a_program_may_turn_its_own_clock_by_months(made):
    for days in (3, 40, 130):
        with season.open(made, clock=later(days)) as league:
            assert league.import_clubs([ClubInput(f"x{days}")]).changed == 1


def test_an_idle_scheduler_keeps_the_league_in_step_with_its_clock(tmp_path):
    days = [0]
    with season.create(tmp_path / "league.db", clock=lambda: later(days[0])()) as league:
        for days[0] in range(0, 400, 50):
            league.scheduler().tick()
        assert league.import_clubs([ClubInput("x")]).changed == 1


@pytest.mark.parametrize(
    ("driven", "days", "refused"), [(False, 99, 0), (False, 101, 1), (True, 6, 0), (True, 8, 1)]
)
def test_the_machines_clock_on_the_command_line(tmp_path, driven, days, refused):
    location = tmp_path / "league.db"
    with season.create(location, clock=later(-days, datetime.now(UTC))) as league:
        if driven:
            league.scheduler().tick()
    assert command(location, "health") == command(location, "club", "add", "x") == refused
    assert command(location, "clock", "confirm", "--reason", "a long break") == 0
    assert command(location, "health") == command(location, "club", "add", "y") == 0


def test_going_live_after_past_seasons_is_no_jump(tmp_path):
    with season.create(tmp_path / "league.db", manual_clock="2001-01-01") as league:
        league.go_live()
        assert league.import_clubs([ClubInput("x")]).changed == 1


def test_health_says_that_league_time_is_ahead(made):
    with season.open(made, clock=later(3)) as fast:
        fast.import_clubs([ClubInput("x")])
    with season.open(made, clock=later(0)) as mended:
        assert clock_of(mended) == ["ahead"]


def test_the_way_back_needs_no_earlier_backup(made, tmp_path):
    log, copy, days = log_of(made), tmp_path / "copy.db", [0]
    with season.open(made, clock=lambda: later(days[0])()) as league:
        with pytest.raises(season.Refusal, match="nothing to go back from"):
            league.backup(copy, before_fast_clock=True)
        days[0] = 60
        league.acting(retry_key="gift").grant("gem", 5, club="grey001", reason="a gift")
        league.acknowledge("mail", league.collect("mail")[-1].cursor)
        webhooks.put_webhook(league, "game", "http://game.example/", (), None, lambda url: None)
        days[0] = 0.1
        league.backup(copy, before_fast_clock=True)
    assert log_of(copy) == log
    with season.open(copy, clock=later(0.1)) as league:
        assert (league.health().ok, league.check_replay()) == (True, [])
        league.acting(retry_key="gift").grant("gem", 5, club="grey001", reason="a gift")
        assert [grant.amount for grant in league.collect("mail")] == [5]
        assert [hook.position for hook in webhooks.list_webhooks(league)] == [len(log)]
