"""When a round has missed its moment, and when a missing result has been waited for long enough."""

from datetime import datetime
from typing import Literal

from domain.league.league import League
from domain.league.notation import length
from domain.league.rounds import Round
from domain.league.rulebook import Stage
from domain.league.season import IslandSeason
from domain.phrases import phrase


def of_opening(season: IslandSeason, round_: Round, now: datetime) -> str | None:
    missed = round_.moments and now >= round_.moments.locks and not round_.holds and season.applicants()
    return phrase("its sign-up was never open") if missed else None


def of_lock(round_: Round, entrants: int, now: datetime) -> str | None:
    missed = entrants and round_.moments and now >= round_.moments.starts
    return phrase("its battle should have started before it could lock") if missed else None


def of_draw(round_: Round, now: datetime, seen_at: datetime) -> str | None:
    """On the real clock a draw that is caught up is first seen later than the moment that it is recorded at."""
    if round_.moments is None:
        return None
    if now >= round_.moments.starts:
        return phrase("its battle should have started before it could be drawn")
    return (
        phrase("nobody could have seen its draw before its battle")
        if seen_at >= round_.moments.starts
        else None
    )


def of_result(
    state: str, ends: datetime | None, outage: int | None, now: datetime
) -> Literal["interrupted", "overdue"] | None:
    """Why a battlefield holds up its round, if it does."""
    if state != "open":
        return None
    return "interrupted" if outage else "overdue" if ends and ends <= now else None


def end_of_grace(grace: str | None, stage: Stage, ends: datetime, awake: datetime | None) -> datetime | None:
    """When a battlefield without a result becomes void. One that puts clubs out never does.

    Nobody can hand in a result while the league is stopped, so the grace starts again when it is `awake`.
    """
    return None if grace is None or stage.puts_out else max(ends, awake or ends) + length(grace)


def shortest_grace(league: League) -> str | None:
    """Of the seasons that can be waiting for a result. A manual clock never stops."""
    seasons = () if league.manual_clock else filter(None, (league.open_season, *league.reopened_seasons))
    graces = (league.rules(season.number).grace for season in seasons)
    return min(filter(None, graces), key=length, default=None)


def was_stopped(grace: str, seen: datetime | None, now: datetime) -> bool:
    """A stop is a silence of more than half the grace. What a fast clock has `seen` is no evidence."""
    return seen is None or abs(now - seen) > length(grace) / 2
