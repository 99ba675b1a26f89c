"""An island's table is a function of its clubs' tallies."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache, cached_property
from itertools import groupby
from operator import itemgetter
from types import MappingProxyType
from typing import NamedTuple

from domain.amounts import plain
from domain.league.club_records import ClubRecord
from domain.league.tally import Meeting as Meeting
from domain.league.tally import Tally as Tally
from domain.league.tally import as_drawn as as_drawn
from domain.league.tally import meetings_in as meetings_in
from domain.league.tie_breaks import TIE_BREAKS, ByMeetings, ByRecords, ByTally, Shown, Tie, as_value, most
from domain.league.tie_breaks import by_seed as by_seed
from domain.plugins import is_plugin

_OURS = TIE_BREAKS.built_in
# Before any tie-break, the clubs that a draw has lifted stand above the rest.
_QUALIFIED = ByTally(lambda tally: b"\0" if tally.lifts else b"\1")


Values = Mapping[str, Mapping[str, Decimal]]
"""What plug-ins have said, by tie-break and club."""


@dataclass(frozen=True)
class _Basis:
    """What a table was made from. Rows share it, and work out their values only if they are needed."""

    order: Sequence[str]
    met: Mapping[str, Sequence[Meeting]] = field(compare=False, repr=False)
    tallies: Mapping[str, Tally] = field(compare=False, repr=False)
    said: Values | None = field(compare=False, repr=False)
    level: dict[tuple[str, str], Set[str]] = field(default_factory=dict, compare=False, repr=False)
    """By tie-break and club: those that were level with it when that was first applied."""

    @cached_property
    def _records(self) -> Mapping[str, ClubRecord]:
        return MappingProxyType({c: ClubRecord(t, self.met.get(c, ())) for c, t in self.tallies.items()})

    def value(self, word: str, club: str) -> Decimal | None:
        """By a tie-break that goes `ByRecords`. None if the plug-in has yet to be asked about the club."""
        if is_plugin(word) and self.said is not None:
            return self.said.get(word, {}).get(club)
        rule = TIE_BREAKS[word]
        assert isinstance(rule, ByRecords)
        if not is_plugin(word):
            return Decimal(rule.value(self._records[club], self._records))
        with TIE_BREAKS.asking(word):
            return as_value(rule.value(self._records[club], self._records))


class Row(NamedTuple):
    rank: int
    tally: Tally
    behind_on: str | None
    """The rule that put it below the row before, or "shared"."""
    basis: _Basis

    def values(self) -> dict[str, Shown]:
        """What it has by each tie-break of its table."""
        basis, club, found = self.basis, self.tally.club, dict[str, Shown]()
        for word in basis.order:
            rule = _OURS.get(word)
            if isinstance(rule, ByTally) and rule.shown:
                value = rule.shown(self.tally)
            elif isinstance(rule, ByMeetings) and rule.shown:
                tie = Tie(club, basis.level.get((word, club), {club}), basis.tallies)
                value = rule.shown(basis.met.get(club, ()), tie)
            elif is_plugin(word) or isinstance(rule, ByRecords):
                value = basis.value(word, club)
            else:
                continue
            found[word] = plain(value) if isinstance(value, Decimal) else value
        return found


def needs_meetings(order: Sequence[str]) -> bool:
    return any(is_plugin(word) or isinstance(_OURS.get(word), ByMeetings | ByRecords) for word in order)


def is_sorted_by_key(order: Sequence[str]) -> bool:
    """Whether `sort_key` alone gives every rank, so that a part of the table can be read without the rest."""
    return all(isinstance(_OURS.get(word), ByTally) and word != "stages" for word in order)


@cache
def _own_keys(*order: str) -> list[Callable[[Tally], bytes]]:
    rules = (_OURS.get(word) for word in order if word != "seed")
    return [_QUALIFIED.key, *(rule.key for rule in rules if isinstance(rule, ByTally)), by_seed]


def sort_key(tally: Tally, order: Sequence[str]) -> bytes:
    return b"".join([key(tally) for key in _own_keys(*order)])


def rank(
    tallies: Iterable[Tally],
    order: Sequence[str],
    meetings: Iterable[Meeting] = (),
    former: Iterable[Tally] = (),
    said: Values | None = None,
) -> list[Row]:
    """The table. Clubs that `order` leaves level go by seed, unless it ends in "shared".

    The `former` clubs have no row, but still count as opponents. Without `said`, plug-ins are asked.
    """
    everyone = {tally.club: tally for tally in tallies}
    opponents = {tally.club: tally for tally in former} | everyone if meetings else everyone
    met: dict[str, list[Meeting]] = defaultdict(list)
    for meeting in meetings:
        met[meeting.club].append(meeting)
    words = ("qualified", *order, "seed")
    rows, basis = list[Row](), _Basis(order, met, opponents, said)

    def keys(word: str, rule: ByTally | ByMeetings | ByRecords | None, level: list[Tally]) -> Iterable[bytes]:
        if isinstance(rule, ByTally):
            return map(rule.key, level)
        if not isinstance(rule, ByMeetings):
            values = (basis.value(word, tally.club) for tally in level)
            return (b"\xff" if value is None else most(value) for value in values)
        clubs = {tally.club for tally in level}
        for club in clubs:
            basis.level.setdefault((word, club), clubs)
        return (rule.key(met[tally.club], Tie(tally.club, clubs, opponents)) for tally in level)

    # A stack, not recursion: a tie-break may be applied again as often as there are clubs.
    stack: list[tuple[list[Tally], int, str | None]] = (
        [(list(everyone.values()), 0, None)] if everyone else []
    )
    while stack:
        level, index, behind_on = stack.pop()
        if len(level) == 1 or words[index] == "shared":
            shared = len(rows) + 1
            for tally in sorted(level, key=by_seed) if len(level) > 1 else level:
                rows.append(Row(shared, tally, behind_on, basis))
                behind_on = "shared"
            continue
        rule = _OURS.get(words[index]) if index else _QUALIFIED
        keyed = sorted(zip(keys(words[index], rule, level), level, strict=True), key=itemgetter(0))
        groups = [[tally for _, tally in group] for _, group in groupby(keyed, itemgetter(0))]
        following = index if isinstance(rule, ByMeetings) and rule.again and len(groups) > 1 else index + 1
        stack += [(group, following, words[index]) for group in reversed(groups[1:])]
        stack.append((groups[0], following, behind_on))
    return rows
