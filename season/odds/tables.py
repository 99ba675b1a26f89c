"""The tallies of many futures at once, and the tables that they make."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from domain.league import table
from domain.league.table import Meeting, Tally
from season.odds.arrays import Whole, order_by, pick, seats_in
from season.odds.position import NEVER, Ints, Mask, Position

# These compare clubs by more than one number, so they are worked out only for the clubs that are level.
_COSTLY = ("countback", "head-to-head")
RESTATED = ("points", "wins", "difference", "score", "progress", *_COSTLY, "seed", "shared")
"""The tie-breaks that are written again here, in arrays. A table with any other is played by the real rules."""


class Units(NamedTuple):
    """Points and scores are whole numbers of 10 ** -decimals, so that they stay exact."""

    points: int
    score: int


def whole(value: Decimal | None, decimals: int) -> int:
    return int(value.scaleb(decimals)) if value else 0


class Results(NamedTuple):
    """One round. Place 0 is none."""

    place: Ints
    score: Ints
    points: Ints
    opponent: Ints | None = None
    """In a round of matches; a club that had none faces itself."""


class Start:
    """The tallies that every future starts from."""

    def __init__(self, position: Position, units: Units) -> None:
        tallies = position.today.tallies_before(position.week, position.clubs)
        figures = [
            (
                *(whole(t.points, units.points), whole(t.score, units.score), whole(t.against, units.score)),
                *(t.played, t.wins, t.lifts, *(t.out or (NEVER, 0))),
            )
            for t in tallies
        ]
        self.figures = np.array(figures, np.int64).T
        taken = [[place for place, times in t.places.items() for _ in range(times)] for t in tallies]
        most = max(1, *map(len, taken))
        self.places = np.array([own + [NEVER] * (most - len(own)) for own in taken], np.int64)
        self.meetings: dict[tuple[int, int], list[tuple[int, ...]]] = defaultdict(list)
        for m in position.meetings_before(position.week):
            self.meetings[position.index[m.club], position.index[m.opponent]].append(
                (whole(m.points, units.points), whole(m.score, units.score), whole(m.against, units.score))
            )


class Tallies:
    def __init__(self, start: Start, rules: Sequence[str], futures: int) -> None:
        self._start, self._rules = start, [rule for rule in rules if rule not in ("seed", "shared")]
        self._shares = "shared" in rules
        figures = np.repeat(start.figures[:, None, :], futures, axis=1)
        self.points, self.score, self.against, self.played, self.wins = figures[:5]
        self.lifts, self.out_week, self.out_place = figures[5:]
        self._rounds: list[Results] = []

    def count(self, results: Results) -> None:
        place, score, points, opponent = results
        self._rounds.append(results)
        self.points += points
        self.score += score
        if opponent is None:
            self.played += place > 0
            self.wins += place == 1
            return
        met = opponent != np.arange(place.shape[1])
        self.played += met
        self.against += pick(score, opponent) * met
        self.wins += (place == 1) & (pick(place, opponent) != 1)

    def put_out(self, clubs: Mask, week: int, place: Ints) -> None:
        self.out_week[clubs] = week
        np.copyto(self.out_place, place, where=clubs)

    def placed(self) -> Mask:
        found = np.broadcast_to(self._start.places[:, 0] < NEVER, self.points.shape)
        for results in self._rounds:
            found = found | (results.place > 0)
        return found

    def before(self, week: int) -> Ints:
        """The order that this week's cuts and draws go by."""
        return self._sorted(week, [])[0]

    def final(self, left: Mask) -> tuple[Ints, Ints]:
        """The order, and each club's rank. The clubs that have `left` the table come last."""
        order, level = self._sorted(NEVER, [left, self.lifts == 0] if left.any() else [self.lifts == 0])
        seats = seats_in(order)
        if self._shares:
            seats = pick(np.maximum.accumulate(np.where(level, 0, np.arange(order.shape[1])), axis=1), seats)
        return order, seats + 1

    def _keys(self, rule: str, week: int) -> list[Ints]:
        if rule == "progress":
            out = self.out_week < week
            return [
                np.where(out, -self.out_week, -int(self.out_week[out].max(initial=0)) - 1),
                self.out_place * out,
            ]
        if rule == "difference":
            return [self.against - self.score]
        return [-{"points": self.points, "wins": self.wins, "score": self.score}[rule]]

    def _sorted(self, week: int, first: list[Mask]) -> tuple[Ints, Mask]:
        """The order, and which of its rows are level with the one before."""
        cheap = next((at for at, rule in enumerate(self._rules) if rule in _COSTLY), len(self._rules))
        keys: list[Whole] = [*first, *(key for rule in self._rules[:cheap] for key in self._keys(rule, week))]
        order = order_by(*keys or [np.zeros_like(self.points)])
        level = np.ones(order.shape, bool)
        level[:, 0] = False
        for lined_up in (pick(key, order) for key in keys):
            level[:, 1:] &= lined_up[:, 1:] == lined_up[:, :-1]
        for rule in self._rules[cheap:]:
            self._break_ties(rule, week, order, level)
        return order, level

    def _break_ties(self, rule: str, week: int, order: Ints, level: Mask) -> None:
        at = np.nonzero(level | np.roll(level, -1, axis=1))
        future, club, group = at[0], order[at], np.cumsum(~level[at])
        if not len(club):
            return
        if rule == "countback":
            # Most firsts, then most seconds: the same as comparing each club's places, best first.
            later = [results.place[future, club] for results in self._rounds]
            places = np.column_stack([self._start.places[club], *later])
            keys = np.sort(np.where(places > 0, places, NEVER)).T
        elif rule == "head-to-head":
            starts = np.flatnonzero(~level[at])
            tied = zip(future[starts], np.split(club, starts[1:]), strict=True)
            keys = np.array([[rank for one, clubs in tied for rank in self._among(one, clubs.tolist())]])
        else:
            keys = np.array([key[future, club] for key in self._keys(rule, week)])
        again = np.lexsort((*keys[::-1], group))
        order[at], keys = club[again], keys[:, again]
        level[at] &= np.all(keys == np.roll(keys, 1, axis=1), axis=0)

    def _among(self, future: int, clubs: list[int]) -> list[int]:
        """The ranks of level clubs by their matches with each other. It is rare enough to leave to the real rule."""
        met = [(a, b, *one) for a in clubs for b in clubs for one in self._start.meetings.get((a, b), ())]
        for _, score, points, opponent in self._rounds:
            for a in clubs if opponent is not None else ():
                if opponent is not None and (b := int(opponent[future, a])) != a and b in clubs:
                    met.append((a, b, int(points[future, a]), int(score[future, a]), int(score[future, b])))
        meetings = [Meeting(str(a), str(b), 1, Decimal(p), Decimal(s), Decimal(c)) for a, b, p, s, c in met]
        rows = table.rank([Tally(str(club), "") for club in clubs], ("head-to-head", "shared"), meetings)
        ranks = {row.tally.club: row.rank for row in rows}
        return [ranks[str(club)] for club in clubs]
