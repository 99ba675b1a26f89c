"""A report laid over its graph: one walk, or the traffic of them all."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from season.svg.elements import is_chinese
from season.svg.graph import Edge, Graph

if TYPE_CHECKING:
    from season.reach.report import ReachReport

# In English, then in Simplified Chinese.
_WORDS = {
    "first": ("The walk that always takes the first open choice", "每次都选第一个可用选项的路线"),
    "witness": ("One walk on which {} reaches {}", "{} 达到 {} 的一条路线"),
    "heat": ("{:,} walks, seed {}", "{:,} 条路线，种子 {}"),
    "random": (", played at random", "，随机玩法"),
    "careful": (", played carefully", "，谨慎玩法"),
    "bold": (", played bold", "，大胆玩法"),
    "dead": ("{} dead", "{} 中止"),
    "won": ("{} win", "{} 获胜"),
    "fell": ("{} fall", "{} 阵亡"),
    "died": ("Walks die here", "有路线在此中止"),
    "missed": ("No walk came here", "无路线到达"),
}


def _marked(graph: Graph, walk: Sequence[str]) -> Graph:
    passed, walked = set(walk), set(pairwise(walk))
    return replace(
        graph,
        nodes=[replace(node, state="passed") if node.id in passed else node for node in graph.nodes],
        edges=[replace(edge, walked=(edge.source, edge.target) in walked) for edge in graph.edges],
    )


def branches(report: "ReachReport", graph: Graph, language: str) -> Graph:
    words = _words(language)
    if witness := report.witness:
        walk = [step.node for step in witness.steps]
        subtitle = words["witness"].format(witness.variable, witness.threshold)
    else:
        walk, subtitle = report.first_choice_walk, words["first"]
    return replace(_marked(graph, walk), subtitle=subtitle)


def heat(report: "ReachReport", graph: Graph, language: str) -> Graph:
    words = _words(language)
    deaths: Counter[str] = Counter()
    for death in report.deaths:
        deaths[death.node] += death.count
    visited = {end for edge in report.edges if edge.taken for end in (edge.source, edge.target)}
    visited |= {*deaths, *(ending for ending, count in report.endings.items() if count)}
    nodes = []
    for node in graph.nodes:
        notes = []
        if node.id in report.endings:
            share = _share(report.endings[node.id], report.walks)
            notes.append(words["won"].format(share) if report.play else share)
        if died := deaths[node.id]:
            notes.append(words["fell" if report.play else "dead"].format(_share(died, report.walks)))
        node = replace(node, note=" · ".join(filter(None, [node.note, *notes])), fault=node.fault or died > 0)
        nodes.append(node if node.id in visited else replace(node, state="missed"))
    edges = [
        Edge(
            it.source,
            it.target,
            heat=it.walks / report.walks,
            hint=f"{it.source} → {it.target}: {it.walks:,}",
        )
        for it in report.edges
    ]
    subtitle = words["heat"].format(report.walks, report.seed)
    subtitle += words[report.play] if report.play else ""
    legend = {"fault": words["died"], "missed": words["missed"]}
    return replace(graph, nodes=nodes, edges=edges, subtitle=subtitle, legend=legend)


def _words(language: str) -> dict[str, str]:
    return {key: both[is_chinese(language)] for key, both in _WORDS.items()}


def _share(count: int, walks: int) -> str:
    tenths = count * 1000 // walks
    return "<0.1%" if count and not tenths else f"{tenths / 10:g}%"
