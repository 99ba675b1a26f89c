"""A battle's WebSocket."""

import json

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from season.api.doors import access
from season.web import limits
from tests.web.servers import draw, ok


@pytest.fixture
def field(site):
    return draw(site.league, "entry")[0].battlefield


def opened(site, field, role=None, query="", **options):
    if role:
        options["additional_headers"] = {"Authorization": f"Bearer {site.keys[role]}"}
    address = f"ws{site.url.removeprefix('http')}/api/battlefields/{field}/socket{query}"
    return connect(address, proxy=None, **options)


def enter(member, **more):
    return json.dumps({"action": {"action": "enter", "member": member}} | more)


def heard(socket):
    return json.loads(socket.recv(30))


def reply(socket, text):
    socket.send(text)
    answer = heard(socket)
    return answer["id"], answer["problem"]["code"] if answer["type"] == "refusal" else answer["type"]


def test_listeners_get_what_the_feed_has_from_where_they_say(site, field):
    with opened(site, field) as early, opened(site, field, "game", "?follow=false") as game:
        game.send(enter("grey001-1", id=7))
        answer, feed = heard(game), ok(site.anyone.get(f"/api/battlefields/{field}/events"))["items"]
        assert [event["position"] for event in feed] == [1, 2]
        assert answer == {"type": "answer", "id": 7, "events": feed[1:]}
        assert heard(early) == {"type": "events", "events": feed}
        with opened(site, field, query="?after=1") as late:
            assert heard(late)["events"] == feed[1:]
            site.league.battles.enter(field, "grey002-1")
            assert heard(late) == heard(early)


def test_messages_are_answered_in_order_and_a_bad_one_fails_alone(site, field):
    texts = [
        enter("grey001-1", id=0, key="a"),
        json.dumps({"id": 1, "action": {"action": "besiege", "member": "grey001-1"}}),
        "{",
        enter("grey001-2", id=3, colour="red"),
        enter("grey001-1", id=4, key="a"),
        enter("grey001-3", id=5, key="a"),
        enter("grey001-3", id="six"),
    ]
    with opened(site, field, "game", "?follow=false") as game:
        for text in texts:
            game.send(text)
        answers = [heard(game) for _ in texts]
    assert [answer["id"] for answer in answers] == [0, 1, None, 3, 4, 5, "six"]
    assert [answer.get("problem", {}).get("status") for answer in answers] == [
        *(None, 409, 422, 422, None, 422, None)
    ]
    assert answers[4]["events"] == answers[0]["events"]
    assert [event.data["member"] for event in site.league.battles.feed(field, after=1)] == [
        *("grey001-1", "grey001-3")
    ]


def test_a_retry_key_holds_across_a_socket_and_a_request(site, field):
    with opened(site, field, "game", "?follow=false") as game:
        game.send(enter("grey001-1", key="once"))
        first = heard(game)["events"]
    action = {"action": "enter", "member": "grey001-1"}
    again = site.game.post(
        f"/api/battlefields/{field}/actions", json=action, headers={"Idempotency-Key": "once"}
    )
    assert ok(again)["events"] == first


def test_a_key_acts_as_it_would_in_a_request(site, field):
    with opened(site, field, query="?follow=false") as anyone:
        assert reply(anyone, enter("grey001-1", id=1)) == (1, "key-needed")
    in_a_browser = ["season", f"key.{site.keys['club']}"]
    with opened(site, field, query="?follow=false", subprotocols=in_a_browser) as club:
        assert club.subprotocol == "season"
        assert reply(club, enter("grey002-1", id=2)) == (2, "wrong-club")
        assert reply(club, enter("grey001-1", id=3)) == (3, "answer")


def test_a_revocation_or_privacy_closes_it_before_anything_more_is_done_or_told(site, field):
    with (
        opened(site, field) as anyone,
        opened(site, field, "club") as listener,
        opened(site, field, "club", "?follow=false") as actor,
    ):
        access.revoke_key(site.league, "club")
        access.set_private(site.league, True)
        actor.send(enter("grey001-1"))
        site.league.battles.enter(field, "grey002-1")
        for socket in (anyone, listener, actor):
            with pytest.raises(ConnectionClosed) as closed:
                heard(socket)
            assert closed.value.rcvd.code == 1008
    assert [event.data["member"] for event in site.league.battles.feed(field, after=1)] == ["grey002-1"]


def test_what_is_wrong_is_refused_with_a_status_before_it_opens(site, field, monkeypatch):
    def status(*arguments):
        with pytest.raises(InvalidStatus) as refused:
            opened(site, *arguments)
        return refused.value.response.status_code, json.loads(refused.value.response.body)["code"]

    assert status("nowhere") == (404, "unknown-battlefield")
    assert status(field, None, "?after=-1") == (422, "bad-input")
    monkeypatch.setattr(limits, "STREAMS_A_CALLER", 1)
    with opened(site, field), opened(site, field, "game"), opened(site, field, "game"):
        assert status(field) == (429, "too-many-streams")
    access.revoke_key(site.league, "club")
    access.set_private(site.league, True)
    assert (status(field), status(field, "club")) == ((401, "key-needed"), (401, "invalid-key"))


def test_a_message_past_the_limit_closes_it(site, field):
    with opened(site, field, "game", "?follow=false") as game, pytest.raises(ConnectionClosed) as closed:
        reply(game, enter("x" * limits.SOCKET_MESSAGE_BYTES))
    assert closed.value.rcvd.code == 1009
