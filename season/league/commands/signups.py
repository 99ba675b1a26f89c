"""Signing up and withdrawing. A club names no stage: its island and its results give the round."""

from collections.abc import Sequence

from sqlalchemy import select

from domain.errors import Refusal
from domain.league.club import Disbanded
from domain.league.entries import SignedUp, Withdrew
from domain.league.island import Phase, Round
from domain.text import counted
from season.engine.answers import Outcome
from season.engine.store.batches import among
from season.engine.transaction import Writing
from season.league.commands import entrants
from season.league.commands.scope import Scope
from season.league.projections import entries
from season.league.projections.clubs import ACTIVE, clubs
from season.league.projections.entries import signups
from season.league.queries import status
from season.league.queries.lookup import Directory, Record
from season.league.rows import Status


class SignupClosed(Refusal):
    pass


class RosterTooSmall(Refusal):
    pass


def sign_up(tx: Writing, names: tuple[str, ...]) -> list[Status]:
    rows = _named(tx, names)
    opened = _open_rounds(tx, rows)
    for row in rows:
        if row.club in opened and row.roster_size < (least := opened[row.club][0].book.rosters.least):
            raise RosterTooSmall(
                f"{row.club} has {counted(row.roster_size, 'member')} on its roster, and needs {least} to sign up"
            )
        if row.club not in opened and (now := status.status(tx, row.club)).state != "qualified":
            raise SignupClosed(_closed(tx, now))
    _answer(tx, rows, opened, entered=True)
    return _statuses(tx, rows, opened)


def withdraw(tx: Writing, names: tuple[str, ...]) -> list[Status]:
    rows = _named(tx, names)
    opened = _open_rounds(tx, rows)
    for row in (row for row in rows if row.club not in opened):
        raise SignupClosed(_closed(tx, status.status(tx, row.club)))
    _answer(tx, rows, opened, entered=False)
    return _statuses(tx, rows, opened)


def everyone(tx: Writing, entered: bool) -> Outcome:
    """Sign up, or withdraw, every club that has a round open to it."""
    least = tx.league.rules(tx.league.current_number).rosters.least if entered else 0
    rows = tx.db.execute(select(clubs).where(ACTIVE).order_by(clubs.c.club)).all()
    opened = _open_rounds(tx, [row for row in rows if row.roster_size >= least])
    changed = _answer(tx, rows, opened, entered=entered)
    verb = "signed up" if entered else "withdrew"
    summary = f"{counted(changed, 'club')} {verb}, {len(opened) - changed:,} unchanged"
    hint = () if opened else ("no sign-up is open; `season calendar` says when the next opens",)
    return Outcome(changed, f"{summary}, {len(rows) - len(opened):,} with no round open to them", hint)


def _named(tx: Writing, names: Sequence[str]) -> list[Record]:
    directory = Directory(tx, names)
    rows = {row.club: row for row in map(directory.find, names)}
    for row in (row for row in rows.values() if row.disbanded):
        raise Disbanded(row.club)
    return list(rows.values())


def _statuses(tx: Writing, rows: Sequence[Record], opened: dict[str, tuple[Scope, Round]]) -> list[Status]:
    return [status.status(tx, r.club, opened[r.club][1].id if r.club in opened else None) for r in rows]


def _closed(tx: Writing, now: Status) -> str:
    if now.state == "signup-later" and now.signup_opens:
        return f"sign-up is closed for {now.club}; it opens for {now.round} at {tx.show(now.signup_opens)}"
    why = now.reason or f"it is already entered in {now.round}"
    return f"no sign-up is open to {now.club}: {why}"


def _open_rounds(tx: Writing, rows: Sequence[Record]) -> dict[str, tuple[Scope, Round]]:
    """For each club that has one, the open round that locks first."""
    season, found = tx.league.open_season, dict[str, tuple[Scope, Round]]()
    for scope in Scope.all(tx, season.number) if season else ():
        here = [row.club for row in rows if row.island == scope.rules.id]
        rounds = scope.island.rounds.values() if here else ()
        open_now = [r for r in rounds if r.phase == Phase.OPEN and not r.late and tx.now < r.moments.locks]
        for round_ in sorted(open_now, key=lambda round_: round_.moments.locks):
            barring = entrants.barring(scope, round_)
            barred = {e.club for e in entries.of_clubs(tx.db, barring, here if barring else ()) if e.onward}
            found = {club: (scope, round_) for club in here if club not in barred} | found
    return found


def _answer(
    tx: Writing, rows: Sequence[Record], opened: dict[str, tuple[Scope, Round]], *, entered: bool
) -> int:
    query = select(signups).where(signups.c.round.in_({round_.id for _, round_ in opened.values()}))
    said = {(row.round, row.club): row.entered for row in among(tx.db, query, signups.c.club, opened)}
    changed = 0
    for row in tx.track(
        "Signing up" if entered else "Withdrawing", [row for row in rows if row.club in opened]
    ):
        scope, round_ = opened[row.club]
        # A sign-up by hand is recorded beside a standing order too, since the order may be cancelled.
        if said.get((round_.id, row.club), row.auto_signup and not entered) != entered:
            kind = SignedUp if entered else Withdrew
            tx.append(f"round/{round_.id}", [kind(**scope.place(round_), club=row.club)])
            changed += 1
    return changed
