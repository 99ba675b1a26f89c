"""Structure, the bound, deadlines, witnesses, coverage and pictures."""

import json

import pytest
from hypothesis import given, settings

from domain.errors import BadInput
from season import draw_map
from season.reach.model import Story
from tests.reach.stories import FOLDER, chain, report, stories, story, to
from tests.svg.reading import Picture


def faults(document, **options):
    return sorted((fault.kind, fault.subject) for fault in report(document, **options).faults)


@settings(max_examples=50)
@given(stories())
def test_the_bound_is_the_most_with_every_when_true(document):
    nodes = {node["id"]: node.get("choices", []) for node in document["nodes"]}
    for peak in report(document, 1, exact_limit=0).peaks:
        limits = document["variables"][peak.variable]
        seen = new = {("0", 0)}
        while new:
            new = {
                (it["to"], min(limits["max"], max(limits["min"], base + it["effects"].get(peak.variable, 0))))
                for node, value in new
                for it in nodes[node]
                for base in [it.get("set", {}).get(peak.variable, value)]
            } - seen
            seen = seen | new
        assert peak.bound == max(value for _, value in seen)


def test_a_cycle_that_gains_reaches_the_maximum_however_far():
    document = story(
        {"a": [to("b", x=2, y=2), to("z")], "b": [to("a", x=-1, y=-1)], "z": None}, x={"max": 10**12}
    )
    document["variables"]["y"] = {}
    assert [peak.bound for peak in report(document).peaks] == [10**12, None]


def test_the_solver_proves_what_the_bound_cannot():
    nodes = {
        "a": [to("b", key=1), to("b", x=5)],
        "b": [to("z", {"key": {"min": 1}}, x=5), to("z")],
        "z": None,
    }
    document = story(nodes, x={"thresholds": [10]}, key={})
    assert report(document).thresholds[0].verdict == "unreachable"
    assert report(document, exact_limit=0).thresholds[0].verdict == "not seen"


@pytest.mark.parametrize("limit", [0, 100])
@pytest.mark.parametrize(
    ("value", "by", "verdict"),
    [
        (0, "0", "reached"),
        (2, "2", "reached"),
        (3, "2", "late"),
        (3, "early", "reached"),
        (4, "early", "late"),
        (6, "2", "unreachable"),
    ],
)
def test_a_deadline_is_arriving_at_a_node_or_leaving_a_scene(value, by, verdict, limit):
    document = chain(5, x={"thresholds": [{"value": value, "by": by}]})
    for node in document["nodes"][1:4]:
        node["scene"] = "early"
    assert report(document, exact_limit=limit).thresholds[0].verdict == verdict


@pytest.mark.parametrize(
    "nodes",
    [
        {"a": [to("gate")], "gate": [to("a", x=5), to("z")]},
        {"a": [to("gate"), to("z", x=5)], "gate": [to("z")]},
        {"a": [to("gate", {"x": {"min": 1}}, x=5), to("gate")], "gate": [to("z", x=5)]},
    ],
    ids=["on a second visit", "on a branch that goes past", "behind a shut condition"],
)
def test_late_when_met_only(nodes):
    (finding,) = report(story(nodes | {"z": None}, x={"thresholds": [{"value": 5, "by": "gate"}]})).thresholds
    assert finding.verdict == "late"
    assert finding.count > 0


def test_faults_of_structure():
    nodes = {
        "a": [to("stub"), to("loop"), to("z")],
        "stub": [],
        "loop": [to("loop")],
        "lost": [to("next")],
        "next": None,
        "z": None,
    }
    assert set(faults(story(nodes))) == {
        ("dead-end", "stub"),
        ("dead-end", "loop"),
        ("orphan", "lost"),
        ("orphan", "next"),
    }


def test_conditions_that_lock_a_node_or_a_choice_lower_the_coverage():
    never = {"x": {"min": 1}}
    document = story(
        {
            "a": [to("vault", never), to("b"), to("z"), to("z", never)],
            "b": [to("z")],
            "vault": [to("z")],
            "z": None,
        },
        x={},
    )
    assert faults(document) == [("locked", "a"), ("locked", "vault")]
    solved, sampled = report(document).coverage, report(document, exact_limit=0).coverage
    assert (solved.edges, solved.first_choice, solved.sample, solved.reachable) == (5, 400, 600, 600)
    assert (solved.reachable_is_exact, sampled.reachable_is_exact, sampled.reachable) == (True, False, 1000)


def test_a_dead_end_too_rare_to_sample_is_found_and_so_is_a_witness():
    nodes = {"a": [to("a", x=1), to("b")], "b": [to("z", {"x": {"max": 29}})], "z": None}
    found = report(story(nodes, x={"max": 30}), witness=("x", 30))
    assert (found.dead, found.thresholds[0].verdict) == (0, "not seen")
    assert [(fault.kind, fault.subject) for fault in found.faults] == [("dead-end", "b"), ("not-seen", "x")]
    assert [step.values["x"] for step in found.witness.steps] == list(range(31))


def test_the_witness_and_the_pictures():
    found = report(json.loads((FOLDER / "ferry.json").read_bytes()), witness=("coin", 6))
    steps = [(step.node, step.choice, step.values) for step in found.witness.steps]
    assert steps[:3] == [("bank", None, {"coin": 3}), ("work", 0, {"coin": 6}), ("ferry", 0, {})]
    assert found.witness.met_at == 1
    branches, heat = Picture(found.branch_graph()), Picture(found.heat_map("zh"))
    assert branches.pairs(walked="true") == [("bank", "work"), ("ferry", steps[3][0]), ("work", "ferry")]
    assert (len(heat.nodes), len(heat.edges)) == (len(branches.nodes), len(branches.edges)) == (5, 5)
    across = next(edge for edge in heat.edges if edge.get("data-to") == "across")
    assert float(across.get("data-heat")) == found.endings["across"] / 200
    assert "结局" in heat.legend()


def test_heat_counts_a_walk_once_on_an_edge():
    found = report(
        story({"a": [to("a", {"x": {"max": 2}}, x=1), to("z", {"x": {"min": 3}})], "z": None}, x={})
    )
    assert [(edge.taken, edge.walks) for edge in found.edges] == [(600, 200), (200, 200)]


def test_scenes_are_columns_and_rows_keep_file_order():
    lighthouse = Story.model_validate_json((FOLDER / "lighthouse.json").read_bytes())
    picture, ids = Picture(draw_map(FOLDER / "lighthouse.json")), [node.id for node in lighthouse.nodes]
    assert sorted(ids, key=picture.box) == ids
    assert len({picture.box(node)[0] for node in ids}) == len({node.scene for node in lighthouse.nodes})
    assert picture.pairs() == sorted(lighthouse.pairs())
    assert sum(group.get("data-ending") == "true" for group in picture.nodes.values()) == 5


def test_every_unknown_name_is_refused_at_once():
    document = story(
        {"gate": [to("gaet", {"fam": {}}, luck=1)]}, fame={"thresholds": [{"value": 1, "by": "dawn"}]}
    )
    document["nodes"].append({"id": "gate"})
    with pytest.raises(BadInput) as refusal:
        report(document | {"start": "nowhere"})
    assert str(refusal.value).splitlines() == [
        "story.json, nodes[1].id: 'gate' is already the id of nodes[0]",
        "story.json, start: there is no node 'nowhere'",
        "story.json, variables.fame.thresholds[0].by: there is no node or scene 'dawn'",
        "story.json, nodes[0].choices[0].to: there is no node 'gaet' (did you mean 'gate'?)",
        "story.json, nodes[0].choices[0].when: there is no variable 'fam' (did you mean 'fame'?)",
        "story.json, nodes[0].choices[0].effects: there is no variable 'luck'",
    ]


@pytest.mark.parametrize(
    ("variable", "options", "message"),
    [
        ({"min": 5, "max": 1}, {}, r"variables.x: min \(5\) is above max \(1\)"),
        ({"initial": -1}, {}, r"initial \(-1\) is below min \(0\)"),
        ({"initial": 0.5}, {}, "variables.x.initial: .*integer"),
        ({"max": 10**30}, {}, "variables.x.max: should be less"),
        ({"treshold": []}, {}, "treshold: there is no such key"),
        ({}, {"seed": 2147483647}, "stream of zeros"),
        ({}, {"walks": 0}, "walks: should be from 1"),
        ({}, {"witness": ("y", 1)}, "there is no variable 'y'"),
        ({}, {"play": "bold"}, "a story, which takes no way of playing"),
    ],
)
def test_bad_input(variable, options, message):
    with pytest.raises(BadInput, match=message):
        report(chain(1, x=variable), **options)


@pytest.mark.parametrize(
    ("document", "problems"),
    [
        ({"nodes": [{"id": "a", "choices": []}]}, ["start: this is missing"]),
        (
            story({"a": [to("b") | {"if": {}}]}),
            ["nodes[0].choices[0].if: there is no such key", "nodes[0].choices[0].to: there is no node 'b'"],
        ),
        (
            story({"a": [to("a", key=False)]}, key={}),
            [
                "nodes[0].choices[0].effects.key: an effect is a number to add: 1 sets a flag, and -1 clears it"
            ],
        ),
    ],
)
def test_a_bad_story_is_told_all_its_own_faults_and_no_others(document, problems):
    with pytest.raises(BadInput) as refusal:
        report(document)
    assert str(refusal.value).replace("story.json, ", "").splitlines() == problems
