"""Alternatives, comparisons, `set`, weights and names. test_walks.py also draws the first four at random."""

import json

import pytest

from season import BadInput
from tests.reach.stories import FOLDER, report, story, to
from tests.svg.reading import Picture

PARLEY = json.loads((FOLDER / "parley.json").read_bytes())


def test_the_parley_by_hand():
    # Three in four may enter, by a full crew or a pass, and three in four of those do.
    found = report(PARLEY)
    assert found.exact.endings == {"treaty": 9 / 32, "duel": 9 / 32, "cell": 14 / 32}
    assert [(it.name, it.exact) for it in found.thresholds] == [("full crew", 0.5)]
    assert [(it.label, it.endings, it.count, it.exact) for it in found.labels] == [
        ("good", ["treaty"], found.endings["treaty"], 9 / 32),
        ("bad", ["duel", "cell"], 200 - found.endings["treaty"], 23 / 32),
    ]
    chosen = {it.id: it.walks for it in found.choices}
    assert (chosen["recruit"], chosen["climb"]) == (found.thresholds[0].count, found.endings["cell"])
    assert chosen["recruit"] + chosen["forge"] + chosen["hurry"] == 200


def test_a_witness_is_asked_for_by_name_and_the_pictures_show_the_names():
    found = report(PARLEY, witness="full crew")
    assert found.witness.steps[1].choice_id == "recruit"
    walk, heat = Picture(found.branch_graph()).texts, Picture(found.heat_map()).texts
    assert {"→ recruit", "good", "One walk on which crew reaches 7 · full crew"} <= set(walk)
    assert sum(text.startswith("bad · ") for text in heat) == 2
    with pytest.raises(BadInput, match="did you mean 'full crew'"):
        report(PARLEY, witness="ful crew")


def test_set_comes_before_effects_and_a_cycle_through_it_gains_nothing():
    again = to("a", x=2) | {"set": {"x": 5}}
    found = report(story({"a": [to("b", x=1)], "b": [again, to("z")], "z": None}, x={"thresholds": [8, 9]}))
    assert [(it.peak, it.bound) for it in found.peaks] == [(8, 8)]
    assert [(it.verdict, it.exact) for it in found.thresholds] == [("reached", 0.5), ("unreachable", 0)]


@pytest.mark.parametrize(
    ("word", "ends", "labels"), [("true", 1, []), ("false", 0, []), ("0", 0, []), ("N", 1, ["N"])]
)
def test_a_yes_or_no_in_quotes_is_no_label(word, ends, labels):
    found = report({"start": "a", "nodes": [{"id": "a", "ending": word}]}, 1)
    assert (sum(found.endings.values()), [it.label for it in found.labels]) == (ends, labels)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"id": "stay"}, r"choices\[1\].id: 'stay' is already the id of choices\[0\]"),
        ({"weight": 0}, r"choices\[1\].weight: "),
        ({"weight": 0.3}, "write 3 and 7"),
        ({"weight": 10**7}, "the weights add up to 10,000,001"),
        ({"set": {"gold": 1001}}, r"set.gold: 1001 is above max \(1000\)"),
        ({"set": {"gould": 1}}, "set: there is no variable 'gould'"),
        ({"when": {"gold": {"min": "gould"}}}, "when.gold.min: there is no variable 'gould'"),
        ({"when_any": [{}, {"gould": {"min": 1}}]}, r"when_any\[1\]: there is no variable 'gould'"),
        ({"when_any": []}, r"choices\[1\].when_any: "),
    ],
)
def test_a_bad_key_is_refused_with_its_place(choice, message):
    with pytest.raises(BadInput, match=message):
        report(story({"a": [to("z") | {"id": "stay"}, to("z") | choice], "z": None}, gold={}))
