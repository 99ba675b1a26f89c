"""The end of a cohort: its final ranks, who moves, and who is owed what."""

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from dataclasses import replace
from decimal import Decimal

from domain.events import added
from domain.league.cohorts import Cohort, Zoning
from domain.league.entries import Finish
from domain.league.ledger import Owed
from domain.league.notation import ranks
from domain.league.rewards import multiplied, owe
from domain.league.rounds import IslandEvent
from domain.league.rulebook import IslandRules


class CohortFinished(IslandEvent, topic="cohort.finished.v1"):
    """In place of anything recorded for it before. The first of a cohort also takes its players where they go."""

    cohort: int
    clubs: tuple[str, ...]
    """The best first."""
    moves: tuple[Finish, ...]
    """Of those whom a move took."""
    rosters: dict[str, int] = added({})
    """Those at the close, where rewards go to members."""
    reason: str | None = added(None)
    """Given when a correction records it again."""
    unmoved: tuple[str, ...] = added(())
    """Then, all the others whom it names or has named."""

    def concerns(self) -> Iterable[str]:
        """The first is found through the cohort, which saves indexing it for every player."""
        return self.clubs if self.reason else ()


class IdleMoved(IslandEvent, topic="island.idle_moved.v1"):
    """These have not scored for as many seasons as the island's move `zone` allows."""

    to: str
    zone: int
    clubs: tuple[str, ...]

    def concerns(self) -> Iterable[str]:
        return self.clubs


def moves_of(rules: IslandRules, cohort: Cohort, zones: Sequence[int | None]) -> tuple[Finish, ...]:
    return tuple(
        Finish(club=club, rank=rank, to=rules.moves[zone].to, zone=zone)
        for rank, (club, zone) in enumerate(zip(cohort.clubs, zones, strict=True), 1)
        if zone is not None
    )


def idle_moves(rules: IslandRules) -> list[tuple[int, int, str]]:
    """The seasons, zone and island of each move for the idle. The first that applies takes a player."""
    return sorted(
        ((move.idle, zone, move.to) for zone, move in enumerate(rules.moves) if move.idle), reverse=True
    )


def _ways(cohort: Cohort, last: CohortFinished, moves: Iterable[Finish]) -> dict[str, str]:
    """The next island of all who are in the cohort, or have moved from it."""
    everyone = (*cohort.clubs, *(finish.club for finish in last.moves))
    return dict.fromkeys(everyone, cohort.island) | {finish.club: finish.to for finish in moves}


class Revision:
    """How a cohort that has finished ends, now that a correction has changed its table."""

    def __init__(
        self,
        rules: IslandRules,
        last: CohortFinished,
        before: Cohort,
        after: Cohort,
        gone: Set[str],
        banned: Collection[str],
    ) -> None:
        self._last, self._after = last, after
        # One that disbanded after it had moved keeps its move.
        zoning = Zoning(rules, gone - {f.club for f in last.moves}, banned)
        was, self._moves = (moves_of(rules, one, zoning.of(one.clubs)) for one in (before, after))
        earlier, wanted, self.published = (_ways(before, last, one) for one in (was, self._moves, last.moves))
        # What an earlier correction changed, and the organiser kept, is not asked again.
        self.differing = {c: to for c, to in wanted.items() if to not in (earlier[c], self.published[c])}

    def finished(self, redone: Collection[str], reason: str) -> CohortFinished:
        """Ranks always follow the table; a move only for the players whose move is redone."""
        clubs = tuple(self._after.clubs)
        now = {club: rank for rank, club in enumerate(clubs, 1)}
        kept = [replace(f, rank=now.get(f.club, f.rank)) for f in self._last.moves if f.club not in redone]
        moves = tuple(sorted([*kept, *(f for f in self._moves if f.club in redone)], key=lambda f: f.rank))
        unmoved = tuple(sorted(self.published.keys() - {f.club for f in moves}))
        return self._last.model_copy(
            update={"clubs": clubs, "moves": moves, "reason": reason, "unmoved": unmoved}
        )


def sources_of(cohort_id: str) -> tuple[str, str]:
    return f"{cohort_id}.rank", f"{cohort_id}.move"


def pays_members(rules: IslandRules) -> bool:
    offered = (*rules.rewards, *rules.stages[0].rewards, *(r for move in rules.moves for r in move.rewards))
    return any(reward.to == "members" for reward in offered)


def owed(
    rules: IslandRules, cohort: Cohort, moves: Iterable[Finish], rosters: Mapping[str, int], factor: Decimal
) -> dict[str, Owed]:
    """By source. A multiplier of its round applies to the rewards by rank."""
    for_rank, for_move, offered = Owed(), Owed(), (*rules.stages[0].rewards, *rules.rewards)
    last = max((ranks(reward.ranks)[-1] for reward in offered), default=0)
    for rank, club in enumerate(cohort.clubs[:last], 1):
        owe(for_rank, offered, rank, club, rosters.get(club, 0))
    for finish in moves:
        rewards = rules.moves[finish.zone or 0].rewards
        owe(for_move, rewards, finish.rank, finish.club, rosters.get(finish.club, 0))
    return dict(zip(sources_of(cohort.id), (multiplied(for_rank, factor), for_move), strict=True))
