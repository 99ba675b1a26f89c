"""Whether a published decision is taken again, and what must be taken back for that."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, Literal, NamedTuple, TypeVar

from domain.errors import Refusal
from domain.league import decisions, rulings, slots, zones
from domain.league.decisions import Decision
from domain.league.entries import Finish
from domain.league.league import League
from domain.league.rounds import Phase, Round
from domain.league.season import IslandSeason
from domain.phrases import phrase, recalled

S = TypeVar("S", bound=IslandSeason)
Choice = Literal["keep", "redo", "redo-unplayed"]


class TooLateToRedo(Refusal):
    pass


def played_in(season: IslandSeason, round_: Round) -> str | None:
    """A battlefield of the round that has a player or a result. A walkover has neither."""
    fields = season.battlefields(round_.id) if round_.phase >= Phase.DRAWN else ()
    return next(
        (f.battlefield for f in fields if f.taken or (f.state == "finished" and len(f.clubs) > 1)), None
    )


def can_be_replayed(season: IslandSeason, round_: Round) -> bool:
    """With no date to miss, a match can be opened again, unless its battle is being fought."""
    fought = any(field.taken and field.state == "open" for field in season.battlefields(round_.id))
    # The clubs of a closed season have moved on, so only a round that is given its entrants could lock again.
    return not (
        round_.moments or fought or (season.closed and round_.open_entry and not season.stage(round_).cut)
    )


class Refinish(NamedTuple):
    """A closed season after a correction."""

    finishes: list[Finish]
    placed: set[str]
    changed: list[Finish]
    moving: dict[str, str] | None
    """The clubs that land on another island, and where; None if the moves stay as they were published."""


@dataclass
class Redo(Generic[S]):
    """The organiser's choice, applied to a league. `islands` gives those of a season."""

    league: League
    islands: Callable[[int], Sequence[S]]
    choice: Choice | None
    notes: list[str] = field(default_factory=list)

    def asked_about(self, season: S, of_results: bool) -> list[Decision]:
        """An adjustment holds from now on. Unlike a wrong result, it says nothing of rounds played before it."""
        made = decisions.made_by(season)
        return [d for d in made if of_results or d.kind == "moves" or not self.obstacle(season, d)]

    def choices(self, differing: Sequence[tuple[S, Decision]]) -> tuple[Choice, ...]:
        """What can be done about the decisions that would now come out otherwise."""
        possible = [not self._in_the_way(season, decision, "redo") for season, decision in differing]
        if not any(possible):
            return ("keep",) if differing else ()
        if all(possible) and any(self._in_the_way(*one, "redo-unplayed") for one in differing):
            # Only here does a redo withdraw results.
            return "keep", "redo", "redo-unplayed"
        # A round that is redone in a closed season may change its moves, which shows only afterwards.
        doubtful = any(
            d.kind != "moves" and season.closed and self._played_after(season) for season, d in differing
        )
        return "keep", "redo" if all(possible) and not doubtful else "redo-unplayed"

    def _played_after(self, season: S) -> bool:
        return any(s.closed or played_in(s, r) for s in self._after(season) for r in s.island.rounds.values())

    def _after(self, season: S) -> list[S]:
        return [s for number in self.league.seasons if number > season.number for s in self.islands(number)]

    def takes(self, season: S, decision: Decision) -> bool:
        """Whether a decision that would now come out otherwise is taken again."""
        if self.choice not in ("redo", "redo-unplayed"):
            return False
        obstacle, what = (
            self._in_the_way(season, decision, self.choice),
            phrase("the {kind} of {subject}", kind=recalled(decision.kind), subject=decision.subject),
        )
        if obstacle and self.choice == "redo":
            raise TooLateToRedo(
                "{what} cannot be redone: {obstacle}. Use --keep, or --redo-unplayed to redo only what "
                "still can be",
                what=what,
                obstacle=obstacle,
            )
        if obstacle:
            self.notes.append(phrase("{what} stays as published: {obstacle}", what=what, obstacle=obstacle))
        return not obstacle

    def _in_the_way(self, season: S, decision: Decision, choice: Choice) -> str | None:
        """Without dates, a match that was played can be opened again, if the organiser asks for all to be redone."""
        obstacle = self.obstacle(season, decision)
        if not obstacle or decision.kind == "moves" or season.dated:
            return obstacle
        resting = self.resting_on(season, decision)
        spared = choice == "redo-unplayed" and any(played_in(*pair) for pair in resting)
        return obstacle if spared or not all(can_be_replayed(*pair) for pair in resting) else None

    def obstacle(self, season: S, decision: Decision) -> str | None:
        resting = self.resting_on(season, decision)
        return obstacle_in(resting, [other.number for other, _ in resting if other.closed])

    def resting_on(self, season: S, decision: Decision) -> list[tuple[S, Round]]:
        """The rounds that would have to be done again."""
        if decision.kind == "moves":
            ways = self._relandings(season, decisions.by_the_rules(season, decision))
            touched = {name for pair in ways.values() for name in pair}
            rounds = [
                (s, r) for s in self._after(season) if s.rules.id in touched for r in s.island.rounds.values()
            ]
        else:
            own = [] if decision.kind == "routes" else [season.island.rounds[decision.subject]]
            rounds = [(season, round_) for round_ in (*own, *season.island.depending_on([decision.subject]))]
            reached = {round_.id for _, round_ in rounds} | {decision.subject}
            for other in (
                other for other in self.islands(season.number) if season.rules.id in other.rules.reads
            ):
                fed = [
                    r
                    for r in other.island.rounds.values()
                    if any(o.id in reached for o in slots.elsewhere(other, r))
                ]
                rounds += [(other, r) for r in (*fed, *other.island.depending_on(r.id for r in fed))]
        return [(other, round_) for other, round_ in rounds if round_.phase >= Phase.LOCKED]

    def refinish(self, season: S, redone: bool) -> Refinish:
        """Final ranks and their rewards always follow the table; moves and theirs only when they are redone."""
        published, (ranked, placed) = season.finishes(), zones.finishes(season)
        others = [finish for finish in ranked if finish.to != published[finish.club].to]
        moving = None
        if redone and others and self.takes(season, Decision("moves", season.id)):
            ways = self._relandings(season, {finish.club: finish.to for finish in ranked})
            moving = {club: island for club, (_, island) in ways.items()}
        else:
            ranked = [replace(published[finish.club], rank=finish.rank) for finish in ranked]
        return Refinish(ranked, placed, [f for f in ranked if f != published[f.club]], moving)

    def _relandings(self, season: S, to: Mapping[str, str]) -> dict[str, tuple[str, str]]:
        """If its clubs went `to` these islands: those that would start the next season elsewhere, from and to."""
        made = season.rulings()
        # A merge may join clubs of two islands.
        islands = self.islands(season.number) if made else [season]
        published = {club: finish.to for one in islands for club, finish in one.finishes().items()}
        was, now = (
            rulings.landings(self.league, season.number + 1, ways, made)
            for ways in (published, published | dict(to))
        )
        return {
            club: (was[club], now[club])
            for club in dict.fromkeys([*to, *now])
            if was.get(club) != now.get(club)
        }


def obstacle_in(resting: Iterable[tuple[IslandSeason, Round]], closed: Sequence[int]) -> str | None:
    """Why these rounds cannot be done again, if one was played or some seasons have `closed`."""
    if played := next(filter(None, (played_in(*pair) for pair in resting)), None):
        return phrase("{played}, which depends on it, has a player or a result", played=played)
    return phrase("season {season}, which depends on it, has closed", season=closed[0]) if closed else None
