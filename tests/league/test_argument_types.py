"""A program's slips of type are refused by name."""

from datetime import date

import pytest

import season
from season import BadInput, ClubInput, MatchInput

DAY = date(2023, 8, 11)


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    with season.create(tmp_path_factory.mktemp("types") / "l.db", rules="football", manual_clock=DAY) as made:
        yield made


def matches(*dates):
    return (MatchInput("a", "b", 1, 0, date=day) for day in dates)


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (
            lambda it: it.import_history(matches(DAY, "2023-08-11")),
            "rows[1].date: should be date | None, not '2023-08-11'",
        ),
        (lambda it: it.import_clubs([{"club": "a"}]), "rows[0]: should be ClubInput, not {'club': 'a'}"),
        (lambda it: it.import_clubs([ClubInput("a", auto_signup="perhaps")]), "rows[0].auto_signup: should"),
        (lambda it: it.standings(limit="5"), "limit: should be int | None, not '5'"),
        (lambda it: it.report("a", 1, "b", 1, penalties=(4,)), "penalties: should be tuple[int, int] | None"),
        (lambda it: it.advance(5), "to: should be datetime | date | str | None, not 5"),
        (lambda it: it.runs.start("ann", levels=[5]), "levels[0]: should be"),
        (lambda it: it.battles.enter("x", 5), "member: should be str, not 5"),
        (lambda _: season.reach(5), "source: should be"),
    ],
)
def test_the_argument_is_named_and_nothing_is_written(league, call, said):
    before = league.history()
    with pytest.raises(BadInput) as refused:
        call(league)
    assert said in str(refused.value)
    assert league.history() == before


def test_a_fault_that_no_argument_explains_stays_what_it_is(league):
    with pytest.raises(ZeroDivisionError):
        league.import_clubs(ClubInput(str(1 / n)) for n in (1, 0))
    with pytest.raises(TypeError, match="colour"):
        league.standings(colour="red")


def test_the_text_no_is_a_no(tmp_path):
    with season.create(tmp_path / "l.db", rules="cup") as cup:
        cup.import_clubs([ClubInput("a", auto_signup="no"), ClubInput("b", auto_signup="yes")])
        assert [row.auto_signup for row in cup.clubs()] == [False, True]
        cup.start()
        cup.report("a", 1, "b", 0, extra_time="no")
        assert [row.extra_time for row in cup.results()] == [False, False]


def test_a_list_in_place_of_several_names_is_refused(tmp_path):
    with season.create(tmp_path / "l.db") as cup, pytest.raises(season.Refusal, match="unpack a list with"):
        cup.sign_up(["a"])
