"""A league as the checkers see it, and its results as worked out from the notebook alone."""

import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from season import FixtureRow, HistoryRow, League, Standing
from tests.simulation.notebook import Notebook, Report
from tests.simulation.setups import islands_in


class Line(NamedTuple):
    club: str
    place: int | None
    score: Decimal | None
    points: Decimal


@dataclass
class Evidence:
    path: Path
    league: League
    notes: Notebook

    @cached_property
    def events(self) -> list[HistoryRow]:
        return self.league.history()

    def rows(self, query: str) -> list[tuple]:
        with closing(sqlite3.connect(self.path)) as db:
            return db.execute(query).fetchall()

    def of_type(self, kind: str, **data: object) -> list[HistoryRow]:
        return [e for e in self.events if e.type == kind and data.items() <= e.data.items()]

    @cached_property
    def position_of(self) -> dict[str | None, int]:
        """Where each actor first wrote."""
        return {event.actor: event.position for event in reversed(self.events)}

    def gone_by(self, position: int) -> set[str]:
        return {club for club, actor in self.notes.disbanded.items() if self.position_of[actor] < position}

    @cached_property
    def islands(self) -> list["Island"]:
        """Season by season, each from the lowest up."""
        found = []
        for opened in self.of_type("season.opened"):
            books = [b for who, b in self.notes.books if not who or self.position_of[who] < opened.position]
            number = opened.data["season"]
            found += [Island(self, number, books[-1], rules) for rules in islands_in(books[-1], number)]
        return found

    @cached_property
    def rosters(self) -> dict[tuple[str, str], frozenset[str]]:
        """By round and club, for every club that was locked in."""
        locked = {}
        for event in self.events:
            if event.type == "round.rosters_locked":
                locked |= {(event.data["round"], entry["club"]): None for entry in event.data["entries"]}
            elif event.type == "round.rewound" and event.data["to"] != "locked":
                locked = {key: None for key in locked if key[0] != event.data["round"]}
            elif event.type == "club.withdrew":
                locked.pop((event.data["round"], event.data["club"]), None)
        return {
            (round_, club): frozenset(row.member for row in self.league.roster(club, locked_for=round_))
            for round_, club in locked
        }


@dataclass
class Island:
    """One island in one season."""

    evidence: Evidence
    season: int
    book: dict
    rules: dict

    def __str__(self) -> str:
        return f"S{self.season}-{self.id}"

    @property
    def id(self) -> str:
        return self.rules["id"]

    @cached_property
    def stages(self) -> dict[str, dict]:
        return {stage["id"]: stage for stage in self.rules["stages"]}

    @cached_property
    def matches(self) -> bool:
        return "format" in self.rules["stages"][0]

    @cached_property
    def table(self) -> list[Standing]:
        return self.evidence.league.standings(season=self.season, island=self.id)

    @cached_property
    def seeds(self) -> dict[str, tuple]:
        return {row.club: (row.seed is None, row.seed, row.club) for row in self.table}

    @cached_property
    def fixtures(self) -> list[FixtureRow]:
        return self.evidence.league.fixtures(season=self.season, island=self.id)

    @cached_property
    def rounds(self) -> dict[tuple[str, int], list[FixtureRow]]:
        """The battlefields of each stage and week that had any."""
        found = defaultdict(list)
        for fixture in self.fixtures:
            found[fixture.stage, fixture.week].append(fixture)
        return dict(found)

    def drawn(self, stage: str, *weeks: int) -> set[str]:
        return {club for week in weeks for f in self.rounds.get((stage, week), ()) for club in f.clubs}

    def events(self, kind: str, **data: object) -> list[HistoryRow]:
        return self.evidence.of_type(kind, season=self.season, island=self.id, **data)

    def last(self, kind: str, stage: str, week: int) -> int:
        """The position at which a step was done for a round, after any redo."""
        return max((e.position for e in self.events(kind, round=f"{self}-{stage}-{week}")), default=0)

    @property
    def kept(self) -> bool:
        return (self.season, self.id) in self.evidence.notes.kept

    @cached_property
    def lines(self) -> dict[str, list[Line]]:
        """Each battlefield's result, best first; none for a void one."""
        voided = {e.data["battlefield"] for e in self.events("battlefield.voided") if e.actor == "calendar"}
        found = {}
        for fixture in self.fixtures:
            walkover = len(fixture.clubs) == 1 and fixture.battlefield not in voided
            unasked = {fixture.clubs[0]: Report(Decimal(0))} if walkover else {}
            reports = self.evidence.notes.reports.get(fixture.battlefield, unasked)
            found[fixture.battlefield] = self._score(self.stages[fixture.stage], reports)
        return found

    def _score(self, stage: dict, reports: dict[str, Report]) -> list[Line]:
        shown = [club for club, report in reports.items() if not report.status]
        shown.sort(key=lambda club: (reports[club].place or -reports[club].score, self.seeds[club]))
        scoring = {"win": 3, "draw": 1, "loss": 0} | self.book.get("scoring", {})
        places = range(1, len(shown) + 1)
        worth = [scoring["win"], scoring["loss"]] if self.matches else scoring["places"]
        if self.matches and len(shown) == 2 and reports[shown[0]] == reports[shown[1]]:
            places, worth = (1, 1), [scoring["draw"]]
        earned = [Decimal(str(points)) * stage.get("weight", 1) for points in worth] + [Decimal(0)] * 20
        lines = [Line(c, p, reports[c].score, earned[p - 1]) for c, p in zip(shown, places, strict=True)]
        return lines + [Line(club, None, None, Decimal(0)) for club in reports if club not in shown]

    def merit(self, line: Line) -> tuple:
        """Across battlefields: by place, then score, then seed; those that did not show come last."""
        return line.place is None, line.place or 0, -(line.score or 0), self.seeds[line.club]

    def placed(self, stage: str | None = None) -> set[str]:
        fixtures = [fixture for fixture in self.fixtures if stage in (None, fixture.stage)]
        return {line.club for f in fixtures for line in self.lines[f.battlefield] if line.place}
