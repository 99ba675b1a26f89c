"""A rulebook names what it calls things."""

import re

import pytest

import season
from domain.words import reworded, usual_forms
from season import BadInput, ClubInput, Refusal, Upload
from season.api.doors.words import on_pages
from season.text.translator import CATALOGUES, read_catalogue
from tests.cli.shell import run
from tests.league.builders import BEFORE, MONTH, to_week
from tests.pages.sites import serving

WORDS = 'club = "player"\nisland = "division"\nbattlefield = "match"'
NAMES = ("Fight Club", "an island club", "俱乐部")


def book(words):
    text = f"{season.rulebook_text('double-elimination')}\n[words]\n{words}\n"
    return Upload("rules.toml", text.encode())


@pytest.fixture
def cup(tmp_path):
    with season.create(tmp_path / "season.db", rules=book(WORDS), manual_clock=BEFORE) as league:
        assert league.import_clubs(map(ClubInput, NAMES)).summary.startswith("3 players registered")
        league.schedule(MONTH)
        to_week(league, 1)
        yield league


def test_refusals_use_the_words_but_not_in_names_codes_or_commands(cup):
    with pytest.raises(Refusal, match=r"there is no player 'club'; `season clubs` lists them") as refused:
        cup.club("club")
    assert refused.value.code == "unknown-club"
    cup.disband("an island club")
    with pytest.raises(Refusal, match=r"player 'an island club' has disbanded.*`season club restore`"):
        cup.update_club("an island club", name="x")


def test_the_history_uses_them_and_a_league_beside_it_keeps_its_own(cup, tmp_path):
    told = "\n".join(row.text for row in cup.history())
    assert "3 players began season" in told
    assert "Joined the league as an island club" in told
    with season.create(tmp_path / "other.db") as other:
        assert other.import_clubs([ClubInput("a")]).summary.startswith("1 club registered")
    assert cup.check_replay() == []


def test_headings_on_the_terminal_use_them_and_those_for_programs_do_not(cup, tmp_path):
    table = run("clubs", tmp_path).stdout
    assert table.split()[:4] == ["player", "name", "region", "division"]
    assert "Fight Club" in table
    assert run("clubs --format csv", tmp_path).stdout.startswith("club,name,region,island")


def test_pages_use_them_in_both_languages(cup):
    with serving(cup) as site:
        for path in ("/", "/clubs", "/islands/cup"):
            for language in ("en", "zh"):
                text = site.read(f"{path}?lang={language}").text
                assert ("Players" if language == "en" else "选手") in text
                # An address keeps our words.
                for name in (*NAMES, "/islands/", "island="):
                    text = text.replace(name, "")
                assert not re.search("(?i)club|island|battlefield|俱乐部|岛|战场", text)
        assert "Fight Club" in site.read("/clubs").text


@pytest.mark.parametrize("rules", sorted(set(season.built_in_rulebooks()) - {"grand-line"}))
def test_the_pages_of_no_other_rulebook_speak_of_islands_or_battlefields(rules):
    words = on_pages(season.load_rulebook(rules))
    said = reworded("islands", words) + reworded("岛屿", words, "zh")
    if rules != "weekly-cohorts":
        said += reworded("battlefields", words) + reworded("战场", words, "zh")
    assert not re.search("island|battlefield|岛|战场", said)


def test_no_message_keeps_an_old_word_or_loses_a_placeholder():
    words = {"club": usual_forms("team"), "island": usual_forms("tier"), "battlefield": usual_forms("game")}
    for forms in (forms for path in CATALOGUES.glob("*.po") for forms in read_catalogue(path).values()):
        for language, text in ((tag, one) for tag in forms for one in forms[tag]):
            new = reworded(text, words, language)
            assert re.findall(r"\{.*?\}", new) == re.findall(r"\{.*?\}", text)
            assert not re.search(
                "(?i)club|island|battlefield|俱乐部|岛|战场", re.sub(r"\{.*?\}|`.*?`", "", new)
            )


@pytest.mark.parametrize(
    ("word", "text", "language", "expected"),
    [
        ("entrant", "A club's {club}, or clubs", "en", "An entrant's {club}, or entrants"),
        ("company", "Clubs", "en", "Companies"),
        ("coach", "`season clubs` lists clubs", "en", "`season clubs` lists coaches"),
        ("player", "{n} 家俱乐部，玩家", "zh", "{n} 位选手，玩家"),
        ("boat", "{n} 家俱乐部", "zh", "{n} 家俱乐部"),
    ],
)
def test_articles_plurals_and_measure_words_follow(word, text, language, expected):
    assert reworded(text, {"club": usual_forms(word)}, language) == expected


def test_a_new_rulebook_brings_its_words_at_once(cup):
    cup.use_rules(book('club = { one = "person", many = "people" }'))
    assert cup.disband(*NAMES[:2]).summary == "2 people disbanded"


@pytest.mark.parametrize("words", ['club = "{n}"', 'club = "<b>"', 'club = ""', "club = 3", 'clubs = "x"'])
def test_what_is_no_word_is_refused_with_its_line(tmp_path, words):
    with pytest.raises(BadInput, match=r"rules.toml, line \d+"):
        season.create(tmp_path / "a.db", rules=book(words))
