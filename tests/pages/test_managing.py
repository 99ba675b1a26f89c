"""The desk's pages for clubs, members, sign-ups, seasons, fixtures, rules, keys, webhooks and backups."""

import csv
import io

import pytest

import season
from season import ClubInput, MemberInput
from season.api.doors import access, webhooks
from season.web.app import create_app
from tests.league import builders
from tests.pages.forms import fields_of, submit
from tests.pages.sites import Site, serving
from tests.web.servers import Receiver, client, running

PAGES = ("clubs", "members", "sign-ups", "seasons", "fixtures", "rules", "keys", "webhooks", "backups")


def do(site, action, status=200, **typed):
    path = f"/organiser/do/{action}"
    return submit(site.http, site.read(path), path, status, **typed)


def confirm(site, action, preview, status=200):
    return submit(site.http, preview, f"/organiser/do/{action}", status)


def previewed(site, action, **typed):
    """Its preview, which must have changed nothing. It is then confirmed twice."""
    events = site.league.about().events
    preview = do(site, action, **typed)
    assert site.league.about().events == events
    confirm(site, action, preview)
    events = site.league.about().events
    confirm(site, action, preview)
    assert site.league.about().events == events
    return preview


def four(location, rules):
    league = season.create(location, rules=rules, seed=1, manual_clock="2027-01-01")
    league.import_clubs(ClubInput(name) for name in ("Ash", "Birch", "Cedar", "Elm"))
    return league


@pytest.fixture
def grey(tmp_path):
    """Four clubs, with sign-up open."""
    league = builders.make(tmp_path, grey=4, auto=False)
    builders.to_week(league, 1, "signup_opens", 7)
    with serving(league) as site:
        site.sign_in()
        yield site


@pytest.mark.parametrize("rules", ["grand-line", "world-cup", "weekly-cohorts"])
def test_every_page_and_the_forms_that_it_offers_open(tmp_path, rules):
    with serving(four(tmp_path / "league.db", rules)) as site:
        site.sign_in()
        links = {
            link["href"].partition("?")[0]: link["href"]
            for name in PAGES
            for link in site.read(f"/organiser/{name}?lang=zh").all("a")
            if link["href"].startswith("/organiser/do/")
        }
        assert "/organiser/do/edit-club" in links
        for address in links.values():
            assert "manage." not in site.read(address).text


def test_clubs_are_added_changed_and_retired(grey):
    previewed(grey, "add-club", name="Élan", island="bronze")
    assert "is taken" in do(grey, "add-club", 422, name="Another", id="grey001").text
    previewed(grey, "import-clubs", pasted="1. Terns\n2. Herons")
    grey.league.update_club("grey001", region="north")
    edited = previewed(grey, "edit-club", club="grey001", name="Gulls", seed="2")
    assert "Namegrey001Gulls Regionnorth– Seed–2" in edited.text
    assert grey.league.club("grey001").region is None
    previewed(grey, "retire", clubs="grey004")
    found = {row.name: (row.island, row.seed) for row in grey.league.clubs()}
    assert found == dict.fromkeys(("Terns", "Herons", "grey002", "grey003"), ("grey", None)) | {
        "Élan": ("bronze", None),
        "Gulls": ("grey", 2),
    }


def test_members_are_kept_and_a_namesake_is_not_taken_for_a_transfer(grey):
    previewed(grey, "import-members", pasted="club\tmember\tpower\ngrey001\ta\t5\ngrey001\tb\t9")
    previewed(grey, "add-member", club="grey001", name="c", power="1,200")
    assert "is taken" in do(grey, "add-member", 422, club="grey002", name="c").text
    previewed(grey, "remove-member", members="b")
    roster = grey.read("/organiser/members?club=grey001")
    (tick,) = (name for name, value in fields_of(roster, "/organiser/do/pick-roster").items() if value == "c")
    submit(grey.http, roster, "/organiser/do/pick-roster", **{tick: None})
    found = {(row.club, row.member, row.power, row.on_roster) for row in grey.league.members()}
    assert found == {("grey001", "a", 5, True), ("grey001", "c", 1200, False)}


def test_a_transfer_shows_both_clubs_and_is_shown_again_if_the_member_has_moved(grey):
    grey.league.import_members([MemberInput("grey001", "kit", "Kit", 5)])
    stale = do(grey, "add-member", club="grey002", id="kit", name="Kit")
    member = "Kit · Power 5 · on the roster"
    assert f"grey001 kit{member}not a member grey002 kitnot a member{member}" in stale.text
    grey.league.import_members([MemberInput("grey003", "kit")])
    again = confirm(grey, "add-member", stale, 409)
    assert "grey003 kit" in again.text and grey.league.member("kit").club == "grey003"
    confirm(grey, "add-member", again)
    assert grey.league.member("kit").club == "grey002"


def test_standing_orders_are_given_and_seeds_cleared(grey):
    previewed(grey, "standing-orders", auto_signup="yes")
    previewed(grey, "standing-orders", club="grey002")
    assert [row.auto_signup for row in grey.league.clubs()] == [True, False, True, True]
    previewed(grey, "reseed", island="grey", **{f"club-{at}": f"grey00{at}" for at in range(1, 5)})
    assert "grey004 Seed4–" in previewed(grey, "unseed").text
    assert {row.seed for row in grey.league.clubs()} == {None}


def test_a_past_season_is_imported_and_the_clock_goes_live(tmp_path):
    league = season.create(tmp_path / "league.db", rules="football", manual_clock="2020-01-01")
    with serving(league) as site:
        site.sign_in()
        league.import_clubs(map(ClubInput, ("Ash", "Elm")))
        past = "date,home,away,home_score,away_score\n2020-01-04,Ash,Elm,0,2\n2020-01-11,Elm,Ash,1,1"
        previewed(site, "import-history", pasted=past)
        assert [(row.club, row.points) for row in league.standings(season=1)] == [("Elm", 4), ("Ash", 1)]
        previewed(site, "go-live")
        assert league.about().clock == "real"


def test_sign_ups_and_the_draw_that_turning_the_clock_would_make(grey):
    previewed(grey, "sign-up-all")
    submit(grey.http, grey.read("/organiser/sign-ups"), "/organiser/do/withdraw")
    starts = grey.league.status("grey001").starts
    assert "3 clubs" in previewed(grey, "turn-clock", to=f"{starts:%Y-%m-%dT%H:%M}").text
    assert [sorted(row.clubs) for row in grey.league.fixtures()] == [["grey001", "grey002", "grey003"]]


def test_a_start_makes_the_draw_that_was_shown_or_shows_it_again(location):
    with serving(four(location, "cup")) as site:
        site.sign_in()
        previewed(site, "reseed")
        stale = do(site, "start")
        assert "Ash – Elm" in stale.text
        previewed(site, "reseed", **{"place-4": "1"})
        again = confirm(site, "start", stale, 409)
        assert ("Elm – Cedar" in again.text, site.league.fixtures()) == (True, [])
        confirm(site, "start", again)
        assert [row.clubs for row in site.league.fixtures()] == [("Elm", "Cedar"), ("Ash", "Birch")]


def test_a_refusal_names_a_control_in_the_rulebooks_words(tmp_path):
    with serving(season.create(tmp_path / "league.db", rules="cup")) as site:
        site.sign_in()
        assert "“Players”" in do(site, "start", 422).text


def test_a_rule_in_a_list_is_told_apart(grey):
    text = grey.http.get("/organiser/rules.toml").text.replace("top = 160", "top = 150")
    assert "islands.grey.moves.1.top160150" in do(grey, "use-rules", pasted=text, reason="fewer").text


def test_seasons_are_scheduled_and_postponed(tmp_path):
    with serving(builders.make(tmp_path, grey=4, months=0)) as site:
        site.sign_in()
        assert "Sat 1 May" in previewed(site, "schedule-months", month="2027-04", seasons="2").text
        previewed(site, "postpone-month", season="8", month="2027-07", reason="holidays")
        assert [row.month for row in site.league.seasons()] == ["2027-04", "2027-07"]


def test_a_fixture_list_is_imported(tmp_path):
    listed = "date,home,away\n02/03/2027,Ash,Elm\n02/03/2027,Birch,Cedar"
    with serving(four(tmp_path / "league.db", "football")) as site:
        site.sign_in()
        assert "Ash – Elm" in previewed(site, "import-fixtures", pasted=listed, dates="dmy").text
        found = {(row.clubs, f"{row.starts:%F}") for row in site.league.fixtures()}
        assert found == {(("Ash", "Elm"), "2027-03-02"), (("Birch", "Cedar"), "2027-03-02")}


def test_an_edited_rulebook_shows_what_differs(tmp_path):
    with serving(four(tmp_path / "league.db", "football")) as site:
        site.sign_in()
        text = site.http.get("/organiser/rules.toml").text
        assert "win = three" in do(site, "use-rules", 422, pasted="win = three", reason="why").text
        preview = previewed(site, "use-rules", pasted=text.replace("win = 3", "win = 2"), reason="as of old")
        assert "scoring.win32" in preview.text.replace(" ", "")
        assert site.league.rulebook().scoring.win == 2


@pytest.mark.parametrize(
    ("rules", "typed", "change"),
    [
        ("cup", {"third_place": None}, "third_placeTrue–"),
        ("double-cup", {"best_of": "3"}, "best_of–3"),
        ("swiss", {"rounds": "2"}, "rounds–2"),
        ("world-cup", {"groups": "2"}, "[A, B, C, D, E, F, G, H][A, B]"),
        ("football", {"win": "2"}, "scoring.win32"),
        ("double-elimination", {"reset": None}, "resetTrueFalse"),
        ("grand-prix", {"drop_worst": "2"}, "drop_worst"),
        ("weekly-cohorts", {"up": "3"}, "top73"),
    ],
)
def test_the_foundings_questions_are_asked_again_with_todays_answers(tmp_path, rules, typed, change):
    with serving(four(tmp_path / "league.db", rules)) as site:
        site.sign_in()
        before = site.league.rulebook()
        assert "This would change nothing" in do(site, "change-rules", reason="none").text
        assert change in previewed(site, "change-rules", reason="a vote", **typed).text
        assert site.league.rulebook() != before


def test_a_captains_link_holds_a_key_until_it_is_revoked(grey):
    shown = {box.get("id"): box["value"] for box in do(grey, "add-club-key", club="grey002").all("input")}
    assert shown["link"] == f"{grey.url}/sign-in#{shown['key']}"
    holder = access.find_caller(grey.league, shown["key"])
    assert (holder.role, holder.club) == ("club", "grey002")
    do(grey, "revoke-key", name=holder.name)
    do(grey, "revoke-key", 422, name="referee")
    assert [key.name for key in access.list_keys(grey.league)] == ["referee"]
    for private in (True, False):
        submit(grey.http, grey.read("/organiser/keys"), "/organiser/do/privacy")
        assert access.is_private(grey.league) is private


def test_a_webhook_goes_to_this_machine_only_if_the_server_allows_it(grey):
    app = create_app(grey.league, allow_private_webhooks=True)
    with Receiver() as receiver, running(app) as url, client(url) as http:
        do(grey, "put-webhook", 422, name="game", url=receiver.url)
        allowing = Site(grey.league, url, grey.key, http)
        allowing.sign_in()
        shown = do(allowing, "put-webhook", name="game", url=receiver.url, types="club.registered")
    assert any(box.get("value", "").startswith("whsec_") for box in shown.all("input"))
    (hook,) = webhooks.list_webhooks(grey.league)
    assert (hook.url, list(hook.types)) == (receiver.url, ["club.registered"])
    do(grey, "delete-webhook", name="game")
    assert webhooks.list_webhooks(grey.league) == []


def test_downloads_hold_the_league(location, tmp_path):
    with serving(builders.make(location, grey=4)) as site:
        site.sign_in()
        site.league.update_club("grey001", name="=1+1")
        (tmp_path / "copy.db").write_bytes(site.send("/organiser/backups", ending="db").content)
        (tmp_path / "log.jsonl.gz").write_bytes(site.send("/organiser/backups", ending="jsonl.gz").content)
        with (
            season.open(tmp_path / "copy.db") as copy,
            season.import_log(tmp_path / "new.db", tmp_path / "log.jsonl.gz") as new,
        ):
            assert copy.clubs() == new.clubs() == site.league.clubs()
        sheet = site.send("/organiser/backups", what="clubs", ending="csv").content.decode("utf-8-sig")
        assert [row["name"] for row in csv.DictReader(io.StringIO(sheet))][:2] == ["'=1+1", "grey002"]
