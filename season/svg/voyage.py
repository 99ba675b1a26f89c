"""A club's voyage through the seasons: its rounds as nodes, and beside them the branches not taken."""

from collections.abc import Sequence
from dataclasses import dataclass

from season.svg.elements import is_chinese
from season.svg.graph import Edge, Graph, Node, State, draw_graph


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


def draw_voyage(club_name: str, legs: Sequence[Leg], language: str = "en") -> str:
    chinese = is_chinese(language)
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
    legend = {
        "walked": ("Its course", "航线"),
        "unwalked": ("Branch not taken", "未走的分支"),
        "current": ("Latest", "最新"),
        "ending": ("End of a season", "赛季结束"),
    }
    graph = Graph(
        club_name,
        nodes,
        edges,
        subtitle="赛季航程" if chinese else "Voyage through the seasons",
        headings=[leg.heading for leg in legs],
        legend={key: words[chinese] for key, words in legend.items()},
    )
    return draw_graph(graph, language)
