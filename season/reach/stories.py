"""The report on a story: structure, bound, walks and exact solver, side by side."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from season.reach.bound import Optimist
from season.reach.evaluator import STEPS, Evaluator, Transition, after
from season.reach.exact import Solution, TooManyStates
from season.reach.model import ENDLESS, Story, Threshold
from season.reach.question import Question
from season.reach.report import ReachReport
from season.reach.rows import (
    Chosen,
    Coverage,
    Death,
    Exact,
    Finding,
    Label,
    Peak,
    Step,
    Traffic,
    Verdict,
    Witness,
    per_mille,
)
from season.reach.story_file import story_graph
from season.reach.structure import structural_faults, walking_faults
from season.reach.walks import Sample, sample


def story_report(story: Story, question: Question) -> ReachReport:
    evaluator = Evaluator(story)
    thresholds = {name: list(variable.thresholds) for name, variable in story.variables.items()}
    for name, value in question.goals(thresholds):
        if all(threshold.value != value for threshold in thresholds[name]):
            thresholds[name].append(Threshold(value=value))
    goals = [(number, it.value) for number, its in enumerate(thresholds.values()) for it in its]
    found = sample(
        evaluator,
        question.walks,
        question.seed,
        goals,
        lambda done: question.progress("Walking", done, question.walks),
    )
    solution = _solved(evaluator, question.exact_limit)

    optimist = Optimist(evaluator)
    findings, peaks, witness = [], [], None
    for number, name in enumerate(evaluator.names):
        judge = _Judge(evaluator, optimist, number, question.exact_limit if solution else 0)
        peaks.append(Peak(name, found.peaks[number], None if judge.bound == ENDLESS else judge.bound))
        findings += [
            judge.finding(it, found.met[number, it.value], question.walks) for it in thresholds[name]
        ]
        if question.witness and question.witness[0] == name:
            witness = judge.witness(question.witness[1], found)
        question.progress("Solving", number + 1, len(evaluator.names))

    ids, endings = evaluator.ids, [number for number, node in enumerate(story.nodes) if node.ending]
    deaths = [Death(ids[node], "out of steps", count) for node, count in found.out_of_steps.items()]
    deaths += [
        Death(ids[node], "no open choice", count)
        for node, count in found.stopped.items()
        if not story.nodes[node].ending
    ]
    edges = [Traffic(*pair, found.taken[pair], found.walks_taking[pair]) for pair in story.pairs()]
    first = [story.start, *(ids[transition.target] for transition in _first_choices(evaluator))]
    reachable = (
        solution.transitions()
        if solution
        else [transition for node in evaluator.ahead_of_start() for transition in evaluator.outgoing[node]]
    )
    counts = {ids[node]: found.stopped[node] for node in endings}
    exact = _exact(solution, ids, endings) if solution else None
    return ReachReport(
        title=story.title,
        play=None,
        walks=question.walks,
        seed=question.seed,
        dead=sum(death.count for death in deaths),
        endings=counts,
        bosses={},
        thresholds=findings,
        peaks=peaks,
        deaths=sorted(deaths, key=lambda death: (-death.count, death.node, death.cause)),
        exact=exact,
        coverage=Coverage.of(edges, first, len(set(map(evaluator.pair, reachable))), solution is not None),
        faults=[
            *structural_faults(evaluator),
            *walking_faults(evaluator, found, solution),
            *(fault for it in findings for fault in it.faults()),
        ],
        witness=witness,
        first_choice_walk=first,
        edges=edges,
        _graph=lambda _: story_graph(story),
        labels=list(_labels(story, counts, exact)),
        choices=[
            Chosen(ids[it.source], it.choice.id, it.choice.to, found.chosen[it], found.walks_choosing[it])
            for it in evaluator.transitions
            if it.choice.id
        ],
    )


class _Judge:
    """Gives the verdicts on one variable."""

    def __init__(self, evaluator: Evaluator, optimist: Optimist, variable: int, exact_limit: int) -> None:
        self._evaluator = evaluator
        self._optimist = optimist
        self._variable = variable
        self._exact_limit = exact_limit
        self.bound = optimist.most(variable)

    @cached_property
    def _solution(self) -> Solution | None:
        return _solved(self._evaluator, self._exact_limit, self._variable)

    def finding(self, threshold: Threshold, count: int, walks: int) -> Finding:
        exact = _rounded(self._solution.chance(threshold.value)) if self._solution else None
        verdict, reason = self._verdict(threshold, count)
        name, share = self._evaluator.names[self._variable], per_mille(count, walks)
        return Finding(
            name, threshold.value, threshold.by, verdict, count, share, exact, reason, threshold.name
        )

    def _verdict(self, threshold: Threshold, count: int) -> tuple[Verdict, str]:
        value, solution = threshold.value, self._solution
        if value > self.bound:
            return "unreachable", f"at most {self.bound}, even with every choice open"
        shortest = solution.shortest_walk(value) if solution else None
        if solution and shortest is None:
            within = f"no walk gets there in {STEPS} steps"
            return "unreachable", within if solution.cut_short else "the conditions shut every way there"
        if threshold.by:
            in_time = self._evaluator.in_time_for(threshold.by)
            if (most := self._optimist.most(self._variable, in_time)) < value:
                return "late", f"at most {most} by {threshold.by!r}, even with every choice open"
            if solution and not solution.can_meet(value, in_time):
                return "late", f"the conditions shut every way there by {threshold.by!r}"
            if count and not solution:
                return "reached", f"too many states to be sure that it is met by {threshold.by!r}"
        if count:
            return "reached", ""
        return (
            "not seen",
            "possible, but too rare for these walks" if solution else "too many states to rule it out",
        )

    def witness(self, value: int, found: Sample) -> Witness | None:
        """The first sampled walk that meets the value; failing that, the solver's shortest way to it."""
        transitions = found.first_to_meet.get((self._variable, value))
        if transitions is None and self._solution:
            transitions = self._solution.shortest_walk(value)
        if transitions is None:
            return None
        return Witness.of(
            self._evaluator.names[self._variable], value, list(_steps(self._evaluator, transitions))
        )


def _solved(evaluator: Evaluator, limit: int, watched: int | None = None) -> Solution | None:
    try:
        return Solution(evaluator, limit, watched) if limit else None
    except TooManyStates:
        return None


def _exact(solution: Solution, ids: Sequence[str], endings: Sequence[int]) -> Exact:
    stops, out_of_steps = solution.stops()
    chances = {ids[node]: _rounded(stops.pop(node, 0.0)) for node in endings}
    return Exact(chances, _rounded(sum(stops.values()) + out_of_steps), len(solution.states))


def _labels(story: Story, counts: dict[str, int], exact: Exact | None) -> Iterator[Label]:
    labelled: dict[str, list[str]] = {}
    for node in story.nodes:
        if node.label:
            labelled.setdefault(node.label, []).append(node.id)
    for label, endings in labelled.items():
        chance = _rounded(sum(exact.endings[it] for it in endings)) if exact else None
        yield Label(label, endings, sum(counts[it] for it in endings), chance)


def _rounded(chance: float) -> float:
    """Without the last digits, which are the noise of adding floats."""
    return float(f"{chance:.12g}")


def _first_choices(evaluator: Evaluator) -> Iterator[Transition]:
    node, values = evaluator.start, evaluator.initial
    for _ in range(STEPS):
        if not (transitions := evaluator.open(node, values)):
            return
        yield transitions[0]
        node, values = transitions[0].target, after(values, transitions[0].effects)


def _steps(evaluator: Evaluator, transitions: Sequence[Transition]) -> Iterator[Step]:
    names, values = evaluator.names, evaluator.initial
    yield Step(evaluator.ids[evaluator.start], None, dict(zip(names, values, strict=True)))
    for transition in transitions:
        before, values = values, after(values, transition.effects)
        changed = {name: now for name, was, now in zip(names, before, values, strict=True) if now != was}
        yield Step(evaluator.ids[transition.target], transition.option, changed, transition.choice.id)
