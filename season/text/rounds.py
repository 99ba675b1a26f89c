"""What a competition calls its rounds: weeks, match days, rounds, or the rounds of a bracket."""

import re
from collections.abc import Iterable
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING, Protocol

from season.text.translator import Translator

if TYPE_CHECKING:
    from domain.league.rulebook import Calendar, IslandRules

_LAST = {1: "semi", 2: "quarter"}


class Planned(Protocol):
    @property
    def stage(self) -> str: ...
    @property
    def week(self) -> int: ...
    @property
    def tie(self) -> str | None: ...
    @property
    def locks(self) -> datetime | None: ...
    @property
    def ends(self) -> datetime | None: ...


def position(label: str) -> tuple[str, int, int]:
    """A tie's half, `W` or `L`, with its round there and its number from the top. The last ties have none."""
    found = re.fullmatch(r"([WL])(\d+)-(\d+)", label)
    return (found[1], int(found[2]), int(found[3])) if found else (label, 0, 0)


def depth_of(labels: Iterable[str], double: bool) -> int:
    """How many rounds the upper half has, with the final if there is no other half. Byes may leave one empty."""
    upper = [(level, number) for half, level, number in map(position, labels) if half == "W"]
    return max((level + max((number - 1).bit_length(), not double) for level, number in upper), default=1)


class RoundNames:
    """For one island, given all its rounds of a season."""

    def __init__(
        self,
        words: Translator,
        calendar: "Calendar",
        rules: "IslandRules",
        rounds: Iterable[Planned],
        zone: tzinfo | None = None,
    ) -> None:
        self._words, self._rules, self._zone = words, rules, zone
        self._rounds: dict[str, list[Planned]] = {}
        for row in rounds:
            self._rounds.setdefault(row.stage, []).append(row)
        self._first = {stage: min(row.week for row in own) for stage, own in self._rounds.items()}
        self._depth = {
            stage: depth_of(filter(None, (row.tie for row in own)), False)
            for stage, own in self._rounds.items()
        }
        self._weekly = calendar.kind == "month" or (calendar.kind == "weekly" and calendar.every_days == 7)
        # A past season's file gives days, and does not say which match day each was.
        own = self._rounds.get(rules.stages[0].id, [])
        days = {row.locks for row in own if row.locks and row.locks == row.ends}
        self.by_days = rules.stages[0].head_to_head and len(days) > 1

    def number(self, row: Planned) -> int:
        stage = self._rules.stage(row.stage)
        return row.week - self._first[stage.id] + 1 if stage.head_to_head and not stage.carry else row.week

    def unit(self, row: Planned) -> str:
        """`day`, `week` or `round`."""
        stage = self._rules.stage(row.stage)
        if stage.format == "round-robin":
            return "day"
        return "week" if self._weekly and not stage.head_to_head and row.locks != row.ends else "round"

    def turn(self, row: Planned) -> str:
        """Such as "Match day 3" or "Semi-finals"."""
        if row.tie:
            return self.level(row.stage, row.tie)
        if self.by_days and row.locks:
            return self._words.date(row.locks.astimezone(self._zone or row.locks.tzinfo), "date")
        return self._words.say(f"round.{self.unit(row)}", number=self.number(row))

    def level(self, stage: str, label: str, depth: int | None = None) -> str:
        """The round of a bracket that a tie is in."""
        (half, level, _), say = position(label), self._words.say
        if not level:
            return self.tie(stage, label)
        if self._is_double(stage):
            return say(f"round.level.{half}", number=level)
        left = (depth or self._depth[stage]) - level
        return say(f"round.{_LAST[left]}s") if left in _LAST else say("round.last", number=2 << left)

    def tie(self, stage: str, label: str, leg: int = 0, depth: int | None = None) -> str:
        """Such as "Final, second leg"."""
        (half, level, number), say = position(label), self._words.say
        if not level:
            grand = label == "final" and self._is_double(stage)
            name = say("round.grand") if grand else self._words.term("label", label)
        elif self._is_double(stage):
            name = say(f"common.tie.{half}", round=level, number=number)
        elif (left := (depth or self._depth[stage]) - level) in _LAST:
            name = say(f"round.{_LAST[left]}", number=number)
        else:
            name = say("round.tie_of_last", size=2 << left, number=number)
        return say(f"common.leg.{leg}", tie=name) if leg else name

    def _is_double(self, stage: str) -> bool:
        return self._rules.stage(stage).format == "double-elimination"
