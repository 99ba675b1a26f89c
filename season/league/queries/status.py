"""When do I play? The round that a club's island and results put it in, or why there is none."""

from sqlalchemy import bindparam, select

from domain.league.island import Phase
from domain.league.rulebook import Rulebook
from season.engine.store.query import Query, one_of
from season.engine.transaction import Reading
from season.league.projections import entries, rounds
from season.league.projections.entries import battlefields, signups
from season.league.queries import standings, zones
from season.league.queries.calendar import client_fields
from season.league.queries.lookup import Record, all_seasons, find_club, rulebook
from season.league.rows import Status

_UNFINISHED = Query(
    select(battlefields)
    .where(one_of(battlefields.c.battlefield, "battlefields"), battlefields.c.state == "open")
    .order_by(battlefields.c.starts)
)
_SAID = Query(
    select(signups.c.entered).where(
        signups.c.round == bindparam("round"), signups.c.club == bindparam("club")
    )
)


def status(tx: Reading, name: str, signing: str | None = None) -> Status:
    """`signing` asks about one round's sign-up, even if an earlier round of the club's is unfinished."""
    club = find_club(tx, name)
    if club.disbanded:
        return Status(club.club, None, "disbanded", "the club has disbanded")
    season = next((row for row in all_seasons(tx) if row.opened and not row.closed), None)
    if season is None:
        return Status(
            club.club, club.island, "closed", "closed: no season is open; `season schedule` adds one"
        )
    outlook = _Outlook(tx, club, season.season, rulebook(tx, season.rulebook))
    return outlook.signing(signing) if signing else outlook.status()


class _Outlook:
    def __init__(self, tx: Reading, club: Record, season: int, book: Rulebook) -> None:
        self.tx, self.club, self.season, self.book = tx, club, season, book
        self.rules = book.island(club.island)
        in_order = sorted(rounds.of_island(tx.db, season, club.island), key=lambda row: row.starts)
        self.rounds = {row.round: row for row in in_order}
        self.entries = {e.round: e for e in entries.of_clubs(tx.db, self.rounds, [club.club])}

    def status(self) -> Status:
        own = [entry.battlefield for entry in self.entries.values() if entry.battlefield]
        if field := _UNFINISHED.first(self.tx.db, battlefields=own):
            return self._in(self.rounds[field.round], "drawn", field)
        sent_to = {entry.onward for entry in self.entries.values()}
        for round_ in self.rounds.values():
            if round_.phase == Phase.LOCKED and round_.round in self.entries:
                return self._in(round_, "locked")
            if round_.phase < Phase.LOCKED and (answer := self._coming(round_, round_.round in sent_to)):
                return answer
        return self._waiting([name for name in self.entries if self._puts_out(name)]) or self._out()

    def signing(self, name: str) -> Status:
        return self._in(self.rounds[name], self._signup(self.rounds[name]))

    def _coming(self, round_: Record, sent: bool) -> Status | None:
        """The answer that a round which has not locked gives, if it is for this club at all."""
        stage = self.rules.stage(round_.stage)
        if sent or (round_.follows in self.entries and not round_.fed_by):
            return self._in(round_, "qualified")
        if round_.fed_by or round_.follows:
            feeders = [name for name in round_.fed_by if name in self.entries]
            if round_.follows and any(self._has_a_bye(name) for name in feeders):
                return self._in(round_, "qualified")
            return self._waiting(feeders)
        if stage.cut:
            own = [name for name in self.entries if stage.cut.of in (None, self.rounds[name].stage)]
            if not own or (waiting := self._waiting(round_.after)):
                return waiting if own else None
            top = standings.top_of(self.tx, self.season, self.rules, None)
            made = zones.cut_so_far(self.tx, list(self.rounds.values()), stage.cut, top)
            return self._in(round_, "qualified") if self.club.club in made else None
        deciding = [
            n for n in round_.after if n in self.entries and self.rules.stage(self.rounds[n].stage).routes
        ]
        if any(self.entries[name].onward for name in deciding):
            return None
        return self._waiting(deciding) or self._in(
            round_, self._signup(round_) if round_.signup_opens else "qualified"
        )

    def _signup(self, round_: Record) -> str:
        entered = _SAID.value(self.tx.db, round=round_.round, club=self.club.club)
        if round_.phase < Phase.OPEN:
            return "signup-later"
        return "signed-up" if (self.club.auto_signup if entered is None else entered) else "signup-open"

    def _has_a_bye(self, name: str) -> bool:
        return Phase.DRAWN <= self.rounds[name].phase < Phase.SETTLED and not self.entries[name].battlefield

    def _puts_out(self, name: str) -> bool:
        return self.rules.stage(self.rounds[name].stage).puts_out

    def _waiting(self, names: list[str]) -> Status | None:
        if unsettled := [name for name in names if self.rounds[name].phase < Phase.SETTLED]:
            return self._none("waiting", f"waiting for the results of {unsettled[0]}")
        return None

    def _out(self) -> Status:
        last = next((entry for entry in self.entries.values() if entry.out), None)
        if last is None:
            why = "it has no further round" if self.entries else "no round takes it"
        else:
            round_ = self.rounds[last.round]
            won = last.out == 1 and not last.status and self.rules.stage(round_.stage).crowns_in(round_.week)
            why = f"it won {last.round}, its last round" if won else f"it went out in {last.round}"
        return self._none("out", f"out: {why} in season {self.season}")

    def _none(self, state: str, reason: str) -> Status:
        return Status(self.club.club, self.club.island, state, reason, self.season)

    def _in(self, round_: Record, state: str, field: Record | None = None) -> Status:
        local = self.tx.local
        return Status(
            *(self.club.club, self.club.island, state),
            reason=round_.late and f"the round is late, and waits for a new date: {round_.late}",
            season=self.season,
            stage=round_.stage,
            week=round_.week,
            round=round_.round,
            signup_opens=round_.signup_opens and local(round_.signup_opens),
            locks=local(round_.locks),
            starts=local((field or round_).starts),
            battlefield=field.battlefield if field else None,
            **client_fields(self.book, round_),
        )
