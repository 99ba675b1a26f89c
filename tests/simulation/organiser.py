"""The organiser: corrects what was wrong, and finds new dates for what is late."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import partial
from typing import Any

from season import FixtureRow
from tests.simulation import setups
from tests.simulation.battles import Battles
from tests.simulation.client import Client
from tests.simulation.game import Game, rows_of
from tests.simulation.notebook import Adjusted, Report, same

# The stages that put clubs out, and the islands whose tables count no points.
_NEVER_VOID, _NO_POINTS = ("winners", "losers", "final", "bracket"), ("golden", "cup")


class Organiser:
    def __init__(self, client: Client, game: Game, battles: Battles) -> None:
        self.client, self.dice, self.notes = client, client.dice, client.notes
        self.game, self.battles = game, battles

    def correct(self) -> None:
        """Mostly a recent battlefield, since only what rests on those can still be redone."""
        now, league = self.client.catch_up(), self.client.league
        fixtures = league.fixtures()
        if self.dice.random() < 0.85:
            fixtures = [fixture for fixture in fixtures if fixture.starts <= now]
        if fixtures:
            fixture = self.dice.choice(fixtures[-self.dice.choice((2, 3, 5, 8, 100)) :])
            decided = fixture.starts <= now and fixture.state not in ("open", "overdue", "interrupted")
            finished = decided and fixture.state != "void"
            acts = (self._amend, self._void, self._disqualify, self._adjust, self.refight)
            self.dice.choices(acts, weights=(4 * decided, 1, finished, 1, decided))[0](fixture)

    def judge(self, fixture: FixtureRow) -> None:
        """An interrupted battle."""
        now = self.client.catch_up()
        if self.dice.random() < 0.5:
            self.dice.choices((self.refight, self._void), weights=(5, 1))[0](fixture)
        else:
            self.notes.remedied(fixture.battlefield, self.client.remedy("accept", fixture.battlefield).actor)
            self.battles.count(fixture, now)

    def refight(self, fixture: FixtureRow) -> None:
        to = self._later(fixture.starts, self.client.catch_up())
        if actor := self._decide(fixture, "refight", fixture.battlefield, to, refusals="CannotPostpone"):
            self.notes.refought.add(fixture.round)
            self.game.forget(fixture.battlefield)
            self.notes.remedied(fixture.battlefield, actor)

    def _amend(self, fixture: FixtureRow) -> None:
        reports = {fixture.battlefield: self.game.outcome(fixture)}
        if self._decide(fixture, "amend", rows_of(reports)):
            self.notes.reports |= reports

    def _void(self, fixture: FixtureRow) -> None:
        if fixture.stage in _NEVER_VOID:
            sent = self.client.send("void", fixture.battlefield, reason="a crash", refusals="CannotBeVoid")
            same(sent.refusal, "CannotBeVoid", f"voiding {fixture.battlefield}")
        elif actor := self._decide(fixture, "void", fixture.battlefield):
            self.notes.remedied(fixture.battlefield, actor)
            self.notes.reports[fixture.battlefield] = {}

    def _disqualify(self, fixture: FixtureRow) -> None:
        club, everywhere = self.dice.choice(fixture.clubs), self.dice.random() < 0.3
        names = [fixture.battlefield]
        if everywhere:
            names = [row.battlefield for row in self.client.league.results(season=fixture.season, club=club)]
        if self._decide(fixture, "disqualify", club, *([] if everywhere else names), season=fixture.season):
            for name in names:
                self.notes.reports[name] = self.notes.reports.get(name, {}) | {
                    club: Report(status="disqualified")
                }

    def _adjust(self, fixture: FixtureRow) -> None:
        club, points = self.dice.choice(fixture.clubs), Decimal(self.dice.choice(("-40", "-3", "0.5", "25")))
        table = self.client.league.standings(season=fixture.season, island=fixture.island)
        if fixture.island not in _NO_POINTS and any(row.club == club for row in table):
            actor = self._decide(fixture, "adjust", club, points, season=fixture.season, once=True)
            if actor:
                self.notes.adjustments.append(Adjusted(actor, fixture.season, fixture.island, club, points))

    def _decide(
        self, fixture: FixtureRow, name: str, *args: Any, refusals: str = "", **kwargs: Any
    ) -> str | None:
        """Send a correction, and keep or redo what it would change. Returns its actor, if it was made."""
        send, choice = partial(self.client.remedy, name, *args, **kwargs, reason="a protest"), "redo"
        sent = send(refusals=f"AlreadyPublished {refusals}")
        if sent.refusal == "AlreadyPublished":
            offered = sent.value.choices
            choice = "redo" if self.dice.random() < 0.65 else self.dice.choice(offered)
            # What is offered must be possible.
            sent = send(published=choice, refusals=refusals + " TooLateToRedo" * (choice not in offered))
        if sent.refusal:
            return None
        if choice != "redo":
            self.notes.kept.add((fixture.season, fixture.island))
        self.notes.corrections.append((sent.actor, fixture.season, fixture.island))
        return sent.actor

    def postpone(self) -> None:
        now, league = self.client.catch_up(), self.client.league
        if number := league.about().season:
            rounds = [row for row in league.calendar(season=number) if row.state != "settled"]
            fixtures = [f for f in league.fixtures(season=number, open=True) if f.state != "interrupted"]
            if self.dice.random() < 0.15:
                self._postpone_season(number, now)
            elif fixtures and self.dice.random() < 0.5:
                fixture = self.dice.choice(fixtures)
                self._put_off(fixture.battlefield, fixture.starts, now)
            else:
                round_ = self.dice.choice(rounds[:5])
                self._put_off(round_.round, round_.starts, now)

    def rescue(self, late: list[str]) -> None:
        now, league = self.client.catch_up(), self.client.league
        number = league.about().season
        if (
            late[0].startswith(f"S{number}-")
            and self.dice.random() < 0.5
            and self._postpone_season(number, now)
        ):
            return
        for name in late:
            for round_ in league.calendar():
                if round_.round == name and round_.state == "late":
                    any(self._put_off(name, round_.starts, now) for _ in range(3))

    def _later(self, starts: datetime, now: datetime) -> datetime:
        """By whole days, so that it may land on the hour of another round."""
        starts = starts.astimezone(UTC)
        return starts + timedelta(days=max(0, (now - starts).days) + self.dice.choice((1, 1, 2, 2, 3, 7, 8)))

    def _put_off(self, name: str, starts: datetime, now: datetime) -> bool:
        to = self._later(starts, now)
        terms = {"reason": "an outage", "with_later": self.dice.random() < 0.5}
        return not self.client.send("postpone", name, to, **terms, refusals="CannotPostpone").refusal

    def _postpone_season(self, number: int, now: datetime) -> bool:
        month = f"{now + timedelta(days=self.dice.choice((32, 45))):%Y-%m}"
        refusals = "CannotPostpone MonthPassed"
        return not self.client.send(
            "postpone_season", number, month, reason="a stop", refusals=refusals
        ).refusal

    def revise_rules(self) -> None:
        book = setups.revised(self.notes.books[-1][1], self.dice)
        if book != self.notes.books[-1][1]:
            self.notes.books.append((self.client.send("use_rules", setups.as_file(book)).actor, book))
