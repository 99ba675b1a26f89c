"""A report laid over its graph: one walk, or the traffic of them all."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from season.reach.rows import Findings
from season.svg.graph import Edge, Graph
from season.text.translator import Translator


def _marked(graph: Graph, walk: Sequence[str]) -> Graph:
    passed, walked = set(walk), set(pairwise(walk))
    return replace(
        graph,
        nodes=[replace(node, state="passed") if node.id in passed else node for node in graph.nodes],
        edges=[replace(edge, walked=(edge.source, edge.target) in walked) for edge in graph.edges],
    )


def branches(report: Findings, graph: Graph, language: str) -> Graph:
    say = Translator(language).say
    if witness := report.witness:
        walk = [step.node for step in witness.steps]
        subtitle = say("picture.reach.witness", variable=witness.variable, threshold=witness.threshold)
    else:
        walk, subtitle = report.first_choice_walk, say("picture.reach.first")
    return replace(_marked(graph, walk), subtitle=subtitle)


def heat(report: Findings, graph: Graph, language: str) -> Graph:
    say = Translator(language).say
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
            notes.append(say("picture.reach.won", share=share) if report.play else share)
        if died := deaths[node.id]:
            share = _share(died, report.walks)
            notes.append(say("picture.reach.fell" if report.play else "picture.reach.dead", share=share))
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
    subtitle = say("picture.reach.heat", walks=report.walks, seed=report.seed)
    subtitle += say(f"picture.reach.{report.play}") if report.play else ""
    legend = {"fault": say("picture.reach.died"), "missed": say("picture.reach.missed")}
    return replace(graph, nodes=nodes, edges=edges, subtitle=subtitle, legend=legend)


def _share(count: int, walks: int) -> str:
    tenths = count * 1000 // walks
    return "<0.1%" if count and not tenths else f"{tenths / 10:g}%"
