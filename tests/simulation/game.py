"""The game's servers: they report results, some of them late, and pay out rewards."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from season import FigureInput, FixtureRow, ResultInput
from tests.simulation.client import Client
from tests.simulation.notebook import Report, expect, same


def rows_of(reports: dict[str, dict[str, Report]]) -> list[ResultInput]:
    return [ResultInput(name, club, *line) for name, lines in reports.items() for club, line in lines.items()]


class Game:
    def __init__(self, client: Client) -> None:
        self.client, self.dice, self.notes = client, client.dice, client.notes
        self.waiting: list[FixtureRow] = []
        self._ready: dict[str, datetime] = {}
        self._sent: list[list[ResultInput]] = []
        self._paid: set[str] = set()

    def outcome(self, fixture: FixtureRow) -> dict[str, Report]:
        """Scores come from a short list, so that every tie-break is needed."""
        dice = self.dice
        absent = {c: dice.choice(("no-show", "disqualified")) for c in fixture.clubs if dice.random() < 0.08}
        shown = [club for club in fixture.clubs if club not in absent]
        stated = fixture.stage == "bracket" or dice.random() < 0.2
        places = dict(zip(shown, dice.sample(range(1, len(shown) + 1), len(shown)), strict=True))
        return {
            club: Report(status=absent[club])
            if club in absent
            else Report(Decimal(dice.choice(("0", "1", "1", "2.5", "4"))), places[club] if stated else None)
            for club in fixture.clubs
        }

    def report(self, now: datetime, lateness: float) -> None:
        self.waiting = self.client.league.fixtures(open=True)
        reports = {}
        for fixture in (fixture for fixture in self.waiting if fixture.state != "interrupted"):
            if fixture.battlefield not in self._ready:
                hours = self.dice.choice((3, 30, 60, 150, 200)) if self.dice.random() < lateness else 0
                self._ready[fixture.battlefield] = fixture.starts.astimezone(UTC) + timedelta(hours=hours)
            if fixture.starts <= now and (not lateness or self._ready[fixture.battlefield] <= now):
                reports[fixture.battlefield] = self.outcome(fixture)
        if reports:
            self.client.send("import_results", rows_of(reports))
            self.note_results(reports, now)
            self._sent.append(rows_of(reports))

    def note_results(self, reports: dict[str, dict[str, Report]], now: datetime) -> None:
        """A club that is banned when its result comes is disqualified."""
        out = dict.fromkeys(self.notes.banned(now), Report(status="disqualified"))
        for name, lines in reports.items():
            self.notes.reports[name] = {club: out.get(club, line) for club, line in lines.items()}

    def note_figures(self, name: str, ranked: dict[str, str], now: datetime) -> None:
        """Whoever is banned gets no new figures, and whoever was may have forfeited them."""
        listed = [row.member for row in self.client.league.rankings(name)]
        banned, ever = self.notes.banned(now), {ban.who for ban in self.notes.bans}
        had = self.notes.figures.get(name, {})
        self.notes.figures[name] = {
            member: club
            for member, club in ranked.items()
            if member in had or not {member, club} & (banned if member in listed else ever)
        }
        same(listed, list(self.notes.figures[name]), f"the personal ranks of {name}")

    def forget(self, name: str) -> None:
        """It is fought again, and the league could not tell its old result from a new one."""
        self._sent = [rows for rows in self._sent if all(row.battlefield != name for row in rows)]
        for page in (self._ready, self.notes.reports, self.notes.figures):
            page.pop(name, None)
        self.waiting = self.client.league.fixtures(open=True)

    def resend(self) -> None:
        """An old result comes again, with no retry key, whatever became of its battlefield since."""
        if self._sent:
            sent = self.client.send(
                "import_results", self.dice.choice(self._sent), refusals="Replaced BadInput"
            )
            self.notes.silent.add(sent.actor)

    def send_figures(self) -> None:
        if finished := [name for name, lines in self.notes.reports.items() if lines][-8:]:
            name, now, league = self.dice.choice(finished), self.client.catch_up(), self.client.league
            if league.results(battlefield=name):
                rosters = [
                    m for club in self.notes.reports[name] for m in league.roster(club, locked_for=name)
                ]
                ranked = {row.member: row.club for row in self.dice.sample(rosters, len(rosters))}
                rows = [FigureInput(name, member, score=100 - rank) for rank, member in enumerate(ranked)]
                if rows:
                    self.client.send("import_figures", rows, reason="counted again")
                    self.note_figures(name, ranked, now)

    def collect(self, limit: int | None = None) -> bool:
        """Pay each key once. It may crash at any grant, before it has acknowledged any of them."""
        grants = self.client.league.collect("game", limit=limit or self.dice.choice((1, 7, 200)))
        crashes = self.dice.random() < 0.3
        for grant in grants[: self.dice.randint(0, len(grants)) if crashes else None]:
            expect(
                grant.cursor not in self.notes.acknowledged,
                f"{grant.key} came again after it was acknowledged",
            )
            expect(
                grant.member not in self.notes.stand_ins.values(), f"{grant.key} was offered after an erasure"
            )
            if grant.key not in self._paid:
                self._paid.add(grant.key)
                self.notes.paid.append((grant.cursor, grant.amount))
        self.client.tally["consumer crashes"] += crashes
        if grants and not crashes:
            self.client.send("acknowledge", "game", grants[-1].cursor)
            self.notes.acknowledged |= {grant.cursor for grant in grants}
        return bool(grants)
