"""The seeds and groups of an import of clubs."""

from collections.abc import Mapping

from sqlalchemy import select

from domain.league import seeding
from domain.league.club import Club
from domain.phrases import phrase
from domain.text import counted
from season.engine.transaction import Writing
from season.league.commands import seasons
from season.league.commands.faults import Faults
from season.league.inputs import ClubInput
from season.league.projections.clubs import ACTIVE, clubs
from season.league.stored import league_of, open_islands

_HELD = select(clubs.c.club, clubs.c.island, clubs.c.seed).where(ACTIVE, clubs.c.seed.is_not(None))


class Seeding:
    def __init__(self, tx: Writing) -> None:
        league = league_of(tx)
        self._tx, self._number = tx, league.current_number
        self._book = league.rules(self._number)
        self._started = {
            s.rules.id for s in open_islands(tx) if seeding.has_started(s.island.rounds.values())
        }
        self._claims: dict[str, int] = {}
        self._waiting, self._reseat = 0, False

    def give(self, club: Club, row: ClubInput, island_before: str) -> None:
        """A club that is new to its island has played under no other seed there, so its own counts at once."""
        seed = club.seed if row.seed is None else seeding.checked_seed(row.seed)
        group = club.group
        if row.group not in (None, group):
            group = seeding.group_called(row.group, self._book.island(club.island))
        arrives = club.island != island_before
        waits = club.island in self._started and not arrives
        if seed and (arrives or seed != club.seed):
            self._claims[club.name] = seed
        self._reseat |= not waits and (seed != club.seed or club.name in self._claims)
        self._waiting += waits and (seed, group) != (club.seed, club.group)
        club.seed_as(seed, group, self._number + waits, self._tx.now)

    def check(self, rows: Mapping[str, ClubInput], faults: Faults) -> None:
        """Once every row is in, so that one file may swap two seeds."""
        if not self._claims:
            return
        order = {club: at for at, club in enumerate(rows)}
        held = sorted(self._tx.db.execute(_HELD), key=lambda one: order.get(one[0], -1))
        for club, other in seeding.repeats(held, self._claims):
            where = f" ({rows[other].where})" if other in rows and rows[other].where else ""
            with faults.at(rows[club]):
                raise seeding.BadSeed(
                    "seed {seed} is given to {club!r} and {other!r}{where}",
                    seed=self._claims[club],
                    club=club,
                    other=other,
                    where=where,
                )

    def finish(self) -> tuple[str, ...]:
        """Seat the clubs by their new seeds, and say which must wait."""
        if self._reseat:
            seeds = seasons.seeds(self._tx, self._number)
            for season in open_islands(self._tx):
                if reseeded := sorted(t.club for t in season.tallies() if t.seed != seeds.get(t.club)):
                    seasons.seat(self._tx, season, reseeded, seeds)
        note = phrase(
            "season {number} has started, so the new seed or group of {clubs} counts from season {next}",
            number=self._number,
            clubs=counted(self._waiting, "club"),
            next=self._number + 1,
        )
        return (note,) if self._waiting else ()
