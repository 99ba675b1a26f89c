import re
from threading import Event
from urllib.parse import urlsplit

import pytest

import season
from season import ClubInput, MatchInput, MemberInput
from season.web.forecasts import Forecasts
from tests.league import builders
from tests.pages.sites import Document, serving
from tests.web.servers import eventually

HOSTILE = [
    "<script>alert(1)</script>", '"><img src=x onerror=alert(1)>', "a/b", ".", "..", "../organiser", "100%", "%2F",
    "a?b=c#d", "a\\b", "{{7*7}} {n}|", "沧海 战盟", "W" * 200,
]  # fmt: skip


def crawl(site, language):
    """One page of each kind that links lead to."""
    queue, seen, site.http.headers["accept-language"] = ["/"], set(), language
    while queue:
        link = urlsplit(queue.pop(0))
        names = re.findall(r"(\w+)=", link.query)
        kind = re.sub(r"^/(clubs|rounds|battlefields)/.*", r"\1", link.path), "id" in names, "as_of" in names
        if kind not in seen and "lang" not in names and not link.path.endswith((".ics", ".csv")):
            seen.add(kind)
            page = site.read(link.geturl())
            queue += [a["href"] for a in page.all("a") if a["href"].startswith("/")]
            yield link.path, page


def test_hostile_names_stay_text_and_link_to_their_clubs(tmp_path):
    league = builders.make(tmp_path, months=0)
    league.import_clubs(ClubInput(name, name, name, "golden", True) for name in HOSTILE)
    league.import_members(MemberInput(name, name, name, 100) for name in HOSTILE)
    league.schedule(builders.MONTH)
    builders.play(league, 1)
    builders.to_week(league, 2, "starts")
    league.battles.enter(league.status(HOSTILE[0]).battlefield, HOSTILE[0])
    league.battles.set_team(league.status(HOSTILE[0]).battlefield, HOSTILE[0], ["scout"])
    league.runs.start(HOSTILE[1])
    with serving(league) as site:
        site.sign_in()
        found = dict(crawl(site, "zh-CN"))
        assert {"/islands/golden/bracket", "/runs/R1", "/organiser/corrections"} <= set(found)
        found["live"] = site.read(f"/battlefields/{league.status(HOSTILE[0]).battlefield}")
        found["search"] = site.read("/clubs?q=<script>x")
        preview = site.send("/organiser/do/disqualify", club=".", reason=HOSTILE[1])
        found["preview"] = Document(preview)
        assert HOSTILE[1] in found["preview"].text and HOSTILE[0] in found["live"].text
        for path, page in found.items():
            assert all(script["src"].startswith("/static/") for script in page.all("script")), path
            assert not [name for _, attributes in page.elements for name in attributes if name[:2] == "on"]
        links = site.read("/islands/golden").club_links
        titles = [site.read(link).text.partition(" · 伟大航路")[0] for link in links]
        assert sorted(titles) == sorted(HOSTILE)
        site.http.post("/follow", data={"club": HOSTILE[1]})
        assert f"我的俱乐部{HOSTILE[1]}" in site.read("/").text


@pytest.mark.parametrize("rules", ["no clubs", "football", "double-elimination", "grand-prix"])
def test_every_link_leads_to_a_page(tmp_path, rules):
    if rules == "no clubs":
        league = builders.make(tmp_path, months=0)
    else:
        league = builders.make(tmp_path, months=0, options={"rules": rules})
        league.import_clubs(ClubInput(club, auto_signup=True) for club in "abcde")
        league.schedule("2027-04")
        builders.play(league, 1, 2, result=lambda f: builders.by_id(f) if f.state == "overdue" else [])
    with serving(league) as site:
        site.sign_in()
        assert len(list(crawl(site, "en"))) >= 8


def test_a_table_pages_and_finds_a_club_among_those_that_share_its_rank(tmp_path):
    league = season.create(tmp_path / "league.db", rules="football", manual_clock="2020-01-01")
    clubs = builders.ids("c", 120)
    league.import_history(MatchInput(a, b, 1, 1) for a, b in zip(clubs[::2], clubs[1::2], strict=True))
    with serving(league) as site:
        listed = [site.read(f"/islands/league?page={page}").table_links for page in (1, 2, 3)]
        assert [len(links) for links in listed] == [50, 50, 20]
        assert sorted(link for links in listed for link in links) == [f"/clubs/{club}" for club in clubs]
        assert site.read("/islands/league?find=c120").table_links == listed[2]
        site.read("/islands/league?page=4", 404)
        assert "以 1–1 战平 c002" in site.read("/clubs/c001?lang=zh").text


def test_a_clubs_history_in_both_languages_and_in_pages(night):
    night.league.schedule("2027-04")
    builders.play_season(night.league)
    builders.play(night.league, 1, 2)
    english, chinese = (night.read(f"/clubs/bronze001?lang={code}") for code in ("en", "zh"))
    assert "Came 1st of 4 in Monthly, week 5 points +60" in english.text
    assert "Promoted from Sanxingdui Bronze Island to Maya Blue Island" in english.text
    assert "从三星堆青铜岛晋级玛雅秘蓝岛" in chinese.text and "报名尚未开始" in chinese.text
    assert "加入联赛" not in chinese.text
    earlier = next(link["href"] for link in chinese.all("a") if "before=" in link["href"])
    assert "加入联赛" in night.read(earlier).text


def test_a_table_does_not_wait_for_its_odds(night, monkeypatch):
    released, real, calls = Event(), Forecasts.of, []
    monkeypatch.setattr(Forecasts, "of", lambda *args: (calls.append(1), released.wait(30), real(*args))[2])
    assert all("Working out" in night.read("/islands/bronze").text for _ in range(2))
    released.set()
    eventually(lambda: "Goes up" in night.read("/islands/bronze").text)
    assert len(calls) == 1


@pytest.mark.parametrize("fought", [False, True])
def test_the_front_page_leads_to_the_last_final(tmp_path, fought):
    league = builders.make(tmp_path, golden=4)
    builders.play(league, 1, 2, 3, 4)
    builders.to_week(league, 5, "starts")
    (final,) = league.fixtures(open=True)
    with serving(league) as site:
        assert "Champion" not in site.read("/").text
        if fought:
            league.import_members([MemberInput("golden001", "watcher")])
            league.battles.enter(final.battlefield, "watcher")
        builders.play(league, 5)
        for page in (site.read("/"), site.read("/islands/golden/bracket")):
            assert "Champion of season 7 golden001" in page.text
            assert ("Replay the final" if fought else "See the final") in page.text
            assert {"class": "button", "href": f"/battlefields/{final.battlefield}"} in page.all("a")


def test_a_wrong_address_gets_a_page_that_says_so(night):
    missing = (
        "islands/x islands/bronze?season=99 islands/bronze/bracket clubs/x clubs?id=%00 rounds/S99-x rounds/x"
    )
    for path in f"{missing} battlefields/x runs/x static/x calendar?season=99".split():
        assert "Off the chart" in night.read(f"/{path}", 404).text
    for query in ("page=0", "page=" + "9" * 30, "as_of=yesterday", "as_of=0001-01-01", "season=1&page=x"):
        assert "cannot be shown" in night.read(f"/islands/bronze?{query}", 422).text
    assert "No club is in this table" in night.read("/islands/bronze?as_of=2020-01-01").text
