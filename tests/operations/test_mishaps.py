"""A fault in one place costs no other command, and leaves nothing false in memory."""

import sqlite3
from contextlib import closing

import pytest

import season
from domain.league.club import Club
from season import ClubInput
from season.engine.calls import Call
from season.league.commands import clubs
from season.league.feature import LEAGUE
from tests.league.builders import by_id, make, play, to_week


def rename(club, name):
    return Call(clubs.update_club, (club, name, None, None))


@pytest.mark.parametrize("last", [[], [lambda tx: tx.db]], ids=["at the commit", "in another's command"])
def test_events_that_cannot_be_written_fail_only_their_own_command_of_a_shared_commit(
    tmp_path, monkeypatch, last
):
    def faulty(_, batch):
        if any(getattr(recorded.event, "name", None) == "Poison" for recorded in batch):
            raise ZeroDivisionError

    with make(tmp_path, grey=2) as league:
        monkeypatch.setitem(vars(LEAGUE), "projections", [faulty, *LEAGUE.projections])
        group = [
            rename("grey001", "Sound"),
            rename("grey002", "Poison"),
            *(Call(command, ()) for command in last),
        ]
        league._handle.runner.group_commit.run(group)
        assert [type(call.outcome) for call in group[:2]] == [season.Outcome, ZeroDivisionError]
        assert [row.name for row in league.clubs()] == ["Sound", "grey002"]
        assert league.check_replay() == []


def test_a_command_that_is_committed_is_acknowledged_whatever_befalls_the_steps_behind_it(
    tmp_path, monkeypatch, said
):
    with make(tmp_path, grey=4) as league:
        to_week(league, 1)
        monkeypatch.setattr(league._handle.runner, "catch_up", lambda _: 1 / 0)
        assert league.import_results(by_id(league.fixtures(open=True)[0])).changed == 1
        assert said("due steps wait")


def test_an_aggregate_that_was_interrupted_as_it_changed_is_not_used_again(tmp_path, monkeypatch):
    apply = Club.apply

    def interrupted(*args):
        apply(*args)
        raise KeyboardInterrupt

    with make(tmp_path, grey=1) as league:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            league.update_club("grey001", region="East")
            patch.setattr(Club, "apply", interrupted)
            league.update_club("grey001", name="Anchor")
        league.update_club("grey001", name="Anchor")
        assert league.club("grey001").name == "Anchor"


@pytest.mark.parametrize("since", [0, 1, 2], ids=["shorter", "as long", "longer"])
def test_a_process_that_outlives_a_restore_forgets_what_the_backup_lacks(tmp_path, since):
    with make(tmp_path, grey=1) as league:
        league.backup(tmp_path / "backup.db")
        league.update_club("grey001", name="Anchor")
        with season.open(tmp_path / "backup.db") as restored:
            restored.import_clubs(ClubInput(f"new{n}") for n in range(since))
        with (
            closing(sqlite3.connect(tmp_path / "backup.db")) as source,
            closing(sqlite3.connect(tmp_path / "league.db")) as target,
        ):
            source.backup(target)
        league.update_club("grey001", name="Anchor")
        assert league.club("grey001").name == "Anchor"


def test_naming_an_actor_keeps_the_retry_key(tmp_path):
    with make(tmp_path, grey=2) as league:
        play(league, 1)
        for _ in range(2):
            league.acting(retry_key="fine").acting(actor="referee").adjust("grey002", -3, reason="late")
        assert [row.points for row in league.standings(island="grey")] == [20, 19 - 3]


def test_a_name_that_could_never_acknowledge_collects_nothing(tmp_path):
    with make(tmp_path, grey=2) as league:
        play(league, 1)
        league.acknowledge("mail", league.collect("mail")[-1].cursor)
        with pytest.raises(season.Refusal, match="ends with a space"):
            league.collect("mail\r")
