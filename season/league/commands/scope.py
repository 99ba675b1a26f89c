"""One island in one season, with its rules: what every step and correction works on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from domain.league import table
from domain.league.island import Island, Round, UnknownRound
from domain.league.rulebook import IslandRules, Rulebook, Stage
from domain.league.schedule import island_id
from domain.league.table import Tally
from season.engine.transaction import Reading
from season.league.projections import entries, standings


@dataclass
class Scope:
    tx: Reading
    season: int
    book: Rulebook
    rules: IslandRules

    @classmethod
    def of(cls, tx: Reading, season: int, island: str) -> "Scope":
        book = tx.league.rules(season)
        return cls(tx, season, book, book.island(island))

    @classmethod
    def all(cls, tx: Reading, season: int) -> list["Scope"]:
        book = tx.league.rules(season)
        return [cls(tx, season, book, rules) for rules in book.islands_in(season)]

    @classmethod
    def with_round(cls, tx: Reading, round_id: str) -> tuple["Scope", Round]:
        for season in tx.league.seasons:
            if round_id.startswith(island_id(season, "")):
                for scope in cls.all(tx, season):
                    if round_id in scope.island.rounds:
                        return scope, scope.island.rounds[round_id]
        raise UnknownRound(
            f"there is no round or battlefield {round_id!r}; `season calendar` lists the rounds"
        )

    @property
    def id(self) -> str:
        return island_id(self.season, self.rules.id)

    @cached_property
    def island(self) -> Island:
        return self.tx.load(Island, self.id)

    @property
    def is_history(self) -> bool:
        return self.tx.league.seasons[self.season].history is not None

    def stage(self, round_: Round) -> Stage:
        return self.rules.stage(round_.plan.stage)

    def place(self, round_: Round | None = None) -> dict[str, Any]:
        """The fields that say where an event belongs."""
        return {"season": self.season, "island": self.rules.id} | ({"round": round_.id} if round_ else {})

    def table(self) -> list[table.Row]:
        db, order = self.tx.db, self.rules.table
        tallies = standings.of_island(db, self.season, self.rules.id)
        met = standings.meetings_of(db, self.season, self.rules.id) if table.needs_meetings(order) else ()
        return table.rank(tallies, order, met)

    def table_before(self, round_: Round, clubs: list[str] | None = None) -> list[Tally]:
        """The table, or some clubs of it, without the results of this round's week or later.

        Cuts and draws go by it, so that a correction can ask later what they would have been.
        """
        db, order, week = self.tx.db, self.rules.table, round_.plan.week
        if clubs is None or table.needs_meetings(order):
            tallies = {tally.club: tally for tally in standings.of_island(db, self.season, self.rules.id)}
        else:
            tallies = {tally.club: tally for tally in standings.tallies(db, self.season, clubs)}
        later = [r for r in self.island.rounds.values() if r.plan.week >= week and r.draws]
        for other in (other for other in later if self.stage(other).in_table):
            for lines in entries.results_of(db, other.id).values():
                for line in (line for line in lines if line.club in tallies):
                    tallies[line.club].count(line, lines, self.stage(other).head_to_head, -1)
        for tally in tallies.values():
            tally.lifts, tally.out = 0, tally.out if tally.out and tally.out[0] < week else None
        met = []
        if table.needs_meetings(order):
            met = standings.meetings_of(db, self.season, self.rules.id, without=[r.id for r in later])
        wanted = tallies.keys() if clubs is None else set(clubs)
        return [row.tally for row in table.rank(tallies.values(), order, met) if row.tally.club in wanted]
