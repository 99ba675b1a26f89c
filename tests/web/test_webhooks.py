import socket
import threading
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from email.utils import format_datetime

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

import season
from season.api.doors import settings, webhooks
from season.engine.transaction import real_time
from season.web import addresses, delivery
from tests.store.test_formats import sql
from tests.web.servers import Receiver, eventually, make_league, ok, refusal, serving


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(delivery, "POLL_SECONDS", 0.02)
    monkeypatch.setattr(webhooks, "FIRST_WAIT", timedelta(milliseconds=20))


@pytest.fixture
def league(tmp_path):
    with make_league(tmp_path) as made:
        yield made


def subscribe(league, url, types=(), after=0):
    return webhooks.put_webhook(league, "game", url, types, after, addresses.target_of)


def state(league):
    return webhooks.list_webhooks(league)[0]


def sending(league, allow_private=True):
    return delivery.WebhookSender(league, allow_private=allow_private).running()


def whole_log(league):
    return list(range(1, league.about().events + 1))


def test_the_standard_verifier_accepts_deliveries(league):
    with serving(league, webhooks=True, allow_private_webhooks=True) as site, Receiver().up() as receiver:
        body = {"url": receiver.url, "types": ["club.registered"]}
        secret = ok(site.admin.put("/api/webhooks/game", json=body))["secret"]
        assert ok(site.admin.put("/api/webhooks/game", json=body))["secret"] == secret
        assert secret not in site.admin.get("/api/webhooks").text
        league.sign_up_all()
        league.import_clubs([season.ClubInput("sea", "海风队")])
        ((headers, payload),) = eventually(lambda: receiver.accepted)
        message = Webhook(secret).verify(payload, headers)
        assert (message["type"], message["data"]["name"]) == ("club.registered", "海风队")
        with pytest.raises(WebhookVerificationError):
            Webhook(secret).verify(payload.replace(b"sea", b"sky"), headers)
        ok(site.admin.delete("/api/webhooks/game"))
        assert refusal(site.admin.delete("/api/webhooks/game")) == (404, "unknown-webhook")


def test_a_receiver_that_was_down_misses_nothing_even_across_a_restart(league):
    with Receiver() as receiver:
        subscribe(league, receiver.url)
        with sending(league):
            eventually(lambda: state(league).failures >= 2)
        assert "refused" in state(league).error
        league.sign_up_all()
        receiver.up()
        with sending(league):
            eventually(lambda: not state(league).backlog)
        assert receiver.positions == whole_log(league)
        assert (state(league).failures, state(league).error) == (0, None)


def test_nothing_overtakes_a_message_that_is_not_accepted(league):
    with Receiver().up() as receiver:
        answers = [500, 302, 429]
        receiver.status = lambda message: answers.pop() if message["position"] == 5 and answers else 204
        subscribe(league, receiver.url)
        with sending(league):
            eventually(lambda: not state(league).backlog)
        assert (receiver.positions, receiver.seen) == (whole_log(league), len(whole_log(league)) + 3)


def test_410_disables_a_webhook_until_it_is_put_again(league):
    with serving(league, webhooks=True, allow_private_webhooks=True) as site, Receiver().up() as receiver:
        receiver.status = lambda message: 410 if message["position"] == 3 else 204
        ok(site.admin.put("/api/webhooks/game", json={"url": receiver.url, "after": 0}))
        eventually(lambda: state(league).disabled)
        league.sign_up_all()
        assert (webhooks.waiting(league), receiver.seen, state(league).next_try) == (set(), 3, None)
        assert '"disabled":true' in site.admin.get("/api/webhooks").text
        assert 'season_webhook_disabled{webhook="game"} 1.0' in site.admin.get("/metrics").text
        receiver.status = lambda _: 204
        assert not ok(site.admin.put("/api/webhooks/game", json={"url": receiver.url}))["disabled"]
        eventually(lambda: not state(league).backlog)
        assert receiver.positions == whole_log(league)


@pytest.mark.parametrize(
    ("status", "header", "seconds"),
    [
        (429, "3600", 3_600),
        (503, "{in_two_hours}", 7_200),
        (429, "9" * 5_000, 86_400),
        (429, "Fri Dec 31 23:59:59 9999", 86_400),
        *((429, header, 300) for header in ("1", "-5", "soon", "²", "", "Sun, 06 Nov 1994 08:49:37 GMT")),
    ],
    ids=lambda value: str(value)[:20],
)
def test_retry_after_lengthens_the_wait_up_to_a_day(league, monkeypatch, status, header, seconds):
    monkeypatch.setattr(webhooks, "FIRST_WAIT", timedelta(seconds=300))
    with Receiver().up() as receiver:
        began = real_time().replace(microsecond=0)
        receiver.status = lambda _: status
        later = format_datetime(began + timedelta(hours=2), usegmt=True)
        receiver.headers = {"Retry-After": header.format(in_two_hours=later)}
        subscribe(league, receiver.url)
        with sending(league):
            next_try = eventually(lambda: state(league).next_try)
    assert began <= next_try - timedelta(seconds=seconds) <= real_time()
    assert receiver.seen == 1


def test_a_damaged_event_is_not_sent_and_the_list_says_why(league, tmp_path):
    sql(tmp_path / "league.db", "UPDATE events SET data = replace(data, 'grey', 'gray') WHERE position = 4")
    with Receiver().up() as receiver:
        subscribe(league, receiver.url, after=3)
        with sending(league):
            assert "damaged at event 4" in eventually(lambda: state(league).error)
    assert receiver.seen == 0


def test_the_wait_doubles_up_to_ten_minutes(monkeypatch):
    monkeypatch.undo()
    assert [webhooks.back_off(n).total_seconds() for n in (1, 2, 3, 10, 11, 10**6)] == [
        1,
        2,
        4,
        512,
        600,
        600,
    ]


def test_several_servers_send_each_event_once(location):
    with make_league(location) as league, season.open(location) as other, Receiver().up() as receiver:
        subscribe(league, receiver.url)
        with sending(league), sending(other):
            for row in league.clubs():
                league.sign_up(row.club)
            eventually(lambda: not state(league).backlog)
        assert receiver.positions == whole_log(league)


def test_a_dead_servers_turn_is_waited_out_and_then_taken_over(league):
    with Receiver().up() as receiver:
        subscribe(league, receiver.url)
        until, times = real_time() + timedelta(seconds=0.4), []
        receiver.status = lambda _: times.append(real_time()) or 204
        with settings.changing(league) as tx:
            webhooks.save(tx, replace(webhooks.load(tx, "game"), holder="gone", not_before=until))
        with sending(league):
            eventually(lambda: not state(league).backlog)
        assert min(times) >= until
        assert receiver.positions == whole_log(league)


def test_a_receiver_that_drips_its_answer_is_cut_off(league, monkeypatch):
    monkeypatch.setattr(delivery, "ANSWER_SECONDS", 0.3)

    def drip(listener):
        with listener.accept()[0] as connection, suppress(OSError):
            connection.sendall(b"HTTP/1.1 200 OK\r\nx: ")
            while not threading.Event().wait(0.02):
                connection.sendall(b"x")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, args=[listener], daemon=True).start()
        subscribe(league, f"http://127.0.0.1:{listener.getsockname()[1]}/")
        with sending(league):
            assert "no answer within" in eventually(lambda: state(league).error)
    assert state(league).position == 0


def test_a_private_address_is_refused_when_it_is_set_up(site):
    # This server sends no webhooks, so no connection is made whatever it answers.
    for host in (
        "127.0.0.1",
        "localhost",
        "a.LOCALHOST.",
        "[::1]",
        "[::ffff:127.0.0.1]",
        "2130706433",
        "0x7f.1",
    ):
        answer = site.admin.put("/api/webhooks/x", json={"url": f"http://{host}/hook"})
        assert refusal(answer) == (422, "private-address"), host
    for url in (
        "file:///x",
        "http://",
        "http://a:b@game.example/",
        "http://game.example/\r\nx: y",
        "http://a..b/",
    ):
        assert refusal(site.admin.put("/api/webhooks/x", json={"url": url})) == (422, "bad-url"), url


def test_a_name_is_judged_by_its_address_at_each_connection(league):
    with Receiver().up() as receiver:
        subscribe(league, f"http://localhost:{receiver.port}/")
        with sending(league, allow_private=False):
            assert "--allow-private-webhooks" in eventually(lambda: state(league).error)
        assert receiver.seen == 0


def test_which_addresses_are_public():
    private = (
        "0.0.0.0 10.1.2.3 100.64.0.1 169.254.0.1 172.16.0.1 192.168.0.1 224.0.0.1 :: fc00::1 fe80::1 fec0::1"
    )
    wrapped = "::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::10.0.0.1"
    assert [address for address in f"{private} {wrapped}".split() if addresses.is_public(address)] == []
    assert all(map(addresses.is_public, ["11.0.0.1", "2600::1", "64:ff9b::b00:1"]))
