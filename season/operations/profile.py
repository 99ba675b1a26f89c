"""Everything that a league holds about one person."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal

from sqlalchemy import select

from domain.league.club import Club, UnknownMember
from domain.league.club_events import ClubRegistered, ClubUpdated, MembersChanged
from domain.text import printable
from season.engine.transaction import Reading
from season.league.projections.clubs import by_id, departures, members, roster_members
from season.league.projections.clubs import clubs as all_clubs
from season.league.projections.entries import battlefields, entries, figures
from season.league.projections.rounds import rounds
from season.league.projections.seasons import seasons as all_seasons
from season.league.queries import bans, ledger, scores, standings
from season.league.queries.battlefields import results
from season.league.queries.clubs import club_row
from season.league.queries.spellings import stored_spelling
from season.league.rows import BanRow, ClubRow, GrantRow, MoveRow, ResultRow, RewardRow, ScoreRow, Standing
from season.operations.players import is_a_person, why_no_person
from season.runs.projections import runs
from season.runs.queries import list_runs, run_table
from season.runs.rows import RunRow, RunStanding


@dataclass(frozen=True, slots=True)
class Membership:
    club: str
    joined: datetime
    left: datetime | None


@dataclass(frozen=True, slots=True)
class Appearance:
    """A roster that was locked with the person on it, and how its club did."""

    season: int
    round: str
    club: str
    battlefield: str | None
    place: int | None


@dataclass(frozen=True, slots=True)
class PersonalFigures:
    battlefield: str
    club: str
    rank: int | None
    """None while the battlefield's result does not count."""
    kills: int
    deaths: int
    sieges: int
    revivals: int
    score: Decimal


@dataclass(frozen=True, slots=True)
class Profile:
    member: str
    name: str | None
    """None, like `power`, for one who has never been in a club."""
    club: str | None
    power: Decimal | None
    former_names: tuple[str, ...]
    clubs: tuple[Membership, ...]
    rosters: tuple[Appearance, ...]
    figures: tuple[PersonalFigures, ...]
    runs: tuple[RunRow, ...]
    run_ranks: tuple[RunStanding, ...]
    rewards: tuple[RewardRow, ...]
    """Their rows of the ledger."""
    grants: tuple[GrantRow, ...]
    """What the organiser granted to them by name."""
    bans: tuple[BanRow, ...]
    entrant: ClubRow | None = None
    """For one who is a club of their own. Only they have what follows."""
    scores: tuple[ScoreRow, ...] = ()
    results: tuple[ResultRow, ...] = ()
    standings: tuple[Standing, ...] = ()
    """Their row in each season's table."""
    moves: tuple[MoveRow, ...] = ()


def profile(tx: Reading, person: str) -> Profile:
    person = printable(person)
    now = tx.db.execute(select(members).where(members.c.member == person)).first()
    clubs = {*tx.db.scalars(select(departures.c.club).where(departures.c.member == person))}
    clubs |= {now.club} if now and now.club else set()
    memberships, names = _in_clubs(tx, person, clubs)
    scored, played = tuple(_figures(tx, person)), list_runs(tx, None, person, None, False, None)[::-1]
    banned = bans.listing(tx, person, None, True)
    is_club = is_a_person(tx, person)
    if not (now or scored or played or banned or is_club):
        ids = members.c.member, runs.c.player, all_clubs.c.club
        if (meant := stored_spelling(tx, [person], *ids)(person)) != person:
            return profile(tx, meant)
        if by_id(tx.db, [person]):
            raise UnknownMember(why_no_person(tx, person))
        raise UnknownMember(
            "there is no member or player {person!r}; `season members CLUB` lists a club's", person=person
        )
    tables = (run_table(tx, season, "member") for season in sorted({run.season for run in played}))
    held = Profile(
        *(person, now.name if now else None, now.club if now else None, now.power if now else None),
        former_names=tuple(name for name in names if now and name != now.name),
        clubs=tuple(memberships),
        rosters=tuple(_rosters(tx, person, clubs)),
        figures=scored,
        runs=tuple(played),
        run_ranks=tuple(row for table in tables for row in table if row.member == person),
        rewards=tuple(ledger.rewards(tx, None, None, None, None, person)),
        grants=tuple(row for row in ledger.gifts(tx, None) if row.member == person),
        bans=tuple(banned),
    )
    return _with_their_club(tx, held) if is_club else held


def _with_their_club(tx: Reading, held: Profile) -> Profile:
    club = held.member
    entrant = club_row(by_id(tx.db, [club])[club])
    events = [recorded.event for recorded in tx.log.stream(Club(club).id)]
    names = (event.name for event in events if isinstance(event, ClubRegistered | ClubUpdated))
    former = dict.fromkeys((*held.former_names, *names, held.name))
    rewards = {row.cursor: row for row in (*held.rewards, *ledger.rewards(tx, None, club, None, None))}
    return replace(
        held,
        name=entrant.name,
        former_names=tuple(name for name in former if name and name != entrant.name),
        rewards=tuple(rewards[cursor] for cursor in sorted(rewards, key=ledger.place_of)),
        grants=tuple(row for row in ledger.gifts(tx, None) if club in (row.club, row.member)),
        bans=(*held.bans, *bans.listing(tx, None, club, True)),
        entrant=entrant,
        scores=tuple(scores.listing(tx, None, club, None, None, None, None)),
        results=tuple(row for row in results(tx, None, None, None, club, None) if row.club == club),
        standings=tuple(_standings(tx, club)),
        moves=tuple(standings.moves(tx, None, club)),
    )


def _standings(tx: Reading, club: str) -> Iterator[Standing]:
    for season in sorted(tx.db.scalars(select(all_seasons.c.season))):
        with suppress(standings.NotInTable):
            yield from (
                row for row in standings.listing(tx, None, season, None, club, 0, 1) if row.club == club
            )


def _in_clubs(tx: Reading, person: str, clubs: set[str]) -> tuple[list[Membership], list[str]]:
    """Their spells in clubs and their names, oldest first."""
    spells, names = list[Membership](), []
    history = (recorded for club in clubs for recorded in tx.log.stream(Club(club).id))
    for recorded in sorted(history, key=lambda recorded: recorded.position):
        if isinstance(event := recorded.event, MembersChanged):
            at = tx.local(recorded.at)
            names += [member.name for member in (*event.joined, *event.updated) if member.member == person]
            spells += [Membership(event.club, at, None) for member in event.joined if member.member == person]
            if person in event.left:
                spells = [replace(s, left=s.left or at) if s.club == event.club else s for s in spells]
    return spells, list(dict.fromkeys(names))


def _rosters(tx: Reading, person: str, clubs: set[str]) -> Iterator[Appearance]:
    seasons: dict[str, int] = dict(tx.db.execute(select(rounds.c.round, rounds.c.season)).all())
    theirs = entries.c.round.in_(select(rounds.c.round)), entries.c.club.in_(clubs)
    locked = tx.db.execute(select(entries).where(*theirs).order_by(entries.c.locked)).all()
    listed = roster_members(tx.db, {(row.club, row.roster) for row in locked})
    for row in locked:
        if person in listed[row.club, row.roster]:
            yield Appearance(seasons[row.round], row.round, row.club, row.battlefield, row.place)


def _figures(tx: Reading, person: str) -> Iterator[PersonalFigures]:
    query = select(figures, battlefields.c.state).join(
        battlefields, battlefields.c.battlefield == figures.c.battlefield
    )
    for f in tx.db.execute(query.where(figures.c.member == person).order_by(battlefields.c.drawn)):
        rank = f.rank if f.state == "finished" else None
        yield PersonalFigures(f.battlefield, f.club, rank, f.kills, f.deaths, f.sieges, f.revivals, f.score)
