"""Small stories for tests."""

import json
from pathlib import Path

from hypothesis import strategies as st

from season import Upload, reach

FOLDER = Path(__file__).parents[2] / "fixtures" / "stories"


def story(nodes, **variables):
    """`nodes` maps an id to its choices, or to None for an ending. The first is the start."""
    return {
        "start": next(iter(nodes)),
        "variables": {name: {"initial": 0, "min": 0, "max": 1000} | it for name, it in variables.items()},
        "nodes": [
            {"id": name, "ending": True} if choices is None else {"id": name, "choices": choices}
            for name, choices in nodes.items()
        ],
    }


def to(node, when=None, **effects):
    return {"to": node, "when": when or {}, "effects": effects}


def chain(steps, **variables):
    nodes = {str(at): [to(str(at + 1), **dict.fromkeys(variables, 1))] for at in range(steps)}
    return story(nodes | {str(steps): None}, **variables)


def report(document, walks=200, **options):
    return reach(Upload("story.json", json.dumps(document).encode()), walks=walks, **options)


@st.composite
def stories(draw, cycles=True, widest=4):
    count, small = draw(st.integers(2, 6)), st.integers(-widest, widest)
    names = st.sampled_from("xy")
    bounds = st.dictionaries(st.sampled_from(["min", "max"]), small | names, max_size=1)
    when = st.dictionaries(names, bounds, max_size=1)
    nodes = {}
    for at in range(count - 1):
        choices = st.fixed_dictionaries(
            {
                "to": st.integers(0 if cycles else at + 1, count - 1).map(str),
                "when": when,
                "effects": st.dictionaries(names, small),
            },
            optional={
                "when_any": st.lists(when, min_size=1, max_size=2),
                "set": st.dictionaries(names, st.integers(0, 1)),
                "weight": st.integers(1, 3),
            },
        )
        nodes[str(at)] = draw(st.lists(choices, min_size=1, max_size=3))
    variables = {
        name: {
            "min": -draw(st.integers(0, widest)),
            "max": draw(st.integers(1, 2 * widest)),
            "thresholds": [0, 1, 3, 5],
        }
        for name in "xy"
    }
    return story(nodes | {str(count - 1): None}, **variables)
