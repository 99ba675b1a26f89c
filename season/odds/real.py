"""Futures played one at a time by the league's own rules, in memory. Slow, and good for any rulebook."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np

from domain.amounts import ZERO
from domain.chance import Dice
from domain.league import island_table, scoring, zones
from domain.league.fixture import Line
from domain.league.in_memory import SeasonInMemory
from domain.league.plans import Draft
from domain.league.rounds import Phase, Round
from domain.league.rulebook import Stage
from domain.league.scoring import Report
from domain.league.season import Among
from season.odds.luck import Day, Luck
from season.odds.position import Endings, Position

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
    days: dict[str, Day] = {}
    for number in range(luck.futures):
        future = _Future(position, luck, number, days)
        future.play()
        future.close(endings)
    return endings


def _games(best_of: int, made: list[int], home_is_better: bool, unit: int) -> list[int]:
    """The nearest score that a best of so many games can produce."""
    enough = best_of // 2 + 1
    if made[0] == made[1] and best_of % 2 == 0:
        return [(enough - 1) * unit] * 2
    games = [enough * unit, min(max(0, min(made) // unit), best_of - enough) * unit]
    return games if (made[0], home_is_better) > (made[1], False) else games[::-1]


class _Future(SeasonInMemory):
    """The rules decide all but who signs up, the lots of a draw and the scores, which come from its luck."""

    def __init__(self, position: Position, luck: Luck, future: int, days: dict[str, Day]) -> None:
        self._position, self._luck, self._future, self._days = position, luck, future, days
        tallies = {tally.club: tally.but() for tally in position.tallies}
        records = {
            name: record if record.ways is not None else replace(record, results=dict(record.results))
            for name, record in position.records.items()
        }
        super().__init__(
            *(position.season, position.rules, position.scoring, tallies, position.regions, position.gone),
            *(records, dict(position.lengths), position.today.plans),
            suspended=position.banned,
            left=position.left,
            absorbed=position.merged,
            measures=position.measures,
        )
        self._taken: dict[str, list[int]] = defaultdict(list)

    def play(self) -> None:
        week = self._position.week
        while week <= next(reversed(self.island.rounds.values())).week:
            for round_ in [round_ for round_ in self.island.rounds.values() if round_.plan.week == week]:
                if round_.phase < Phase.LOCKED:
                    self.lock(round_)
                if round_.phase < Phase.DRAWN:
                    self.draw(round_)
                if round_.phase < Phase.SETTLED:
                    self.report(round_, self._fight(round_))
                    self.settle(round_)
                self._taken[round_.plan.stage] += [
                    x.place for x in self.records[round_.id].lines() if x.place
                ]
            week += 1

    def answers(self, round_id: str, among: Among = None) -> Mapping[str, bool]:
        return dict(zip(self._position.clubs, self._day(round_id).signs_up.tolist(), strict=True))

    def dice(self, round_id: str) -> Dice:
        return Lots(dict(zip(self._position.clubs, self._day(round_id).lot.tolist(), strict=True)))

    def _day(self, name: str) -> Day:
        if name not in self._days:
            plan = self.island.rounds[name].plan
            slot = Draft(name, self.rules.stage(plan.stage), plan.week, [], list(plan.fed_by), plan.follows)
            self._days[name] = self._luck.on(slot)
        return Day(*(part[self._future] for part in self._days[name]))

    def _fight(self, round_: Round) -> dict[int, tuple[Line, ...]]:
        stage, record, day = self.stage(round_), self.records[round_.id], self._day(round_.id)
        model, index, results = self._luck.model, self._position.index, {}
        scores, absent = model.scores(day.form).tolist(), day.absent.tolist()
        for number, field in enumerate(record.fields or ()):
            if number in record.results:
                continue
            if len(field.clubs) == 1:
                results[number] = scoring.walkover(field.clubs[0], stage, self.scoring)
                continue
            seats = [index[club] for club in field.clubs]
            made: list[int] = [scores[seat] for seat in seats]
            places: list[int | None] = [None] * len(seats)
            if stage.head_to_head:
                gap = day.form[seats[0]] - day.form[seats[1]]
                made = model.scoreline(gap).tolist()
                if stage.best_of:
                    made = _games(stage.best_of, made, gap > 0, 10**model.decimals)
                if stage.knockout and made[0] == made[1] and not any(absent[seat] for seat in seats):
                    places = [1, 2] if gap > 0 else [2, 1]
            reports = {
                club: Report(status="no-show") if absent[seat] else Report(model.exact(score), place)
                for club, seat, score, place in zip(field.clubs, seats, made, places, strict=True)
            }
            if stage.head_to_head and made[0] == made[1] and not any(absent[seat] for seat in seats):
                reports = self._played_out(stage, reports, gap > 0, bool(day.lot[seats[0]] % 2))
            results[number] = scoring.score(field.clubs, reports, stage, self.scoring)
        return results

    def _played_out(
        self, stage: Stage, reports: dict[str, Report], home_wins: bool, in_extra_time: bool
    ) -> dict[str, Report]:
        """Where extra time pays, it decides half of the level matches; where a shoot-out pays, it decides the rest."""
        pay = stage.scoring or self.scoring
        if stage.best_of or (stage.knockout and stage.may_draw):
            return reports
        sides = zip(reports.items(), (int(home_wins), int(not home_wins)), strict=True)
        if in_extra_time and (pay.extra_time_win, pay.extra_time_loss) != (None, None):
            return {club: Report((r.score or ZERO) + won, extra_time=True) for (club, r), won in sides}
        if (pay.shoot_out_win, pay.shoot_out_loss) != (None, None):
            return {club: Report(r.score, penalties=won) for (club, r), won in sides}
        return reports

    def close(self, endings: Endings) -> None:
        index, number, rows = self._position.index, self._future, island_table.of_island(self)
        moves = zones.zones(self, [row.tally for row in rows]).moves
        endings.rank[number] = len(index)
        endings.rank[number, [index[row.tally.club] for row in rows]] = [row.rank for row in rows]
        endings.move[number, [index[club] for club in moves]] = list(moves.values())
        endings.placed[number] = [bool(tally.places) for tally in self.clubs.values()]
        for stage, entered in endings.entered.items():
            entered[number, [index[c] for c in self.entered(r.id for r in self.island.of_stage(stage))]] = (
                True
            )
            np.add.at(endings.places[stage], self._taken[stage], 1)
        if self._luck.futures == 1:
            for name, record in self.records.items():
                field, place = np.zeros((2, 1, len(index)), np.int64)
                for battlefield, lines in record.results.items():
                    for line in lines:
                        field[0, index[line.club]], place[0, index[line.club]] = (
                            battlefield + 1,
                            line.place or 0,
                        )
                endings.meetings[name] = field, place
