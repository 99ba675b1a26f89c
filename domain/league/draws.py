"""Who meets whom: a round's entrants become matches, or battlefields."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import TypeVar

from domain.amounts import ZERO
from domain.chance import Dice
from domain.league import draw_rules, ratings, stage_tables
from domain.league.pairing import Pairing, PastRound, Played
from domain.league.rounds import Round
from domain.league.schedule import format_of
from domain.league.season import IslandSeason
from domain.league.table import by_seed
from domain.plugins import is_plugin

T = TypeVar("T")


@dataclass
class _Asked:
    """A `Draw`, which reads only what it is asked for. What it gives out is the asker's own to change."""

    _season: IslandSeason
    _round: Round
    clubs: tuple[str, ...]
    size: int
    rounds: int
    _seeds: Callable[[], Mapping[str, int]]

    @cached_property
    def seeds(self) -> Mapping[str, int]:
        return self._seeds()

    @cached_property
    def past(self) -> list[list[dict[str, int | None]]]:
        found = []
        for other in _earlier(self._season, self._round):
            places = {entry.club: entry.place for entry in self._season.placings(other.id)}
            found.append([{c: places.get(c) for c in clubs} for _, clubs in self._season.pairings(other.id)])
        return found

    @cached_property
    def table(self) -> dict[str, Decimal]:
        return _points(self._season, self._round, list(self.clubs))

    @cached_property
    def regions(self) -> dict[str, str | None]:
        known = self._season.regions(self.clubs)
        return {club: known.get(club) for club in self.clubs}

    @cached_property
    def ratings(self) -> dict[str, float]:
        return ratings.levels(self._season.ratings_before(self._round.week, self.clubs), self.clubs)

    @cached_property
    def powers(self) -> dict[str, Decimal]:
        known = self._season.powers(self._round.id)
        return {club: known.get(club, ZERO) for club in self.clubs}

    @cached_property
    def _dice(self) -> Dice:
        return self._season.dice(self._round.id)

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return self._dice.shuffled(items)


def draw(season: IslandSeason, round_: Round) -> list[Pairing]:
    stage, field = season.stage(round_), season.entrants(round_.id)
    if round_.plan.tie:
        return [Pairing(round_.plan.tie, tuple(field))] if len(field) == 2 else []
    if listed := round_.plan.listed:
        present = set(field)
        return [Pairing(listed.name or "", m.clubs) for m in listed.matches if present.issuperset(m.clubs)]
    if not field:
        return []
    if stage.format == "swiss":
        return _swiss(season, round_, field)
    if stage.head_to_head:
        seeded, past = stage_so_far(season, round_)
        over = len(past) >= format_of(stage).rounds(len(seeded))
        return [] if over else format_of(stage).pair(seeded, past, dict.fromkeys(field, ZERO))
    tallies, rounds = list(season.seedings(field)), len(season.island.of_field(round_))
    seeds = {tally.club: tally.seed for tally in tallies if tally.seed}
    asked = _Asked(season, round_, tuple(field), stage.size, rounds, lambda: seeds)
    groups = draw_rules.groups_by(stage.draw, asked)
    keys = {tally.club: by_seed(tally) for tally in tallies}
    return [Pairing("", tuple(sorted(group, key=keys.__getitem__))) for group in groups]


def _swiss(season: IslandSeason, round_: Round, field: list[str]) -> list[Pairing]:
    stage, earlier = season.stage(round_), _earlier(season, round_)
    seeded = season.entrants(round_.plan.follows or round_.id)
    rounds = format_of(stage).rounds(len(seeded))
    if len(earlier) >= rounds:
        return []

    def seeds() -> dict[str, int]:
        late = (club for other in (*earlier, round_) for club in season.entrants(other.id))
        return {club: seed for seed, club in enumerate(dict.fromkeys([*seeded, *late]), 1)}

    name = stage.draw if is_plugin(stage.draw) else "balanced-swiss" if stage.balance_sides else "swiss"
    asked = _Asked(season, round_, tuple(field), 2, rounds, seeds)
    return [Pairing("", clubs) for clubs in draw_rules.groups_by(name, asked, byes=1)]


def _points(season: IslandSeason, round_: Round, field: list[str]) -> dict[str, Decimal]:
    """In the order of the table that the draw goes by."""
    stage = season.stage(round_)
    if stage.format != "swiss" or not season.rules.goes_by_own_tables(stage):
        return {tally.club: tally.points for tally in season.table_before(round_.week, field)}
    rows = stage_tables.of_stage(season, stage, round_.week)[round_.plan.group]
    points, wanted = {row.tally.club: row.tally.points for row in rows}, set(field)
    # The first round goes by the stage's own seeding, which a cut may have given it.
    return {club: points[club] for club in (points if _earlier(season, round_) else field) if club in wanted}


def _earlier(season: IslandSeason, round_: Round) -> list[Round]:
    return [other for other in season.island.of_field(round_) if other.week < round_.week]


def stage_so_far(season: IslandSeason, round_: Round) -> tuple[list[str], list[PastRound]]:
    """A head-to-head stage's seeding, and its rounds before this one as they were published."""
    stage, earlier = season.stage(round_), _earlier(season, round_)
    seeded = season.entrants(round_.plan.follows or round_.id)
    if format_of(stage).independent:
        return seeded, [PastRound(frozenset(), ())] * len(earlier)
    return seeded, [as_played(season, other, season.won(other.id)) for other in earlier]


def as_played(season: IslandSeason, round_: Round, won: Mapping[str, bool]) -> PastRound:
    """`won` has every club that was present. A match has two clubs, or one for a bye."""
    matches = [
        Played(label, tuple(pair), pair[0] if won[pair[0]] else pair[-1] if won[pair[-1]] else None)
        for label, pair in season.pairings(round_.id)
    ]
    return PastRound(frozenset(won), tuple(matches))
