"""An island's table is a function of its clubs' tallies."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from domain.amounts import DECIMALS, ZERO
from domain.league.fixture import Line


@dataclass(slots=True)
class Tally:
    club: str
    island: str
    seed: int | None = None
    points: Decimal = ZERO
    score: Decimal = ZERO
    against: Decimal = ZERO
    played: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    places: dict[int, int] = field(default_factory=dict)
    lifts: int = 0
    """How many draws have put it above the clubs that were left out of them."""
    out: tuple[int, int] | None = None
    """The week in which it went out, and its place among those that did."""

    def count(self, line: Line, lines: Sequence[Line], match: bool, sign: int = 1) -> None:
        """Add its line of a result or, with a sign of -1, take it back."""
        self.points += sign * line.points
        if line.place is not None:
            self.score += sign * (line.score or ZERO)
            self.places[line.place] = self.places.get(line.place, 0) + sign
            if not self.places[line.place]:
                del self.places[line.place]
        if not match:
            self.played += sign * (line.place is not None)
            self.wins += sign * (line.place == 1)
            return
        other = next((other for other in lines if other.club != line.club), None)
        level = line.place == 1 and other is not None and other.place == 1
        self.played += sign
        self.against += sign * ((other and other.score) or ZERO)
        self.wins += sign * (line.place == 1 and not level)
        self.draws += sign * level
        self.losses += sign * (line.place != 1)


class Meeting(NamedTuple):
    """One side of a match. One that was taken back is there again, with every number negated."""

    club: str
    opponent: str
    times: int
    points: Decimal
    score: Decimal
    against: Decimal


class Row(NamedTuple):
    rank: int
    tally: Tally
    behind_on: str | None
    """The rule that put it below the row before, or "shared"."""


# Keys are bytes that sort best first, so that a database index holds the table in order.
_MIDDLE, _UNIT, _LAST = 1 << 95, 10**DECIMALS, 0xFFFFFFFF


def _most(value: Decimal | int) -> bytes:
    return (_MIDDLE - int(value * _UNIT)).to_bytes(12)


def _countback(tally: Tally) -> bytes:
    runs = ((place << 16 | 0xFFFF - times).to_bytes(4) for place, times in sorted(tally.places.items()))
    return b"".join(runs) + b"\xff\xff"


def _progress(tally: Tally) -> bytes:
    return ((_LAST - tally.out[0]) << 32 | tally.out[1] if tally.out else 0).to_bytes(8)


def by_seed(tally: Tally) -> bytes:
    return (tally.seed or _LAST).to_bytes(4) + tally.club.encode()


_OWN: dict[str, Callable[[Tally], bytes]] = {
    "qualified": lambda tally: b"\0" if tally.lifts else b"\1",
    "points": lambda tally: _most(tally.points),
    "wins": lambda tally: (_LAST - tally.wins).to_bytes(4),
    "difference": lambda tally: _most(tally.score - tally.against),
    "score": lambda tally: _most(tally.score),
    "countback": _countback,
    "progress": _progress,
    "seed": by_seed,
}


def needs_meetings(order: Sequence[str]) -> bool:
    return "head-to-head" in order or "buchholz" in order


def is_sorted_by_key(order: Sequence[str]) -> bool:
    """Whether `sort_key` alone gives every rank, so that a part of the table can be read without the rest."""
    return all(rule in _OWN for rule in order)


def sort_key(tally: Tally, order: Sequence[str]) -> bytes:
    rules = ("qualified", *(rule for rule in order if rule in _OWN and rule != "seed"), "seed")
    return b"".join([_OWN[rule](tally) for rule in rules])


def rank(tallies: Iterable[Tally], order: Sequence[str], meetings: Iterable[Meeting] = ()) -> list[Row]:
    """The table. Clubs that `order` leaves level go by seed, unless it ends in "shared"."""
    everyone = list(tallies)
    points = {tally.club: tally.points for tally in everyone}
    met: dict[str, list[Meeting]] = defaultdict(list)
    for meeting in meetings:
        met[meeting.club].append(meeting)
    rules = ("qualified", *order, "seed")
    rows: list[Row] = []

    def key_of(rule: str, level: list[Tally]) -> Callable[[Tally], bytes]:
        if rule == "buchholz":
            return lambda t: _most(sum(m.times * points.get(m.opponent, ZERO) for m in met[t.club]))
        if rule == "head-to-head":
            among = {tally.club for tally in level}
            return lambda t: _mini_table([m for m in met[t.club] if m.opponent in among])
        return _OWN[rule]

    # A stack, not recursion: head to head may be applied again as often as there are clubs.
    stack: list[tuple[list[Tally], int, str | None]] = [(everyone, 0, None)] if everyone else []
    while stack:
        level, index, behind_on = stack.pop()
        if len(level) == 1 or rules[index] == "shared":
            shared = len(rows) + 1
            for tally in sorted(level, key=by_seed) if len(level) > 1 else level:
                rows.append(Row(shared, tally, behind_on))
                behind_on = "shared"
            continue
        rule = rules[index]
        keyed = sorted(zip(map(key_of(rule, level), level), level, strict=True), key=itemgetter(0))
        groups = [[tally for _, tally in group] for _, group in groupby(keyed, itemgetter(0))]
        following = index if rule == "head-to-head" and len(groups) > 1 else index + 1
        stack += [(group, following, rule) for group in reversed(groups[1:])]
        stack.append((groups[0], following, behind_on))
    return rows


def _mini_table(meetings: Sequence[Meeting]) -> bytes:
    points, made = sum(m.points for m in meetings), sum(m.score for m in meetings)
    return _most(points) + _most(made - sum(m.against for m in meetings)) + _most(made)


def meetings_in(lines: Sequence[Line], sign: int) -> list[Meeting]:
    if len(lines) != 2:
        return []
    return [
        Meeting(a.club, b.club, sign, sign * a.points, sign * (a.score or ZERO), sign * (b.score or ZERO))
        for a, b in (lines, lines[::-1])
    ]
