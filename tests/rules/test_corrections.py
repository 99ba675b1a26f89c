"""What a correction changes, and what can be taken again."""

import pytest

from domain.league import decisions
from domain.league.decisions import Decision
from domain.league.league import League
from domain.league.redo import Redo, TooLateToRedo
from tests.rules.given import Given

OPEN = {"id": "open", "weeks": [1]}
FINAL = {"id": "final", "weeks": [2], "enter": "table", "cut": {"top": 2}}
CUT = Decision("cut", "S1-i-final-2")


def with_a_drawn_final():
    season = Given("abc", OPEN, FINAL).play("open-1", "abc")
    season.drawn("final-2")
    return season


def amended(season, order, decision=CUT):
    before = decisions.by_the_rules(season, decision)
    season.ends("open-1", order)
    return [(c.club, c.before, c.after) for c in decisions.differences(season, decision, before)]


def redo(season, choice):
    return Redo(League(""), lambda number: [season], choice)


def test_a_cut_is_published_at_its_lock():
    assert decisions.made_by(Given("abc", OPEN, FINAL).play("open-1", "abc")) == []
    assert decisions.made_by(with_a_drawn_final()) == [CUT]


def test_a_correction_that_leaves_the_cut_as_it_is_asks_nothing():
    assert amended(with_a_drawn_final(), "bac") == []


def test_a_correction_lists_who_would_have_made_the_cut():
    assert amended(with_a_drawn_final(), "acb") == [("b", "in", "not in"), ("c", "not in", "in")]


def test_a_difference_that_was_kept_is_not_asked_about_again():
    season = with_a_drawn_final()
    amended(season, "acb")
    assert amended(season, "cab") == []


def test_a_cut_is_asked_again_without_the_results_that_came_after_it():
    season = with_a_drawn_final()
    season.ends("final-2", "b")
    assert decisions.by_the_rules(season, CUT) == {"a": "in", "b": "in"}
    assert [tally.club for tally in season.table_before(2)] == ["a", "b", "c"] != list(season.order())


def test_who_goes_on_stays_as_published_unless_it_is_redone():
    heats = OPEN | {"routes": [{"to": "upper", "top": 1}]}
    season = Given("ab", heats, {"id": "upper", "weeks": [2], "enter": "routes"}).play("open-1", "ab")
    season.ends("open-1", "ba")
    assert decisions.rerouted(season, season["open-1"], redo=False) == ([], [])
    changed, sent_back = decisions.rerouted(season, season["open-1"], redo=True)
    assert ([(way.club, way.onward) for way in changed], sent_back) == (
        [("a", None), ("b", "S1-i-upper-2")],
        ["a"],
    )


def test_a_cut_is_redone_only_on_request():
    season = with_a_drawn_final()
    assert [redo(season, choice).takes(season, CUT) for choice in (None, "keep", "redo")] == [
        False,
        False,
        True,
    ]


def test_a_cut_whose_round_was_played_cannot_be_redone():
    season = with_a_drawn_final()
    season.ends("final-2", "ab")
    assert not redo(season, "redo-unplayed").takes(season, CUT)
    with pytest.raises(TooLateToRedo, match="S1-i-final-2-001"):
        redo(season, "redo").takes(season, CUT)
