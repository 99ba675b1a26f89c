"""What the manual tells those who follow a league holds after a backup is restored."""

import json
import shutil

import pytest

import season
from season import ClubInput
from tests.league.builders import by_id, make, play
from tests.web.servers import Receiver, eventually
from tests.web.test_webhooks import sending, state, subscribe


def deliver(league):
    with sending(league):
        eventually(lambda: not state(league).backlog)


@pytest.mark.parametrize("copy", ["backup", "export_log"])
def test_a_receiver_that_passes_over_known_ids_gets_each_event_once(location, tmp_path, copy):
    with Receiver().up() as receiver:
        with make(location, months=0) as league:
            subscribe(league, receiver.url, ["club.registered"])
            league.import_clubs([ClubInput("kept")])
            getattr(league, copy)(tmp_path / "copy")
            league.import_clubs([ClubInput("lost")])
            deliver(league)
        if copy == "backup":
            shutil.copy(tmp_path / "copy", tmp_path / "restored.db")
        else:
            season.import_log(tmp_path / "restored.db", tmp_path / "copy").close()
        with season.open(tmp_path / "restored.db") as league:
            league.import_clubs([ClubInput("new")])
            deliver(league)
    kept, lost, again, new = receiver.positions
    assert (again, new) == (kept, lost)
    handled = {headers["webhook-id"]: json.loads(body)["data"]["club"] for headers, body in receiver.accepted}
    assert list(handled.values()) == ["kept", "lost", "new"]


def test_a_reader_that_asks_for_its_last_event_again_notices_a_restore(tmp_path):
    with make(tmp_path, months=0) as league:
        league.import_clubs([ClubInput("kept")])
        league.backup(tmp_path / "restored.db")
        league.import_clubs([ClubInput("lost")])
        kept, lost = league.history()[-2:]
    with season.open(tmp_path / "restored.db") as league:
        assert league.history(start=lost.position, limit=1) == []
        league.import_clubs([ClubInput("new"), ClubInput("newer")])
        assert league.history(start=lost.position, limit=1)[0].data != lost.data
        first, *rest = league.history(start=kept.position)
        assert (first, [row.data["club"] for row in rest]) == (kept, ["new", "newer"])


def test_a_game_that_collects_pays_each_grant_once(tmp_path):
    paid = {}

    def collect(league):
        while grants := league.collect("mail"):
            for grant in grants:
                paid.setdefault(grant.key, (grant.club, grant.item, grant.amount))
            league.acknowledge("mail", grants[-1].cursor)

    with make(tmp_path, grey=4) as league:
        league.backup(tmp_path / "restored.db")
        play(league, 1, result=by_id)
        league.grant(item="gold", amount=5, club="grey001", reason="an outage")
        collect(league)
    before = list(paid.values())
    with season.open(tmp_path / "restored.db") as league:
        # So that every later event has another position.
        league.import_clubs([ClubInput("late")])
        play(league, 1, result=by_id)
        league.grant(item="gold", amount=7, club="grey001", reason="another outage")
        collect(league)
    assert list(paid.values()) == [*before, ("grey001", "gold", 7)]
