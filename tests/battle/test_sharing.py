import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial
from itertools import count

import pytest

import season
from domain.battle.battlefield import Battlefield
from domain.battle.events import Entered
from domain.battle.refusals import NotAPlayer
from season.battles.commands import TooManyActions
from season.engine.calls import Call
from tests.battle.drawn import FIELD, START, after, drawn, join, whole_feed


def together(league, *calls):
    """The answers or errors of calls that, but for the first, all meet in one commit."""
    runner = league._handle.runner
    with ThreadPoolExecutor(len(calls)) as pool:
        with runner.writing():
            futures = []
            for number, call in enumerate(calls):
                futures.append(pool.submit(call))
                while runner.group_commit._leader is None or len(runner.group_commit._waiting) != number:
                    time.sleep(0.001)
        return [future.exception() or future.result() for future in futures]


def entering(league, member):
    return lambda: league.acting(actor=member, retry_key=member).battles.enter(FIELD, member)


def test_threads_share_a_commit_and_each_keeps_its_own_refusal_and_actor(tmp_path):
    with drawn(tmp_path / "l.db") as league:
        league.advance(START)
        stray = lambda: league.battles.besiege(FIELD, "nobody")  # noqa: E731
        answers = together(
            league, *(entering(league, m) for m in "pq"), stray, *(entering(league, m) for m in "rq")
        )
        assert isinstance(answers[2], NotAPlayer)
        assert answers[4] == answers[1]
    db = sqlite3.connect(tmp_path / "l.db")
    rows = db.execute(
        "SELECT actor, retry_key, written FROM events WHERE topic = 'battle.entered.v1'"
    ).fetchall()
    db.close()
    assert [row[:2] for row in rows] == [("p", "p"), ("q", "q"), ("r", "r")]
    assert rows[0][2] != rows[1][2] == rows[2][2]


def test_a_command_that_fails_half_way_takes_nobody_with_it(location):
    def broken(tx):
        field = tx.load(Battlefield, FIELD)
        field.record(Entered(member="ghost"), tx.now)
        tx.save(field)
        raise RuntimeError

    with drawn(location) as league:
        p, q, r = (entering(league, member) for member in "pqr")
        answers = together(league, p, q, lambda: league._handle.share(Call(broken, ())), r)
        assert [type(answer) for answer in answers] == [
            season.Acted,
            season.Acted,
            RuntimeError,
            season.Acted,
        ]
        assert [event.data["member"] for event in whole_feed(league)[1:]] == ["p", "q", "r"]


def test_a_failed_commit_acknowledges_nobody(tmp_path):
    with drawn(tmp_path / "l.db") as league:
        lost = partial(league._handle.share, Call(lambda tx: tx.db.exec_driver_sql("SELECT * FROM gone"), ()))
        answers = together(league, entering(league, "p"), entering(league, "q"), lost)
        assert [type(answer) for answer in answers] == [season.Acted, *[season.StorageFailure] * 2]
        assert league.battles.state(FIELD).spectators == 1
        assert entering(league, "q")().events


def test_a_batch_answers_each_action_and_can_be_retried(tmp_path):
    with drawn(tmp_path / "l.db") as league:
        batch = [
            (FIELD, season.SetTeam(member="a1", heroes=["h"])),
            (FIELD, season.Enter(member="a1")),
            ("nowhere", season.Enter(member="a1")),
            (FIELD, season.SetTeam(member="a1", heroes=["h"])),
        ]
        for _ in range(2):
            answers = league.acting(retry_key="k").battles.act_all(batch)
            codes = [getattr(answer, "code", None) or answer.events[0].position for answer in answers]
            assert codes == ["not-entered", 2, "unknown-battlefield", 3]
        with pytest.raises(TooManyActions):
            league.battles.act_all(batch * 2501)


def test_two_processes_act_on_one_battlefield(location):
    with drawn(location, members=8) as one, season.open(location) as two:
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda n: join((one, two)[n % 2], f"a{n} b{n}"), range(1, 9)))
        assert len(one.battles.state(FIELD).players) == 16
        assert not two.check_replay()


def test_a_stream_of_arrivals_does_not_starve_a_command(tmp_path):
    now, ticks = [after(-6 * 86_400)], [count(0, 0)]
    with drawn(
        tmp_path / "l.db", members=9, clock=lambda: now[0] + timedelta(seconds=next(ticks[0]))
    ) as league:
        for now[0] in (after(-20 * 3600), START):
            league.advance()
        for n in range(1, 10):
            now[0] = after(n)
            join(league, f"a{n}")
            league.battles.march(FIELD, f"a{n}", "core")
        # From here a second passes whenever the clock is read, and someone arrives each second.
        now[0], ticks[0] = after(11), count()
        league.update_club("a", name="In time")
        arrived = [event for event in whole_feed(league) if event.type == "battle.arrived"]
        assert len(arrived) == 1
