"""Graphs with state: read one from its file, and draw it."""

from collections.abc import Sequence

from pydantic import ValidationError

from domain.errors import BadInput, Problem
from season.analysis.reach.model import Story
from season.analysis.reach.pictures import marked
from season.drawing.graph import Edge, Graph, Node, draw_graph
from season.files.document import place_of, problems_of, read_json
from season.files.source import Source, name_of


def load_story(source: Source) -> Story:
    """The story in a JSON file. One with unknown names cannot be walked, and is refused, naming them all."""
    return story_of(read_json(source), name_of(source))


def is_story(document: object) -> bool:
    """Whether a JSON value is meant as a story rather than as a node map."""
    return (
        isinstance(document, dict)
        and "edges" not in document
        and bool({"start", "variables"} & set(document))
    )


def story_of(document: object, file_name: str) -> Story:
    try:
        story = Story.model_validate(document)
    except ValidationError as error:
        raise BadInput(*problems_of(error, file_name)) from None
    if problems := [Problem(place_of(file_name, place), cause) for place, cause in story.wrong_names()]:
        raise BadInput(*problems)
    return story.model_copy(update={"title": story.title or story.id or file_name})


def draw_story(story: Story, walk: Sequence[str] = (), language: str = "en") -> str:
    """The branch graph as SVG, with a walk (its nodes' ids) marked if one is given."""
    return draw_graph(marked(story_graph(story), walk), language)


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
