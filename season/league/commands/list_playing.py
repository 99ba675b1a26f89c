"""Bringing a season in line with a list: its matches, their times, and their results in the order of play."""

from collections.abc import Collection, Iterator
from itertools import groupby

from domain.league import list_shapes, listing
from domain.league.fixture import Fixture
from domain.league.listing import Item
from domain.league.rounds import Phase
from season.engine.transaction import Writing
from season.league.commands import planning, reports, results
from season.league.commands.faults import Faults
from season.league.commands.list_rows import Rows
from season.league.projections import bans
from season.league.stored import StoredSeason, islands_of, league_of


class Playing:
    """`islands` are those that the list speaks for, and `complete` is what the organiser says of it."""

    def __init__(
        self,
        tx: Writing,
        number: int,
        rows: Rows,
        faults: Faults,
        islands: Collection[str] = (),
        complete: bool | None = None,
    ) -> None:
        self._tx, self._rows, self._faults, self._complete = tx, rows, faults, complete
        self._season, self._seasons, self._islands = (
            league_of(tx).seasons[number],
            islands_of(tx, number),
            islands,
        )
        self.found: dict[Item, Fixture] = {}
        self.unclaimed: dict[str, Fixture] = {}
        self._ties, self._seen = set[str](), set[tuple[str, int]]()
        self.added, self.moved, self.recorded = 0, 0, 0
        self.extra, self.backdated = list[Item](), 0
        self.notes: list[str] = []
        self._looked = -1
        self._find()

    @property
    def waiting(self) -> list[Item]:
        """The rows that have no match."""
        return [item for item in self._rows if item not in self.found]

    def _find(self) -> dict[Item, Fixture]:
        """Give the matches that were drawn since it last looked to the rows that have none."""
        rounds = ((s, r) for s in self._seasons for r in s.island.rounds.values() if r.phase >= Phase.DRAWN)
        for season, round_ in rounds:
            if (round_.id, round_.draws) not in self._seen:
                self._seen.add((round_.id, round_.draws))
                names = [
                    field.battlefield for field in season.battlefields(round_.id) if len(field.clubs) == 2
                ]
                self.unclaimed |= {fixture.name: fixture for fixture in self._tx.load_many(Fixture, names)}
                self._ties.update(names if season.stage(round_).knockout else ())
        found = list_shapes.meant(self.waiting, self.unclaimed.values(), lambda f: f.name in self._ties)
        for fixture in found.values():
            del self.unclaimed[fixture.name]
        self.found |= found
        return found

    def play(self) -> None:
        for item, fixture in self.found.items():
            self.moved += self._follow(item, fixture)
        left, before = [item for item in self._rows if item.reports], None
        self._go_on()
        # A row may stand before those that it follows from.
        while len(left) != before and not self._faults.problems:
            before, left = len(left), list(self._record(left))
            self._go_on()

    def _record(self, items: list[Item]) -> Iterator[Item]:
        """Gives back those whose match is not known yet."""
        tx, banned = self._tx, bans.clubs(self._tx.db)
        for times, together in groupby(tx.track("Playing the list", items), lambda item: item.times):
            self._go_on()
            for item in together:
                if item not in self.found and not self._faults.problems:
                    self._go_on()
                if (fixture := self.found.get(item)) is None:
                    yield item
                    continue
                if times and fixture.state == "open" and tx.about.manual_clock and times[0] > tx.now:
                    tx.move_clock(times[0])
                    tx.do_due_steps()
                with self._faults.at(self._rows[item]):
                    lines = reports.lines_of(tx, fixture, item.reports or {})
                    if results.record(tx, fixture, lines, "reported", banned, self.notes):
                        self.recorded += 1
                        self.backdated += bool(times and times[1] < tx.now)

    def _go_on(self) -> None:
        """Do what has become due, and give rows the matches and the fields that this opens."""
        while self._looked != self._tx.head:
            if self._looked >= 0:
                self._tx.do_due_steps()
            first, self._looked = self._looked < 0, self._tx.head
            if first or len(self.found) < len(self._rows) or self._complete:
                new = self._find()
                for item, fixture in new.items():
                    self._follow(item, fixture)
                self.added += len(new)
                if self._season.state == "open":
                    self._add()

    def _follow(self, item: Item, fixture: Fixture) -> bool:
        fixture.follow(item.match, bool(item.reports), self._tx.now)
        return bool(self._tx.save(fixture))

    def _add(self) -> None:
        for season in (s for s in self._seasons if s.listed and s.rules.id in self._islands):
            fixed = sum(r.plan.seeding and r.phase >= Phase.LOCKED for r in season.island.rounds.values())
            if (season.id, fixed) not in self._seen:
                self._seen.add((season.id, fixed))
                self._add_to(season)

    def _add_to(self, season: StoredSeason) -> None:
        fields, gone = listing.fields_of(season), season.gone()
        for item in self.waiting:
            if gone.isdisjoint(item.clubs) and (field := listing.field_for(fields, item)):
                self.extra += [] if field.lacks(item) else [item]
                field.take(item)
        own = {field.first.plan.field for field in fields}
        listed = [plan for plan in season.island.listed if plan.seeding or plan.field not in own]
        listed += [plan for field in fields for plan in field.plans(self._complete)]
        island = season.island
        island.resize(
            planning.plans_of(self._tx, season, island.fields, island.late_seats, listed), self._tx.now
        )
        self._tx.save(island)
        planning.resize(self._tx, season)
