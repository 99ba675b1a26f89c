"""Graphs with state: check one as its file gives it, and lay it out for drawing."""

from contextlib import suppress

from pydantic import ValidationError

from domain.errors import BadInput, Problem, did_you_mean
from season.files.document import place_of, problems_of
from season.reach.model import Choice, Story
from season.svg.graph import Edge, Graph, Node


def story_of(document: object, file_name: str) -> Story:
    """One with unknown names cannot be walked, and is refused, naming them all."""
    try:
        story = Story.model_validate(document)
    except ValidationError as error:
        problems = problems_of(error, file_name)
        # An unknown key need not hide the unknown names.
        with suppress(ValidationError):
            problems += _faults(Story.model_validate(document, extra="ignore"), file_name)
        raise BadInput(*problems) from None
    if problems := _faults(story, file_name):
        raise BadInput(*problems)
    return story.model_copy(update={"title": story.title or story.id or file_name})


def threshold_named(story: Story, name: str) -> tuple[str, int]:
    """Its variable and its value."""
    named = [(it.name, (key, it.value)) for key, of in story.variables.items() for it in of.thresholds]
    goals = list(dict.fromkeys(goal for called, goal in named if called == name))
    if len(goals) == 1:
        return goals[0]
    if goals:
        ways = " or ".join(f"{variable}={value}" for variable, value in goals[:10])
        raise BadInput(Problem("witness", f"several thresholds are named {name!r}; ask for {ways}"))
    hint = did_you_mean(name, [called for called, _ in named if called])
    cause = f"no threshold is named {name!r}{hint}; a variable and a value will do, as in fame=50"
    raise BadInput(Problem("witness", cause))


def story_graph(story: Story) -> Graph:
    """Where scenes are given they are the columns, in the order in which the file first names them."""
    scenes = dict.fromkeys(node.scene for node in story.nodes)
    columns = {scene: column for column, scene in enumerate(scenes)} if any(scenes) else {}
    nodes = [
        Node(
            node.id,
            node.title or node.id,
            note=node.label,
            hint=" · ".join(filter(None, (f"{node.id}: {node.title}", node.label))) if node.title else "",
            ending=bool(node.ending),
            fault=not node.ending and not node.choices,
            column=columns.get(node.scene),
        )
        for node in story.nodes
    ]
    choices: dict[tuple[str, str], list[str]] = {pair: [] for pair in story.pairs()}
    for node in story.nodes:
        for choice in node.choices:
            choices[node.id, choice.to].append(_called(choice))
    edges = [Edge(*pair, hint=", ".join(filter(None, names))) for pair, names in choices.items()]
    headings = [scene or "" for scene in columns]
    return Graph(story.title, nodes, edges, headings=headings, keep_order=bool(columns))


def _called(choice: Choice) -> str:
    return " ".join(filter(None, (choice.id, f"×{choice.weight}" * (choice.weight != 1))))


def _faults(story: Story, file_name: str) -> list[Problem]:
    return [Problem(place_of(file_name, place), cause) for place, cause in story.faults()]
