"""What a list shows without saying it: a cup's bracket, the groups, and which match each of its rows means."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from itertools import starmap

from domain.league.fixture import Fixture
from domain.league.listing import Item, ListDoesNotFit
from domain.league.plans import Listed
from domain.league.schedule import MOST_IN_A_BRACKET

_Line = list[str | None]


def bracket(items: Sequence[Item], third_place: bool) -> Listed:
    """Whoever plays again has won. Matches that nothing joins yet stand side by side, in the list's order."""
    ties = list({frozenset(item.clubs): item.clubs for item in items}.values())
    last = {club: at for at, pair in enumerate(ties) for club in pair}
    lines: dict[str, _Line] = {}
    roots, taken, for_third = list[_Line](), list[_Line](), _for_third(ties, items)
    for at, pair in enumerate(ties):
        if pair == for_third:
            continue
        sides = [lines.get(club, [club]) for club in pair]
        for club, side in zip(pair, sides, strict=True):
            if any(side is other for other in taken):
                raise ListDoesNotFit(
                    "{club} and a side that it met both play again, which no knockout allows", club=club
                )
        width = max(map(len, sides))
        line = [place for side in sides for place in _padded(side, width)]
        taken += [side for side in sides if len(side) > 1]
        roots = [root for root in roots if not any(root is side for side in sides)] + [line]
        lines |= {club: line for club in pair if last[club] > at}
    whole = [place for root in sorted(roots, key=len, reverse=True) for place in root]
    has_final = len(roots) == 1
    line = _padded(whole, 1 << (len(whole) - 1).bit_length())
    return Listed(line=tuple(line), third_place=bool(for_third) or (third_place and not has_final))


def _padded(line: _Line, width: int) -> _Line:
    if width > 2 * MOST_IN_A_BRACKET:
        raise ListDoesNotFit("its bracket would have more than {most:,} places", most=2 * MOST_IN_A_BRACKET)
    return [*line, *[None] * (width - len(line))]


def _for_third(ties: Sequence[tuple[str, str]], items: Sequence[Item]) -> tuple[str, str] | None:
    """Of the last two ties, one between clubs that lost the ties before them to the clubs of the other."""
    if len(ties) < 4:
        return None
    earlier = {club: pair for pair in ties[:-2] for club in pair}
    if not all(club in earlier for pair in ties[-2:] for club in pair):
        return None
    if {earlier[club] for club in ties[-1]} != {earlier[club] for club in ties[-2]}:
        return None
    club = ties[-1][0]
    return ties[-2] if _has_won(club, [i for i in items if set(i.clubs) == set(earlier[club])]) else ties[-1]


def _has_won(club: str, legs: Sequence[Item]) -> bool:
    """Away goals are left out: where they decided, the last tie is taken for the final."""
    told = [(c == club, report) for leg in legs for c, report in (leg.reports or {}).items()]
    own, other = (
        (
            not any(r.status for side, r in told if side == ours),
            sum(r.score or 0 for side, r in told if side == ours),
            sum(r.penalties or 0 for side, r in told if side == ours),
        )
        for ours in (True, False)
    )
    return own >= other


def groups(items: Iterable[Item], names: Sequence[str]) -> dict[str, str]:
    """Clubs that meet early share a group. The groups take their names in the order of their first matches."""
    pairs = [item.clubs for item in items]
    sets = {club: {club} for pair in pairs for club in pair}
    left = len(sets)
    for home, away in pairs:
        if left > len(names) and sets[home] is not sets[away]:
            sets[home] |= sets[away]
            sets |= dict.fromkeys(sets[away], sets[home])
            left -= 1
    found = list({id(clubs): clubs for clubs in sets.values()}.values())
    return {club: name for name, clubs in zip(names, found, strict=False) for club in clubs}


def meant(
    items: Sequence[Item], fixtures: Iterable[Fixture], ties: Callable[[Fixture], bool]
) -> dict[Item, Fixture]:
    """The match of each row that has one, by ever weaker evidence. `ties` tells those that a bracket made."""
    free, found = defaultdict[frozenset[str], list[Fixture]](list), dict[Item, Fixture]()
    for fixture in fixtures:
        free[frozenset(fixture.draw.clubs)].append(fixture)
    for test in _EVIDENCE:
        for item in (item for item in items if item not in found):
            between = free.get(frozenset(item.clubs), [])
            if fits := next((f for f in between if test(_Seen(item, f, ties(f)))), None):
                found[item] = fits
                between[:] = [other for other in between if other is not fits]
    return found


class _Seen:
    """What a row and a match between the same two clubs have in common."""

    def __init__(self, item: Item, fixture: Fixture, tie: bool) -> None:
        name = None if tie else fixture.draw.label
        self.tie, self.open, self.sides = tie, fixture.state == "open", fixture.draw.clubs == item.clubs
        self.round = bool(name) and name == item.name
        self.clash = bool(name and item.name and name != item.name)
        self.day, self.result = _on_one_day(item, fixture), _has_the_result(item, fixture)


_EVIDENCE: tuple[Callable[[_Seen], bool], ...] = (
    lambda seen: seen.sides and seen.day and not seen.clash,
    lambda seen: seen.sides and seen.round,
    lambda seen: seen.day,
    lambda seen: seen.sides and seen.result and not seen.clash,
    lambda seen: seen.round,
    lambda seen: seen.sides and seen.open and not seen.tie,
    lambda seen: seen.tie and seen.open,
    lambda seen: seen.sides and not seen.clash,
    lambda seen: seen.tie or seen.open,
)


def likeness(items: Sequence[Item], found: Mapping[Item, Fixture]) -> float:
    """The share of a list that a season already has, or 0 if that is too little for it to be that season's list.

    It takes most of the dates or, where there are none to compare, nearly all the results.
    """
    days = [_on_one_day(item, fixture) for item, fixture in found.items() if item.times and fixture.times]
    if days:
        share = sum(days) / sum(bool(item.times) for item in items)
        return share if share > 0.5 else 0
    same, played = sum(starmap(_has_the_result, found.items())), sum(bool(item.reports) for item in items)
    told = played if played >= 10 else len(items)
    return same / told if same > told / 2 and told - same <= max(1, told / 10) else 0


def is_of_another_season(found: Mapping[Item, Fixture]) -> bool:
    """Whether most of the matches that are played have neither their day nor their result in the list."""
    played = [pair for pair in found.items() if pair[0].times and pair[1].times and pair[1].lines]
    strange = sum(not _on_one_day(*pair) and not _has_the_result(*pair) for pair in played)
    return strange > max(2, len(played) / 2)


def _on_one_day(item: Item, fixture: Fixture) -> bool:
    known = filter(None, (fixture.listed, fixture.times))
    return any(item.times and abs(item.times[0] - times[0]) < timedelta(hours=12) for times in known)


def _has_the_result(item: Item, fixture: Fixture) -> bool:
    told = {club: report.score for club, report in (item.reports or {}).items()}
    return bool(told) and any(
        told == {line.club: line.score for line in lines} for lines in (fixture.lines, fixture.first_lines)
    )
