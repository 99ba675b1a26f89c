import re
import subprocess
import sys
from datetime import datetime
from pathlib import Path
from string import Formatter
from zoneinfo import ZoneInfo

import pytest

import season
from domain.league.tie_breaks import TIE_BREAKS
from season.text.translator import CATALOGUES, Translator, message, preferred, read_catalogue


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_every_message_has_its_chinese_and_is_found_by_its_key():
    messages = {key: forms for path in CATALOGUES.iterdir() for key, forms in read_catalogue(path).items()}
    written = sum(path.read_text("utf-8").count("\nmsgctxt ") for path in CATALOGUES.iterdir())
    assert len(messages) == written > 500
    for key, forms in messages.items():
        (chinese,) = forms["zh"]
        assert chinese and message(key) == forms, key
        # The Chinese heading of this column has no room for the stage's name.
        if key != "picture.odds.qualify":
            assert all(fields(english) == fields(chinese) for english in forms["en"]), key


def test_every_message_that_is_asked_for_exists():
    files = [path for path in Path(season.__file__).parent.rglob("*") if path.suffix in (".html", ".py")]
    asking = re.compile(r"""say\(\s*["'](\w+\.[\w.-]+)["'][,)]""")
    asked = {key for path in files for key in asking.findall(path.read_text("utf-8"))}
    assert len(asked) > 200 and [key for key in asked if not message(key)] == []


@pytest.mark.parametrize("rule", [*TIE_BREAKS.built_in, "shared"])
def test_every_tie_break_has_its_words(rule):
    assert message(f"tiebreak.{rule}") and message(f"tiebreak.{rule}.behind")


def test_plurals_places_and_dates():
    english, chinese = Translator(), Translator("zh-CN")
    assert [english.say("common.clubs", n=n) for n in (0, 1, 1200)] == ["0 clubs", "1 club", "1,200 clubs"]
    assert [english.place(n) for n in (1, 2, 3, 11, 22, 113)] == [
        "1st",
        "2nd",
        "3rd",
        "11th",
        "22nd",
        "113th",
    ]
    assert (chinese.say("common.clubs", n=1), chinese.place(2)) == ("1 家俱乐部", "第 2 名")
    moment = datetime(2027, 9, 4, 20, 5, tzinfo=ZoneInfo("Asia/Shanghai"))
    assert (english.date(moment), chinese.date(moment)) == ("Sat 4 Sep, 20:05", "9月4日 周六 20:05")


@pytest.mark.parametrize(
    ("header", "language"),
    [("", "en"), ("fr, ZH-Hant-TW;q=0.8, en;q=0.5", "zh"), ("en-GB,zh", "en"), ("*", "en")],
)
def test_a_browser_gets_the_first_of_its_languages_that_we_have(header, language):
    assert preferred(header) == language


def test_babel_is_not_imported_before_the_first_message():
    code = "import sys, season.text.narrator; sys.exit('babel' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
