"""When do I play? The round that a club's island and results put it in, or why there is none."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from domain.league import entering
from domain.league.entries import Applicant, is_coming
from domain.league.rounds import Phase, Round
from domain.league.season import Contender, Entrant, IslandSeason


class Outlook(NamedTuple):
    state: str
    round: Round | None = None
    reason: str | None = None
    """Why there is no round, or why its round is held up."""


def signing(round_: Round, club: Applicant, said: bool | None) -> Outlook:
    if round_.phase < Phase.OPEN:
        return Outlook("signup-later", round_)
    return Outlook("signed-up" if is_coming(club, said) else "signup-open", round_)


class Prospects:
    """What comes after a club's drawn battlefields. `top` gives as much of today's table as decides a cut."""

    def __init__(
        self,
        season: IslandSeason,
        club: Applicant,
        entries: Iterable[Entrant],
        top: Callable[[], Sequence[Contender]],
        now: datetime,
    ) -> None:
        self._season, self._club, self._top, self._now = season, club, top, now
        self._rounds = season.island.rounds
        self._own = {entry.round: entry for entry in entries}

    def outlook(self) -> Outlook:
        for round_ in sorted(self._rounds.values(), key=lambda round_: round_.moments.starts):
            if round_.phase == Phase.LOCKED and round_.id in self._own:
                return Outlook("locked", round_)
            if round_.phase < Phase.LOCKED and (answer := self._coming(round_)):
                return answer
        knockouts = [name for name in self._own if self._season.stage(self._rounds[name]).puts_out]
        return self._waiting(knockouts) or self._out()

    def _coming(self, round_: Round) -> Outlook | None:
        """The answer that a round which has not locked gives, if it is for this club at all."""
        season, plan, club = self._season, round_.plan, self._club.club
        cut, placed = season.stage(round_).cut, Outlook("qualified", round_)
        if not round_.open_entry:
            sources = [name for name in plan.fed_by or [plan.follows] if name and name in self._own]
            rests = plan.follows and plan.fed_by and any(map(self._has_a_bye, sources))
            if rests or (sources and entering.qualified(season, round_, [club])):
                return placed
            return self._waiting(sources)
        if cut:
            if not any(cut.of in (None, self._rounds[name].plan.stage) for name in self._own):
                return None
            return self._waiting(plan.after) or (
                placed if club in entering.cut(season, round_, self._top()) else None
            )
        deciding = [name for name in entering.barring(season, round_) if name in self._own]
        if deciding and entering.barred(season, round_, [club]):
            return None
        if waiting := self._waiting(deciding):
            return waiting
        if not round_.moments.signup_opens:
            return placed
        waits = season.island.waits_for(round_) if round_.phase < Phase.OPEN else ()
        if waits and round_.moments.signup_opens <= self._now:
            return Outlook("signup-later", round_, f"its sign-up opens once {waits[0]} has all its results")
        return signing(round_, self._club, season.answers(round_.id, [club]).get(club))

    def _has_a_bye(self, name: str) -> bool:
        return Phase.DRAWN <= self._rounds[name].phase < Phase.SETTLED and not self._own[name].battlefield

    def _waiting(self, names: Iterable[str]) -> Outlook | None:
        if unsettled := [name for name in names if self._rounds[name].phase < Phase.SETTLED]:
            return Outlook("waiting", None, f"waiting for the results of {unsettled[0]}")
        return None

    def _out(self) -> Outlook:
        last = next((entry for entry in self._own.values() if entry.out), None)
        if last is None:
            why = "it has no further round" if self._own else "no round takes it"
        else:
            round_ = self._rounds[last.round]
            won = self._season.stage(round_).crowns(round_.week, last.out, last.status)
            why = f"it won {last.round}, its last round" if won else f"it went out in {last.round}"
        return Outlook("out", None, f"out: {why} in season {self._season.number}")
