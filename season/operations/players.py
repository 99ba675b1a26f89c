"""Whether a club is a person: a player of a cohort league or of a cup."""

from sqlalchemy import select, union

from domain.people import is_stand_in
from domain.phrases import phrase
from domain.words import PEOPLE, spoken
from season.engine.transaction import Reading
from season.league.projections.clubs import by_id, departures, members


def is_a_person(tx: Reading, club: str) -> bool:
    return bool(by_id(tx.db, [club])) and why_no_person(tx, club) is None


def why_no_person(tx: Reading, club: str) -> str | None:
    """For a club that there is. A person may be its one member, under the same id."""
    word = spoken().get("club", {}).get("one") or "club"
    if not tx.about.cohorts and word.lower() not in PEOPLE:
        return phrase(
            "{club!r} is the id of a club, not of a person. If each is one, say so in the rulebook: "
            'club = "player" under [words]',
            club=club,
        )
    theirs = union(*(select(t.c.member).where(t.c.club == club) for t in (members, departures)))
    if any(member != club and not is_stand_in(member) for member in tx.db.scalars(theirs)):
        return phrase(
            "{club!r} has or has had members of other ids, so it is not one person; name a member", club=club
        )
    homes = union(*(select(t.c.club).where(t.c.member == club) for t in (members, departures)))
    if (clubs := set(tx.db.scalars(homes)) - {None}) and club not in clubs:
        return phrase(
            "{club!r} is also the id of a member of another club, who may be someone else",
            club=club,
        )
    return None
