"""Registering, updating and disbanding clubs."""

from collections import defaultdict

from sqlalchemy import select

from domain.errors import Refusal
from domain.league.club import Club
from domain.league.rulebook import IslandRules
from domain.text import checked, counted
from season.engine.answers import Outcome
from season.engine.store.batches import among
from season.engine.transaction import Writing
from season.league.commands import seasons
from season.league.commands.faults import Faults
from season.league.commands.scope import Scope
from season.league.inputs import ClubInput, Sheet
from season.league.projections import entries
from season.league.projections.entries import battlefields
from season.league.queries.lookup import Directory, find_club, find_island


class IslandsAreEarned(Refusal):
    pass


def import_clubs(tx: Writing, sheet: Sheet[ClubInput]) -> Outcome:
    faults, rows = Faults(sheet), dict[str, ClubInput]()
    for row in sheet.rows:
        with faults.at(row):
            for what in ("club", "name", "region"):
                if what == "club" or getattr(row, what) is not None:
                    checked(getattr(row, what), what)
            if (first := rows.setdefault(row.club, row)) != row:
                faults.add(row, f"club {row.club!r} is given twice, differently ({first.where or 'earlier'})")
    season = tx.league.current_number
    islands = tx.league.rules(season).islands_in(season)
    drawn = tx.db.execute(select(battlefields.c.battlefield).limit(1)).first() is not None
    arrivals: dict[str, list[str]] = defaultdict(list)
    new = changed = 0
    for club in tx.each(Club, list(rows), "Importing clubs"):
        row, was = rows[club.name], club.island
        with faults.at(row):
            island = _island_for(tx, club, row, islands, drawn)
            if club.exists:
                club.update(row.name, row.region, row.auto_signup, tx.now)
                club.place(island, tx.now, start=True)
                changed += bool(club.pending)
            else:
                club.register(row.name or row.club, row.region, island, bool(row.auto_signup), tx.now)
                new += 1
        if club.island != was:
            arrivals[club.island].append(club.name)
    faults.raise_any()
    if tx.league.open_season:
        for island, names in arrivals.items():
            seasons.seat(tx, Scope.of(tx, season, island), names, {})
    same = len(rows) - new - changed
    return Outcome(
        new + changed, f"{counted(new, 'club')} registered, {changed:,} updated, {same:,} unchanged"
    )


def _island_for(tx: Writing, club: Club, row: ClubInput, islands: list[IslandRules], drawn: bool) -> str:
    if not islands:
        raise IslandsAreEarned(
            "the rulebook has no island left to join; adopt another with `season rules use`"
        )
    here = club.island or islands[0].id
    # The file that the league began with may be imported again after any number of moves.
    if row.island is None or (drawn and club.exists and _names(tx, row.island, club.started_on)):
        return here
    wanted = find_island(islands, row.island, tx.league.current_number).id
    if wanted != here and (drawn or _is_locked_in(tx, club)):
        instead = f"stays on {here!r}" if club.exists else f"joins {here!r}"
        raise IslandsAreEarned(
            f"islands can be given only until the first draw, so {club.name!r} {instead}; leave its island empty"
        )
    return wanted


def _names(tx: Writing, word: str, island_id: str) -> bool:
    return any(i.id == island_id and i.is_called(word) for book in tx.league.rulebooks for i in book.islands)


def _is_locked_in(tx: Writing, club: Club) -> bool:
    season = tx.league.open_season
    if not season or not club.exists:
        return False
    return bool(entries.of_clubs(tx.db, Scope.of(tx, season.number, club.island).island.rounds, [club.name]))


def update_club(
    tx: Writing, club: str, name: str | None, region: str | None, auto_signup: bool | None
) -> Outcome:
    row = ClubInput(find_club(tx, club).club, name, region, None, auto_signup)
    changed = import_clubs(tx, Sheet([row])).changed
    return Outcome(changed, f"{row.club} {'updated' if changed else 'is unchanged'}")


def disband(tx: Writing, names: tuple[str, ...]) -> Outcome:
    directory = Directory(tx, names)
    going = list(dict.fromkeys(row.club for row in map(directory.find, names) if not row.disbanded))
    for club in tx.each(Club, going, "Disbanding"):
        club.disband(tx.now)
    season = tx.league.open_season
    rounds = [
        name for scope in (Scope.all(tx, season.number) if season else ()) for name in scope.island.rounds
    ]
    drawn = {entry.battlefield for entry in entries.of_clubs(tx.db, rounds, going) if entry.points is None}
    waiting = select(battlefields.c.battlefield).where(battlefields.c.state == "open")
    left = " ".join(
        sorted(row.battlefield for row in among(tx.db, waiting, battlefields.c.battlefield, drawn))
    )
    notes = (f"already drawn, and still to be given a result (no-show) or made void: {left}",) if left else ()
    return Outcome(len(going), f"{counted(len(going), 'club')} disbanded", notes)
