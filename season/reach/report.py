"""What `reach` answers: the findings, as JSON and as pictures."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from itertools import pairwise
from typing import Any

from season.reach import rows
from season.svg.graph import Edge, Graph, graph_picture
from season.text.translator import Translator


@dataclass(frozen=True, slots=True)
class ReachReport:
    """Its fields are the keys of `season reach --format json`."""

    title: str
    play: str | None
    """For a level, the way of playing."""
    walks: int
    seed: int
    dead: int
    endings: dict[str, int]
    bosses: dict[str, int]
    """For a level, the runs that beat each boss, by its name."""
    thresholds: list[rows.Finding]
    peaks: list[rows.Peak]
    deaths: list[rows.Death]
    exact: rows.Exact | None
    coverage: rows.Coverage
    faults: list[rows.Fault]
    witness: rows.Witness | None
    first_choice_walk: list[str]
    edges: list[rows.Traffic]
    _graph: Callable[[str], Graph] = field(repr=False, compare=False)
    """The bare graph, in a language."""
    level_number: int | None = None
    map_seed: int | None = None
    """For a generated level, the one map on which every run was played."""
    stages: list[rows.StageResult] = field(default_factory=list)
    labels: list[rows.Label] = field(default_factory=list)
    choices: list[rows.Chosen] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        data = asdict(self)
        del data["_graph"]
        data["edges"] = [{"from": it.pop("source"), "to": it.pop("target"), **it} for it in data["edges"]]
        return data

    def branch_graph(self, language: str = "en") -> str:
        """SVG, with the witness marked, or else the walk that always takes the first choice."""
        return graph_picture(_branches(self, self._graph(language), language), language)

    def heat_map(self, language: str = "en") -> str:
        """SVG, with each edge as strong as the share of walks that take it."""
        return graph_picture(_heat(self, self._graph(language), language), language)


def _branches(report: ReachReport, graph: Graph, language: str) -> Graph:
    say = Translator(language).say
    picked: dict[str, dict[str, None]] = {}
    if witness := report.witness:
        walk = [step.node for step in witness.steps]
        subtitle = say("picture.reach.witness", variable=witness.variable, threshold=witness.threshold)
        goal = witness.variable, witness.threshold
        names = [it.name for it in report.thresholds if it.name and (it.variable, it.threshold) == goal]
        subtitle = " · ".join([subtitle, *names])
        for before, step in pairwise(witness.steps):
            if step.choice_id:
                picked.setdefault(before.node, {})[f"→ {step.choice_id}"] = None
    else:
        walk, subtitle = report.first_choice_walk, say("picture.reach.first")
    passed, walked = set(walk), set(pairwise(walk))
    if not graph.directed:
        walked |= set(pairwise(walk[::-1]))
    nodes = [
        replace(node, state="passed", note=" ".join(picked.get(node.id, [node.note])))
        if node.id in passed
        else node
        for node in graph.nodes
    ]
    edges = [replace(edge, walked=(edge.source, edge.target) in walked) for edge in graph.edges]
    return replace(graph, nodes=nodes, edges=edges, subtitle=subtitle)


def _heat(report: ReachReport, graph: Graph, language: str) -> Graph:
    say = Translator(language).say
    deaths: Counter[str] = Counter()
    for death in report.deaths:
        deaths[death.node] += death.count
    visited = {end for edge in report.edges if edge.taken for end in (edge.source, edge.target)}
    visited |= {*deaths, *(ending for ending, count in report.endings.items() if count)}
    visited |= {it.stage for it in report.stages if it.runs}
    nodes = []
    for node in graph.nodes:
        notes = []
        if node.id in report.endings:
            share = _share(report.endings[node.id], report.walks)
            notes.append(say("picture.reach.won", share=share) if report.play else share)
        if died := deaths[node.id]:
            share = _share(died, report.walks)
            notes.append(say("picture.reach.fell" if report.play else "picture.reach.dead", share=share))
        node = replace(node, note=" · ".join(filter(None, [node.note, *notes])), fault=node.fault or died > 0)
        nodes.append(node if node.id in visited else replace(node, state="missed"))
    hints = {(it.source, it.target): f"{it.source} → {it.target}: {it.walks:,}" for it in report.edges}
    for choice in report.choices:
        hints[choice.node, choice.to] += f" · {choice.id}: {choice.walks:,}"
    edges = [
        Edge(it.source, it.target, heat=it.walks / report.walks, hint=hints[it.source, it.target])
        for it in report.edges
    ]
    subtitle = say("picture.reach.heat", walks=report.walks, seed=report.seed)
    subtitle += say(f"picture.reach.{report.play}") if report.play else ""
    legend = {"fault": say("picture.reach.died"), "missed": say("picture.reach.missed")}
    return replace(graph, nodes=nodes, edges=edges, subtitle=subtitle, legend=legend)


def _share(count: int, walks: int) -> str:
    tenths = count * 1000 // walks
    return "<0.1%" if count and not tenths else f"{tenths / 10:g}%"
