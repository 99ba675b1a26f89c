"""The event log as the outside sees it. Every feed reads it here, so none can carry a secret."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from season.api.league import League
from season.api.wiring import WIRING
from season.battles.answers import BattleEvent
from season.battles.queries import feeds
from season.engine.handle import check_range
from season.engine.store.tables import head_of
from season.league.queries import history, ledger
from season.league.rows import HistoryRow, RewardRow


@dataclass(frozen=True)
class Filter:
    club: str | None = None
    season: int | None = None
    types: Sequence[str] = ()
    """Whole types, such as `club.registered`, or families, such as `club`. None at all lets every type pass."""

    def passes(self, row: HistoryRow) -> bool:
        wanted = not self.types or row.type in self.types or row.type.partition(".")[0] in self.types
        return wanted and row.type != "hidden"


def check_types(types: Sequence[str]) -> None:
    WIRING.features()
    history.topics_of(types)


def rewards_in(league: League, row: HistoryRow) -> list[RewardRow] | None:
    """The ledger's rows for an event that grants, with rosters spelt out. None for any other event."""
    return (
        league._handle.read(lambda tx: ledger.of_event(tx, row.position))
        if row.type == "rewards.granted"
        else None
    )


def rewrites(league: League) -> int:
    """It rises with each erasure, after which events that were read before must not be sent."""
    return league._handle.read(lambda tx: tx.log.rewrites())


def head(league: League) -> int:
    return league._handle.read(lambda tx: head_of(tx.db)[0])


def subscribe(league: League, wanted: Filter, after: int | None) -> tuple[Filter, int]:
    """Refuse what is unknown before a feed begins. Gives the filter with its club's id, and where to begin."""
    end = head(league)
    check_range(0, end, position=after)
    check_types(wanted.types)
    league.history(season=wanted.season, limit=1, public=True)
    club = wanted.club and league.club(wanted.club).club
    return replace(wanted, club=club), end if after is None else after


def events_after(league: League, position: int, wanted: Filter, most: int) -> tuple[list[HistoryRow], int]:
    """The next events that pass, and the position up to which the log has been looked through."""
    # Read first: positions are in commit order, so nothing up to it can turn up later.
    end = head(league)
    rows = league.history(club=wanted.club, season=wanted.season, start=position + 1, limit=most, public=True)
    last = rows[-1].position if rows else position
    return [row for row in rows if wanted.passes(row)], last if len(rows) == most else max(last, end)


def battle_events(
    league: League, places: Collection[tuple[str, int]], most: int
) -> dict[tuple[str, int], list[BattleEvent]]:
    """For each battlefield and position that has any, the events that follow."""
    return league._handle.read(feeds, places, most)
