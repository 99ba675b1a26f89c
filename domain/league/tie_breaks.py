"""What a table can go by. A new tie-break is one function here, and its words in `tiebreak.po`.

Each gives a club a key: bytes that sort best first, so that a database index holds the table in order.
Keys are joined, so none of a tie-break's keys may be the start of another.
"""

from collections.abc import Callable, Mapping, Sequence, Set
from decimal import Decimal
from typing import NamedTuple

from domain.amounts import DECIMALS
from domain.league.tally import Meeting, Out, Tally

_MIDDLE, _UNIT, _LAST = 1 << 95, 10**DECIMALS, 0xFFFFFFFF


class Tie(NamedTuple):
    level: Set[str]
    """The clubs that the tie-breaks before have left level."""
    tallies: Mapping[str, Tally]
    """Of the whole island."""


class ByTally(NamedTuple):
    """Looks at the club's own tally alone."""

    key: Callable[[Tally], bytes]


class ByMeetings(NamedTuple):
    """Looks at the club's matches, and so at other clubs."""

    key: Callable[[Sequence[Meeting], Tie], bytes]
    again: bool = False
    """Whether it is applied afresh to the clubs that it leaves level."""


def most(value: Decimal | int) -> bytes:
    """The key by which more is better."""
    return (_MIDDLE - int(value * _UNIT)).to_bytes(12)


def _head_to_head(meetings: Sequence[Meeting], tie: Tie) -> bytes:
    among = [m for m in meetings if m.opponent in tie.level]
    points, made = sum(m.points for m in among), sum(m.score for m in among)
    return most(points) + most(made - sum(m.against for m in among)) + most(made)


def _countback(tally: Tally) -> bytes:
    runs = ((place << 16 | 0xFFFF - times).to_bytes(4) for place, times in sorted(tally.places.items()))
    return b"".join(runs) + b"\xff\xff"


def _buchholz(meetings: Sequence[Meeting], tie: Tie) -> bytes:
    return most(sum(m.times * tie.tallies[m.opponent].points for m in meetings if m.opponent in tie.tallies))


def _progress(tally: Tally) -> bytes:
    """The later out, the higher. A play-off for lower places orders only its own clubs, ahead of their equals."""
    if tally.struck:
        return b"\xff" * 16
    return b"".join(map(_lasted, tally.play_off)) if tally.play_off else _lasted(tally.out) + b"\xff" * 8


def _lasted(out: Out | None) -> bytes:
    return ((_LAST - out[0]) << 32 | out[1] if out else 0).to_bytes(8)


def by_seed(tally: Tally) -> bytes:
    return (tally.seed or _LAST).to_bytes(4) + tally.club.encode()


TIE_BREAKS: dict[str, ByTally | ByMeetings] = {
    "points": ByTally(lambda tally: most(tally.points)),
    "wins": ByTally(lambda tally: (_LAST - tally.wins).to_bytes(4)),
    "difference": ByTally(lambda tally: most(tally.score - tally.against)),
    "score": ByTally(lambda tally: most(tally.score)),
    "away-score": ByTally(lambda tally: most(tally.away_score)),
    "conceded": ByTally(lambda tally: most(-tally.against)),
    "fair-play": ByTally(lambda tally: most(tally.fair_play)),
    "head-to-head": ByMeetings(_head_to_head, again=True),
    "countback": ByTally(_countback),
    "buchholz": ByMeetings(_buchholz),
    "progress": ByTally(_progress),
    "seed": ByTally(by_seed),
}
