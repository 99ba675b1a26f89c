"""The league's own messages on a page: in its language, with names, and with its controls."""

import pytest

from tests.league import builders
from tests.pages.sites import Document, battle_night, serving

FIELD = "S7-bronze-weekly-1-001"
TITLE = "三星堆青铜岛 · 周赛（第 1 周） · 1 号战场"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    league = battle_night(tmp_path_factory.mktemp("words"), bronze=4)
    league.update_club("bronze001", name="<b>甲")
    with serving(league) as served:
        served.sign_in()
        yield served


def do(site, language, name, **typed):
    site.http.get(f"/organiser?lang={language}")
    return Document(site.send(f"/organiser/do/{name}", reason="why", **typed)).text


def test_a_refusal_names_the_pages_control(site):
    text = do(site, "en", "grant-member", member="x", item="gold", amount="1")
    assert "There is no member “x”; the page “Members” has their ids." in text
    assert "没有成员“x”；成员的 ID 见“成员”页面。" in do(
        site, "zh", "grant-member", member="x", item="gold", amount="1"
    )


def test_a_preview_has_names_for_ids_and_says_that_it_is_still_to_come(site):
    text = do(site, "zh", "ban-club", club="bronze001")
    assert "确认之后：俱乐部“<b>甲”已被封禁。" in text and f"封禁期间不计名次：{TITLE}。" in text


def test_a_files_fault_has_its_place_and_the_control_that_mends_it(site):
    text = do(site, "zh", "adjust-file", pasted="club,points,reason\nbronze001,1.234,why", encoding="nope")
    assert "无法识别编码“nope”" in text and "--encoding" not in text
    text = do(site, "zh", "adjust-file", pasted="club,points,reason\nbronze001,many,why")
    assert "粘贴的内容，第 2 行：points 'many' 不是数字。" in text


def test_an_address_that_cannot_be_used_is_refused_in_chinese(site):
    assert "网址中“page”的值无法使用。" in site.read("/islands/bronze?page=x&lang=zh", 422).text


def test_the_leagues_own_reason_is_translated_and_an_organisers_is_not(night):
    night.league.ban_club("bronze002", reason="Bob is banned")
    night.league.import_results(builders.by_id(night.league.fixture(FIELD)))
    text = night.read("/clubs/bronze002?lang=zh").text
    assert "“bronze002”已被封禁" in text and "bronze002 is banned" not in text
    night.league.adjust("bronze001", -1, reason="Bob is banned")
    assert "Bob is banned" in night.read("/clubs/bronze001?lang=zh").text
