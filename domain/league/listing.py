"""A published list gives a round robin or a Swiss its matches. This says which field and round each belongs to."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from math import comb

from domain.errors import Refusal
from domain.league import entering
from domain.league.plans import Listed, ListedMatch, RoundPlan, round_id
from domain.league.rounds import Phase, Round
from domain.league.rulebook import IslandRules, Stage
from domain.league.schedule import format_of
from domain.league.scoring import Report
from domain.league.season import IslandSeason

MOST_ROUNDS = 2_000
_NUMBER = re.compile(r"(?<!\d)(?<!of )(?<!last )(?<!/)([1-9]\d{0,2})(?![\d/])", re.IGNORECASE)


class ListDoesNotFit(Refusal):
    pass


@dataclass(frozen=True, eq=False)
class Item:
    """A match, as a list tells it."""

    clubs: tuple[str, str]
    times: tuple[datetime, datetime] | None = None
    name: str | None = None
    """Of its round."""
    reports: dict[str, Report] | None = None
    """None until it is played."""

    @property
    def match(self) -> ListedMatch:
        return ListedMatch(clubs=self.clubs, times=self.times)


def before_any(season: int, island: IslandRules) -> list[RoundPlan]:
    """What is listed of an island until its list comes. A bracket's rounds are the rules' to make."""
    return [
        _rest(season, island.id, stage.id, group)
        for stage in island.stages
        for group in stage.groups or (None,)
        if not stage.knockout
    ]


def so_far(season: IslandSeason) -> list[RoundPlan]:
    """What is listed of an island. A field that a correction has taken matches from waits for its list again."""
    rounds, found = season.island.rounds, {plan.round: plan for plan in season.island.listed}
    for plan in [plan for plan in found.values() if plan.matches and rounds[plan.round].phase < Phase.LOCKED]:
        first, clubs = rounds[str(plan.follows)], {club for match in plan.matches for club in match.clubs}
        fixed = first.phase >= Phase.LOCKED and not entering.takes_anyone(season.stage(first))
        if fixed and clubs - season.gone() - season.entered([first.id]):
            rest = _rest(season.number, season.rules.id, plan.stage, plan.group)
            found[rest.round] = rest
    return list(found.values())


def _rest(season: int, island: str, stage: str, group: str | None) -> RoundPlan:
    return _plan(season, island, stage, group, 1, Listed(awaited=True), "unlisted")


def _plan(
    season: int,
    island: str,
    stage: str,
    group: str | None,
    week: int,
    listed: Listed,
    *parts: int | str | None,
) -> RoundPlan:
    name = round_id(season, island, stage, group, *parts)
    return RoundPlan(round=name, stage=stage, week=week, moments=None, group=group, listed=listed)


class Field:
    """The clubs of a stage or group that have been fixed, the matches that they have, and those that they gain."""

    def __init__(self, season: IslandSeason, first: Round) -> None:
        self.season, self.first, self.stage = season, first, season.stage(first)
        self.rounds = [round_ for round_ in season.island.of_field(first) if round_ is not first]
        anyone = entering.takes_anyone(self.stage)
        self.clubs = {tally.club for tally in season.tallies()} if anyone else season.entered([first.id])
        self.new: list[Item] = []
        self._met, self._played = Counter[frozenset[str]](), Counter[str]()
        self._weeks: dict[str, int] = {}
        self._busy = defaultdict[int, set[str]](set)
        for round_ in self.rounds:
            if round_.plan.listed and round_.plan.listed.name:
                self._weeks[round_.plan.listed.name] = round_.week
            for _, clubs in season.pairings(round_.id):
                self._count(clubs)
                self._busy[round_.week].update(clubs)

    def _count(self, clubs: Collection[str]) -> None:
        self._met[frozenset(clubs)] += 1
        self._played.update(clubs)

    @property
    def size(self) -> int:
        return self._met.total()

    @property
    def needs(self) -> int:
        """How many matches its format has."""
        named = self._played.keys() if self._played and entering.takes_anyone(self.stage) else self.clubs
        clubs = len(named - self.season.gone())
        if self.stage.format == "swiss":
            return format_of(self.stage).rounds(clubs) * (clubs // 2)
        return self.stage.legs * comb(clubs, 2)

    def lacks(self, item: Item) -> bool:
        """Whether its format has a place for this meeting."""
        if self.stage.format == "swiss":
            return max(self._played[c] for c in item.clubs) < format_of(self.stage).rounds(len(self.clubs))
        return self._met[frozenset(item.clubs)] < self.stage.legs

    def take(self, item: Item) -> None:
        self.new.append(item)
        self._count(item.clubs)

    def awaits_more(self, complete: bool | None) -> bool:
        """Too few matches, and all of them played, are the results so far. So they stay, until there are enough."""
        if complete is not None:
            return not complete
        waited = any(round_.plan.awaited for round_ in self.rounds)
        # A list of unplayed matches is taken as whole, but a Swiss is published a round at a time.
        waited = self.stage.format == "swiss" or (waited and not (self.new and self.size == len(self.new)))
        return self.size < self.needs and (waited or (bool(self.new) and all(i.reports for i in self.new)))

    def plans(self, complete: bool | None) -> Iterator[RoundPlan]:
        """A club has one match in a round, and a drawn round takes no more, so a week may have several rounds."""
        yield from (round_.plan for round_ in self.rounds if not round_.plan.awaited)
        parts = defaultdict[tuple[int, str | None], list[list[Item]]](list)
        for item in self.new:
            own = parts[self._week_of(item), item.name]
            part = next((p for p in own if not any(c in i.clubs for i in p for c in item.clubs)), None)
            own.append([item]) if part is None else part.append(item)
        numbers = Counter(round_.week for round_ in self.rounds if round_.plan.matches)
        if numbers.total() + sum(map(len, parts.values())) > MOST_ROUNDS:
            raise ListDoesNotFit(
                "a list holds up to {most:,} rounds; import one season at a time", most=MOST_ROUNDS
            )
        where = self.season.number, self.season.rules.id, self.stage.id, self.first.plan.group
        for (week, name), own in parts.items():
            for part in own:
                numbers[week] += 1
                listed = Listed(name=name, matches=tuple(item.match for item in part))
                yield _plan(*where, week, listed, week, f"p{numbers[week]}" if numbers[week] > 1 else None)
        if self.awaits_more(complete):
            yield _rest(*where)

    def _week_of(self, item: Item) -> int:
        """The number in its round's name, unless that starts again. With no name, the first that both have free."""
        if item.name is None:
            week = next(w for w in count(self.first.week) if self._busy[w].isdisjoint(item.clubs))
        elif (week := self._weeks.get(item.name, 0)) == 0:
            week = int([0, *_NUMBER.findall(item.name)][-1])
            if week < self.first.week or not self._busy[week].isdisjoint(item.clubs):
                week = (
                    max([self.first.week - 1, *self._weeks.values(), *filter(self._busy.get, self._busy)]) + 1
                )
            self._weeks[item.name] = week
        self._busy[week].update(item.clubs)
        return week


def fields_of(season: IslandSeason) -> list[Field]:
    """Those that can still gain matches: they are fixed, and nothing has yet followed from their results."""
    island = season.island
    moved_on = {name for r in island.rounds.values() if r.phase >= Phase.LOCKED for name in r.plan.after}
    firsts = (r for r in island.rounds.values() if r.plan.seeding and r.phase >= Phase.LOCKED)
    return [
        Field(season, first)
        for first in firsts
        if first.plan.listed and not season.stage(first).knockout and first.id not in moved_on
    ]


def field_for(fields: Sequence[Field], item: Item) -> Field | None:
    """The first that lacks this meeting. One too many is for a later stage or, if there is none, an extra."""
    theirs = [field for field in fields if field.clubs.issuperset(item.clubs)]
    lacking = next((field for field in theirs if field.lacks(item)), None)
    return lacking or next((field for field in theirs if _is_last(field.season, field.stage)), None)


def _is_last(season: IslandSeason, stage: Stage) -> bool:
    return season.island.of_stage(stage.id)[0].week == max(
        season.island.of_stage(other.id)[0].week
        for other in season.rules.stages
        if season.island.of_stage(other.id)
    )
