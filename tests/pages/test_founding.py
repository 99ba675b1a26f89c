"""Founding a league through the pages, with the link that `season serve` prints."""

import re
from contextlib import contextmanager
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

import season
from season.api.doors import access
from season.api.doors.founding import as_toml
from season.web.founding import create_founding_app
from season.web.pages.organiser.kinds import KINDS
from tests.pages.forms import fields_of, submit
from tests.pages.sites import Document
from tests.web.servers import Process, client, eventually, ok, refusal, running


def names(count):
    return "\n".join(f"Team {number}" for number in range(1, count + 1))


class Wizard:
    def __init__(self, http, link, location):
        self.http, self.link, self.location = http, link, location

    def read(self, path):
        answer = self.http.get(path, follow_redirects=True)
        assert answer.status_code == 200
        return Document(answer)

    def answer(self, kind, status=200, **answers):
        self.read(self.link)
        path = f"/found/rules/{kind}"
        return submit(self.http, self.read(path), path, status, **({"name": "Ours"} | answers))

    def enter(self, pasted, status=200, **more):
        return submit(
            self.http, self.read("/found/entrants"), "/found/entrants", status, pasted=pasted, **more
        )

    def preview(self, kind, pasted, **answers):
        self.answer(kind, **answers)
        self.enter(pasted)
        return self.read("/found/preview")

    def start(self, preview):
        return self.http.post("/found/start", data=fields_of(preview, "/found/start"))

    @contextmanager
    def founded(self, preview):
        assert self.start(preview).headers["location"] == "/found/done"
        with season.open(self.location) as league:
            yield league


@pytest.fixture
def wizard(tmp_path):
    app = create_founding_app(location := str(tmp_path / "league.db"), lambda: None)
    with running(app) as url, client(url) as http:
        yield Wizard(http, app.state.link, location)


def pairs(league):
    return {frozenset(row.clubs) for row in league.fixtures(open=True)}


def test_every_rulebook_that_ships_is_a_kind_and_can_be_written_back():
    assert {kind.rules for kind in KINDS.values()} - {None} == set(season.built_in_rulebooks())
    for name in season.built_in_rulebooks():
        book = season.load_rulebook(name)
        assert season.load_rulebook(season.Upload("own.toml", as_toml(book).encode())) == book


def test_only_the_link_can_found_a_league(wizard, tmp_path):
    preview = wizard.preview("cup", names(4))
    form = fields_of(preview, "/found/start")
    with client(wizard.http.base_url) as stranger:
        assert "no league here yet" in Document(stranger.get("/")).text
        assert refusal(stranger.get("/api/standings")) == (503, "no-league")
        for path in ("/found", "/found/preview", "/found/link/guess", wizard.link[:-1], "/found/link/é"):
            assert stranger.get(path).status_code == 403
        assert stranger.post("/found/start", data=form).status_code == 403
    assert wizard.http.post("/found/start", data=form | {"csrf": ""}).status_code == 403
    assert list(tmp_path.iterdir()) == []


def test_a_cup_is_drawn_in_the_order_that_its_seeds_were_given(wizard):
    wizard.answer("cup")
    seeds = wizard.enter("Ash\nBirch\nCedar\nAsh\n<i>Elm</i>")
    assert "Ash is listed twice" in seeds.text
    preview = submit(wizard.http, seeds, "/found/seeds", **{"place-4": "1"})
    drawn = [line["data-club"] for line in preview.all("li") if "data-club" in line]
    assert drawn == ["<i>Elm</i>", "Cedar", "Ash", "Birch"]
    with wizard.founded(preview) as league:
        assert pairs(league) == {frozenset(("<i>Elm</i>", "Cedar")), frozenset(("Ash", "Birch"))}
        assert [(key.name, key.role) for key in access.list_keys(league)] == [("organiser", "admin")]
        assert (league.about().clock, league.check_replay()) == ("real", [])


@pytest.mark.parametrize(
    ("kind", "entrants", "answers", "matches"),
    [
        ("double-cup", 6, {"best_of": "3"}, 2),
        ("swiss", 7, {"rounds": "4"}, 3),
        ("world-cup", 8, {"groups": "2"}, 12),
    ],
)
def test_an_event_begins_with_the_matches_that_were_shown(wizard, kind, entrants, answers, matches):
    preview = wizard.preview(kind, names(entrants), **answers)
    with wizard.founded(preview) as league:
        waiting = league.fixtures(open=True)
        assert len(waiting) == matches
        assert all(" – ".join(row.clubs) in preview.text for row in waiting)


@pytest.mark.parametrize(
    ("kind", "answers", "days"),
    [
        ("football", {}, [3, 10, 17, 24, 31, 7]),
        ("double-elimination", {"reset": None}, [3, 4, 5, 6]),
        ("grand-prix", {"races": "3", "places": "10 6 4"}, [3, 17, 31]),
    ],
)
def test_a_season_has_the_dates_that_were_asked_for(wizard, kind, answers, days):
    when = {"first_day": "2090-03-03", "at": "23:30", "lead": "3", "timezone": "Europe/Paris"}
    with wizard.founded(wizard.preview(kind, names(4), **when, **answers)) as league:
        starts = sorted({row.starts for row in league.calendar() if row.starts})
        assert starts[0] == datetime(2090, 3, 3, 23, 30, tzinfo=ZoneInfo("Europe/Paris"))
        assert min(row.draw for row in league.calendar() if row.draw) == starts[0] - timedelta(hours=3)
        assert [(start.day, start.hour) for start in starts] == [(day, 23) for day in days]


def test_five_islands_take_a_spreadsheet_of_clubs(wizard):
    wizard.answer("grand-line", month="2090-03", private="yes")
    table = "name;island\nÉlan;bronze\n海鸥;\nTerns;\n".encode("utf-16")
    seeds = wizard.enter("", files={"file": ("clubs.csv", table)})
    with wizard.founded(submit(wizard.http, seeds, "/found/seeds", **{"island-3": "blue"})) as league:
        found = {row.name: (row.island, row.auto_signup) for row in league.clubs()}
        assert found == {"Élan": ("bronze", True), "海鸥": ("grey", True), "Terns": ("blue", True)}
        assert (len(league.islands()), access.is_private(league)) == (5, True)


def test_cohorts_need_no_entrants(wizard):
    with wizard.founded(
        wizard.preview("weekly-cohorts", "", length="1d", size="10", up="2", down="2")
    ) as league:
        assert league.seasons()[0].state == "open"
        assert league.rulebook().islands[0].stages[0].size == 10


def test_a_half_played_list_makes_its_table(wizard):
    listed = "date,home,away,score\n2020-08-01,Ash,Elm,2-0\n2020-08-08,Elm,Oak,1-1\n2090-08-15,Oak,Ash,"
    with wizard.founded(wizard.preview("list", listed, legs="1")) as league:
        assert [(row.name, row.points) for row in league.standings()] == [("Ash", 3), ("Oak", 1), ("Elm", 1)]
        assert (pairs(league), league.about().clock) == ({frozenset(("Oak", "Ash"))}, "real")


def test_a_rulebook_of_ones_own_may_wait_for_its_start(wizard):
    wizard.answer("own", 422, pasted="name = ")
    wizard.answer("own", pasted=season.rulebook_text("swiss"), held="yes")
    wizard.enter(names(4))
    with wizard.founded(wizard.read("/found/preview")) as league:
        assert (league.seasons(), league.rulebook()) == ([], season.load_rulebook("swiss"))


def test_a_cup_may_be_founded_before_anyone_has_entered(wizard):
    with wizard.founded(wizard.preview("cup", "", held="yes")) as league:
        assert (league.clubs(), league.seasons()) == ([], [])


def test_answers_that_clash_are_refused(wizard):
    assert "fewer hours" in wizard.answer("football", 422, every_days="1", lead="24").text
    assert "No race would count" in wizard.answer("grand-prix", 422, races="3", drop_worst="3").text
    assert "than a cohort holds" in wizard.answer("weekly-cohorts", 422, size="11", up="7", down="5").text
    wizard.answer("weekly-cohorts", size="2", up="1", down="1")
    assert "Choose a later one" in wizard.answer("cup", 422, begins="2020-01-01T10:00").text
    wizard.answer("swiss")
    wizard.enter("Solo")
    assert "Add entrants to the list" in Document(wizard.http.get("/found/preview")).text
    assert "Choose fewer groups" in wizard.preview("world-cup", names(7), groups="4").text


def test_what_is_refused_is_kept_and_a_stale_preview_founds_nothing(wizard, tmp_path):
    page = wizard.answer("football", 422, name="Sunday League", win="three", every_days="0")
    assert "three" in page.text and "366" in page.text
    assert fields_of(page, "/found/rules/football")["name"] == "Sunday League"
    assert "Europe/Paris" in wizard.answer("cup", 422, timezone="Europe/Pariss").text
    stale = wizard.preview("cup", names(4), timezone="Europe/Paris")
    assert "Ash,Atlantis" in wizard.enter("name,island\nAsh,Atlantis", 422).text
    wizard.enter(names(5))
    assert wizard.start(stale).status_code == 409
    assert list(tmp_path.iterdir()) == []


def test_two_servers_found_one_league_and_both_go_on_to_serve_it(postgres_url, tmp_path):
    def link(server):
        return eventually(lambda: re.search(r"(http://\S+)(/found/link/\S+)\n", server.log.read_text()), 60)

    with (
        Process(postgres_url, tmp_path / "a.log") as a,
        Process(postgres_url, tmp_path / "b.log") as b,
        client(link(a)[1]) as one,
        client(link(b)[1]) as other,
    ):
        first, second = Wizard(one, link(a)[2], postgres_url), Wizard(other, link(b)[2], postgres_url)
        late = second.preview("swiss", names(6))
        done = submit(one, first.preview("cup", names(4)), "/found/start")
        (key,) = (box["value"] for box in done.all("input") if box.get("id") == "key")
        submit(other, late, "/found/start", 410)
        assert one.get("/organiser/keys").status_code == 200
        assert other.get("/organiser/keys").status_code == 303
        for http, spent in ((one, first.link), (other, second.link)):
            assert len(ok(http.get("/api/clubs"))["items"]) == 4
            assert (http.get(spent).status_code, key in http.get("/found/done").text) == (410, False)
        assert ok(other.get("/api/keys", headers={"Authorization": f"Bearer {key}"}))


def test_a_phones_keyboard_orders_the_seeds(wizard, page):
    page.goto(str(wizard.http.base_url.join(wizard.link)))
    page.get_by_role("link", name="Cup", exact=True).click()
    page.get_by_label("Its name").fill("Friday")
    page.keyboard.press("Enter")
    page.get_by_label("Type them").fill("Ash\nBirch\nCedar\nElm")
    page.get_by_role("button", name="Continue").click()
    page.wait_for_selector("[data-by]:visible")
    page.get_by_label("The seed of Elm").focus()
    for _ in range(3):
        page.keyboard.press("ArrowUp")
    page.get_by_label("Move Ash down").press("Enter")
    page.get_by_role("button", name="Continue").press("Enter")
    with page.expect_response("**/found/start"):
        page.get_by_role("button", name="Found the league").click()
    with season.open(wizard.location) as league:
        assert {row.club: row.seed for row in league.clubs()} == {"Elm": 1, "Birch": 2, "Ash": 3, "Cedar": 4}
