"""Whatever the league can say to a page has its Chinese, and speaks of the page's controls."""

import re
from datetime import UTC, datetime
from string import Formatter
from typing import get_args, get_type_hints

import pytest

from domain.errors import BadInput, Problem
from domain.league.decisions import Decision
from domain.league.fixture import Fixture
from domain.league.rounds import Phase
from domain.phrases import phrase, replaced, timed
from domain.text import counted
from season.text.phrasebook import CONTROL, Phrasebook, entries
from season.text.translator import Translator, message
from tests.text import templates

# They reach a message as values, so the source has no template for them.
WORDS = {
    *(phase.name.lower() for phase in Phase),
    *get_args(get_type_hints(Fixture)["state"]),
    *get_args(get_type_hints(Decision)["kind"]),
    *("open", "lock", "draw", "start", "settle", "close", "unban", "play", "time-limit", "time-warning"),
    *("interrupted", "qualified", "signed-up", "signup-open", "signup-later", "idle", "scoring"),
    *("no-show", "disqualified", "point", "comma", "island", "stage", "region", "tie-break", "projection"),
    *("the battlefield", "the round", "the island", ", "),
    *("home_score", "away_score", "home_fair_play", "away_fair_play"),
    "the league's database cannot be used just now; try again",
}
ENGLISH, CHINESE = Phrasebook(Translator("en", {})), Phrasebook(Translator("zh", {}))


def fields(text):
    return {field[1:] for field in Formatter().parse(text) if field[1] and field[1].strip()}


def test_every_template_has_an_entry_and_every_entry_a_template():
    written = templates.templates()
    assert len(written) > 800
    assert {text: place for text, place in written.items() if text not in entries()} == {}
    assert entries().keys() - written.keys() == WORDS - written.keys()


def test_no_message_is_put_together_without_its_template():
    assert templates.bare() == []


def test_every_field_of_a_template_is_given_a_value():
    assert templates.unfilled() == []


def test_both_languages_have_the_same_values_and_controls():
    for template, said in entries().items():
        assert fields(said["zh"]) == fields(said["en"]) <= fields(template), template
        controls = set(CONTROL.findall(said["en"]))
        assert controls == set(CONTROL.findall(said["zh"])) and all(map(message, controls)), template
        assert said["zh"] != said["en"] or not re.search(r"[a-z]", re.sub(r"\{.*?\}", "", template)), template


def test_no_page_names_a_command_or_a_flag():
    said = [text for entry in entries().values() for text in entry.values()]
    assert [text for text in said if re.search(r"`season |--[a-z]|\{(flag|options)\}|command", text)] == []


def test_a_phrase_is_its_english_text_and_a_page_says_it_anew():
    told = phrase("{name} {has}; to replace it, use `season amend`", name="x-1", has=phrase("is void"))
    assert told == "x-1 is void; to replace it, use `season amend`"
    assert ENGLISH.sentences(told) == ["x-1 is void; to replace it, use “Amend a result”."]
    assert CHINESE.sentences(told) == ["x-1 已作废；如需替换，请使用“更正成绩”。"]
    assert CHINESE.say(replaced(told, "x-1", "y")).startswith("y 已作废")


@pytest.mark.parametrize(
    ("language", "said"), [("en", "2 teams disbanded"), ("zh", "已解散 2 支队伍")], ids=["en", "zh"]
)
def test_it_is_said_in_the_rulebooks_words(language, said):
    words = {"club": {"one": "team", "many": "teams", "zh": "队伍", "zh_counter": "支"}}
    told = phrase("{clubs} disbanded", clubs=counted(2, "club"))
    assert Phrasebook(Translator(language, words)).say(told) == said


@pytest.mark.parametrize("name", ["is void", "{club}", "<act.amend>", "Fight Club"])
def test_a_users_text_stays_as_it_is(name):
    assert CHINESE.say(phrase("{club} is unchanged", club=name)) == f"“{name}”没有变化"


def test_each_fault_of_a_file_is_a_sentence_with_its_place():
    late = phrase(
        "it has a result, but is not played until {time}", time=timed(datetime(2027, 3, 6, tzinfo=UTC))
    )
    refusal = BadInput(
        Problem("a.xlsx, sheet May, row 7", late), Problem("a.csv, line 2", phrase("is empty"))
    )
    assert CHINESE.sentences(refusal.phrase) == [
        "a.xlsx，工作表 May，第 7 行：它已有成绩，但要到 2027年3月6日 00:00 才开赛。",
        "a.csv，第 2 行：不能为空。",
    ]
