"""Corrections and incidents at the desk: nothing happens until the preview is confirmed, and then what it said."""

from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

import season
from season import MemberInput
from season.api.doors import access
from season.web import delivery
from season.web.app import create_app
from season.web.pages import organiser
from tests.league import builders
from tests.pages.forms import submit
from tests.pages.sites import Document, Site, battle_night, serving, tasks
from tests.tournaments.books import LEAGUE, one, started
from tests.web.servers import Receiver, client, eventually, make_league, running


def do(site, name, files=None, **typed):
    """Gives the preview's text."""
    address, before = f"/organiser/do/{name}", site.league.history()[-1].position
    form = site.read(address)
    controls = {box.get("name") for tag in ("input", "select", "textarea") for box in form.all(tag)}
    assert controls >= set(typed)
    reason = {"reason": "why"} if "reason" in controls else {}
    preview = site.http.post(address, data=form.hidden | reason | typed, files=files)
    page = Document(preview)
    assert (preview.status_code, site.league.history()[-1].position) == (200, before), page.text
    assert site.http.post(address, data=page.hidden, follow_redirects=True).status_code == 200
    assert "key:referee" in {row.actor for row in site.league.history() if row.position > before}
    return page.text


def test_no_two_actions_share_an_address():
    routes = [route for part in organiser.PARTS for route in part.router.routes]
    counts = Counter((route.path, *route.methods) for route in routes)
    assert [address for address, count in counts.items() if count > 1] == []


def test_a_club_is_placed_merged_and_brought_back(tmp_path):
    with serving(league := make_league(tmp_path, grey=3, bronze=2)) as site:
        site.sign_in()
        preview = do(site, "place", club="grey001", island="bronze")
        assert "grey001Grey Salt IslandSanxingdui Bronze Island" in preview
        assert league.club("grey001").island == "bronze"
        do(site, "merge", club="bronze001", into="grey002")
        assert len(league.members("grey002")) == 6
        do(site, "restore", club="bronze001")
        assert len(league.members("bronze001")) == 3


def held(league, item):
    totals = Counter()
    for row in league.rewards():
        totals[row.member or row.club] += row.amount * (row.item == item)
    return {who: total for who, total in totals.items() if total}


def test_bans_and_grants(tmp_path):
    with serving(league := make_league(tmp_path, grey=2)) as site:
        site.sign_in()
        assert "grey001grey001-2cake+1,000" in do(
            site, "grant-club", club="grey001", item="cake", amount="1,000", to="members"
        )
        do(site, "grant-member", member="grey002-1", item="cake", amount="5")
        do(site, "grant-many", whom="island:grey", item="cake", amount="7", to="club")
        assert "cake-1,000" in do(site, "ban-member", member="grey001-1", claw_back="yes")
        do(site, "take-back", grant=league.grants()[1].grant)
        assert held(league, "cake") == {"grey001-2": 1000, "grey001-3": 1000, "grey001": 7, "grey002": 7}
        do(site, "ban-club", club="grey002", until="2027-04-01T10:00")
        assert {ban.member or ban.club for ban in league.bans()} == {"grey001-1", "grey002"}
        do(site, "unban-member", member="grey001-1")
        do(site, "unban-club", club="grey002")
        assert league.bans() == []


def test_a_person_is_shown_and_erased(tmp_path):
    with serving(league := make_league(tmp_path, grey=1)) as site:
        site.sign_in()
        assert site.http.get("/organiser/person.json?member=grey001-2").json()["power"] == 200
        assert "grey001" in site.read("/organiser/person?member=grey001-2").text
        do(site, "erase", member="grey001-2")
        assert "grey001-2" not in {row.member for row in league.members()}
        site.read("/organiser/person?member=grey001-2", 404)
        assert league.erasures()[0].stand_in in site.http.get("/organiser/erasures.csv").text


def test_a_whole_round_is_voided_at_once(tmp_path):
    with serving(league := battle_night(tmp_path, bronze=40, blue=2)) as site:
        site.sign_in()
        assert "Weekly, week 1: all 2 battlefields" in site.read("/organiser/do/void").text
        do(site, "void", battlefields="S7-bronze-weekly-1")
        assert [(row.island, row.state) for row in league.fixtures(week=1)] == [
            ("bronze", "void"),
            ("bronze", "void"),
            ("blue", "overdue"),
        ]


def test_an_outage_is_one_task_however_many_battles_it_spoiled(tmp_path):
    now = [datetime(2027, 2, 28, tzinfo=UTC)]
    league = builders.make(tmp_path, bronze=40, options={"manual_clock": None, "clock": lambda: now[0]})
    league.import_members(MemberInput(club, f"{club}-1") for club in builders.ids("bronze", 40))
    now[0] = league.calendar(island="bronze")[0].draw
    league.advance()
    now[0] = league.fixtures()[0].starts
    league.scheduler().tick()
    for row in league.fixtures():
        league.battles.enter(row.battlefield, f"{row.clubs[0]}-1")
        league.battles.set_team(row.battlefield, f"{row.clubs[0]}-1", ["scout"])
    now[0] += timedelta(hours=2)
    league.scheduler().tick()
    with serving(league) as site:
        site.sign_in()
        assert tasks(site) == ["interrupted"]
        links = [link["href"] for link in site.read("/organiser").all("a")]
        assert "/organiser/do/accept?battlefields=S7-bronze-weekly-1" in links
        do(site, "accept", battlefields="S7-bronze-weekly-1")
        assert [row.state for row in league.fixtures()] == ["finished"] * 2


def test_a_wrong_clock_is_confirmed_or_gone_back_from(tmp_path):
    now = [then := datetime(2027, 2, 28, tzinfo=UTC)]
    league = builders.make(tmp_path, grey=4, options={"manual_clock": None, "clock": lambda: now[0]})
    with serving(league) as site:
        site.sign_in()
        assert site.send("/organiser/do/go-back").status_code == 422
        now[0] += timedelta(days=365)
        site.sign_in()
        assert tasks(site) == ["jumped"]
        assert "Late: it needs a new date" in do(site, "confirm-clock")
        assert tasks(site) == ["late"]
        now[0] = then + timedelta(hours=1)
        assert tasks(site)[0] == "ahead"
        (tmp_path / "mended.db").write_bytes(site.send("/organiser/do/go-back").content)
    with season.open(tmp_path / "mended.db", clock=lambda: now[0]) as mended:
        assert (mended.health().ok, len(mended.clubs())) == (True, 4)


def test_a_step_that_no_scheduler_has_done_is_run_from_its_card(tmp_path):
    now = [datetime(2027, 2, 28, tzinfo=UTC)]
    league = builders.make(tmp_path, grey=4, options={"manual_clock": None, "clock": lambda: now[0]})
    with serving(league) as site:
        site.sign_in()
        now[0] = league.health().next_due + timedelta(hours=1)
        events = league.about().events
        assert tasks(site)[0] == "due"
        submit(site.http, site.read("/organiser"), "/organiser/do/advance")
        assert "due" not in tasks(site) and league.about().events > events


@pytest.mark.parametrize(("status", "card"), [(500, "webhook"), (410, "webhook_gone")])
def test_a_failing_webhook_has_a_card_until_it_is_mended(tmp_path, monkeypatch, status, card):
    monkeypatch.setattr(delivery, "POLL_SECONDS", 0.02)
    key = access.add_key(league := make_league(tmp_path, grey=2), "referee", "admin")
    app, put = create_app(league, webhooks=True, allow_private_webhooks=True), "/organiser/do/put-webhook"
    with league, Receiver() as receiver, running(app) as url, client(url) as http:
        receiver.status = lambda message: status
        receiver.up()
        (site := Site(league, url, key, http)).sign_in()
        site.send(put, name="game", url=receiver.url)
        league.update_club("grey001", name="Gulls")
        eventually(lambda: card in tasks(site))
        receiver.status = lambda message: 204
        links = [link["href"] for link in site.read("/organiser/webhooks").all("a")]
        submit(http, site.read(next(link for link in links if link.startswith(f"{put}?"))), put)
        eventually(lambda: receiver.accepted and card not in tasks(site))


def test_a_redo_that_cannot_be_done_is_not_offered(tmp_path):
    league = builders.make(tmp_path, golden=4)
    builders.play(league, 1, 2)
    first = league.fixtures(week=1)[0]
    swapped = {f"score-{seat}": str(sorted(first.clubs).index(club)) for seat, club in enumerate(first.clubs)}
    with serving(league) as site:
        site.sign_in()
        page = Document(
            site.send("/organiser/do/amend", battlefield=first.battlefield, reason="a", **swapped)
        )
        assert "redo" not in [button.get("value") for button in page.all("button")]
        assert "It has been played on, so it stays" in page.text and page.hidden["published"] == "keep"


def test_points_figures_and_rewards_from_pasted_rows(tmp_path):
    builders.play(league := make_league(tmp_path, grey=2, auto=True), 1)
    field = "S7-grey-weekly-1-001"
    with serving(league) as site:
        site.sign_in()
        preview = do(site, "adjust-file", pasted="club\tpoints\treason\ngrey001\t-3\tlate")
        assert "Rank 1, 20 pointsRank 2, 17 points" in preview
        assert builders.table(league, "grey") == ["grey002", "grey001"]
        do(
            site,
            "figures",
            pasted=f"battlefield,club,member,kills,deaths,sieges,score\n{field},grey001,grey001-1,3,1,0,50",
        )
        assert [(row.member, row.kills) for row in league.rankings(field)] == [("grey001-1", 3)]
        coins = held(league, "salt-coin")["grey001"]
        do(site, "multiply", round="S7-grey-weekly-2", factor="2")
        builders.play(league, 2)
        assert held(league, "salt-coin")["grey001"] == 3 * coins


def test_lots_order_a_group_that_is_level(tmp_path):
    league = started(tmp_path, one(LEAGUE | {"table": ["points", "lots"]}), "abc")
    with serving(league) as site:
        site.sign_in()
        league.report("a", 0, "b", 0)
        for order in ("ba", "ab"):
            do(site, "lots", clubs="\r\n".join(order))
            assert builders.table(league, stage="league")[:2] == list(order)
