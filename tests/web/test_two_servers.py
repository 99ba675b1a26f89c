"""Two `season serve` processes on one PostgreSQL, each with its scheduler, and one is killed as it writes."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import timedelta

import httpx
import psycopg

from season.api.doors import access, webhooks
from season.web.addresses import target_of
from tests.league import builders
from tests.web import shifted
from tests.web.servers import Process, Receiver, client, eventually, lines_of, make_league

HOLDS_THE_LOCK = """SELECT 1 FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND granted AND application_name = 'victim' AND datname = current_database()"""


def prepare(url):
    """Bronze's first week waits for its results, and sign-up for Grey's second is about to lock."""
    league = make_league(url, grey=70, bronze=80, options={"clock": shifted.now})
    league.sign_up_all()
    builders.to_week(league, 1)
    grey = league.fixtures(island="grey")
    league.import_results([line for field in grey for line in builders.by_id(field)])
    coming = next(row for row in league.calendar(island="grey") if row.week == 2 and row.signup_opens)
    shifted.set_to(coming.locks - timedelta(hours=1))
    league.go_live()
    league.advance()
    return league, coming


def send_to_both(pool, servers, number, path, body):
    """At once and under one key, as an impatient client would. Returns whether it was acknowledged."""

    def send(http):
        with suppress(httpx.TransportError):
            return http.post(path, json=body, headers={"Idempotency-Key": str(number)})

    answers = [answer for answer in pool.map(send, servers) if answer is not None]
    assert len({(answer.status_code, answer.json().get("code") or answer.text) for answer in answers}) == 1
    assert answers[0].is_success or answers[0].json()["code"] == "signup-closed", answers[0].text
    return answers[0].is_success


def test_nothing_acknowledged_is_lost_and_nothing_happens_twice(postgres_url, tmp_path, monkeypatch):
    monkeypatch.setenv("SHIFT_FILE", str(tmp_path / "shift"))
    (tmp_path / "shift").write_text("0")
    with ExitStack() as stack:
        league, coming = prepare(postgres_url)
        stack.enter_context(league)
        joint = "&" if "?" in postgres_url else "?"
        victim, survivor = (
            stack.enter_context(
                Process(
                    *(
                        f"{postgres_url}{joint}application_name={name}",
                        tmp_path / name,
                        "--allow-private-webhooks",
                    ),
                    module="tests.web.shifted",
                )
            )
            for name in ("victim", "survivor")
        )
        key, receiver = access.add_key(league, "game", "admin"), stack.enter_context(Receiver().up())
        start = webhooks.put_webhook(league, "all", receiver.url, (), None, target_of).position
        servers = [stack.enter_context(client(server.url, key)) for server in (victim, survivor)]
        clubs = [
            row.club for row in league.clubs(island="grey") if league.status(row.club).round == coming.round
        ]
        fields = league.fixtures(island="bronze", open=True)
        requests = [(f"/api/clubs/{club}/signup", None) for club in clubs]
        for index, field in enumerate(fields):
            penalty = {"club": "grey001", "points": -1, "reason": "late", "published": "keep"}
            at = index * len(requests) // len(fields)
            requests[at:at] = [
                ("/api/results", {"items": lines_of(field)}),
                ("/api/corrections/adjust", penalty),
            ]
        points = league.standings(around="grey001", limit=1)[0].points

        senders, workers = (stack.enter_context(ThreadPoolExecutor(threads)) for threads in (8, 4))
        with psycopg.connect(postgres_url, autocommit=True) as db:
            sent = [
                workers.submit(send_to_both, senders, servers, n, *r) for n, r in enumerate(requests[:-10])
            ]
            sent[20].result()
            eventually(lambda: db.execute(HOLDS_THE_LOCK).fetchone())
            victim.process.kill()
        sent[40].result()
        shifted.set_to(coming.locks - timedelta(milliseconds=50))
        eventually(lambda: shifted.now() > coming.locks)
        sent += [
            workers.submit(send_to_both, senders, servers, n, *r) for n, r in list(enumerate(requests))[-10:]
        ]
        acknowledged = {path for (path, _), done in zip(requests, sent, strict=True) if done.result()}

        # With no further request, only the survivor's scheduler can make the draw.
        shifted.set_to(coming.draw)
        drawn = eventually(lambda: [f for f in league.fixtures(week=2) if f.round == coming.round])
        entered = [club for club in clubs if f"/api/clubs/{club}/signup" in acknowledged]
        assert 20 < len(entered) < len(clubs)
        assert sorted(club for field in drawn for club in field.clubs) == entered
        assert len(league.results(island="bronze")) == 80
        assert league.standings(around="grey001", limit=1)[0].points == points - len(fields)
        new = league.history(start=start + 1)
        repeats = Counter((row.type, row.stream, str(row.data)) for row in new if "adjust" not in row.type)
        assert max(repeats.values()) == 1
        assert max(Counter(row.key for row in league.rewards()).values()) == 1
        assert league.check_replay() == []

        eventually(lambda: new[-1].position in receiver.positions)
        assert list(dict.fromkeys(receiver.positions))[: len(new)] == [row.position for row in new]
        assert "Traceback" not in survivor.log.read_text()
