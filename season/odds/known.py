"""A position in arrays, as the fast path starts from it, and whether it can."""

from decimal import Decimal

import numpy as np

from domain.league.in_memory import Record
from domain.league.rulebook import Stage
from season.odds.luck import Model
from season.odds.position import Ints, Position
from season.odds.strengths import decimals_of
from season.odds.tables import RESTATED, Results, Start, Units, whole

# Leaves room in 64 bits for a difference of two totals.
_LARGEST = 2**61
_RESTATED_DRAWS = ("random", "region", "snake")


def _amounts(position: Position) -> tuple[set[Decimal], set[Decimal]]:
    """Every number of points, and every score, that a future starts from or can earn by the rulebook."""
    lines = [line for record in position.records.values() for line in record.lines()]
    points = {tally.points for tally in position.tallies} | {line.points for line in lines}
    for stage in position.rules.stages:
        scoring = stage.scoring or position.scoring
        points |= {one * stage.weight for one in (*scoring.places, scoring.win, scoring.draw, scoring.loss)}
    return points, {line.score for line in lines if line.score}


def obstacle(position: Position, model: Model) -> str | None:
    """Why the fast path cannot express this island, if it cannot."""
    if position.linked:
        return "it shares a play-off with another island"
    if "stages" in position.rules.table:
        return "its table goes by how far each came through its stages"
    if any(record.kept for record in position.records.values()):
        return "a round was reopened, and who goes on from it stays as published"
    open_ = (f for r in position.records.values() for n, f in enumerate(r.fields or ()) if n not in r.results)
    if position.banned and any(position.banned.intersection(field.clubs) for field in open_):
        return "a result is still to come for one that is banned"
    listed = (position.records.get(d.round) for d in position.drafts if d.listed and not d.seeding)
    if any(record is None or record.fields is None for record in listed):
        return "some of its matches are yet to be listed or drawn"
    if others := [word for word in position.rules.table if word not in RESTATED]:
        return f"its table breaks ties by {others[0]}"
    if position.rules.drop_worst:
        return "its table drops each club's worst results"
    if "progress" in position.rules.table and not position.goes_by_weeks_out:
        return "a play-off for lower places or a disqualification orders its table"
    for stage in position.rules.stages:
        if reason := _stage_obstacle(position, model, stage):
            return f"its stage {stage.id!r} {reason}"
    points, scores = _amounts(position)
    most_points = whole(max(map(abs, points)), max(map(decimals_of, points)))
    most_score = abs(model.usual_score) + 20 * model.score_spread + float(np.abs(model.scorelines).max())
    most = max(most_points, most_score, whole(max(map(abs, scores), default=None), model.decimals))
    if most * (len(position.drafts) + 1) >= _LARGEST or any(decimals_of(s) > model.decimals for s in scores):
        return "its points or scores have too many digits"
    return None


def _stage_obstacle(position: Position, model: Model, stage: Stage) -> str | None:
    if stage.owns_tables or stage.slots:
        return "has groups" if stage.groups else "has slots" if stage.slots else "has a table of its own"
    if stage.draw not in _RESTATED_DRAWS:
        return f"is drawn by {stage.draw}"
    scoring = stage.scoring or position.scoring
    if stage.best_of or (stage.head_to_head and scoring.beyond_normal_time):
        return "is scored in games" if stage.best_of else "pays for extra time or a shoot-out"
    if not stage.head_to_head and scoring.share_places:
        return "lets places be shared"
    if not stage.head_to_head:
        by = any(move.by == stage.id for move in position.rules.moves)
        again = (
            by
            and stage.enter != "routes"
            and sum(s.stage is stage and not s.fed_by for s in position.drafts) > 1
        )
        return "can put a club out twice" if again else None
    if stage.format != "round-robin":
        return f"is {stage.format}, whose pairings follow from results"
    weeks = [draft.week for draft in position.drafts if draft.stage is stage]
    if any(draft.stage is not stage and draft.week in weeks for draft in position.drafts):
        return "shares its weeks with another"
    asked = any(draft.round in model.answers for draft in position.drafts if draft.stage is stage)
    takes_all = stage.enter == "all" and not (asked or any(other.routes for other in position.rules.stages))
    return (
        None if takes_all or stage.id in position.lengths else "is a round robin whose field is not yet known"
    )


class Known:
    """A round that has locked."""

    def __init__(self, position: Position, record: Record, units: Units) -> None:
        index, size = position.index, len(position.clubs)
        self.inside = position.mask(record.entrants)
        self.seating = np.array([index[club] for club in record.entrants], np.int64)
        self.field: Ints | None = None if record.fields is None else np.zeros(size, np.int64)
        self.decided, self.void = np.zeros((2, size), bool)
        seats = [[index[club] for club in field.clubs] for field in record.fields or ()]
        self.pairs = np.array([pair for pair in seats if len(pair) == 2], np.int64).reshape(-1, 2)
        for number, clubs in enumerate(seats):
            assert self.field is not None
            self.field[clubs] = number + 1
            self.decided[clubs], self.void[clubs] = number in record.results, record.results.get(number) == ()
        figures = np.zeros((size, 3), np.int64)
        for line in record.lines():
            made, earned = whole(line.score, units.score), whole(line.points, units.points)
            figures[index[line.club]] = line.place or 0, made, earned
        self.results = Results(figures[:, 0], figures[:, 1], figures[:, 2])
        ways = (record.ways or {}).values()
        self.sent = {name: position.mask(record.sent(name)) for name in {w.onward for w in ways} if name}
        self.out = np.zeros(size, np.int64)
        self.out[[index[way.club] for way in ways]] = [way.out or 0 for way in ways]

    def over(self, made_up: Results) -> Results:
        """The results that are in, and made-up ones for the rest."""
        place, score, points, opponent = made_up
        return Results(
            np.where(self.decided, self.results.place, place),
            np.where(self.decided, self.results.score, score),
            np.where(self.decided, self.results.points, points),
            None if opponent is None else np.where(self.void, np.arange(len(self.void)), opponent),
        )


class Opening:
    def __init__(self, position: Position, model: Model) -> None:
        self.position, self.gone = position, position.mask(position.gone)
        self.units = Units(max(map(decimals_of, _amounts(position)[0])), model.decimals)
        self.start = Start(position, self.units)
        self.known = {name: Known(position, record, self.units) for name, record in position.records.items()}
        regions = [position.regions.get(club) or "" for club in position.clubs]
        numbers = {name: number for number, name in enumerate(sorted(set(regions)), 1)}
        self.regions = np.array([numbers[name] for name in regions], np.int64)
