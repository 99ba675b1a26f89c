"""Whose some submissions are, and all that must be read to take them."""

from collections.abc import Collection, Sequence

from sqlalchemy import select

from domain.league.club import Disbanded, UnknownMember
from domain.league.submissions import Intake, Submission, key_for_a_person
from domain.phrases import phrase
from season.engine.store.query import Query, Record, one_of
from season.engine.transaction import Writing
from season.league.projections import bans, ratings
from season.league.projections import cohorts as stored
from season.league.projections.clubs import clubs, members
from season.league.queries.bans import refusal
from season.league.queries.spellings import stored_spelling

_HOMES = Query(select(members.c.member, members.c.club).where(one_of(members.c.member, "members")))
_CLUBS = Query(select(*clubs.c["club", "island", "region"]).where(one_of(clubs.c.club, "clubs")))


def respelt(tx: Writing, rows: list[Submission]) -> list[Submission]:
    named = [name for row in rows for name in (row.club, row.member) if name and not name.isascii()]
    if not named:
        return rows
    meant = stored_spelling(tx, named, clubs.c.club, members.c.member)
    return [row._replace(club=meant(row.club), member=row.member and meant(row.member)) for row in rows]


class Senders:
    """Fills an intake. A player who is in a cohort costs one look-up, and that cohort's row."""

    def __init__(self, tx: Writing, intake: Intake, rows: Sequence[Submission]) -> None:
        self._tx, self._intake = tx, intake
        self._homes: dict[str, str | None] = {}
        self._banned: dict[str, Record] = {}
        db, season = tx.db, intake.season.number
        self.clubs = {row.club for row in rows if row.club}
        if people := self._look_up(self.clubs) | {row.member for row in rows if row.member}:
            self._homes = dict(_HOMES.rows(db, members=list(people)))
        if self._homes:
            self._banned = bans.of_members(db, self._homes)
            self._look_up(more := {club for club in self._homes.values() if club} - self.clubs)
            self.clubs |= more
        if waiting := self.clubs - intake.seated.keys():
            if any(rules.stages[0].draw == "rating" for rules in intake.islands.values()):
                intake.ratings = ratings.of(db, waiting)
            coming = {(row.club, row.region) for row in rows if row.region} | {(c, None) for c in waiting}
            for island, lane in {intake.lane(*one) for one in coming}:
                intake.filling[island, lane] = stored.FILLING.value(
                    db, season=season, island=island, lane=lane
                )
            intake.last_cohort = stored.LAST.value(db, season=season) or 0
        intake.cohorts = stored.numbered(
            db, season, filter(None, {*intake.seated.values(), *intake.filling.values()})
        )
        intake.last = stored.LAST_SCORE.value(db, season=season) or 0

    def _look_up(self, names: set[str]) -> set[str]:
        """Gives back those that are no club's."""
        db, intake = self._tx.db, self._intake
        intake.seated.update(stored.SEATED.rows(db, season=intake.season.number, clubs=sorted(names)))
        if rest := names - intake.seated.keys():
            intake.unseated.update((row[0], row[1:]) for row in _CLUBS.rows(db, clubs=sorted(rest)))
        return rest - intake.unseated.keys()

    def admitted(self, one: Submission, disbanded: Collection[str], banned: Collection[str]) -> Submission:
        if one.member or one.club in self._homes:
            one = self._of_a_member(one)
        if one.club in disbanded:
            raise Disbanded(one.club)
        if one.club in banned:
            raise refusal(self._tx, bans.of_clubs(self._tx.db, [one.club])[one.club])
        return one

    def _of_a_member(self, one: Submission) -> Submission:
        """An id that is no club's, but a member's, stands for that member."""
        if not one.member and (one.club in self._intake.seated or one.club in self._intake.unseated):
            return one
        club, member = (one.club, one.member) if one.member else ("", one.club)
        if member in self._banned:
            raise refusal(self._tx, self._banned[member])
        home = self._homes.get(member)
        if not home or club not in ("", home):
            where = phrase("of club {club!r}", club=club) if club else phrase("of any club")
            raise UnknownMember(
                "{member!r} is not a member {where}; `season import members` adds one",
                member=member,
                where=where,
            )
        return one._replace(club=home, member=member, key=one.key and key_for_a_person(one.key))
