"""When do I play? The round that a club's island and results put it in, or why there is none."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from domain.league import entering, slots
from domain.league.entries import Applicant, is_coming
from domain.league.rounds import Phase, Round
from domain.league.season import Contender, Entrant, IslandSeason
from domain.phrases import phrase


class Outlook(NamedTuple):
    state: str
    round: Round | None = None
    reason: str | None = None
    """Why there is no round, or why its round is held up."""


def signing(round_: Round, club: Applicant, said: bool | None) -> Outlook:
    if round_.phase < Phase.OPEN and not round_.plan.until_lock:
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
        for stage in (stage for stage in self._season.rules.stages if stage.from_outside):
            earned = self._rounds.get(slots.sent_to(self._season, stage).get(self._club.club, ""))
            if earned and earned.phase < Phase.LOCKED:
                return self._in_a_slot(earned)
        for round_ in sorted(
            self._rounds.values(), key=lambda r: r.moments.starts if r.moments else self._now
        ):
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
        if plan.tie or plan.slots:
            if any(self._own[name].onward == round_.id for name in plan.after if name in self._own):
                return self._in_a_slot(round_)
            stage = season.rules.stage(plan.stage)
            outside = ([r.id for r in slots.resting_on(season, stage, s)[1]] for s in plan.slots if s.outside)
            deciding = [
                names for names in (*outside, *zip(plan.fed_by)) if not self._own.keys().isdisjoint(names)
            ]
            return self._waiting(name for names in deciding for name in names)
        if plan.follows and plan.until_lock:
            return self._in_a_slot(round_) if entering.qualified(season, round_, [club]) else None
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
        barring = [name for name in entering.barring(season, round_) if name in self._own]
        if barring and entering.barred(season, round_, [club]):
            return None
        if waiting := self._waiting(barring):
            return waiting
        if not (round_.signup_opens or plan.until_lock):
            return placed
        waits = season.island.waits_for(round_) if round_.phase < Phase.OPEN else ()
        if waits and round_.signup_opens and round_.signup_opens <= self._now:
            return Outlook(
                "signup-later",
                round_,
                phrase("its sign-up opens once {round} has all its results", round=waits[0]),
            )
        said = season.answers(round_.id, [club]).get(club)
        return signing(round_, entering.as_applicant(season, round_, self._club), said)

    def _in_a_slot(self, round_: Round) -> Outlook:
        waits = slots.waits_for(self._season, round_)
        return Outlook(
            "qualified",
            round_,
            phrase("its opponent is known once {round} is over", round=waits[0]) if waits else None,
        )

    def _has_a_bye(self, name: str) -> bool:
        return Phase.DRAWN <= self._rounds[name].phase < Phase.SETTLED and not self._own[name].battlefield

    def _waiting(self, names: Iterable[str]) -> Outlook | None:
        if unsettled := [name for name in names if self._rounds[name].phase < Phase.SETTLED]:
            return Outlook("waiting", None, phrase("waiting for the results of {round}", round=unsettled[0]))
        return None

    def _out(self) -> Outlook:
        last = next((entry for entry in self._own.values() if entry.out and not entry.onward), None)
        if last is None:
            why = phrase("it has no further round") if self._own else phrase("no round takes it")
        else:
            round_ = self._rounds[last.round]
            won = last.won or self._season.stage(round_).crowns(round_.week, last.out, last.status)
            why = (
                phrase("it won {round}, its last round", round=last.round)
                if won
                else phrase("it went out in {round}", round=last.round)
            )
        return Outlook(
            "out", None, phrase("out: {why} in season {season}", why=why, season=self._season.number)
        )
