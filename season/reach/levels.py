"""The report on one map of a level, and on whole runs through several levels."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from domain.errors import BadInput, Problem
from domain.runs.fog import view_map
from domain.runs.generator import Level
from domain.runs.maps import NodeMap
from domain.runs.run import rehearse
from domain.runs.tuning import Tuning
from domain.runs.walking import check_levels
from season.reach.playing import level_player
from season.reach.question import Question
from season.reach.report import ReachReport
from season.reach.rows import Fault
from season.reach.trials import Trials, first_choices, kind_of_place, never_completed, stage_result
from season.runs.pictures import map_graph
from season.svg.graph import Edge, Graph, Node
from season.text.translator import Translator

MAX_LEVEL_NUMBER = 1_000


def level_report(chart: NodeMap, tuning: Tuning, play: str, number: int, question: Question) -> ReachReport:
    """`number` is the level's place in a run, which sets the strength of its foes."""
    player, trials = level_player(play, question.seed), Trials(question, lambda run: run.node or "")
    _check([chart], tuning, number)
    runs = trials.runs(lambda seed, player: rehearse([chart], tuning, seed, player, number), player)
    won = Counter(run.node for run in runs if run.level_result == "won")
    endings = {node.id: won[node.id] for node in chart.nodes if node.boss_name}
    bosses: Counter[str] = Counter()
    for node in chart.nodes:
        if node.boss_name:
            bosses[node.boss_name] += won[node.id]
    return trials.report(
        lambda language: map_graph(view_map(chart, whole=True), language),
        list(first_choices(chart)),
        [Fault("not-seen", node, f"no run beat the boss at {node!r}") for node in endings if not won[node]],
        title=chart.id,
        play=play,
        level_number=number,
        endings=endings,
        bosses=dict(bosses),
    )


def run_report(
    levels: Sequence[Level], tuning: Tuning, play: str, number: int, question: Question
) -> ReachReport:
    """Each run has maps of its own, so the report's nodes are the levels."""
    ids = [level.id for level in levels]
    names = ids if len(set(ids)) == len(ids) else [f"{at}. {name}" for at, name in enumerate(ids, number)]
    player, trials = (
        level_player(play, question.seed),
        Trials(question, lambda run: names[run.level - number]),
    )
    _check(levels, tuning, number)
    completed: Counter[str] = Counter()
    fell = {name: Counter[str]() for name in names}
    for run in trials.runs(lambda seed, player: rehearse(levels, tuning, seed, player, number), player):
        completed.update(names[: run.tally.levels])
        if run.level_result == "fell":
            fell[names[run.tally.levels]][kind_of_place(run)] += 1
    stages = [stage_result(name, completed[name], fell[name]) for name in names]

    def graph(language: str) -> Graph:
        titles = [Translator(language).term("runs.name", name) for name in names]
        nodes = [
            Node(name, title, ending=name == names[-1]) for name, title in zip(names, titles, strict=True)
        ]
        return Graph(" → ".join(titles), nodes, [Edge(*pair) for pair in pairwise(names)])

    return trials.report(
        graph,
        names,
        never_completed(stages),
        title=", ".join(ids),
        play=play,
        level_number=number,
        endings={names[-1]: completed[names[-1]]},
        bosses={},
        stages=stages,
    )


def _check(levels: Sequence[Level], tuning: Tuning, number: int) -> None:
    if not 1 <= number <= MAX_LEVEL_NUMBER:
        raise BadInput(Problem("level number", f"should be from 1 to {MAX_LEVEL_NUMBER:,}, not {number:,}"))
    check_levels(levels, tuning)
