"""Graphs with state: check one as its file gives it, and lay it out for drawing."""

from contextlib import suppress

from pydantic import ValidationError

from domain.errors import BadInput, Problem
from season.files.document import place_of, problems_of
from season.reach.model import Story
from season.svg.graph import Edge, Graph, Node


def story_of(document: object, file_name: str) -> Story:
    """One with unknown names cannot be walked, and is refused, naming them all."""
    try:
        story = Story.model_validate(document)
    except ValidationError as error:
        problems = problems_of(error, file_name)
        # An unknown key need not hide the unknown names.
        with suppress(ValidationError):
            problems += _wrong_names(Story.model_validate(document, extra="ignore"), file_name)
        raise BadInput(*problems) from None
    if problems := _wrong_names(story, file_name):
        raise BadInput(*problems)
    return story.model_copy(update={"title": story.title or story.id or file_name})


def story_graph(story: Story) -> Graph:
    """Where scenes are given they are the columns, in the order in which the file first names them."""
    scenes = dict.fromkeys(node.scene for node in story.nodes)
    columns = {scene: column for column, scene in enumerate(scenes)} if any(scenes) else {}
    nodes = [
        Node(
            node.id,
            node.title or node.id,
            hint=f"{node.id}: {node.title}" if node.title else "",
            ending=node.ending,
            fault=not node.ending and not node.choices,
            column=columns.get(node.scene),
        )
        for node in story.nodes
    ]
    edges = [Edge(*pair) for pair in story.pairs()]
    headings = [scene or "" for scene in columns]
    return Graph(story.title, nodes, edges, headings=headings, keep_order=bool(columns))


def _wrong_names(story: Story, file_name: str) -> list[Problem]:
    return [Problem(place_of(file_name, place), cause) for place, cause in story.wrong_names()]
