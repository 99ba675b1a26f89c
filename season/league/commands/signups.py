"""Signing up and withdrawing."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import select

from domain.league import entering, late_entry
from domain.league.club import Disbanded
from domain.league.entries import has_a_roster
from domain.league.island import SignupClosed
from domain.league.outlook import signing
from domain.league.rounds import Round
from domain.phrases import phrase
from domain.text import counted
from season.engine.answers import Outcome
from season.engine.calls import Call
from season.engine.store.query import Query, Record
from season.engine.transaction import Writing
from season.league.commands import starting
from season.league.projections import bans
from season.league.projections.clubs import ACTIVE, clubs
from season.league.queries import status
from season.league.queries.bans import refusal
from season.league.queries.lookup import Directory
from season.league.rows import Status
from season.league.stored import StoredSeason, league_of, open_islands

_EVERYONE = Query(
    select(clubs.c.club, clubs.c.island, clubs.c.auto_signup, clubs.c.roster_size)
    .where(ACTIVE)
    .order_by(clubs.c.club)
)


class _Question(NamedTuple):
    """The round that is open to a club, and what the club has last said to it."""

    season: StoredSeason
    round: Round
    said: bool | None


class Desk:
    """What is read once for all the clubs that answer in one commit."""

    def __init__(self, tx: Writing, calls: Sequence[Call[Any]]) -> None:
        self._tx, self._names = tx, [name for call in calls for name in call.arguments[0]]
        self.read()

    def read(self) -> None:
        """Again after anything but an answer has been recorded."""
        self.directory = Directory(self._tx, self._names)
        rows = self.directory.found()
        self.bans = bans.of_clubs(self._tx.db, [club.club for club in rows])
        self.asked = _questions(self._tx, rows)


def sign_up(tx: Writing, names: tuple[str, ...], desk: Desk) -> list[Status]:
    return _answer_for(tx, names, True, desk)


def withdraw(tx: Writing, names: tuple[str, ...], desk: Desk) -> list[Status]:
    return _answer_for(tx, names, False, desk)


def everyone(tx: Writing, entered: bool) -> Outcome:
    """Sign up, or withdraw, every club that has a round open to it."""
    starting.hold_open(tx)
    league, rows = league_of(tx), _EVERYONE.rows(tx.db)
    rosters = league.rules(league.current_number).rosters
    banned = bans.clubs(tx.db)
    asked = _questions(
        tx, [c for c in rows if not entered or (has_a_roster(c, rosters) and c.club not in banned)]
    )
    able = tx.track("Signing up" if entered else "Withdrawing", [club for club in rows if club.club in asked])
    changed = sum(_answer(tx, club, asked[club.club], entered) for club in able)
    verb = phrase("signed up") if entered else phrase("withdrew")
    summary = phrase(
        "{clubs} {verb}, {count:,} unchanged",
        clubs=counted(changed, "club"),
        verb=verb,
        count=len(asked) - changed,
    )
    hint = () if asked else (phrase("no sign-up is open; `season calendar` says when the next opens"),)
    return Outcome(
        changed,
        phrase(
            "{summary}, {count:,} with no round open to them", summary=summary, count=len(rows) - len(asked)
        ),
        hint,
    )


def _answer_for(tx: Writing, names: Sequence[str], coming: bool, desk: Desk) -> list[Status]:
    named, replies = list({club.club: club for club in map(desk.directory.find, names)}.values()), []
    for club in (club for club in named if club.disbanded):
        raise Disbanded(club.club)
    for club in (club for club in named if coming and club.club in desk.bans):
        raise refusal(tx, desk.bans[club.club])
    if starting.hold_open(tx):
        desk.read()
    for club in tx.track("Signing up" if coming else "Withdrawing", named):
        if question := desk.asked.get(club.club):
            if _answer(tx, club, question, coming):
                desk.asked[club.club] = question._replace(said=coming)
            replies.append(status.row(question.season, club.club, signing(question.round, club, coming)))
            continue
        if late := coming and _takes_a_bye(tx, club):
            desk.read()
        now = status.status(tx, club.club)
        # A club that has a place without signing up is told so.
        if not late and (not coming or now.state != "qualified"):
            raise SignupClosed(_why_closed(tx, now, coming))
        replies.append(now)
    return replies


def _takes_a_bye(tx: Writing, club: Record) -> bool:
    """Whether its island's bracket takes late entries, and began without it. Then it needs a free bye."""
    for season in (season for season in open_islands(tx) if season.rules.id == club.island):
        seeding = late_entry.open_bracket(season)
        if seeding and not season.entered([seeding.id], [club.club]):
            if not starting.take_a_bye(tx, season, seeding, club.club):
                raise SignupClosed(starting.too_late(club.club))
            tx.do_due_steps()
            return True
    return False


def _questions(tx: Writing, rows: Sequence[Record]) -> dict[str, _Question]:
    on_island, found = defaultdict[str, list[str]](list), dict[str, _Question]()
    for club in rows:
        on_island[club.island].append(club.club)
    for season in (season for season in open_islands(tx) if season.rules.id in on_island):
        here = on_island[season.rules.id]
        rounds = entering.open_rounds(season, here, tx.now)
        said = {name: season.answers(name, here) for name in {round_.id for round_ in rounds.values()}}
        found |= {club: _Question(season, r, said[r.id].get(club)) for club, r in rounds.items()}
    return found


def _answer(tx: Writing, club: Record, question: _Question, coming: bool) -> int:
    season, round_, said = question
    if coming:
        season.island.sign_up(round_, club, said, season.rosters, tx.now)
    else:
        season.island.withdraw(round_, entering.as_applicant(season, round_, club), said, tx.now)
    return tx.save(season.island)


def _why_closed(tx: Writing, now: Status, coming: bool) -> str:
    if now.state == "signup-later" and now.signup_opens:
        return phrase(
            "sign-up is closed for {club}; it opens for {round} at {time}",
            club=now.club,
            round=now.round,
            time=tx.show(now.signup_opens),
        )
    if not coming and now.state in ("drawn", "qualified") and not now.locks:
        return phrase(
            "{club} is already in {round}; `season report` takes a no-show for its battlefield, and "
            "`season club disband` takes it out for good",
            club=now.club,
            round=now.round,
        )
    why = now.reason or phrase("it is already entered in {round}", round=now.round)
    return phrase("no sign-up is open to {club}: {why}", club=now.club, why=why)
