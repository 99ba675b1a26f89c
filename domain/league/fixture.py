"""A battlefield as its round sees it: who was drawn, and its one result. The fight is `domain.battle`."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil
from typing import Any, Literal

from domain.aggregate import Aggregate
from domain.battle.refusals import BattleNotStarted
from domain.errors import NotFound, Refusal
from domain.events import Event
from domain.league.fixture_events import (
    BattlefieldAccepted,
    BattlefieldDrawn,
    BattlefieldInterrupted,
    BattlefieldListed,
    BattlefieldPostponed,
    BattlefieldRefought,
    BattlefieldReplaced,
    BattlefieldTaken,
    BattlefieldVoided,
    Figure,
    FiguresRecorded,
    Line,
    ResultAmended,
    ResultRecorded,
    Source,
)
from domain.league.pairing import Pairing
from domain.league.plans import ListedMatch
from domain.league.rounds import Round
from domain.league.rulebook import Stage
from domain.phrases import phrase, recalled


class UnknownBattlefield(NotFound):
    pass


class AlreadyFinished(Refusal):
    pass


class NoResultYet(Refusal):
    pass


class Replaced(Refusal):
    pass


class CannotBeVoid(Refusal):
    pass


class BeingFought(Refusal):
    pass


class Interrupted(Refusal):
    pass


class NoTime(Refusal):
    pass


class NotInterrupted(Refusal):
    pass


_REFIGHT = phrase("have it fought again with `season refight`")
_ACCEPT = phrase("let it count with `season accept`, or {refight}", refight=_REFIGHT)


def _times(event: BattlefieldDrawn | BattlefieldListed) -> tuple[datetime, datetime] | None:
    return (event.starts, event.ends) if event.starts and event.ends else None


@dataclass
class Fixture(Aggregate):
    kind = "battlefield"

    drawn: BattlefieldDrawn | None = None
    state: Literal["open", "finished", "void", "replaced"] = "open"
    times: tuple[datetime, datetime] | None = None
    listed: tuple[datetime, datetime] | None = None
    """Its times as they were drawn, or as a list last gave them."""
    source: Source | None = None
    lines: tuple[Line, ...] = ()
    first_lines: tuple[Line, ...] = ()
    file: str | None = None
    figures: tuple[Figure, ...] = ()
    interrupted: bool = False
    accepted: bool = False
    refought: tuple[datetime, ...] = ()
    """When each earlier battle that was fought here was set aside."""

    def apply(self, event: Event, at: datetime) -> None:
        match event:
            case BattlefieldDrawn():
                self.drawn = event
                self.times = self.listed = _times(event)
            case BattlefieldListed():
                self.drawn = self.draw.model_copy(update={"clubs": event.clubs})
                self.times = self.listed = _times(event)
            case ResultRecorded():
                self.state, self.source, self.file = "finished", event.source, event.file
                self.lines = self.first_lines = event.lines
            case ResultAmended():
                self.state, self.lines = "finished", event.lines
            case BattlefieldVoided():
                self.state, self.lines, self.interrupted = "void", (), False
            case BattlefieldReplaced():
                self.state, self.lines = "replaced", ()
            case BattlefieldRefought():
                self.refought += (at,) if self.source == "battle" else ()
                self.state, self.source, self.times = "open", None, (event.starts, event.ends)
                self.lines = self.first_lines = self.figures = ()
                self.interrupted = self.accepted = False
            case BattlefieldInterrupted():
                self.interrupted = True
            case BattlefieldAccepted():
                self.interrupted, self.accepted = False, True
            case BattlefieldPostponed():
                self.times = event.starts, event.ends
            case BattlefieldTaken():
                self.source = "battle"
            case FiguresRecorded():
                self.figures = event.figures

    @property
    def draw(self) -> BattlefieldDrawn:
        if self.drawn is None:
            raise UnknownBattlefield("there is no battlefield {name!r}", name=self.name)
        return self.drawn

    @property
    def starts(self) -> datetime:
        return self._timed()[0]

    @property
    def ends(self) -> datetime:
        return self._timed()[1]

    def _timed(self) -> tuple[datetime, datetime]:
        if self.times is None:
            raise NoTime(
                "{battlefield} has no time; give it one with `season postpone`",
                battlefield=self.draw.battlefield,
            )
        return self.times

    def set_up(
        self, season: int, island: str, round_: Round, stage: Stage, group: Pairing, at: datetime
    ) -> None:
        times = (round_.moments.starts, round_.moments.ends) if round_.moments else None
        times = next((match.times for match in round_.plan.matches if match.clubs == group.clubs), times)
        event = BattlefieldDrawn(
            season=season,
            island=island,
            round=round_.id,
            battlefield=self.name,
            clubs=group.clubs,
            label=group.label,
            match=stage.head_to_head,
            in_table=stage.in_table,
            lifts=stage.lifts,
            starts=times[0] if times else None,
            ends=times[1] if times else None,
        )
        self.record(event, at)

    def report(self, lines: tuple[Line, ...], source: Source, at: datetime, file: str | None = None) -> None:
        self._must_stand()
        # A sender that retries after an amendment has nothing new to say either.
        if lines in (self.lines, self.first_lines):
            return
        if self.state != "open":
            has = phrase("is void") if self.state == "void" else phrase("already has a different result")
            raise AlreadyFinished("{name} {has}; to replace it, use `season amend`", name=self.name, has=has)
        self._must_not_be_interrupted()
        if self.source == "battle" and source != "battle":
            raise BeingFought(
                "{name} is being fought here, and takes its result from that battle", name=self.name
            )
        self._must_have_started(at)
        self.record(ResultRecorded(**self._scored(), lines=lines, source=source, file=file), at)

    def must_be_amendable(self, at: datetime) -> None:
        self._must_stand()
        self._must_not_be_interrupted()
        if self.state == "open":
            raise NoResultYet(
                "{name} has no result to amend; {ways_on}", name=self.name, ways_on=self._ways_on()
            )
        self._must_have_started(at)

    def amend(self, lines: tuple[Line, ...], reason: str, at: datetime) -> None:
        self.must_be_amendable(at)
        if lines != self.lines:
            self.record(ResultAmended(**self._scored(), lines=lines, reason=reason), at)

    def void(self, stage: Stage, reason: str, at: datetime) -> None:
        self._must_stand()
        if stage.puts_out:
            raise CannotBeVoid(
                "{name} puts clubs out, so it cannot be void: {ways_on}",
                name=self.name,
                ways_on=self._ways_on(),
            )
        if self.state == "open" and self.source == "battle" and not self.interrupted:
            raise BeingFought(
                "{name} is being fought; void it once the battle is over, or {refight}",
                name=self.name,
                refight=_REFIGHT,
            )
        if self.state != "void":
            self.record(BattlefieldVoided(**self._scored(), reason=reason), at)

    def postpone(self, starts: datetime, ends: datetime, reason: str, at: datetime) -> None:
        self._must_be_open()
        self._must_not_be_interrupted()
        if self.source == "battle":
            raise BeingFought(
                "{name} already has players, and cannot be postponed; {refight}",
                name=self.name,
                refight=_REFIGHT,
            )
        if (starts, ends) != self.times:
            self.record(BattlefieldPostponed(**self._place(), starts=starts, ends=ends, reason=reason), at)

    def follow(self, match: ListedMatch, played: bool, at: datetime) -> None:
        """Take a list's time and sides. A postponement stands until the list has another time, or a result."""
        if self.source == "battle" or self.state == "void":
            return
        is_open, times = self.state == "open", match.times
        if (is_open and not played and times == self.listed) or (
            not is_open and not (played and times and times[0] <= at)
        ):
            times = self.times
        clubs = match.clubs if is_open else self.draw.clubs
        if (clubs, times) != (self.draw.clubs, self.times):
            starts, ends = times or (None, None)
            place: dict[str, Any] = self._place() | {"clubs": clubs}
            self.record(BattlefieldListed(**place, starts=starts, ends=ends), at)

    def interrupt(self, outage: timedelta, at: datetime) -> None:
        self._must_be_open()
        self.record(BattlefieldInterrupted(**self._place(), seconds=ceil(outage.total_seconds())), at)

    def accept(self, reason: str, at: datetime) -> None:
        self._must_stand()
        if self.interrupted:
            self.record(BattlefieldAccepted(**self._place(), reason=reason), at)
        elif not self.accepted or self.state == "void":
            raise NotInterrupted(
                "{name} is not interrupted; `season health` lists those that are", name=self.name
            )

    def is_set_for(self, starts: datetime) -> bool:
        return self.state == "open" and not self.interrupted and bool(self.times) and self.starts == starts

    def refight(self, starts: datetime, ends: datetime, reason: str, at: datetime) -> None:
        self._must_stand()
        self.record(BattlefieldRefought(**self._scored(), starts=starts, ends=ends, reason=reason), at)

    def replace(self, reason: str, at: datetime) -> None:
        self.record(BattlefieldReplaced(**self._scored(), lifts=self.draw.lifts, reason=reason), at)

    def take(self, at: datetime) -> None:
        """From its first player on, a battlefield takes its result from the battle alone."""
        self._must_be_open()
        if self.source != "battle":
            self.record(BattlefieldTaken(**self._place()), at)

    def rank_members(self, figures: tuple[Figure, ...], reason: str | None, at: datetime) -> None:
        self._must_stand()
        if figures == self.figures:
            return
        if self.state != "finished":
            raise NoResultYet("{name} has no result; import that before its members' figures", name=self.name)
        if self.figures and reason is None:
            raise AlreadyFinished(
                "{name} already has different figures; give a --reason to replace them", name=self.name
            )
        self.record(FiguresRecorded(**self._place(), figures=figures, reason=reason), at)

    def strike(self, members: Collection[str], clubs: Collection[str], at: datetime) -> None:
        """Take out these members' figures, and those of these clubs. Those behind move up."""
        left = (f for f in self.figures if f.member not in members and f.club not in clubs)
        figures = tuple(figure.model_copy(update={"rank": rank}) for rank, figure in enumerate(left, 1))
        if figures != self.figures:
            self.record(FiguresRecorded(**self._place(), figures=figures, reason="a ban"), at)

    def _must_stand(self) -> None:
        if self.state == "replaced":
            raise Replaced(
                "{name} was replaced by a redraw; `season fixtures --open` lists the new ones", name=self.name
            )

    def _must_be_open(self) -> None:
        self._must_stand()
        if self.state != "open":
            raise AlreadyFinished(
                "{name} is already {state}; {ways_on}",
                name=self.name,
                state=recalled(self.state),
                ways_on=self._ways_on(),
            )

    def _must_not_be_interrupted(self) -> None:
        if self.interrupted:
            raise Interrupted(
                "the battle on {name} was interrupted; {accept}", name=self.name, accept=_ACCEPT
            )

    def _ways_on(self) -> str:
        """What can be done with it as it is, for a refusal to point to."""
        if len(self.draw.clubs) == 1:
            return phrase(
                "it is a walkover, whose result `season amend` can change once its round has started"
            )
        if self.state != "open":
            return phrase("give it another result with `season amend`, or {refight}", refight=_REFIGHT)
        if self.source == "battle":
            return (
                _ACCEPT if self.interrupted else phrase("let its battle end, or {refight}", refight=_REFIGHT)
            )
        return phrase("give it a result with `season import results`, or a new date with `season postpone`")

    def _must_have_started(self, at: datetime) -> None:
        if self.times and at < self.starts:
            raise BattleNotStarted("{name} takes no result before its battle starts", name=self.name)

    def _place(self) -> dict[str, Any]:
        return {
            name: getattr(self.draw, name) for name in ("season", "island", "round", "battlefield", "clubs")
        }

    def _scored(self) -> dict[str, Any]:
        return self._place() | {
            "match": self.draw.match,
            "in_table": self.draw.in_table,
            "before": self.lines,
        }
