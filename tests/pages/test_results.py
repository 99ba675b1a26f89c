"""The desk's first screen, and taking results and scores there."""

import io

import pytest
from python_calamine import CalamineWorkbook

from season.api.doors.saving import export
from tests.league import builders
from tests.pages.forms import submit
from tests.pages.sites import Document, serving, tasks
from tests.tournaments.books import entered, started, win
from tests.tournaments.test_lists import listed, make

FIELD = "S7-bronze-weekly-1-001"
FORM = f"/organiser/battlefields/{FIELD}"


def scores(*typed):
    return {f"score-{seat}": text for seat, text in enumerate(typed)}


def boxes(answer):
    return [box["value"] for box in Document(answer).all("input") if box.get("class") == "score"]


def test_the_first_screen_leads_through_a_cup(tmp_path):
    with serving(league := entered(tmp_path, "cup", "abcd")) as site:
        site.sign_in()
        assert tasks(site) == ["not_started"]
        league.start()
        assert tasks(site) == ["ready"]
        first, second = (f"/organiser/battlefields/{row.battlefield}" for row in league.fixtures())
        onward = site.send(first, onward="yes", next="/islands/cup/bracket", **scores("2", "1"))
        assert onward.headers["location"].startswith(second)
        page = site.read(onward.headers["location"])
        assert "Recorded: a 2–1 d" in page.text
        back = site.http.post(second, data=page.hidden | scores("0", "3"))
        assert back.headers["location"] == "/islands/cup/bracket"
        win(league, "ac", "bd")
        assert tasks(site) == ["over"]


def test_a_manual_clock_can_be_turned_to_the_next_match(tmp_path):
    league = make(tmp_path)
    league.import_fixtures(listed(2))
    with serving(league) as site:
        site.sign_in()
        assert tasks(site) == ["nothing"]
        (to,) = (box["value"] for box in site.read("/organiser").all("input") if box.get("name") == "to")
        site.send("/organiser/do/advance", to=to)
        assert "2 matches are ready" in site.read("/organiser").text


@pytest.mark.parametrize("meanwhile", ["void", "finished"])
def test_a_result_that_comes_too_late_is_not_called_recorded(night, meanwhile):
    night.sign_in()
    night.league.void(FIELD, reason="an outage") if meanwhile == "void" else builders.play(night.league, 1)
    before = night.league.results()
    answer = night.send(FORM, **scores("1", "2", "3", "4"))
    assert (answer.status_code, boxes(answer), night.league.results()) == (409, list("1234"), before)
    assert "/organiser/do/amend" in [form.get("action") for form in Document(answer).all("form")]


def test_a_result_outlasts_its_sign_in_and_may_have_thousands(night):
    night.sign_in()
    typed = night.read(FORM).hidden | scores("3,667", "１２", "1 000", "0.5")
    night.send("/sign-out")
    held = night.http.post(FORM, data=typed, follow_redirects=True)
    again = night.http.post(held.url, data=Document(held).hidden | {"own_key": night.key})
    assert night.league.results() == []
    assert night.http.post(FORM, data=Document(again).hidden).status_code == 303
    assert [row.score for row in night.league.results()] == [3667, 1000, 12, 0.5]


def test_the_blank_workbook_keeps_an_id_with_noughts(tmp_path):
    with serving(league := started(tmp_path, "cup", ["007", "7"])) as site:
        site.sign_in()
        blank = CalamineWorkbook.from_filelike(io.BytesIO(site.http.get("/organiser/sheet.xlsx").content))
        header, *rows = blank.get_sheet_by_index(0).to_python()
        for row in rows:
            row[header.index("score")] = {"007": 3, "7": 1}[row[header.index("club")]]
        export(header, rows, filled := tmp_path / "filled.xlsx")
        preview = Document(site.send("/organiser/do/upload", {"file": ("results.xlsx", filled.read_bytes())}))
        assert "Place 1, score 3" in preview.text and league.results() == []
        assert "1 result is recorded" in submit(site.http, preview, "/organiser/do/upload").text
        assert [(row.club, row.score) for row in league.results()] == [("007", 3), ("7", 1)]
        assert {row.actor for row in league.history(club="007") if "result" in row.type} == {"key:referee"}


def test_running_scores_are_typed_pasted_and_taken_back(tmp_path):
    with serving(league := started(tmp_path, "weekly-cohorts", [])) as site:
        site.sign_in()
        assert tasks(site) == ["scoring"]
        preview = Document(site.send("/organiser/do/upload-scores", pasted="player\tscore\nann\t10\nbo\t20"))
        assert "ann new10 bo new20" in preview.text and league.about().clubs == 0
        # Somebody else's score does not put it out of date.
        league.submit_score("bo", 1)
        submit(site.http, preview, "/organiser/do/upload-scores")
        assert site.send("/organiser/do/score", club="anne", score="5").status_code == 422
        form = site.read("/organiser/scores").hidden | {"club": "ann", "score": "3,667"}
        for _ in range(2):
            site.http.post("/organiser/do/score", data=form)
        assert (league.about().clubs, league.status("ann").total) == (2, 3677)
        wrong = league.scores(club="ann")[-1].submission
        preview = Document(site.send("/organiser/do/take-back-scores", scores=wrong, reason="a typo"))
        assert "S1-bronze" not in preview.text and league.status("ann").total == 3677
        site.http.post("/organiser/do/take-back-scores", data=preview.hidden)
        assert league.status("ann").total == 10


def test_going_on_does_not_come_back_to_a_match_that_was_passed_over(tmp_path):
    with serving(league := started(tmp_path, "cup", "abcdefgh")) as site:
        site.sign_in()
        forms = [f"/organiser/battlefields/{row.battlefield}" for row in league.fixtures()]
        assert site.send(forms[1], onward="yes", **scores("1", "0")).headers["location"].startswith(forms[2])
