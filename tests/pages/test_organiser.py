import re

import pytest

from season import ClubInput
from tests.league import builders
from tests.pages.sites import Document, serving

FIELD = "S7-bronze-weekly-1-001"
FORM = f"/organiser/battlefields/{FIELD}"


def points(site):
    return {row.club: row.points for row in site.league.standings(island="bronze")}


def confirm(site, preview, **more):
    assert preview.status_code == 200, Document(preview).text
    return site.http.post(preview.url, data=Document(preview).hidden | more)


def test_a_refused_result_keeps_what_was_typed(night):
    night.sign_in()
    answer = night.send(FORM, **{"score-0": "12", "score-1": "1,2x", "score-2": "NaN", "place-3": "1.5"})
    page = Document(answer)
    assert answer.status_code == 422 and night.league.results() == []
    assert all(f"“{text}” is not a" in page.text for text in ("1,2x", "NaN", "1.5"))
    assert [box["value"] for box in page.all("input") if box.get("class") == "score"] == [
        "12",
        "1,2x",
        "NaN",
        "",
    ]
    assert night.send(FORM).status_code == 422
    assert night.send(FORM, **{"place-0": "1e999999999", "score-1": "1e999999999"}).status_code == 422


def test_confirming_twice_deducts_once(night):
    builders.play(night.league, 1)
    night.sign_in()
    preview = night.send("/organiser/do/adjust", club="bronze001", points="-5", reason="late roster")
    assert "Rank 1, 20 pointsRank 4, 15 points" in Document(preview).text
    assert points(night)["bronze001"] == 20
    assert [confirm(night, preview).status_code for _ in range(2)] == [303, 303]
    assert points(night)["bronze001"] == 15
    assert "Its points were adjusted by -5 late roster" in night.read("/clubs/bronze001").text


def test_a_preview_that_is_out_of_date_is_shown_again(night):
    builders.play(night.league, 1)
    night.sign_in()
    preview = night.send("/organiser/do/adjust", club="bronze001", points="-5", reason="late roster")
    night.league.adjust("bronze001", -1, reason="by another key")
    again = confirm(night, preview)
    assert again.status_code == 409 and "has changed since that preview" in Document(again).text
    assert "Rank 1, 19 points" in Document(again).text and points(night)["bronze001"] == 19


def test_a_file_is_previewed_and_then_amends(night):
    builders.play(night.league, 1)
    night.sign_in()
    sheet = "战场,俱乐部,得分\r\n" + "".join(f"{FIELD},bronze00{n},{n}\r\n" for n in (1, 2, 3, 4))
    files = {"file": ("成绩.csv", sheet.encode("gb18030"))}
    preview = night.send("/organiser/do/amend-file", files, reason="read upside down")
    assert points(night)["bronze004"] == 17
    assert confirm(night, preview).status_code == 303
    assert points(night)["bronze004"] == 20


def test_stated_places_are_offered_again_and_places_by_score_are_not(night):
    def places():
        return [box["value"] for box in night.read(FORM).all("input") if box.get("class") == "place"]

    night.sign_in()
    scores = {f"score-{seat}": str(seat) for seat in range(4)}
    night.send(FORM, **scores, **{f"place-{seat}": str(seat + 1) for seat in range(4)})
    assert places() == ["1", "2", "3", "4"]
    confirm(night, night.send("/organiser/do/amend", battlefield=FIELD, reason="by score", **scores))
    assert places() == [""] * 4


def test_what_is_published_needs_a_choice(night):
    builders.play_season(night.league)
    night.sign_in()
    preview = night.send("/organiser/do/disqualify", club="bronze001", reason="a ringer")
    assert "Maya Blue IslandGrey Salt Island" in Document(preview).text
    assert [b["value"] for b in Document(preview).all("button") if b.get("name") == "published"] == [
        "keep",
        "redo-unplayed",
    ]
    assert "confirm" not in Document(preview).hidden
    kept, redone = (confirm(night, preview, published=choice) for choice in ("keep", "redo-unplayed"))
    assert night.league.club("bronze001").island == "blue"
    assert confirm(night, kept, published="redo-unplayed").status_code == 409
    assert confirm(night, redone).status_code == 303
    assert night.league.club("bronze001").island == "grey"


@pytest.mark.parametrize("rules", ["grand-line", "double-elimination"])
def test_every_change_in_a_preview_is_translated_and_has_two_different_sides(tmp_path, rules):
    """The page knows the league's wording by pattern, so a change to that wording must fail here."""
    sizes = {"golden": 24, "grey": 8} if rules == "grand-line" else {}
    league = builders.make(tmp_path, months=0, options={"rules": rules}, **sizes)
    league.import_clubs(ClubInput(club, auto_signup=True) for club in ("" if sizes else "abcd"))
    league.schedule(builders.MONTH)
    builders.play_season(league)
    with serving(league) as site:
        site.sign_in()
        site.read("/?lang=zh")
        for winner in league.standings(limit=1):
            preview = site.send("/organiser/do/disqualify", club=winner.club, reason="a ringer").text
            sides = re.findall(r'</th><td>(.*?)</td><td class="key">(.*?)</td>', preview)
            assert 'id="published"' in preview and sides
            for before, after in sides:
                assert before != after and not re.search("[a-z]", before + after)


def test_voiding_postponing_and_the_clock(night):
    night.sign_in()
    confirm(night, night.send("/organiser/do/void", battlefields=FIELD, reason="an outage"))
    assert night.league.fixture(FIELD).state == "void"
    later = {"round_or_battlefield": "S7-bronze-weekly-2", "to": "2027-03-14T20:00", "reason": "a holiday"}
    confirm(night, night.send("/organiser/do/postpone", **later))
    assert night.league.calendar(island="bronze")[1].starts.day == 14
    night.send("/organiser/do/advance", to="2027-03-09T10:00")
    assert night.league.about().now.day == 9
    assert night.send("/organiser/do/advance", to="soon").status_code == 422
    assert night.send("/organiser/do/upload").status_code == 422
    assert night.send("/organiser/do/void", battlefields="nowhere", reason="why").status_code == 422


def test_a_previews_notes_and_results_are_translated(tmp_path):
    league = builders.make(tmp_path, grey=8)
    builders.play_season(league)
    league.disqualify("grey008", "S7-grey-weekly-1-001", reason="a ringer", published="keep")
    league.schedule("2027-04")
    again = {"kind": "refight", "to": "2027-03-31T20:00"}
    asked = [
        {"kind": "postpone", "round_or_battlefield": "S8-grey-weekly-1", "to": "2027-04-11T20:00"},
        {
            "kind": "disqualify",
            "club": "grey001",
            "battlefields": "S7-grey-weekly-1-001",
            "published": "redo-unplayed",
        },
        again | {"battlefields": "S7-grey-weekly-1-001", "published": "keep"},
        again | {"battlefields": league.fixtures(week=5)[0].battlefield, "published": "redo"},
    ]
    with serving(league) as site:
        site.sign_in()
        site.read("/?lang=zh")
        for fields in asked:
            preview = site.send(f"/organiser/do/{fields['kind']}", reason="why", **fields).text
            notes = re.sub(
                "<.*?>|grey008", "", "".join(re.findall(r'<p class="not(?:e|ice)">(.*?)</p>', preview))
            )
            assert notes and not re.search("[a-z]", notes), fields
            assert ("第 1 名，得分 1000，" in preview) == (fields["kind"] != "postpone")
