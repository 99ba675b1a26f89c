"""An answer that the server keeps is never older than a write that has been acknowledged, whoever wrote."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import timedelta

import pytest

import season
from season import ClubInput, League, MemberInput
from season.web import limits
from tests.league.builders import by_id, play
from tests.web.servers import client, make_league, ok, refusal, serving

TABLE, PAGE = "/api/standings?island=grey", "/islands/grey"


@pytest.fixture
def asked(monkeypatch):
    """One entry for each time that the top 100 is worked out."""
    calls, real = [], League.standings

    def counted(*args, **options):
        calls.extend([1] * (options.get("limit") == 101))
        return real(*args, **options)

    monkeypatch.setattr(League, "standings", counted)
    return calls


def names(http):
    return {row["club"]: row["name"] for row in ok(http.get(TABLE))["items"]}


def test_what_changes_no_table_does_not_cost_one(site, asked):
    first = site.anyone.get(TABLE)
    ok(site.club.post("/api/clubs/grey001/signup"))
    site.league.import_members([MemberInput("grey002", "newcomer", power=1)])
    again = site.game.get(TABLE)
    assert (again.content, again.headers["etag"], len(asked)) == (first.content, first.headers["etag"], 1)
    assert [answer.headers["cache-control"] for answer in (first, again)] == ["no-cache", "private, no-cache"]
    assert site.anyone.get(TABLE, headers={"If-None-Match": first.headers["etag"]}).status_code == 304


def test_another_process_is_seen_at_once(location):
    script = """
import sys, season
from season.api.doors import access
with season.open(sys.argv[1]) as league:
    for line in sys.stdin:
        eval(line)
        print(flush=True)
"""
    command, pipes = [sys.executable, "-c", script, str(location)], {"stdin": -1, "stdout": -1, "text": True}
    with serving(make_league(location)) as site, subprocess.Popen(command, **pipes) as other:

        def elsewhere(code):
            names(site.game), site.anyone.get(PAGE)
            print(code, file=other.stdin, flush=True)
            assert other.stdout.readline()

        for n in range(10):
            elsewhere(f"league.update_club('grey001', name='Heron {n}'), league.sign_up('grey00{n % 8 + 1}')")
            assert names(site.anyone)["grey001"] == f"Heron {n}"
            assert f"Heron {n}" in site.anyone.get(PAGE).text
        elsewhere("access.revoke_key(league, 'club')")
        assert refusal(site.club.get(TABLE)) == (401, "invalid-key")
        assert refusal(site.club.post("/api/clubs/grey001/signup")) == (401, "invalid-key")
        elsewhere("access.set_private(league, True)")
        assert refusal(site.anyone.get(TABLE)) == (401, "key-needed")
        assert site.anyone.get(PAGE).headers["location"].startswith("/sign-in")
        assert len(names(site.game)) == 8


def test_a_kept_answer_is_the_one_that_would_be_worked_out(site):
    league, paths = site.league, (TABLE, "/api/ratings?island=grey", "/api/moves?limit=100")
    changes = [
        league.sign_up_all,
        lambda: league.withdraw("grey003"),
        lambda: play(league, 1, result=by_id),
        lambda: league.import_members([MemberInput("grey002", "grey001-1")]),
        lambda: league.pick_roster("grey002", ["grey002-1"]),
        lambda: league.ban_club("grey002", reason="cheating"),
        lambda: league.erase_member("grey004-1"),
        lambda: league.import_clubs([ClubInput("late")]),
        lambda: league.disband("grey005"),
    ]
    seen = set()
    for n, change in enumerate(changes):
        change()
        for path in paths:
            kept = site.game.get(path)
            assert ok(kept) == ok(site.game.get(f"{path}&_={n}")), (n, path)
            seen.add(kept.content)
    assert len(seen) > 2 * len(paths)


def test_a_restore_is_seen_though_the_log_is_as_long_again(tmp_path):
    live, copy = tmp_path / "live.db", tmp_path / "copy.db"
    with serving(make_league(live)) as site:
        site.league.backup(copy)
        site.league.update_club("grey001", name="Lost")
        assert names(site.anyone)["grey001"] == "Lost"
        with season.open(copy) as restored:
            restored.sign_up("grey001", "grey002")
        with closing(sqlite3.connect(copy)) as source, closing(sqlite3.connect(live)) as target:
            source.backup(target)
        assert names(site.anyone)["grey001"] != "Lost"


def test_a_page_follows_the_clock(site):
    later = site.league.about().now + timedelta(minutes=1)
    assert later.isoformat() not in site.anyone.get(PAGE).text
    site.league.advance(later)
    assert later.isoformat() in site.anyone.get(PAGE).text


def test_a_page_is_not_given_to_a_visitor_who_would_see_another(site):
    def page(**headers):
        with client(site.url) as http:
            return http.get(PAGE, headers=headers).text

    assert '<html lang="en"' in page()
    assert '<html lang="zh' in page(**{"Accept-Language": "zh"})
    assert '<html lang="zh' in page(Cookie="season_language=zh")
    assert 'class="own"' in page(Cookie="season_club=grey001")
    assert "/sign-out" in page(Cookie="season_session=any")
    assert not any(text in page() for text in ('class="own"', "/sign-out", '<html lang="zh'))


def test_only_so_much_is_kept(tmp_path, monkeypatch, asked):
    monkeypatch.setattr(limits, "KEPT_BYTES", 60_000)
    with serving(make_league(tmp_path)) as site:
        for n in (*range(30), 29, 0):
            ok(site.anyone.get(f"{TABLE}&_={n}"))
    assert len(asked) == 31
