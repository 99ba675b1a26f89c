"""The game's servers: they report results, some of them late, and pay out rewards."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from season import FigureInput, FixtureRow, ResultInput
from tests.simulation.client import Client
from tests.simulation.notebook import Report, expect


def rows_of(reports: dict[str, dict[str, Report]]) -> list[ResultInput]:
    return [ResultInput(name, club, *line) for name, lines in reports.items() for club, line in lines.items()]


class Game:
    def __init__(self, client: Client) -> None:
        self.client, self.dice, self.notes = client, client.dice, client.notes
        self.waiting: list[FixtureRow] = []
        self._ready: dict[str, datetime] = {}
        self._sent: list[list[ResultInput]] = []
        self._acknowledged: set[str] = set()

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
        for fixture in self.waiting:
            if fixture.battlefield not in self._ready:
                hours = self.dice.choice((3, 30, 60, 150, 200)) if self.dice.random() < lateness else 0
                self._ready[fixture.battlefield] = fixture.starts.astimezone(UTC) + timedelta(hours=hours)
            if fixture.starts <= now and (not lateness or self._ready[fixture.battlefield] <= now):
                reports[fixture.battlefield] = self.outcome(fixture)
        if reports:
            self.client.send("import_results", rows_of(reports))
            self.notes.reports |= reports
            self._sent.append(rows_of(reports))

    def resend(self) -> None:
        """An old result comes again, with no retry key, whatever became of its battlefield since."""
        if self._sent:
            sent = self.client.send(
                "import_results", self.dice.choice(self._sent), refusals="Replaced BadInput"
            )
            self.notes.silent.add(sent.actor)

    def send_figures(self) -> None:
        if finished := [name for name, lines in self.notes.reports.items() if lines][-8:]:
            name, league = self.dice.choice(finished), self.client.league
            if league.results(battlefield=name):
                rosters = [
                    m for club in self.notes.reports[name] for m in league.roster(club, locked_for=name)
                ]
                scores = self.dice.sample(range(100), len(rosters))
                figures = {m.member: (m.club, score) for m, score in zip(rosters, scores, strict=True)}
                rows = [FigureInput(name, member, score=score) for member, (_, score) in figures.items()]
                if rows:
                    self.client.send("import_figures", rows, reason="counted again")
                    self.notes.figures[name] = figures

    def collect(self, limit: int | None = None) -> bool:
        """Pay each key once. It may crash at any grant, before it has acknowledged any of them."""
        grants = self.client.league.collect("game", limit=limit or self.dice.choice((1, 7, 200)))
        crashes = self.dice.random() < 0.3
        known = {key for key, _ in self.notes.paid}
        for grant in grants[: self.dice.randint(0, len(grants)) if crashes else None]:
            expect(grant.key not in self._acknowledged, f"{grant.key} came again after it was acknowledged")
            if grant.key not in known:
                self.notes.paid.append((grant.key, grant.amount))
        self.client.tally["consumer crashes"] += crashes
        if grants and not crashes:
            self.client.send("acknowledge", "game", grants[-1].cursor)
            self._acknowledged |= {grant.key for grant in grants}
        return bool(grants)
