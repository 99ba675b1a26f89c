"""What a table can go by. Ours have their words in `tiebreak.po`.

Each gives a club a key: bytes that sort best first, so that a database index holds the table in order.
Keys are joined, so none of a tie-break's keys may be the start of another. One that is a number needs only
`more`, `fewer` or, as a studio's does, `ByRecords`, which make its key and show it in the club's row.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence, Set
from decimal import Decimal
from numbers import Real
from typing import NamedTuple

from domain.amounts import DECIMALS, ZERO, NotAnAmount, amount
from domain.league.club_records import ClubRecord
from domain.league.tally import Meeting, Out, Seeded, Tally
from domain.plugins import Nonsense, Registry

_MIDDLE, _UNIT, _LAST = 1 << 95, 10**DECIMALS, 0xFFFFFFFF


Number = Decimal | int
Shown = Number | tuple[Number, ...] | None


class Tie(NamedTuple):
    club: str
    level: Set[str]
    """The clubs that the tie-breaks before have left level."""
    tallies: Mapping[str, Tally]
    """Of the whole island."""


class ByTally(NamedTuple):
    """Looks at the club's own tally alone."""

    key: Callable[[Tally], bytes]
    shown: Callable[[Tally], Shown] | None = None


class ByMeetings(NamedTuple):
    """Looks at the club's matches, and so at other clubs."""

    key: Callable[[Sequence[Meeting], Tie], bytes]
    again: bool = False
    """Whether it is applied afresh to the clubs that it leaves level."""
    shown: Callable[[Sequence[Meeting], Tie], Shown] | None = None


TieBreakFunction = Callable[[ClubRecord, Mapping[str, ClubRecord]], Decimal | float]


class ByRecords(NamedTuple):
    """A number from the club's record and those of its table, whoever is level with it. More is better."""

    value: TieBreakFunction


def most(value: Decimal | int) -> bytes:
    """The key by which more is better."""
    return (_MIDDLE - int(value * _UNIT)).to_bytes(12)


def more(value: Callable[[Tally], Number]) -> ByTally:
    return ByTally(lambda tally: most(value(tally)), value)


def fewer(value: Callable[[Tally], Number]) -> ByTally:
    return ByTally(lambda tally: most(-value(tally)), value)


def as_value(answer: object) -> Decimal:
    """A plug-in's, to the decimals that are kept."""
    if isinstance(answer, bool) or not isinstance(answer, Real | Decimal):
        raise Nonsense(f"returned {answer!r:.60}, not a number")
    try:
        return amount(answer if isinstance(answer, Decimal | int) else float(answer), "its answer")
    except NotAnAmount as refusal:
        raise Nonsense(f"cannot be used: {refusal}") from None


def _among_the_level(meetings: Sequence[Meeting], tie: Tie) -> tuple[Number, ...]:
    among = [m for m in meetings if m.opponent in tie.level]
    points, made = sum(m.points for m in among), sum(m.score for m in among)
    return points, made - sum(m.against for m in among), made


_HEAD_TO_HEAD = ByMeetings(
    lambda meetings, tie: b"".join(map(most, _among_the_level(meetings, tie))),
    again=True,
    shown=lambda meetings, tie: _among_the_level(meetings, tie) if len(tie.level) > 1 else None,
)


def _countback(tally: Tally) -> bytes:
    runs = [(place << 16 | 0xFFFF - times).to_bytes(4) for place, times in sorted(tally.places.items())]
    return b"".join(runs) + b"\xff\xff"


def _every_place(tally: Tally) -> tuple[int, ...]:
    return tuple([place for place, times in sorted(tally.places.items()) for _ in range(times)])


def _buchholz(club: ClubRecord, table: Mapping[str, ClubRecord]) -> Number:
    return sum(table[match.opponent].points for match in club.matches if match.opponent in table)


def _buchholz_less_the_lowest(club: ClubRecord, table: Mapping[str, ClubRecord]) -> Number:
    """A bye is an opponent with no points, so a club that had one loses no real opponent too."""
    points = [table[match.opponent].points if match.opponent in table else ZERO for match in club.matches]
    return sum(points) - min(points + [ZERO] * (club.played - len(points)), default=ZERO)


def _sonneborn_berger(club: ClubRecord, table: Mapping[str, ClubRecord]) -> Number:
    halves, met = {"win": 2, "draw": 1, "loss": 0}, (m for m in club.matches if m.opponent in table)
    return sum((halves[match.outcome] * table[match.opponent].points for match in met), ZERO) / 2


def _lot(_: Sequence[Meeting], tie: Tie) -> int | None:
    """Its place in the latest drawing between any of those level, so that one elsewhere leaves this one alone."""
    if not (own := dict(tie.tallies[tie.club].lots)):
        return None
    drawings = Counter(drawing for club in tie.level for drawing, _ in tie.tallies[club].lots)
    return own.get(max((drawing for drawing, clubs in drawings.items() if clubs > 1), default=0))


def _progress(tally: Tally) -> bytes:
    """The later out, the higher. A play-off for lower places orders only its own clubs, ahead of their equals."""
    if tally.struck:
        return b"\xff" * 16
    return b"".join(map(_lasted, tally.play_off)) if tally.play_off else _lasted(tally.out) + b"\xff" * 8


def _lasted(out: Out | None) -> bytes:
    return ((_LAST - out[0]) << 32 | out[1] if out else 0).to_bytes(8)


def _stages(tally: Tally) -> bytes:
    week, number, rank = tally.standing
    return (_LAST - week).to_bytes(4) + number.to_bytes(1) + rank.to_bytes(4)


def by_seed(tally: Seeded) -> bytes:
    """Equal seeds go by id, or by the order that the ids had before an erasure."""
    last = b"\0" + tally.order.to_bytes(4) if tally.order else tally.club.encode()
    return (tally.seed or _LAST).to_bytes(4) + last


TIE_BREAKS = Registry[ByTally | ByMeetings | ByRecords]("tie-break", "season.tie_breaks", ByRecords)
TIE_BREAKS.built_in |= {
    "points": more(lambda tally: tally.points),
    "wins": ByTally(lambda tally: (_LAST - tally.wins).to_bytes(4), lambda tally: tally.wins),
    "difference": more(lambda tally: tally.score - tally.against),
    "score": more(lambda tally: tally.score),
    "away-score": more(lambda tally: tally.away_score),
    "conceded": fewer(lambda tally: tally.against),
    "fair-play": more(lambda tally: tally.fair_play),
    "head-to-head": _HEAD_TO_HEAD,
    "countback": ByTally(_countback, _every_place),
    "buchholz": ByRecords(_buchholz),
    "buchholz-less-lowest": ByRecords(_buchholz_less_the_lowest),
    "sonneborn-berger": ByRecords(_sonneborn_berger),
    "lots": ByMeetings(lambda meetings, tie: most(-(_lot(meetings, tie) or _LAST)), again=True, shown=_lot),
    "progress": ByTally(_progress, lambda tally: tally.out and tally.out[0]),
    "stages": ByTally(_stages, lambda tally: tally.standing[2] or None),
    "seed": ByTally(by_seed, lambda tally: tally.seed),
}
