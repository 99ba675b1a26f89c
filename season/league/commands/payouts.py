"""Bringing the ledger in line with what is owed, less what bans withhold. Each says how many entries that took."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial

from domain.league import rewards, withholding
from domain.league.entries import Finish
from domain.league.ledger import Owed
from domain.league.rounds import Round
from domain.league.withholding import Receivers
from season.engine.transaction import Writing
from season.league.projections import bans, ledger
from season.league.projections.clubs import roster_members
from season.league.queries.bans import receivers
from season.league.stored import StoredSeason


def for_round(tx: Writing, season: StoredSeason, round_: Round, *, settles: bool = False) -> int:
    return pay(tx, season, rewards.for_round(season, round_), [round_.id] if settles else ())


def for_season(
    tx: Writing, season: StoredSeason, finishes: Sequence[Finish], placed: set[str], *, closes: bool = False
) -> int:
    owed = rewards.for_season(season, finishes, placed)
    return pay(tx, season, owed, season.island.rounds if closes else ())


def forfeit(
    tx: Writing, season: StoredSeason, source: str, members: Collection[str], clubs: Collection[str]
) -> None:
    """They are never again granted anything from this source."""
    known = bans.forfeited(tx.db, source)
    season.island.withhold(source, set(members) - known[0], set(clubs) - known[1], tx.now)
    tx.save(season.island)


def pay(tx: Writing, season: StoredSeason, owed: Mapping[str, Owed], settling: Collection[str]) -> int:
    """Whoever is banned and was in the `settling` rounds forfeits, even if today's results owe them nothing."""
    members, clubs = bans.members(tx.db), bans.clubs(tx.db)
    entries = 0
    for source in owed:
        lost = bans.forfeited(tx.db, source)
        barred = receivers(tx, members | lost[0], clubs | lost[1])
        account = withholding.withhold(
            owed[source], ledger.granted(tx.db, source), barred, partial(roster_members, tx.db)
        )
        entries += season.island.grant(source, account.owed, account.granted, tx.now)
        if members or clubs:
            there, in_clubs = _present(tx, season, settling, barred)
            there |= {claim.member for claim in account.withheld if claim.member}
            in_clubs |= {claim.club for claim in account.withheld}
            forfeit(tx, season, source, members & there, clubs & in_clubs)
    tx.save(season.island)
    return entries


def _present(
    tx: Writing, season: StoredSeason, rounds: Collection[str], barred: Receivers
) -> tuple[set[str], set[str]]:
    entries = season.entries_of(rounds, barred.homes | barred.clubs)
    rosters = roster_members(tx.db, {(entry.club, entry.roster) for entry in entries})
    return {member for roster in rosters.values() for member in roster}, {entry.club for entry in entries}
