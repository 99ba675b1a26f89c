"""A league as the checkers see it, and its results as worked out from the notebook alone."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from math import inf
from typing import NamedTuple

from season import FixtureRow, HistoryRow, League, RewardRow, Standing
from tests.simulation.disk import connect
from tests.simulation.notebook import Notebook, Report, Ruling, in_force
from tests.simulation.setups import islands_in


class Line(NamedTuple):
    club: str
    place: int | None
    score: Decimal | None
    points: Decimal
    status: str | None = None


@dataclass
class Evidence:
    location: str
    league: League
    notes: Notebook

    @cached_property
    def events(self) -> list[HistoryRow]:
        return self.league.history()

    @cached_property
    def ledger(self) -> list[RewardRow]:
        return self.league.rewards()

    def rows(self, query: str) -> list[tuple]:
        with connect(self.location) as db:
            return db.execute(query).fetchall()

    def of_type(self, kind: str, **data: object) -> list[HistoryRow]:
        return [e for e in self.events if e.type == kind and data.items() <= e.data.items()]

    @cached_property
    def position_of(self) -> dict[str | None, int]:
        """Where each actor first wrote."""
        return {event.actor: event.position for event in reversed(self.events)}

    def gone_by(self, position: int) -> set[str]:
        at = self.position_of
        gone = {club for club, actor in self.notes.disbanded.items() if at[actor] < position}
        return gone | {club for club, since, until in self.notes.restored if at[since] < position < at[until]}

    @cached_property
    def unsettled(self) -> set[str]:
        """The clubs that were ever disbanded, banned or placed."""
        notes = self.notes
        placed = (ruling.club for ruling in notes.rulings if ruling.island)
        return {*notes.released, *(ban.who for ban in notes.bans), *placed}

    def during(self, number: int) -> range:
        """The positions at which a season was open."""
        return range(
            *(self.of_type(f"season.{turn}", season=number)[0].position for turn in ("opened", "closed"))
        )

    def banned_at(self, position: int) -> set[str]:
        """Members and clubs. A command that wrote nothing changed nothing."""
        made = (ban for ban in self.notes.bans if self.position_of.get(ban.actor, inf) <= position)
        return in_force(made, self.events[position - 1].at) if position else set()

    def barred_at(self, position: int) -> set[str]:
        """The clubs that could take no part."""
        return self.gone_by(position) | (self.banned_at(position) & self.notes.clubs.keys())

    def clawed(self, receiver: set, number: int) -> list[int]:
        """The positions at which a season's grants were clawed back from a member or a club."""
        bans = (ban for ban in self.notes.bans if ban.who in receiver and (ban.claws_from or inf) <= number)
        return [self.position_of[ban.actor] for ban in bans if ban.actor in self.position_of]

    def season_at(self, position: int) -> int:
        """The open season, else the next."""
        closed = [event for event in self.of_type("season.closed") if event.position < position]
        return self.islands[0].season + len(closed)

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

    @property
    def weeks(self) -> range:
        """Those before the closing one."""
        return range(1, self.closing)

    @property
    def closing(self) -> int:
        return self.book["calendar"]["weeks"] + 1

    @cached_property
    def matches(self) -> bool:
        return "format" in self.rules["stages"][0]

    @cached_property
    def table(self) -> list[Standing]:
        return self.evidence.league.standings(season=self.season, island=self.id)

    @cached_property
    def seeds(self) -> dict[str, tuple]:
        """Also of the clubs that were placed elsewhere in mid-season."""
        rows = (
            row for island in self.evidence.islands if island.season == self.season for row in island.table
        )
        visited = {ruling.club for ruling in self.placings} | {row.club for row in self.table}
        return {row.club: (row.seed is None, row.seed, row.club) for row in rows if row.club in visited}

    @cached_property
    def placings(self) -> list[Ruling]:
        """To or from here, while the season was open."""
        evidence, during = self.evidence, self.evidence.during(self.season)
        own = (r for r in evidence.notes.rulings if self.id in (r.island, r.origin))
        return [ruling for ruling in own if evidence.position_of[ruling.actor] in during]

    def away_at(self, position: int) -> set[str]:
        """The clubs that had been placed elsewhere, or were yet to be placed here."""
        where = {ruling.club: ruling.origin for ruling in reversed(self.placings)}
        where |= {r.club: r.island for r in self.placings if self.evidence.position_of[r.actor] < position}
        return {club for club, island in where.items() if island != self.id}

    def barred_at(self, position: int) -> set[str]:
        return self.evidence.barred_at(position) | self.away_at(position)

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

    @cached_property
    def touched(self) -> list[int]:
        """The positions at which a result, figures or points were changed."""
        kinds = ("battlefield.", "club.points_adjusted", "round.rewound")
        here = {"season": self.season, "island": self.id}.items()
        return [
            event.position
            for event in self.evidence.events
            if event.type.startswith(kinds) and event.actor != "calendar" and here <= event.data.items()
            if event.type != "battlefield.result_recorded"
        ]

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
            if unasked and (
                given := self.events("battlefield.result_recorded", battlefield=fixture.battlefield)
            ):
                banned = fixture.clubs[0] in self.evidence.banned_at(given[-1].position)
                unasked = {fixture.clubs[0]: Report(status="disqualified")} if banned else unasked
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
        return lines + [
            Line(club, None, None, Decimal(0), reports[club].status) for club in reports if club not in shown
        ]

    def merit(self, line: Line) -> tuple:
        """Across battlefields: by place, then score, then seed; those that did not show come last."""
        return line.place is None, line.place or 0, -(line.score or 0), self.seeds[line.club]

    def placed(self, stage: str | None = None) -> set[str]:
        fixtures = [fixture for fixture in self.fixtures if stage in (None, fixture.stage)]
        return {line.club for f in fixtures for line in self.lines[f.battlefield] if line.place}
