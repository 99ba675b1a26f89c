"""Runs played by the run's own rules, and what they add up to."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from domain.chance import derive
from domain.runs.maps import NodeMap
from domain.runs.run import Move, Player, Run
from domain.runs.tuning import Hero
from season.reach.question import Question
from season.reach.report import ReachReport
from season.reach.rows import (
    Coverage,
    Death,
    Fault,
    Finding,
    Pair,
    Peak,
    StageResult,
    Step,
    Traffic,
    Witness,
    per_mille,
)
from season.svg.graph import Graph

VARIABLES = ("gold", "health", "max_health", "attack", "armour", "actions")


class _Moment(NamedTuple):
    """Where a move has left the hero."""

    place: str
    choice: int | None
    """Which way on the move took, if it went to another node."""
    hero: Hero


class Trials:
    """`place` names where a run stands, as a node of the report's graph."""

    def __init__(self, question: Question, place: Callable[[Run], str]) -> None:
        self._question, self._place = question, place
        self._findings: list[Finding] = []
        self._highest = dict.fromkeys(VARIABLES, 0)
        self._witness: Witness | None = None
        self._fell: Counter[str] = Counter()
        self._taken: Counter[frozenset[str]] = Counter()
        self._walks_taking: Counter[frozenset[str]] = Counter()

    def runs(
        self, rehearse: Callable[[int, Player], Run], player: Player, stage: str | None = None
    ) -> Iterator[Run]:
        """As many as were asked for, each counted as it ends. A `stage` has thresholds of its own."""
        question = self._question
        met = dict.fromkeys(question.goals(VARIABLES), 0)
        for walk in range(question.walks):
            run, moments = self._play(rehearse, derive(question.seed, "run", walk), player)
            if not run.hero.health:
                self._fell[moments[-1].place] += 1
            # A door is one edge, whichever way it is taken.
            steps = list(map(frozenset, pairwise(place for place, _ in groupby(it.place for it in moments))))
            self._taken.update(steps)
            self._walks_taking.update(set(steps))
            peaks = {name: max(getattr(it.hero, name) for it in moments) for name in VARIABLES}
            self._highest = {name: max(peak, self._highest[name]) for name, peak in peaks.items()}
            for name, value in met:
                met[name, value] += peaks[name] >= value
            if question.witness and not self._witness and met[question.witness]:
                self._witness = Witness.of(*question.witness, list(_steps(moments)))
            question.progress(f"Playing {stage or ''}".strip(), walk + 1, question.walks)
            yield run
        for (name, value), count in met.items():
            share, why = per_mille(count, question.walks), "no run got there, which proves nothing"
            self._findings.append(
                Finding(name, value, stage, "reached", count, share, None, "")
                if count
                else Finding(name, value, stage, "not seen", 0, 0, None, why)
            )

    def report(
        self, graph: Callable[[str], Graph], first: list[str], faults: Sequence[Fault], **fields: Any
    ) -> ReachReport:
        pairs: list[Pair] = [(edge.source, edge.target) for edge in graph("en").edges]
        edges = [Traffic(*it, self._taken[frozenset(it)], self._walks_taking[frozenset(it)]) for it in pairs]
        return ReachReport(
            walks=self._question.walks,
            seed=self._question.seed,
            dead=self._fell.total(),
            thresholds=self._findings,
            peaks=[Peak(name, peak, None) for name, peak in self._highest.items()],
            deaths=[Death(place, "fell", count) for place, count in self._fell.most_common()],
            exact=None,
            coverage=Coverage.of(edges, first, len(edges), exact=False),
            faults=[*faults, *(fault for it in self._findings for fault in it.faults())],
            witness=self._witness,
            first_choice_walk=first,
            edges=edges,
            _graph=graph,
            **fields,
        )

    def _play(
        self, rehearse: Callable[[int, Player], Run], seed: int, player: Player
    ) -> tuple[Run, list[_Moment]]:
        moments: list[_Moment] = []
        choice = None

        def watched(run: Run, moves: list[Move]) -> Move:
            nonlocal choice
            moments.append(_Moment(self._place(run), choice, run.hero))
            move = player(run, moves)
            choice = run.exits.index(move.target) if move.step == "choose" else None
            return move

        run = rehearse(seed, watched)
        return run, [*moments, _Moment(self._place(run), choice, run.hero)]


def stage_result(stage: str, completed: int, fell: Counter[str]) -> StageResult:
    runs = completed + fell.total()
    return StageResult(stage, runs, completed, per_mille(completed, runs or 1), dict(fell.most_common()))


def never_completed(stages: Sequence[StageResult]) -> list[Fault]:
    return [
        Fault("not-seen", it.stage, f"no run completed {it.stage!r}") for it in stages if not it.completed
    ]


def kind_of_place(run: Run) -> str:
    """The type of the node or room where a run stands."""
    node = run.map.by_id[run.path[-1]]
    return "elite" if node.elite else node.type


def first_choices(chart: NodeMap) -> Iterator[str]:
    node = None
    while exits := chart.exits(node):
        node = exits[0]
        yield node
        if chart.by_id[node].boss_name:
            return


def _steps(moments: Sequence[_Moment]) -> Iterator[Step]:
    """A step for each node entered, and one more for each later change there."""
    before: dict[str, int] = {}
    for place, choice, hero in moments:
        now = {name: getattr(hero, name) for name in VARIABLES}
        changed = {name: value for name, value in now.items() if value != before.get(name)}
        if changed or choice is not None:
            yield Step(place, choice, changed)
        before = now
