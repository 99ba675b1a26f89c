"""A league of cohorts on paper: what the rules make of the scores that a caller was told had counted."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor, inf

from tests.simulation.checks.ledger import earned


@dataclass
class Score:
    id: str
    club: str
    points: Decimal
    taken: datetime | None = None
    taken_back: datetime | None = None

    def stands(self, as_of: datetime | None) -> bool:
        if as_of is None:
            return not self.taken_back
        return self.taken <= as_of and not (self.taken_back and self.taken_back <= as_of)


@dataclass
class Cohort:
    season: int
    name: str
    rules: dict
    """Its island's."""
    seats: list[str] = field(default_factory=list)
    scores: list[Score] = field(default_factory=list)
    moves: dict[str, str] = field(default_factory=dict)
    """As published."""
    rosters: dict[str, list[str]] = field(default_factory=dict)
    held: Counter = field(default_factory=Counter)
    """By kind of reward, club, member and item."""
    forfeited: set[tuple[str, str]] = field(default_factory=set)
    """Kinds of reward, and the clubs or members who get no more of them."""
    banned: Collection[str] = ()
    """At the close."""

    @property
    def island(self) -> str:
        return self.rules["id"]

    def table(self, as_of: datetime | None = None) -> dict[str, Decimal]:
        """The best first. Equal totals go by who reached theirs first."""
        combine = {"sum": sum, "best": max, "latest": lambda all_: all_[-1]}
        total_of = combine[self.rules["stages"][0].get("combine", "sum")]
        own, totals, reached = defaultdict(list), {}, {}
        for turn, score in enumerate(score for score in self.scores if score.stands(as_of)):
            own[score.club].append(score.points)
            if (total := total_of(own[score.club])) != totals.get(score.club):
                totals[score.club], reached[score.club] = total, turn
        return {club: totals[club] for club in sorted(totals, key=lambda c: (-totals[c], reached[c]))}

    def ways(self, gone: Collection[str] = (), banned: Collection[str] = ()) -> dict[str, str]:
        """Where the table sends whom. A ban passes on a place at the top, but saves nobody at the bottom."""
        order, ways = list(self.table()), dict[str, str]()
        full = Fraction(len(order), self.rules["stages"][0]["size"])
        for move in self.rules["moves"]:
            left = [club for club in order if club not in ways]
            if "top" in move:
                going = [c for c in left if c not in gone and c not in banned][: ceil(move["top"] * full)]
            else:
                going = [c for c in left[::-1][: floor(move.get("bottom", 0) * full)] if c not in gone]
            ways |= dict.fromkeys(going, move["to"])
        return ways

    def forfeit(self, whose: Collection[str]) -> None:
        self.forfeited |= {(kind, who) for kind in ("rank", "move") for who in whose}

    def claw_back(self, who: str) -> None:
        self.forfeit([who])
        self.held = Counter({debt: amount for debt, amount in self.held.items() if who not in debt[1:3]})

    def pay(self, banned: Collection[str] = ()) -> None:
        """The banned get nothing new, then or later, and keep what they hold only while just that is owed."""
        owed = Counter()
        for debt, amount in self._debts():
            owed[debt] += amount
        for debt in [debt for debt in owed if owed[debt] != self.held[debt]]:
            kind, *receivers, _ = debt
            self.forfeited |= {(kind, who) for who in receivers if who in banned}
            if any((kind, who) in self.forfeited for who in receivers):
                del owed[debt]
        self.held = owed

    def _debts(self) -> Iterator[tuple[tuple, int]]:
        ranks = {club: rank for rank, club in enumerate(self.table(), 1)}
        due = [("rank", club, self.rules.get("rewards", ())) for club in ranks]
        for move in (move for move in self.rules["moves"] if "idle" not in move):
            due += [("move", c, move.get("rewards", ())) for c, to in self.moves.items() if to == move["to"]]
        for kind, club, rewards in due:
            for debt, amount in earned(rewards, ranks.get(club, 1), club, self.rosters.get(club, ())):
                yield (kind, *debt), amount


class Model:
    def __init__(self, book: dict) -> None:
        self.book, self.season = book, 1
        self.islands: dict[str, str] = {}
        """Where each player is today."""
        self.cohorts: list[Cohort] = []
        self.dropped: dict[tuple[int, str], tuple[str, str]] = {}
        """By season and player: from where, and to where."""
        self._idle = Counter[str]()
        self._seats: dict[tuple[int, str], Cohort] = {}
        self._filling: dict[tuple, Cohort] = {}
        self._scores = Counter[int]()

    def rules_for(self, club: str) -> dict:
        lowest = self.book["islands"][0]
        return next((i for i in self.book["islands"] if i["id"] == self.islands.get(club)), lowest)

    def of_season(self, number: int) -> list[Cohort]:
        return [cohort for cohort in self.cohorts if cohort.season == number]

    def cohort_of(self, club: str, season: int) -> Cohort | None:
        return self._seats.get((season, club))

    def count(
        self, club: str, points: Decimal, lane: object = None, now: datetime | None = None
    ) -> tuple[Cohort, Score]:
        """`lane` is the region or the band of ratings, where cohorts go by those."""
        rules, season = self.rules_for(club), self.season
        stage, self.islands[club] = rules["stages"][0], rules["id"]
        if not (cohort := self.cohort_of(club, season)):
            cohort = self._filling.get(place := (season, rules["id"], lane))
            if not cohort or len(cohort.seats) == stage["size"]:
                self._filling[place] = cohort = Cohort(season, f"C{len(self.of_season(season)) + 1}", rules)
                self.cohorts.append(cohort)
            cohort.seats.append(club)
            self._seats[season, club] = cohort
        self._scores[season] += 1
        points = min(points, stage.get("cap", inf))
        cohort.scores.append(score := Score(f"S{season}-{self._scores[season]}", club, points, now))
        return cohort, score

    def close(
        self, gone: Collection[str] = (), banned: Collection[str] = (), rosters: dict | None = None
    ) -> None:
        for club, island in self.islands.items():
            self._idle[club] = 0 if self.cohort_of(club, self.season) else self._idle[club] + 1
            for move in self.rules_for(club)["moves"] if club not in gone else ():
                if self._idle[club] >= move.get("idle", inf):
                    self.dropped[self.season, club] = island, move["to"]
                    self.islands[club], self._idle[club] = move["to"], 0
        for cohort in self.of_season(self.season):
            cohort.moves, cohort.rosters = cohort.ways(gone, banned), rosters or {}
            cohort.banned = banned
            cohort.forfeit(banned)
            cohort.pay()
            self.islands |= cohort.moves
        self.season += 1

    def moves(self) -> dict[tuple[int, str], tuple[str, str]]:
        return self.dropped | {
            (c.season, club): (c.island, to) for c in self.cohorts for club, to in c.moves.items()
        }

    def grants(self) -> dict[tuple, int]:
        """Net, by source, club, member and item."""
        return {
            (f"S{cohort.season}-{cohort.island}-{cohort.name}.{kind}", *debt): amount
            for cohort in self.cohorts
            for (kind, *debt), amount in cohort.held.items()
        }
