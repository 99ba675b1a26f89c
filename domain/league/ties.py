"""A tie of a bracket that is a round of its own: who wins it, over one leg or two, and where both sides go."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Protocol

from domain.amounts import ZERO
from domain.league.entries import Destination
from domain.league.pairing.bracket import FINAL, RESET, THIRD
from domain.league.rounds import Round
from domain.league.rulebook import Source
from domain.league.scoring import BadResult
from domain.league.season import IslandSeason
from domain.phrases import phrase


class Side(Protocol):
    @property
    def club(self) -> str: ...
    @property
    def place(self) -> int | None: ...
    @property
    def score(self) -> Decimal | None: ...
    @property
    def penalties(self) -> int | None: ...


def destinations(
    season: IslandSeason, round_: Round, kept: Mapping[str, Destination] | None
) -> dict[str, Destination]:
    """With `kept`, the winner stays as it was published."""
    plan, field = round_.plan, season.entries(round_.id)
    later = season.island.following(round_)
    if plan.seeding:
        seats = {source.seed: r.id for r in later for source in r.plan.slots}
        return {
            e.club: Destination(club=e.club, onward=seats.get(e.seat), out=None if later else 1)
            for e in field
        }
    if plan.leg == 1:
        # To forfeit one leg is to forfeit the tie.
        going = [e.club for e in field if (kept[e.club].onward if kept else e.place or len(field) == 1)]
        return {
            e.club: Destination(club=e.club, onward=later[0].id)
            if e.club in going
            else Destination(club=e.club, out=2)
            for e in field
        }
    if kept:
        won = next((club for club, way in kept.items() if way.won), None)
    else:
        won = winner(season, round_, field) or next((entry.club for entry in field if entry.place), None)
    losers = [entry.club for entry in field if entry.club != won]
    if later and later[0].plan.tie == RESET and losers == [field[0].club] and won:
        return {e.club: Destination(club=e.club, won=e.club == won, onward=later[0].id) for e in field}
    ahead, behind = (_taker(later, source) for source in (Source(winner=plan.tie), Source(loser=plan.tie)))
    # A third-place match orders the two that went out in the week before it, and nobody else.
    first, stood = (3, (round_.week - 1, 2)) if plan.tie == THIRD else (1, None)
    ways = {club: Destination(club=club, out=first + 1, plays_off=stood) for club in losers}
    if losers and behind:
        ways[losers[0]] = Destination(
            club=losers[0], onward=behind.id, out=2 if behind.plan.tie == THIRD else None
        )
    if won:
        onward = ahead.id if ahead else None
        ways[won] = Destination(
            club=won, won=True, onward=onward, out=None if ahead else first, plays_off=stood
        )
    return ways


def _taker(later: Sequence[Round], source: Source) -> Round | None:
    return next((round_ for round_ in later if source in round_.plan.slots), None)


def winner(season: IslandSeason, round_: Round, sides: Sequence[Side]) -> str | None:
    """Over two legs: by the aggregate, then by away goals if they count, then by the shoot-out."""
    shown = [side for side in sides if side.place or len(sides) == 1]
    if len(shown) < 2:
        return shown[0].club if shown else None
    earlier = (
        {entry.club: entry for entry in season.entries(round_.plan.fed_by[0])} if round_.plan.leg else {}
    )

    hosts = [clubs[0] for _, clubs in season.pairings(round_.plan.fed_by[0])] if earlier else []

    def merit(side: Side) -> tuple[Decimal | int, ...]:
        if (first := earlier.get(side.club)) is None:
            return (-(side.place or 0),)
        before, now = first.score or ZERO, side.score or ZERO
        away = (now if side.club in hosts else before) if season.stage(round_).away_goals else ZERO
        # Places that the organiser gave decide a leg whose scores are level.
        return (
            before + now,
            away,
            side.penalties or 0,
            -(side.place or 0) * (shown[0].score == shown[1].score),
        )

    return max(shown, key=merit).club if merit(shown[0]) != merit(shown[1]) else None


def must_be_decided(season: IslandSeason, round_: Round, sides: Sequence[Side]) -> None:
    if round_.plan.leg == 1 and any(side.penalties is not None for side in sides):
        raise BadResult(phrase("a first leg has no shoot-out"))
    if round_.plan.leg == 2 and all(side.place for side in sides) and not winner(season, round_, sides):
        raise BadResult(phrase("the tie is level over its two legs, and needs a winner: give the penalties"))


def ends_the_stage(season: IslandSeason, round_: Round) -> bool:
    """Whether only a reset could still come."""
    return round_.plan.tie == FINAL and season.stage(round_).format == "double-elimination"
