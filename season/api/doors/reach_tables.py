"""A report as people read it: a few small tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from season.reach.report import ReachReport
from season.reach.rows import Finding as Finding
from season.reach.rows import per_mille

ROWS_SHOWN = 20
Section = tuple[str, tuple[str, ...], Sequence[tuple[str | float | None, ...]]]
"""A title, columns and rows."""


@dataclass(frozen=True, slots=True)
class StageEnd:
    """`count` of the `runs` that came to a stage `ended` so: `completed`, or in the type of room or node named."""

    stage: str
    runs: int
    ended: str
    count: int
    per_mille: float


def stage_ends(report: ReachReport) -> Iterator[StageEnd]:
    for it in report.stages:
        yield StageEnd(it.stage, it.runs, "completed", it.completed, it.per_mille)
        yield from (
            StageEnd(it.stage, it.runs, kind, n, per_mille(n, it.runs)) for kind, n in it.fell.items()
        )


def headline(report: ReachReport) -> str:
    line = f"{report.title}: {report.walks:,} walks, seed {report.seed}"
    if report.stages and report.level_number is None:
        return f"{line}, way of playing: {report.play}. That many in each stage, each with a new hero and new rooms."
    if report.stages:
        return f"{line}, way of playing: {report.play}. Whole runs from level {report.level_number}, each on new maps."
    if report.play:
        one_map = "" if report.map_seed is None else f", all on the one map of --map-seed {report.map_seed}"
        return f"{line}, way of playing: {report.play}. A new hero at level {report.level_number}{one_map}."
    if report.exact is None:
        return f"{line}. Past the limit of states for exact odds: sampled only."
    if any(finding.exact is None for finding in report.thresholds):
        return f"{line}. Thresholds with no exact odds are past the limit of states: sampled only."
    return line


def sections(report: ReachReport) -> Iterator[Section]:
    """Those that have rows, each without the columns that are empty in it."""
    for title, columns, rows in _sections(report):
        kept = [at for at in range(len(columns)) if any(row[at] not in (None, "") for row in rows)]
        if rows:
            yield title, tuple(columns[at] for at in kept), [tuple(row[at] for at in kept) for row in rows]


def _sections(report: ReachReport) -> Iterator[Section]:
    share = partial(_share, report)
    yield (
        "Thresholds, by each walk's peak",
        ("name", "variable", "threshold", "by", "verdict", "walks", "‰", "exact ‰"),
        [
            (it.name, it.variable, it.threshold, it.by, it.verdict, *share(it.count), _odds(it.exact))
            for it in report.thresholds
        ],
    )
    yield from _stages(report) if report.stages else _endings(report)

    deaths = [(it.node, str(it.cause), *share(it.count)) for it in report.deaths[:ROWS_SHOWN]]
    if rest := report.deaths[ROWS_SHOWN:]:
        deaths.append((f"({len(rest):,} more)", "", *share(sum(it.count for it in rest))))
    yield "Where walks die", ("node", "cause", "walks", "‰"), deaths

    peaks = [(it.variable, it.peak, it.bound) for it in report.peaks]
    yield "Peaks", ("variable", "highest", "bound"), peaks

    covered = report.coverage
    shares = {
        "always the first choice": covered.first_choice,
        "these walks": covered.sample,
        "all that can be reached" + ("" if covered.reachable_is_exact else ", at most"): covered.reachable,
    }
    if not report.stages:
        yield f"Coverage of {covered.edges:,} edges", ("by", "‰"), list(shares.items())

    if witness := report.witness:
        steps = [
            (
                at,
                step.node or "(start)",
                step.choice_id or step.choice,
                ", ".join(f"{name} {value}" for name, value in step.values.items()),
                "met" if at == witness.met_at else "",
            )
            for at, step in enumerate(witness.steps)
        ]
        title = f"A walk on which {witness.variable} reaches {witness.threshold}"
        yield title, ("step", "node", "choice", "now", ""), steps
    yield "Faults", ("kind", "what"), [(fault.kind, fault.message) for fault in report.faults]


def _endings(report: ReachReport) -> Iterator[Section]:
    share = partial(_share, report)
    exact, labels = report.exact, {ending: it.label for it in report.labels for ending in it.endings}
    endings = [
        (name, labels.get(name), *share(count), _odds(exact.endings[name] if exact else None))
        for name, count in (report.bosses or report.endings).items()
    ]
    dead = (
        "(fell)" if report.play else "(dead)",
        None,
        *share(report.dead),
        _odds(exact.dead if exact else None),
    )
    title, column = ("Bosses beaten", "boss") if report.play else ("Endings", "ending")
    yield title, (column, "label", "walks", "‰", "exact ‰"), [*endings, dead]
    if len(report.labels) < len(labels):
        totals = [(it.label, *share(it.count), _odds(it.exact)) for it in report.labels]
        yield "Endings by label", ("label", "walks", "‰", "exact ‰"), totals
    chosen = [(it.node, it.id, *share(it.walks)) for it in sorted(report.choices, key=lambda it: it.walks)]
    title = "Choices" if len(chosen) <= ROWS_SHOWN else f"The {ROWS_SHOWN} rarest of {len(chosen):,} choices"
    yield title, ("node", "choice", "walks", "‰"), chosen[:ROWS_SHOWN]


def _stages(report: ReachReport) -> Iterator[Section]:
    fared = [(it.stage, it.runs, it.completed, it.per_mille) for it in report.stages]
    yield "Stages completed", ("stage", "runs", "completed", "‰"), fared
    ends = [
        (it.stage, it.ended, it.count, it.per_mille) for it in stage_ends(report) if it.ended != "completed"
    ]
    yield "Where runs end", ("stage", "fell in", "runs", "‰"), ends


def _share(report: ReachReport, count: int) -> tuple[int, float]:
    return count, per_mille(count, report.walks)


def _odds(chance: float | None) -> float | None:
    if chance is None:
        return None
    return round(chance * 1000, 1) if chance >= 0.001 else float(f"{chance * 1000:.2g}")
