"""What some events do to clubs, their members and their running scores, for a preview to list."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from domain.events import Event
from domain.league import club_events
from domain.league.cohorts import Total
from domain.league.submissions import ScoresTaken
from season.api.league import League
from season.league.rows import ClubRow, MemberRow

MOST_CLUBS = 50
_OF_A_CLUB = (
    club_events.ClubRegistered,
    club_events.ClubUpdated,
    club_events.ClubSeeded,
    club_events.ClubPlaced,
    club_events.MembersChanged,
)


@dataclass(frozen=True, slots=True)
class Edit:
    club: str
    what: str
    """A field of `ClubRow`, or `member`, whose sides are each a `MemberRow` or None."""
    before: object
    after: object


@dataclass(frozen=True, slots=True)
class Edits:
    listed: tuple[Edit, ...] = ()
    """Those of the first `MOST_CLUBS` clubs."""
    other_clubs: int = 0
    scores: tuple[tuple[str, Total], ...] = ()
    """Each with its club. Totals and ranks are no part of the promise, since others score meanwhile."""
    newcomers: frozenset[str] = frozenset()
    """The clubs that their scores register."""

    def promise(self) -> str:
        return repr(replace(self, newcomers=frozenset()))


def between(before: League, after: League, events: Iterable[Event]) -> Edits:
    touched, scores = dict[str, None](), list[tuple[str, Total]]()
    for event in events:
        if isinstance(event, _OF_A_CLUB):
            touched[event.club] = None
        elif isinstance(event, ScoresTaken):
            scores += zip(event.clubs, event.scores, strict=True)
    scorers, clubs = {club for club, _ in scores}, list(touched)[:MOST_CLUBS]
    known = before.names([*clubs, *scorers])
    listed = (edit for club in clubs for edit in _of_club(before if club in known else None, after, club))
    return Edits(tuple(listed), len(touched) - len(clubs), tuple(scores), frozenset(scorers - set(known)))


def _of_club(before: League | None, after: League, club: str) -> Iterator[Edit]:
    was, now = before.club(club) if before else ClubRow(club, "", None, None, False, 0), after.club(club)
    for what in ("name", "island", "region", "seed", "group", "auto_signup"):
        if getattr(was, what) != getattr(now, what):
            yield Edit(club, what, getattr(was, what), getattr(now, what))
    old, new = _members(before, club), _members(after, club)
    for member in old | new:
        if old.get(member) != new.get(member):
            yield Edit(club, "member", old.get(member), new.get(member))


def _members(league: League | None, club: str) -> dict[str, MemberRow]:
    return {row.member: row for row in league.members(club)} if league else {}
