"""What anyone who may read the league may know of a person. `League.member` tells staff much more."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import func, select

from domain.people import is_stand_in
from domain.text import printable
from season.api.league import League
from season.engine.store.batches import among
from season.engine.transaction import Reading
from season.league.projections.clubs import members
from season.league.projections.entries import battlefields, figures
from season.league.queries.spellings import stored_spelling
from season.operations.profile import PersonalFigures
from season.runs.projections import runs

_BATTLES, _NAMESAKES = 20, 10


@dataclass(frozen=True, slots=True)
class Player:
    id: str
    name: str
    club: str | None
    battles: list[PersonalFigures]
    """The last few whose results count, the newest first."""


def names(league: League, ids: Iterable[str]) -> dict[str, str]:
    """One who is no member goes by their id. Those who were erased are left out."""
    known = {one: one for one in ids if not is_stand_in(one)}
    query = select(members.c.member, members.c.name)
    return known | league._handle.read(lambda tx: dict(among(tx.db, query, members.c.member, list(known))))


def called(league: League, name: str) -> list[str]:
    """The ids of the first few members of that name who have made a run."""
    query = select(members.c.member).where(
        members.c.member.in_(select(runs.c.player)), func.lower(members.c.name) == func.lower(printable(name))
    )
    return league._handle.read(lambda tx: list(tx.db.scalars(query.limit(_NAMESAKES))))


def find(league: League, person: str) -> Player | None:
    """A member of now or earlier, or a run's player. None for one who was erased, by their old id or their new."""
    return None if is_stand_in(person) else league._handle.read(_find, printable(person))


def _find(tx: Reading, person: str) -> Player | None:
    row = tx.db.execute(select(members).where(members.c.member == person)).first()
    if row is None and not tx.db.execute(select(runs.c.run).filter_by(player=person).limit(1)).first():
        meant = stored_spelling(tx, [person], members.c.member, runs.c.player)(person)
        return None if meant == person else _find(tx, meant)
    counted = (
        select(*figures.c["battlefield", "club", "rank", "kills", "deaths", "sieges", "revivals", "score"])
        .join(battlefields, battlefields.c.battlefield == figures.c.battlefield)
        .where(figures.c.member == person, battlefields.c.state == "finished")
        .order_by(battlefields.c.drawn.desc())
    )
    battles = [PersonalFigures(*one) for one in tx.db.execute(counted.limit(_BATTLES))]
    return Player(person, row.name if row else person, row.club if row else None, battles)
