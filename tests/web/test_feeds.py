import json
import re
from datetime import datetime, timedelta
from itertools import islice, pairwise
from unittest.mock import patch

import pytest
from prometheus_client.parser import text_string_to_metric_families

import season
from season.api.doors import access, sessions
from season.engine.steps import Step
from season.web import limits
from season.web.metrics import Metrics
from season.web.streams import Streams
from tests.web.servers import (
    Receiver,
    calendar_of,
    draw,
    events_in,
    eventually,
    make_league,
    ok,
    refusal,
    serving,
)

HOSTILE = '</script>",;\\n END:VEVENT data: x'


def caught_up(http, path="/api/events", headers=None, **query):
    return list(events_in(http.get(path, params=query | {"follow": False}, headers=headers).iter_lines()))


def test_events_come_live_and_resume_after_the_last_id(site):
    head = site.league.about().events
    with site.anyone.stream("GET", "/api/events") as stream:
        site.league.sign_up("grey001")
        events = events_in(stream.iter_lines())
        last, row = next(events)
        assert (last, row["data"]["club"]) == (head + 1, "grey001")
        site.league.sign_up("grey002")
        assert next(events)[0] == head + 2
    site.league.sign_up("grey003", "grey004")
    with site.anyone.stream("GET", "/api/events?after=0", headers={"Last-Event-ID": str(head + 2)}) as stream:
        assert [row["data"]["club"] for _, row in islice(events_in(stream.iter_lines()), 2)] == [
            "grey003",
            "grey004",
        ]


def test_a_stream_gives_the_whole_log_or_what_is_asked_for(site):
    site.league.import_clubs(season.ClubInput(f"new{n}") for n in range(450))
    head = site.league.about().events
    assert [position for position, _ in caught_up(site.anyone, after=0)] == list(range(1, head + 1))
    assert len(caught_up(site.anyone, after=0, type="club.registered")) == 458
    assert caught_up(site.anyone, after=0, club="new449")[0][1]["stream"] == "club/new449"
    assert refusal(site.anyone.get("/api/events?type=club.registred")) == (422, "bad-event-type")
    assert refusal(site.anyone.get(f"/api/events?after={head + 1}")) == (422, "bad-number")


def test_a_battle_has_a_stream_of_its_own(site):
    (field,) = draw(site.league, "entry")
    path = f"/api/battlefields/{field.battlefield}/live"
    with site.anyone.stream("GET", path) as stream:
        site.league.battles.enter(field.battlefield, "grey001-1")
        first, second = islice(events_in(stream.iter_lines()), 2)
    assert (first[0], second[0], second[1]["data"]["member"]) == (1, 2, "grey001-1")
    assert caught_up(site.anyone, path, {"Last-Event-ID": "1"}) == [second]


def test_a_battles_stream_in_a_private_league_lasts_as_long_as_its_session(site):
    (field,) = draw(site.league, "entry")
    token = sessions.begin(site.league, site.keys["admin"])
    path, cookie = f"/api/battlefields/{field.battlefield}/live", {"cookie": f"{sessions.COOKIE}={token}"}
    with site.anyone.stream("GET", path, headers=cookie) as own, site.anyone.stream("GET", path) as public:
        access.set_private(site.league, True)
        site.league.battles.enter(field.battlefield, "grey001-1")
        assert list(events_in(public.iter_lines())) == []
        events = events_in(own.iter_lines())
        assert [position for position, _ in islice(events, 2)] == [1, 2]
        sessions.end(site.league, token)
        site.league.battles.enter(field.battlefield, "grey002-1")
        assert list(events) == []


def test_a_stream_ends_when_its_key_is_revoked_or_the_league_goes_private(site):
    with site.club.stream("GET", "/api/events") as keyed, site.anyone.stream("GET", "/api/events") as keyless:
        access.revoke_key(site.league, "club")
        access.set_private(site.league, True)
        site.league.sign_up("grey002")
        assert list(events_in(keyed.iter_lines())) == list(events_in(keyless.iter_lines())) == []


def test_streams_are_limited_and_a_closed_one_gives_its_place_back(site, monkeypatch):
    monkeypatch.setattr(limits, "STREAMS_A_CALLER", 1)
    with site.anyone.stream("GET", "/api/events"):
        assert refusal(site.anyone.get("/api/events?follow=false")) == (429, "too-many-streams")
        assert site.club.get("/api/events?follow=false").status_code == 200
    eventually(lambda: site.anyone.get("/api/events?follow=false").status_code == 200)


def test_a_browsers_stream_is_told_to_come_back_and_not_refused(site, monkeypatch):
    """Any status but 200 would end an EventSource for good."""

    def away(*_):
        raise season.StorageFailure("the database is out of reach")

    browser = {"accept": "text/event-stream"}
    with patch("season.api.doors.log.head", away):
        answers = [site.anyone.get("/api/events", headers=browser)]
    monkeypatch.setattr(limits, "STREAMS_A_CALLER", 0)
    answers.append(site.anyone.get("/api/events", headers=browser))
    for answer in answers:
        assert answer.status_code == 200 and answer.headers["content-type"].startswith("text/event-stream")
        assert re.search(r"^retry: \d+$", answer.text, re.MULTILINE)


def test_a_session_opens_a_private_leagues_feeds_and_nothing_more(site):
    access.set_private(site.league, True)
    paths = ("/api/events?follow=false", "/calendar.ics")
    assert [site.anyone.get(path).status_code for path in paths] == [401, 401]
    site.anyone.cookies[sessions.COOKIE] = sessions.begin(site.league, site.keys["admin"])
    assert [site.anyone.get(path).status_code for path in paths] == [200, 200]
    assert site.anyone.get("/api/webhooks").status_code == 401


def test_other_origins_may_read_but_send_no_key_and_write_nothing(site):
    origin = {"origin": "https://game.example"}
    for path in ("/api/standings", "/api/clubs/nobody", "/api/events?follow=false", "/calendar.ics"):
        headers = site.anyone.get(path, headers=origin).headers
        assert (
            headers["access-control-allow-origin"] == "*"
            and "access-control-allow-credentials" not in headers
        )
    assert "access-control-allow-origin" not in site.anyone.get("/", headers=origin).headers
    for method, header, status in (
        ("GET", "if-none-match", 200),
        ("GET", "authorization", 400),
        ("POST", "accept", 400),
    ):
        asks = {"access-control-request-method": method, "access-control-request-headers": header}
        assert site.anyone.options("/api/clubs", headers=origin | asks).status_code == status


def test_hostile_names_stay_text_in_every_feed(site):
    head = site.league.about().events
    site.league.update_club("grey002", name=HOSTILE)
    ((_, event),) = caught_up(site.anyone, after=head)
    assert event["data"]["name"] == HOSTILE
    draw(site.league, "draw")
    (entry,) = calendar_of(site, club="grey001").walk("VEVENT")
    assert HOSTILE in entry["description"]
    answer = site.anyone.get("/api/clubs/grey002")
    assert (ok(answer)["name"], answer.headers["x-content-type-options"]) == (HOSTILE, "nosniff")


def test_metrics_count_requests_by_route_and_show_what_waits(site):
    draw(site.league)
    for club in ("grey001", "grey002"):
        site.anyone.get(f"/api/clubs/{club}")
    families = text_string_to_metric_families(site.anyone.get("/metrics").text)
    samples = {(s.name, *sorted(s.labels.values())): s.value for family in families for s in family.samples}
    assert samples["season_http_request_seconds_count", "/api/clubs/{club}", "200", "GET"] == 2
    assert (samples["season_clubs",], samples["season_waiting", "overdue"]) == (8, 1)
    assert ok(site.anyone.get("/health"))["status"] == "ok"


@pytest.mark.parametrize("due", ["2027-03-28T00:59:59Z", "2027-10-31T00:59:59Z"])
def test_the_lag_is_right_across_a_change_of_clocks(tmp_path, due):
    """A step was due one second before Berlin's clocks change."""
    now = datetime.fromisoformat(due) - timedelta(days=1)
    with season.create(tmp_path / "league.db", timezone="Europe/Berlin", clock=lambda: now) as league:
        now += timedelta(days=1, seconds=2)
        step = Step(datetime.fromisoformat(due), "open", "round", lambda tx: "")
        with patch("season.league.queries.health.agenda", lambda tx: [step]):
            assert b"season_calendar_lag_seconds 2.0\n" in Metrics(league, Streams(league)).text()


def everything_readable(site, **names):
    """What the most trusted key can get from every route that reads."""
    paths = ok(site.admin.get("/openapi.json"))["paths"]
    query = {"follow": False, "after": 0, "limit": 5_000, "whole": True, "public": False, "player": "p"}
    answers = []
    for path in (path for path in paths if "get" in paths[path] and path != "/api/odds"):
        # Another route's filter would be refused. No route has `public`.
        taken = {"public", *(parameter["name"] for parameter in paths[path]["get"].get("parameters", ()))}
        url = path.format(consumer="c", member="grey001-1", **names)
        answers.append(site.admin.get(url, params={name: query[name] for name in taken & {*query}}))
    assert {answer.status_code for answer in answers} == {200}
    return "\n".join(answer.text for answer in answers)


def test_no_seed_or_fogged_node_leaves_by_any_route_or_feed(tmp_path):
    league = make_league(tmp_path, options={"seed": 7_391_582_640_117})
    way = dict(zip("abcdef", ["reward", "battle", "battle", "recovery", "shop", "boss"], strict=True))
    level = {"nodes": [{"id": name, "type": way[name]} for name in way], "edges": list(pairwise(way))}
    in_sight, fogged = '"type":"reward"', '"type":"recovery"'
    with serving(league, webhooks=True, allow_private_webhooks=True) as site, Receiver().up() as receiver:
        (field,) = draw(league, "entry")
        action = {"action": "enter", "member": "grey001-1"}
        answers = [
            ok(site.admin.post(f"/api/battlefields/{field.battlefield}/actions", json=action)),
            ok(site.admin.post("/api/runs", json={"player": "grey001-1", "levels": [level]})),
            ok(site.admin.post("/api/runs/dungeon", json={"player": "grey001-2"})),
        ]
        ok(site.admin.put("/api/webhooks/all", json={"url": receiver.url, "after": 0}))
        eventually(lambda: league.about().events in receiver.positions)
        log = str([row.data for row in league.history()])
        seeds = set(re.findall(r"'seed': (\d{12,})", log))
        assert len(seeds) == 4
        assert "'type': 'recovery'" in log
        seen = everything_readable(site, club="grey001", battlefield=field.battlefield, run=answers[1]["run"])
        seen += json.dumps(answers, separators=",:") + "".join(body.decode() for _, body in receiver.accepted)
        assert [secret for secret in (*seeds, fogged, in_sight) if secret in seen] == [in_sight]


def test_a_draw_shows_nowhere_until_it_is_published(site):
    site.league.sign_up_all()
    site.league.advance(site.league.status("grey001").locks)
    paths = ("/api/fixtures", "/api/history?limit=999", "/api/clubs/grey001/status")
    before = [site.admin.get(path).text for path in paths]
    assert "Against" not in site.admin.get("/calendar.ics?club=grey001").text
    (field,) = draw(site.league, "draw")
    assert not any(field.battlefield in text for text in before)
    assert all(field.battlefield in site.admin.get(path).text for path in paths)
    assert "Against" in site.admin.get("/calendar.ics?club=grey001").text
