"""The report on a level, from runs played by the run's own rules."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from domain.chance import derive
from domain.errors import BadInput, Problem, did_you_mean
from domain.runs.fog import view_map
from domain.runs.maps import NodeMap
from domain.runs.run import Move, Run, rehearse
from domain.runs.tuning import Hero, Tuning
from domain.runs.walking import check_levels
from season.reach.playing import PLAYS, Taste
from season.reach.question import Question
from season.reach.report import ReachReport
from season.reach.rows import Coverage, Death, Fault, Finding, Pair, Peak, Step, Traffic, Witness, per_mille
from season.reach.walks import minstd
from season.runs.pictures import map_graph

VARIABLES = ("gold", "health", "max_health", "attack", "armour", "actions")
MAX_LEVEL_NUMBER = 1_000


_Heroes = list[tuple[int, Hero]]
"""The hero after each move, with the number of nodes entered by then."""


def level_report(chart: NodeMap, tuning: Tuning, play: str, number: int, question: Question) -> ReachReport:
    """`number` is the level's place in a run, which sets the strength of its foes."""
    if play not in PLAYS:
        raise BadInput(
            Problem("play", f"the ways are {', '.join(PLAYS)}, not {play!r}{did_you_mean(play, PLAYS)}")
        )
    if not 1 <= number <= MAX_LEVEL_NUMBER:
        raise BadInput(Problem("level number", f"should be from 1 to {MAX_LEVEL_NUMBER:,}, not {number:,}"))
    check_levels([chart], tuning)
    met = dict.fromkeys(question.goals(VARIABLES), 0)
    highest = dict.fromkeys(VARIABLES, 0)
    won: Counter[str] = Counter()
    fell: Counter[str] = Counter()
    taken: Counter[Pair] = Counter()
    witness, draws = None, minstd(question.seed)
    for walk in range(question.walks):
        run, heroes = _play(chart, tuning, derive(question.seed, "run", walk), number, PLAYS[play], draws)
        (won if run.level_result == "won" else fell)[run.path[-1]] += 1
        taken.update(pairwise(run.path))
        peaks = {name: max(getattr(hero, name) for _, hero in heroes) for name in VARIABLES}
        highest = {name: max(peak, highest[name]) for name, peak in peaks.items()}
        for name, value in met:
            met[name, value] += peaks[name] >= value
        if question.witness and not witness and met[question.witness]:
            witness = Witness.of(*question.witness, list(_steps(run, heroes)))
        question.progress("Playing", walk + 1, question.walks)

    endings = {node.id: won[node.id] for node in chart.nodes if node.boss_name}
    bosses: Counter[str] = Counter()
    for node in chart.nodes:
        if node.boss_name:
            bosses[node.boss_name] += won[node.id]
    findings = [_finding(name, value, count, question.walks) for (name, value), count in met.items()]
    unbeaten = [
        Fault("not-seen", node, f"no run beat the boss at {node!r}") for node in endings if not won[node]
    ]
    edges = [Traffic(*pair, taken[pair], taken[pair]) for pair in dict.fromkeys(chart.edges)]
    first = list(_first_choices(chart))
    return ReachReport(
        title=chart.id,
        play=play,
        level_number=number,
        walks=question.walks,
        seed=question.seed,
        dead=fell.total(),
        endings=endings,
        bosses=dict(bosses),
        thresholds=findings,
        peaks=[Peak(name, peak, None) for name, peak in highest.items()],
        deaths=[Death(node, "fell", count) for node, count in fell.most_common()],
        exact=None,
        coverage=Coverage.of(edges, first, len(edges), exact=False),
        faults=[*unbeaten, *(fault for it in findings for fault in it.faults())],
        witness=witness,
        first_choice_walk=first,
        edges=edges,
        _graph=lambda language: map_graph(view_map(chart, whole=True), language),
    )


def _play(
    chart: NodeMap, tuning: Tuning, seed: int, number: int, taste: Taste, draws: Iterator[int]
) -> tuple[Run, _Heroes]:
    heroes = []

    def choose(run: Run, moves: list[Move]) -> Move:
        heroes.append((len(run.path), run.hero))
        scores = [taste(run, move) for move in moves]
        most = max(scores)
        best = [move for move, score in zip(moves, scores, strict=True) if score == most]
        return best[next(draws) % len(best)]

    run = rehearse([chart], tuning, seed, choose, number)
    return run, [*heroes, (len(run.path), run.hero)]


def _finding(name: str, value: int, count: int, walks: int) -> Finding:
    reason = "" if count else "no run got there, which proves nothing"
    return Finding(
        name, value, None, "reached" if count else "not seen", count, per_mille(count, walks), None, reason
    )


def _steps(run: Run, heroes: _Heroes) -> Iterator[Step]:
    """A step for each node entered, and one more for each later change there."""
    nodes: list[str | None] = [None, *run.path]
    before: dict[str, int] = {}
    was_at = 0
    for at, hero in heroes:
        now = {name: getattr(hero, name) for name in VARIABLES}
        changed = {name: value for name, value in now.items() if value != before.get(name)}
        choice = run.map.exits(nodes[was_at]).index(run.path[at - 1]) if at != was_at else None
        if changed or choice is not None:
            yield Step(nodes[at] or "", choice, changed)
        before, was_at = now, at


def _first_choices(chart: NodeMap) -> Iterator[str]:
    node = None
    while exits := chart.exits(node):
        node = exits[0]
        yield node
