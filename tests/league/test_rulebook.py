import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import season
from tests.league.builders import make, play_season, rules

TEXT = season.rulebook_text("grand-line")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (
            'to = "advancement" }]\nclient_name = "GREY_WEEK"',
            'to = "advancment" }]',
            "route to nowhere.*'advancement'",
        ),
        (
            '{ weeks = [4], limit_like = "winners", to = "final" }',
            '{ weeks = [4], to = "winners" }',
            "later round",
        ),
        ('of = "advancement"', 'of = "monthly"', "not over before it"),
        ("weight = 2", "wieght = 2", "no key 'wieght'.*did you mean 'weight'"),
        ('to = "moon"', 'to = "mon"', "move to nowhere.*'moon'"),
        ('locks = "Friday 22:00"', 'locks = "Fryday 22:00"', "not a moment"),
        ('ends = "21:00"', 'ends = "19:00"', "ends comes before starts"),
        ('locks = "Saturday 23:00"', 'locks = "Saturday 20:30"', "would lock before"),
        ('timezone = "Asia/Shanghai"', 'timezone = "Asia/Shangai"', "did you mean 'Asia/Shanghai'"),
        ('at_most = "1/2"', 'at_most = "half"', "not a share"),
        ('draw = "region"', 'draw = "regional"', "'region'"),
        ("top = 160", 'top = "160"', "without quotes"),
        ('name = "Moon Palace"', 'name = ""', "not empty"),
        ('id = "moon"', 'id = "the moon"', "an id is made of"),
        ("top = 160", "top = 0", "count from 1"),
        ("least = 0", "least = 31", "its size is 30"),
        ('name = "grand-line"', "name = “grand-line”", "straight quotes"),
        ("weight = 2", "legs = 2", "only a stage whose format is 'round-robin'"),
    ],
)
def test_a_mistake_is_reported_with_its_line(old, new, cause):
    line = TEXT[: TEXT.index(old)].count("\n") + 1
    with pytest.raises(season.BadInput, match=rf"rules.toml, line {line}\b.*{cause}"):
        season.load_rulebook(rules(edit=(old, new)))


def test_every_mistake_is_reported_at_once():
    with pytest.raises(season.BadInput) as refused:
        season.load_rulebook(rules(a=("weight = 2", "wieght = 2"), b=("top = 160", "top = -1")))
    assert len(refused.value.problems) == 2


def test_two_stages_cannot_both_take_a_club_in_one_week():
    with pytest.raises(season.BadInput, match="could be in both 'weekly' and 'monthly' in week 4"):
        season.load_rulebook(rules(week=("weeks = [5]", "weeks = [4]")))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_rulebook_saved_on_windows_reads_the_same(encoding):
    saved = season.Upload("rules.toml", TEXT.replace("\n", "\r\n").encode(encoding))
    assert season.load_rulebook(saved) == season.load_rulebook("grand-line")


def test_an_unknown_name_lists_those_that_ship():
    with pytest.raises(season.NotFound, match="did you mean 'grand-prix'"):
        season.load_rulebook("grandprix")


def test_deep_nesting_is_refused():
    with pytest.raises(season.BadInput, match="nested too deeply"):
        season.load_rulebook(season.Upload("deep.toml", b"a = " + b"[" * 50_000))


LINES = TEXT.splitlines()
VALUES = [
    "0",
    "-1",
    '"x"',
    "[]",
    "[9]",
    "[2, 1]",
    "true",
    "{}",
    '"final"',
    '"table"',
    '"swiss"',
    "1e999",
    '"routes"',
]


@settings(max_examples=60)
@given(st.integers(0, len(LINES) - 1), st.none() | st.sampled_from(VALUES))
def test_any_one_edit_is_either_sound_or_refused_with_a_place(number, value):
    lines = list(LINES)
    lines[number] = "" if value is None else f"{lines[number].partition('=')[0]}= {value}"
    try:
        assert season.load_rulebook(season.Upload("r.toml", "\n".join(lines).encode())).islands
    except season.BadInput as refused:
        assert all(problem.where.startswith("r.toml") for problem in refused.problems)


def test_an_edited_rulebook_is_used_from_the_next_season(tmp_path):
    league = make(tmp_path, months=2, bronze=9)
    league.use_rules(
        rules(up=("top = 120", "top = 2"), down=("top = 80", "top = 1"), day=('"20:00"', '"19:58"'))
    )
    assert {row.season: row.starts.minute for row in league.calendar()} == {7: 0, 8: 58}
    play_season(league)
    play_season(league)
    assert sum(move.to == "blue" for move in league.moves(season=7)) == 6
    assert sum(move.to == "moon" for move in league.moves(season=8)) == 1
