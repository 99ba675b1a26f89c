"""The shape of a knockout: which places meet, where each side goes next, and on which date."""

from functools import lru_cache
from typing import NamedTuple

FINAL, RESET, THIRD = "final", "reset", "third"


class Tie(NamedTuple):
    """A match between the clubs in two places, which fills two more.

    Places are numbered, and the first ones hold the entrants in order of seed.
    """

    label: str
    first: int
    second: int
    winner: int
    loser: int
    drops: bool  # The loser goes on in the losers' bracket.


class Bracket(NamedTuple):
    places: int
    dates: tuple[tuple[Tie, ...], ...]


Line = list[int | None]
"""Places from the top of a bracket down, with None for a bye."""


@lru_cache(maxsize=32)
def bracket(entrants: int, double: bool) -> Bracket:
    """Every tie up to the final, on as few dates as can be."""
    usual_date = ties_of([seed if seed < entrants else None for seed in seeding(entrants)], double)
    places = entrants + 2 * len(usual_date)
    return Bracket(places, _by_date(usual_date, places))


def ties_of(
    upper: Line, double: bool, lower: Line | None = None, third_place: bool = False
) -> dict[Tie, int]:
    """Each tie, with the date of its round. A bye is no tie: the club's place leads straight to its first match.

    `lower` starts in the losers' bracket, and is as long as `upper`.
    """
    depth, ahead, lower = len(upper).bit_length() - 1, bool(lower), lower or []
    filled = max((place + 1 for place in upper + lower if place is not None), default=0)
    usual_date: dict[Tie, int] = {}

    def meet(label: str, date: int, first: int | None, second: int | None) -> tuple[int | None, int | None]:
        if first is None or second is None:
            return (second if first is None else first), None
        winner = filled + 2 * len(usual_date)
        usual_date[Tie(label, first, second, winner, winner + 1, label[0] == "W" and double)] = date
        return winner, winner + 1

    def play(name: str, date: int, line: Line) -> tuple[Line, Line]:
        ends = [
            meet(name if name == FINAL else f"{name}-{at // 2 + 1}", date, line[at], line[at + 1])
            for at in range(0, len(line), 2)
        ]
        return [winner for winner, _ in ends], [loser for _, loser in ends]

    dropped: Line = []
    for level in range(1, depth + 1):
        if third_place and level == depth and dropped:
            meet(THIRD, level, *dropped)
        upper, dropped = play(f"W{level}" if double or level < depth else FINAL, level, upper)
        if (step := level + ahead) == 1:
            lower = dropped
        elif double:
            lower, _ = play(f"L{2 * step - 3}", 2 * step - 2 - ahead, lower)
            flip = _crossing(level, len(dropped))
            line = [place for at, stayed in enumerate(lower) for place in (dropped[at ^ flip], stayed)]
            lower, _ = play(f"L{2 * step - 2}", 2 * step - 1 - ahead, line)
    if double and depth:
        play(FINAL, 2 * depth + ahead, upper + lower)
    return usual_date


def seeding(entrants: int) -> list[int]:
    """Seeds from 0, top of the bracket first: 1-8, 4-5, 2-7, 3-6. Those past the last entrant are byes."""
    line = [0]
    while len(line) < entrants:
        line = [seed for better in line for seed in (better, 2 * len(line) - 1 - better)]
    return line


def _crossing(level: int, ties: int) -> int:
    """The bits of its position to flip for a club that drops from winners' round `level`.

    A club can have beaten one loser of each earlier round, all from its own part of the bracket.
    Counting rounds in binary, where the digits mirror the whole line, each half, each quarter and so on,
    sends each of them to another part for as long as there are parts enough.
    """
    flip = 0
    for digit in range(level.bit_length()):
        if (level - 1) >> digit & 1:
            flip ^= (ties - 1) >> digit
    return flip


def _by_date(usual_date: dict[Tie, int], places: int) -> tuple[tuple[Tie, ...], ...]:
    """Each tie on the date of its round, or earlier where byes let that shorten the stage."""
    filled = [0] * places
    for tie in usual_date:
        filled[tie.winner] = filled[tie.loser] = 1 + max(filled[tie.first], filled[tie.second])
    length = max(filled, default=0)
    needed = [length] * places
    dates: list[list[Tie]] = [[] for _ in range(length)]
    for tie, usual in reversed(usual_date.items()):
        date = min(usual, needed[tie.winner], needed[tie.loser])
        needed[tie.first] = needed[tie.second] = date - 1
        dates[date - 1].append(tie)
    return tuple(tuple(sorted(ties, key=lambda tie: (not tie.drops, tie.winner))) for ties in dates)
