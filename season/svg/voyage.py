"""A club's voyage through the seasons: its rounds as nodes, and beside them the branches not taken."""

from collections.abc import Sequence
from dataclasses import dataclass

from season.svg.graph import Edge, Graph, Node, State, graph_picture
from season.text.translator import Translator


@dataclass(frozen=True, slots=True)
class Port:
    """A round or an island that a club came to, or might have."""

    id: str
    label: str
    note: str = ""
    final: bool = False
    """Where a season ends."""


@dataclass(frozen=True, slots=True)
class Leg:
    """One column of a voyage: a week, or a season's end."""

    heading: str
    taken: Port
    missed: Sequence[Port] = ()


def voyage_picture(club_name: str, legs: Sequence[Leg], language: str = "en") -> str:
    say = Translator(language).say
    nodes, edges = [], []
    for column, leg in enumerate(legs):
        for row, port in enumerate((leg.taken, *leg.missed)):
            state: State = "missed" if row else "current" if leg is legs[-1] else "passed"
            ending = port.final and not row
            nodes.append(
                Node(port.id, port.label, port.note, state=state, ending=ending, column=column, row=row)
            )
            if column:
                edges.append(Edge(legs[column - 1].taken.id, port.id, walked=not row))
    graph = Graph(
        club_name,
        nodes,
        edges,
        subtitle=say("picture.voyage.subtitle"),
        headings=[leg.heading for leg in legs],
        legend={key: say(f"picture.voyage.{key}") for key in ("walked", "unwalked", "current", "ending")},
    )
    return graph_picture(graph, language)
