"""Futures played one at a time by the league's own rules, in memory. Slow, and good for any rulebook."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from domain.amounts import ZERO
from domain.chance import Dice
from domain.league import island_table, scoring, slots, ties, zones
from domain.league.fixture_events import Line
from domain.league.in_memory import Record, SeasonInMemory
from domain.league.pairing import Pairing
from domain.league.rounds import Phase, Round
from domain.league.rulebook import Stage
from domain.league.scoring import Report
from domain.league.season import Among, Entrant
from domain.plugins import is_plugin
from season.odds import unlisted
from season.odds.luck import Luck
from season.odds.position import Endings, Position, copied

T = TypeVar("T")


class Lots(Dice):
    """Dice whose shuffle is already decided."""

    def __init__(self, lots: dict[str, int]) -> None:
        self._lots = lots

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda club: self._lots[str(club)])


def play(position: Position, luck: Luck) -> Endings:
    shape, stages = (luck.futures, len(position.clubs)), [stage.id for stage in position.rules.stages]
    endings = Endings(
        np.zeros(shape, np.int64),
        np.full(shape, -1),
        np.zeros(shape, bool),
        {stage: np.zeros(shape, bool) for stage in stages},
        {stage: np.zeros(shape[1] + 1, np.int64) for stage in stages},
        {},
    )
    for futures in played(position, luck):
        futures[position.rules.id].close(endings)
    return endings


def played(position: Position, luck: Luck) -> Iterator[dict[str, "_Future"]]:
    """Each future to its end, on the island and on those that are linked to it."""
    shared = {
        one.rules.id: _Shared(one, luck.of(one.rules.id) if position.linked else luck)
        for one in position.together
    }
    for number in range(luck.futures):
        futures: dict[str, _Future] = {}
        futures |= {name: _Future(one, number, futures) for name, one in shared.items()}
        _play_out(list(futures.values()))
        yield futures


def _play_out(futures: list["_Future"]) -> None:
    """Week by week, as far as each round is ready. A lock may change the rounds that follow it, on any island."""
    while left := [(f, r) for f in futures for r in f.island.rounds.values() if r.phase < Phase.SETTLED]:
        layouts, moved = [future.island.rounds for future in futures], False
        for future, round_ in sorted(left, key=lambda pair: (pair[1].plan.week, pair[1].plan.awaited)):
            if round_.phase >= Phase.LOCKED or not slots.waits_for(future, round_):
                future.play(round_)
                moved = True
                if any(f.island.rounds is not rounds for f, rounds in zip(futures, layouts, strict=True)):
                    break
        assert moved, f"{left[0][1].id} is never ready"


def _games(best_of: int, made: list[int], home_is_better: bool, unit: int) -> list[int]:
    """The nearest score that a best of so many games can produce."""
    enough = best_of // 2 + 1
    if made[0] == made[1] and best_of % 2 == 0:
        return [(enough - 1) * unit] * 2
    games = [enough * unit, min(max(0, min(made) // unit), best_of - enough) * unit]
    return games if (made[0], home_is_better) > (made[1], False) else games[::-1]


def _shoot_out(reports: dict[str, Report], home_wins: int) -> dict[str, Report]:
    sides = zip(reports.items(), (home_wins, 1 - home_wins), strict=True)
    return {club: Report(report.score, penalties=won) for (club, report), won in sides}


class _Side(NamedTuple):
    """One club's luck in one round."""

    island: str
    signs_up: bool
    lot: int
    form: float
    absent: bool
    score: int
    strength: float


@dataclass
class _Shared:
    """What the futures of one batch have in common on an island."""

    position: Position
    luck: Luck
    days: dict[str, list[Any]] = field(default_factory=dict)
    stages: dict[tuple[str, bool, int, int | None], Stage] = field(default_factory=dict)
    known: dict[tuple[str, str], Any] = field(default_factory=dict)
    """What was worked out from rounds that had settled before any future began."""


class _Future(SeasonInMemory):
    """The rules decide all but who signs up, the lots of a draw and the scores, which come from its luck."""

    def __init__(self, shared: _Shared, future: int, neighbours: Mapping[str, "_Future"]) -> None:
        position = self._position = shared.position
        self._shared, self._future, self._together = shared, future, neighbours
        records = {
            name: record if record.ways is not None else replace(record, results=dict(record.results))
            for name, record in position.records.items()
        }
        super().__init__(
            **position.terms(),
            clubs={tally.club: tally.but() for tally in position.tallies},
            records=records,
            plans=position.today.plans,
            neighbours=neighbours if position.linked else {},
            planned=copied(position.today.island),
        )
        self._known, self._banned = dict(shared.known), position.today.banned()

    def play(self, round_: Round) -> None:
        if round_.plan.awaited:
            self._play_unlisted(round_)
        if round_.phase < Phase.LOCKED:
            self.lock(round_)
        if round_.phase < Phase.DRAWN:
            self.draw(round_)
        self.report(round_, self._fight(round_))
        self.settle(round_)

    def _play_unlisted(self, round_: Round) -> None:
        fields: list[Pairing] = []
        self.records[round_.id] = Record(unlisted.field_of(self, round_), fields)
        round_.phase, round_.draws = Phase.STARTED, 1
        for date, matches in enumerate(unlisted.dates(self, round_)):
            fields += matches
            self.report(round_, self._fight(round_, f"/{date}"))

    def stage(self, round_: Round) -> Stage:
        plan, stages = round_.plan, self._shared.stages
        if (key := (plan.stage, bool(plan.tie), plan.leg, plan.best_of)) not in stages:
            stages[key] = super().stage(round_)
        return stages[key]

    def entries(self, round_id: str) -> list[Entrant]:
        return self._once_over(("entries", round_id), [round_id], partial(super().entries, round_id))

    def tables_of(self, stage: Stage, work_out: Callable[[], T]) -> T:
        return self._once_over(("tables", stage.id), (r.id for r in self.island.of_stage(stage.id)), work_out)

    def _once_over(self, key: tuple[str, str], rounds: Iterable[str], work_out: Callable[[], T]) -> T:
        """What follows from rounds that have settled cannot change."""
        found: T = self._known[key] if key in self._known else work_out()
        if key not in self._known:
            rounds = list(rounds)
            for records, known in ((self.records, self._known), (self._position.records, self._shared.known)):
                if all(name in records and records[name].ways is not None for name in rounds):
                    known[key] = found
        return found

    def answers(self, round_id: str, among: Among = None) -> Mapping[str, bool]:
        model, clubs, round_ = self._shared.luck.model, self._position.clubs, self.island.rounds[round_id]
        said = {clubs[at]: yes for at, yes in model.answers.get(round_id, {}).items()}
        if not (round_.open_entry and self.stage(round_).enter == "signup"):
            return said
        if round_id in self._position.records:
            # Only a standing order could still bring a club that did not answer.
            return dict(zip(clubs, (model.turnout == 1).tolist(), strict=True)) | said
        return {club: side.signs_up for club, side in self._sides(round_, clubs).items()}

    def dice(self, round_id: str) -> Dice:
        everyone = [club for future in self._together.values() for club in future.clubs]
        sides = self._sides(self.island.rounds[round_id], everyone)
        if is_plugin(self.stage(self.island.rounds[round_id]).draw):
            # It may shuffle anything, and more than once.
            return Dice(0, round_id, *(f"{side.lot} {side.form}" for side in sides.values()))
        return Lots({club: side.lot for club, side in sides.items()})

    def _sides(self, round_: Round, clubs: Iterable[str], date: str = "") -> dict[str, _Side]:
        """A guest has its own island's luck. Where a round stands for several, each `date` has its own."""
        found, name = {}, round_.id + date
        for club in clubs:
            home = self if club in self.clubs else next(f for f in self._together.values() if club in f.clubs)
            luck, days = home._shared.luck, home._shared.days
            if name not in days:
                day = luck.on(replace(round_.plan.draft(self.stage(round_)), round=name))
                days[name] = [*day, luck.model.scores(day.form), luck.strength]
            at = home._position.index[club]
            found[club] = _Side(home.rules.id, *[part.item(self._future, at) for part in days[name]])
        return found

    def _fight(self, round_: Round, date: str = "") -> dict[int, tuple[Line, ...]]:
        stage, record, results = self.stage(round_), self.records[round_.id], {}
        for number, (_, clubs) in enumerate(self.pairings(round_.id)):
            if number in record.results:
                continue
            if len(clubs) == 1 and clubs[0] not in self._banned:
                results[number] = scoring.walkover(clubs[0], stage, self.scoring)
                continue
            sides, model = self._sides(round_, clubs, date), self._shared.luck.model
            if len(self._together) > 1 and len({side.island for side in sides.values()}) > 1:
                # Strengths do not compare across islands, so those that meet in a play-off count as equals.
                for club, side in sides.items():
                    form = side.form - side.strength
                    sides[club] = side._replace(form=form, score=int(model.scores(np.array(form))))
            if stage.head_to_head and len(clubs) == 2:
                results[number] = self._match(round_, clubs, *sides.values())
            else:
                reports = {club: self._made(club, side, side.score) for club, side in sides.items()}
                results[number] = scoring.score(clubs, reports, stage, self.scoring)
        return results

    def _match(self, round_: Round, clubs: Sequence[str], home: _Side, away: _Side) -> tuple[Line, ...]:
        stage, model, gap = self.stage(round_), self._shared.luck.model, home.form - away.form
        # To be named first in a tie of one match is no advantage.
        turn = -1 if round_.plan.tie and not round_.plan.leg and away.lot % 2 else 1
        made: list[int] = model.scoreline(np.array(gap * turn)).tolist()[::turn]
        if stage.best_of:
            made = _games(stage.best_of, made, gap > 0, 10**model.decimals)
        reports = {
            club: self._made(club, side, score)
            for club, side, score in zip(clubs, (home, away), made, strict=True)
        }
        both, heads = not any(report.status for report in reports.values()), home.lot % 2
        if both and made[0] == made[1] and not round_.plan.leg:
            if round_.plan.tie and not stage.best_of:
                reports = _shoot_out(reports, heads)
            else:
                for club, place in zip(clubs, (1, 2) if gap > 0 else (2, 1), strict=True):
                    reports[club] = replace(reports[club], place=place) if stage.knockout else reports[club]
                reports = self._played_out(stage, reports, gap > 0, bool(heads))
        lines = scoring.score(clubs, reports, stage, self.scoring)
        if both and round_.plan.leg == 2 and not ties.winner(self, round_, lines):
            return scoring.score(clubs, _shoot_out(reports, heads), stage, self.scoring)
        return lines

    def _made(self, club: str, side: _Side, score: int) -> Report:
        if club in self._banned:
            return Report(status="disqualified")
        return Report(status="no-show") if side.absent else Report(self._shared.luck.model.exact(score))

    def _played_out(
        self, stage: Stage, reports: dict[str, Report], home_wins: bool, in_extra_time: bool
    ) -> dict[str, Report]:
        """Where extra time pays, it decides half of the level matches; where a shoot-out pays, it decides the rest."""
        pay = stage.scoring or self.scoring
        if stage.best_of:
            return reports
        sides = zip(reports.items(), (int(home_wins), int(not home_wins)), strict=True)
        if in_extra_time and (pay.extra_time_win, pay.extra_time_loss) != (None, None):
            return {club: Report((r.score or ZERO) + won, extra_time=True) for (club, r), won in sides}
        if (pay.shoot_out_win, pay.shoot_out_loss) != (None, None):
            return _shoot_out(reports, int(home_wins))
        return reports

    def close(self, endings: Endings) -> None:
        index, number, rows = self._position.index, self._future, island_table.of_island(self)
        moves = zones.zones(self, [row.tally for row in rows]).moves
        moves = {club: move for club, move in moves.items() if club in index}
        endings.rank[number] = len(index)
        endings.rank[number, [index[row.tally.club] for row in rows]] = [row.rank for row in rows]
        endings.move[number, [index[club] for club in moves]] = list(moves.values())
        endings.placed[number] = [bool(tally.places) for tally in self.clubs.values()]
        for stage, entered in endings.entered.items():
            rounds = self.island.of_stage(stage)
            entered[number, [index[club] for club in self.entered((r.id for r in rounds), index)]] = True
            records = (self.records[r.id] for r in rounds if r.week >= self._position.week)
            np.add.at(endings.places[stage], [x.place for one in records for x in one.lines() if x.place], 1)
        if self._shared.luck.futures == 1:
            for name, record in self.records.items():
                where, place = np.zeros((2, 1, len(index)), np.int64)
                for battlefield, lines in record.results.items():
                    for line in (line for line in lines if line.club in index):
                        where[0, index[line.club]] = battlefield + 1
                        place[0, index[line.club]] = line.place or 0
                endings.meetings[name] = where, place
