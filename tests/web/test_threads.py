"""How readers and writers share one server."""

import asyncio
from functools import partial
from threading import Barrier, Event

from season.web import threads
from tests.battle.test_sharing import together
from tests.web.servers import make_league


def second_read_begins_during_the_first(wait):
    readers, first, second = threads.TakingTurns("reading", 2), Event(), Event()

    async def both():
        slow = readers.run(lambda: (first.set(), second.wait(wait))[1])
        first.wait()
        met, _ = await asyncio.gather(slow, readers.run(second.set))
        return met

    return asyncio.run(both())


def test_reads_take_turns(monkeypatch):
    monkeypatch.setattr(threads, "TURN_SECONDS", 60)
    assert not second_read_begins_during_the_first(wait=0.2)


def test_a_slow_read_loses_its_turn():
    assert second_read_begins_during_the_first(wait=20)


def test_a_write_does_not_queue_behind_reads(site):
    full, done = Barrier(9), Event()
    for _ in range(8):
        threads.READING._threads.submit(lambda: (full.wait(), done.wait()))
    try:
        full.wait(20)
        assert site.club.post("/api/clubs/grey001/signup", timeout=20).json()["state"] == "signed-up"
    finally:
        done.set()


def test_sign_ups_that_share_a_commit_each_get_their_own_answer(tmp_path):
    with make_league(tmp_path) as league:
        league.disband("grey008")
        calls = [partial(league.sign_up, club) for club in ("grey001", "grey002", "grey002", "grey008")]
        *signed, refused, left = together(league, *calls, partial(league.withdraw, "grey002"))
        assert [(row.club, row.state) for (row,) in (*signed, left)] == [
            ("grey001", "signed-up"),
            ("grey002", "signed-up"),
            ("grey002", "signed-up"),
            ("grey002", "signup-open"),
        ]
        assert refused.code == "disbanded"
        assert [row.data["club"] for row in league.history()[-3:]] == ["grey001", "grey002", "grey002"]
