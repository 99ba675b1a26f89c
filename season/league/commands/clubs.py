"""Registering, updating and disbanding clubs."""

from collections import defaultdict
from dataclasses import replace

from sqlalchemy import select

from domain.errors import PROBLEMS_SHOWN
from domain.league.club import Club, Disbanded
from domain.league.joining import Joining
from domain.phrases import phrase, spaced
from domain.text import checked, counted, spelt
from season.engine.answers import Outcome
from season.engine.store.batches import among
from season.engine.transaction import Writing
from season.league.commands import seasons, starting
from season.league.commands.faults import Faults
from season.league.commands.seeding import Seeding
from season.league.inputs import ClubInput, Sheet, flag
from season.league.projections import entries
from season.league.projections.clubs import clubs
from season.league.projections.cohorts import cohorts
from season.league.projections.entries import battlefields
from season.league.queries.lookup import Directory, find_club
from season.league.queries.spellings import stored_spelling
from season.league.stored import (
    league_of,
    open_islands,
    rounds_of,
    season_of,
)


def import_clubs(tx: Writing, sheet: Sheet[ClubInput]) -> Outcome:
    faults, rows = Faults(sheet), dict[str, ClubInput]()
    meant = stored_spelling(tx, [row.club for row in sheet.rows], clubs.c.club)
    for row in sheet.rows:
        with faults.at(row):
            checked(row.club, "club")
            if row.name is not None:
                checked(row.name, "name")
            if row.region is not None and row.region != "":
                checked(row.region, "region")
            club_id, name = meant(row.club), row.name and spelt(row.name)
            if (club_id, name) != (row.club, row.name):
                row = replace(row, club=club_id, name=name)
            if (first := rows.setdefault(club_id, row)) != row:
                faults.add(
                    row,
                    phrase(
                        "club {club!r} is given twice, differently ({where})",
                        club=row.club,
                        where=first.where or phrase("earlier"),
                    ),
                )
    league = league_of(tx)
    drawn = any(
        tx.db.execute(select(c).limit(1)).first() for c in (battlefields.c.battlefield, cohorts.c.cohort)
    )
    joining = Joining(league, drawn, lambda club: _is_locked_in(tx, club))
    seeding = Seeding(tx)
    arrivals: dict[str, list[str]] = defaultdict(list)
    new, changed, gone = 0, 0, list[str]()
    for club in tx.each(Club, list(rows), "Importing clubs"):
        row, was = rows[club.name], club.island
        with faults.at(row):
            island = joining.island_for(club, row.island)
            if club.exists:
                auto_signup = None if row.auto_signup is None else flag(row.auto_signup)
                club.update(row.name, row.region, auto_signup, tx.now)
                club.place(island, tx.now, start=True)
                seeding.give(club, row, was)
                changed += bool(club.pending)
                gone += [club.name] * club.disbanded
            else:
                club.register(row.name or row.club, row.region or None, island, flag(row.auto_signup), tx.now)
                seeding.give(club, row, was)
                new += 1
        if club.island != was:
            arrivals[club.island].append(club.name)
    same = len(rows) - new - changed - len(gone)
    # A list of the league's clubs may be sent again after some have disbanded. Anything else registers them.
    for name in () if same or changed else gone:
        with faults.at(rows[name]):
            raise Disbanded(name)
    seeding.check(rows, faults)
    faults.raise_any()
    late: list[str] = []
    if league.open_season:
        for island, names in arrivals.items():
            here = season_of(tx, league.current_number, island)
            seasons.seat(tx, here, names, {})
            late += starting.admit(tx, here, names)
    summary = phrase(
        "{clubs} registered, {changed:,} updated, {same:,} unchanged",
        clubs=counted(new, "club"),
        changed=changed,
        same=same + len(gone),
    )
    notes = tuple(phrase("{name} has disbanded, and stays so", name=name) for name in gone[:PROBLEMS_SHOWN])
    return Outcome(new + changed, summary, (*notes, *late[:PROBLEMS_SHOWN], *seeding.finish()))


def _is_locked_in(tx: Writing, club: Club) -> bool:
    return any(s.entered(s.island.rounds, [club.name]) for s in open_islands(tx) if s.rules.id == club.island)


def update_club(
    tx: Writing,
    club: str,
    name: str | None,
    region: str | None,
    auto_signup: bool | None,
    seed: int | None = None,
    group: str | None = None,
) -> Outcome:
    row = ClubInput(find_club(tx, club).club, name, region, None, auto_signup, seed, group)
    done = import_clubs(tx, Sheet([row]))
    return Outcome(
        done.changed,
        phrase("{club} updated" if done.changed else "{club} is unchanged", club=row.club),
        done.notes,
    )


def disband(tx: Writing, names: tuple[str, ...]) -> Outcome:
    directory = Directory(tx, names)
    going = list(dict.fromkeys(row.club for row in map(directory.find, names) if not row.disbanded))
    for club in tx.each(Club, going, "Disbanding"):
        club.disband(tx.now)
    return Outcome(
        len(going), phrase("{clubs} disbanded", clubs=counted(len(going), "club")), still_drawn(tx, going)
    )


def still_drawn(tx: Writing, going: list[str]) -> tuple[str, ...]:
    """A note on the open battlefields of clubs that will not come to them."""
    seasons = open_islands(tx)
    rounds = rounds_of(seasons)
    drawn = {entry.battlefield for entry in entries.of_clubs(tx.db, rounds, going) if entry.points is None}
    waiting = select(battlefields).where(battlefields.c.state == "open")
    found = among(tx.db, waiting, battlefields.c.battlefield, drawn)
    rows = sorted(found, key=lambda row: (row.starts or tx.now, row.battlefield))
    left = spaced([row.battlefield for row in rows])
    voidable = {r.id for s in seasons for r in s.island.rounds.values() if not s.stage(r).puts_out}
    how = phrase("a result (no-show)") + (
        phrase(" or made void") if all(row.round in voidable for row in rows) else ""
    )
    return (phrase("already drawn, and still to be given {how}: {left}", how=how, left=left),) if left else ()
