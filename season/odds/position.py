"""An island's season so far, apart from any database, and how it can end."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain.league import entering, table
from domain.league.in_memory import Record, SeasonInMemory
from domain.league.island import Island
from domain.league.plans import Draft
from domain.league.ratings import Measures
from domain.league.rounds import Phase, Round
from domain.league.rulebook import IslandRules, Scoring, Stage
from domain.league.season import Adjustment
from domain.league.table import Meeting, Tally

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
NEVER = 10**9
"""A week after every round."""


@dataclass
class Position:
    season: int
    rules: IslandRules
    scoring: Scoring
    tallies: list[Tally]
    """Today's, by seed. Every array of clubs is in this order."""
    regions: Mapping[str, str | None] = field(default_factory=dict)
    gone: frozenset[str] = frozenset()
    records: dict[str, Record] = field(default_factory=dict)
    lengths: dict[str, int] = field(default_factory=dict)
    """How many clubs each head-to-head stage locked with, which fixed its number of rounds."""
    banned: frozenset[str] = frozenset()
    """Those of `gone` that have not disbanded. Futures take their bans to last the season."""
    left: frozenset[str] = frozenset()
    """Those of `gone` that were placed on another island. They are in earlier rounds, but not in the table."""
    merged: frozenset[str] = frozenset()
    """Those of `gone` whose moves still count."""
    grouped: Mapping[str, str] = field(default_factory=dict)
    """The groups that the organiser gave."""
    measures: Measures = field(default_factory=Measures)
    """Only for draws by rating or power."""
    dated: bool = True
    listed: bool = False
    late: Mapping[str, Collection[int]] = field(default_factory=dict)
    """By stage, the seats that late entrants took."""
    adjusted: Sequence[Adjustment] = ()
    stored: Island | None = None
    """Its rounds, unless they are to be laid out from the rulebook."""
    linked: Mapping[str, "Position"] = field(default_factory=dict, repr=False, compare=False)
    """The islands that share a play-off with it, and itself. Their futures are played together."""

    @cached_property
    def clubs(self) -> list[str]:
        return [tally.club for tally in self.tallies]

    @cached_property
    def index(self) -> dict[str, int]:
        return {club: at for at, club in enumerate(self.clubs)}

    def mask(self, clubs: Iterable[str]) -> Mask:
        found = np.zeros(len(self.clubs), bool)
        found[[self.index[club] for club in clubs]] = True
        return found

    @cached_property
    def drafts(self) -> list[Draft]:
        plans = (round_.plan for round_ in self.today.island.rounds.values())
        return [plan.draft(self.rules.stage(plan.stage)) for plan in plans]

    @property
    def together(self) -> list["Position"]:
        return list(self.linked.values()) or [self]

    @property
    def over(self) -> bool:
        return all(one.week == NEVER for one in self.together)

    def settled(self, draft: Draft) -> bool:
        return draft.round in self.records and self.records[draft.round].ways is not None

    @cached_property
    def week(self) -> int:
        """The first week that has a round unsettled. Futures are played from its start."""
        return min((draft.week for draft in self.drafts if not self.settled(draft)), default=NEVER)

    @cached_property
    def today(self) -> SeasonInMemory:
        """As the rules see it. It shares the tallies and records, so it is only to be asked."""
        return self.together[0]._seasons[self.rules.id]

    @cached_property
    def _seasons(self) -> dict[str, SeasonInMemory]:
        seasons = {
            one.rules.id: SeasonInMemory(
                **one.terms(),
                clubs=dict(zip(one.clubs, one.tallies, strict=True)),
                records=one.records,
                planned=one.stored and copied(one.stored),
            )
            for one in self.together
        }
        for season in seasons.values():
            season.neighbours = seasons if self.linked else {}
        # Clubs may have come or gone since a stage that is yet to lock was planned.
        rounds = ((season, r) for season in seasons.values() for r in season.island.rounds.values())
        if any(r.phase < Phase.LOCKED and entering.opens_a_stage(season, r) for season, r in rounds):
            for season in [*seasons.values()] * len(seasons):
                season.lay_out()
        return seasons

    def terms(self) -> dict[str, Any]:
        """What today's season and every future one are given alike."""
        return {
            "number": self.season,
            "rules": self.rules,
            "scoring": self.scoring,
            "homes": self.regions,
            "disbanded": self.gone,
            "lengths": dict(self.lengths),
            "suspended": self.banned,
            "left": self.left,
            "absorbed": self.merged,
            "grouped": self.grouped,
            "measures": self.measures,
            "dated": self.dated,
            "listed": self.listed,
            "late": self.late,
            "adjusted": self.adjusted,
        }

    def meetings_before(self, week: int) -> Sequence[Meeting]:
        later = [draft.round for draft in self.drafts if draft.week >= week]
        return self.today.meetings(later) if table.needs_meetings(self.rules.table) else []

    @cached_property
    def goes_by_weeks_out(self) -> bool:
        """Whether the week and place in which a club went out are all there is to its progress."""
        return not any(s.for_lower_places or s.third_place for s in self.rules.stages) and not any(
            t.struck for t in self.tallies
        )

    def barring(self, draft: Draft) -> list[str]:
        return entering.barring(self.today, self.today.island.rounds[draft.round])

    @cached_property
    def goal(self) -> Stage | None:
        """The last stage that a club must qualify for."""
        stages = (draft.stage for draft in reversed(self.drafts) if not draft.stage.beside)
        return next((s for s in stages if s.enter in ("table", "routes") or s.from_outside), None)


class _Indexed(Island):
    """Its rounds change only all at once, so it looks through them once for each time that they are laid out."""

    _of: dict[str, Round] | None = None

    def following(self, round_: Round) -> list[Round]:
        if self._of is not self.rounds:
            self._of, self._following = self.rounds, defaultdict[tuple[str, str], list[Round]](list)
            for other in self.rounds.values():
                for name in dict.fromkeys(other.plan.after):
                    self._following[other.plan.stage, name].append(other)
        return self._following[round_.plan.stage, round_.id]


def copied(island: Island) -> Island:
    """One whose rounds can be played."""
    rounds = {name: replace(round_) for name, round_ in island.rounds.items()}
    return _Indexed(
        island.name, season=island.season, island=island.island, table=island.table, rounds=rounds
    )


class Endings(NamedTuple):
    """How some futures ended: a row for each, and a column for each club."""

    rank: Ints
    move: Ints
    """Which of the island's moves takes the club, or -1."""
    placed: Mask
    """It took a place that counts in the table."""
    entered: dict[str, Mask]
    """By stage."""
    places: dict[str, Ints]
    """By stage: how often each place was taken in the weeks played, over all these futures."""
    meetings: dict[str, tuple[Ints, Ints]]
    """Of a single future, by round: each club's battlefield and its place there, or 0."""
