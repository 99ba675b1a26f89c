"""An island in one season. It records all that happens to its rounds, its table and the clubs in them.

Its own stream holds only the rounds. What concerns single clubs goes to streams beside it, in pages, so that one
sign-up never reads 100,000 others.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any

from domain.errors import Refusal
from domain.league import entries, ledger, rounds
from domain.league.entries import Applicant, Destination, Entry, Finish, Seat, pages
from domain.league.fixture import Fixture
from domain.league.island_state import Action, IslandState
from domain.league.pairing import Pairing
from domain.league.plans import Moments, RoundPlan, battlefield_id
from domain.league.rounds import IslandEvent, IslandPlanned, Phase, Rewind, Round, RoundEvent
from domain.league.rulebook import Rosters, Stage
from domain.phrases import recalled
from domain.text import counted


class SignupClosed(Refusal):
    pass


class RosterTooSmall(Refusal):
    pass


class NotInSeason(Refusal):
    pass


class OutOfTurn(Refusal):
    pass


@dataclass
class Island(IslandState):
    kind = "island"
    snapshot_every = 200

    def plan(
        self,
        season: int,
        island: str,
        table: tuple[str, ...],
        plans: list[RoundPlan],
        at: datetime,
        begins: datetime | None = None,
    ) -> None:
        known = self.rounds
        changed = tuple(
            plan
            for plan in plans
            if plan.round not in known
            or (known[plan.round].phase < Phase.LOCKED and known[plan.round].plan != plan)
        )
        dropped = tuple(sorted(known.keys() - {plan.round for plan in plans}))
        if changed or dropped or (table, begins) != (self.table, self.begins):
            place: dict[str, Any] = {"season": season, "island": island}
            self.record(
                IslandPlanned(**place, table=table, rounds=changed, dropped=dropped, begins=begins), at
            )

    def resize(self, plans: list[RoundPlan], at: datetime) -> None:
        """Plan more rounds or fewer. Those that stay in their weeks keep their dates, which may have been postponed."""
        dates = {(round_.id, round_.week): round_.moments for round_ in self.rounds.values()}
        plans = [p.model_copy(update={"moments": dates.get((p.round, p.week), p.moments)}) for p in plans]
        self.plan(self.season, self.island, self.table, plans, at, self.begins)

    def open_signup(self, round_: Round, at: datetime) -> None:
        self._must_be_next(round_, "open")
        self.record(rounds.SignupOpened(**self._place(round_)), at)

    def sign_up(
        self, round_: Round, club: Applicant, said: bool | None, rosters: Rosters, at: datetime
    ) -> None:
        """`said` is the club's last answer. A sign-up is recorded beside a standing order, which may be cancelled."""
        self._must_take_answers(round_, club, at)
        if not entries.has_a_roster(club, rosters):
            raise RosterTooSmall(
                "{club} has {members} on its roster, and needs {least} to sign up",
                club=club.club,
                members=counted(club.roster_size, "member"),
                least=rosters.least,
            )
        if not said:
            self._of_round(entries.SignedUp(**self._place(round_), club=club.club), at)

    def withdraw(self, round_: Round, club: Applicant, said: bool | None, at: datetime) -> None:
        self._must_take_answers(round_, club, at)
        if entries.is_coming(club, said):
            self._of_round(entries.Withdrew(**self._place(round_), club=club.club), at)

    def let_in(self, clubs: Sequence[str], after: int, at: datetime, signed: Collection[str] = ()) -> None:
        """After a redo, enter clubs in the sign-ups that they never could answer, or `signed` on another island."""
        for round_ in self.rounds.values():
            if round_.week > after and round_.phase == Phase.OPEN and round_.moments:
                for club in (club for club in clubs if round_.moments.locks <= at or club in signed):
                    self._of_round(entries.SignedUp(**self._place(round_), club=club), at)

    def lock(self, round_: Round, stage: Stage, field: Sequence[Entry], at: datetime) -> None:
        self._must_be_next(round_, "lock")
        if not field:
            self._call_off(round_, at)
            return
        self.record(rounds.RoundLocked(**self._place(round_), entrants=len(field)), at)
        frozen = stage.roster != "fresh"
        for page in pages(field):
            self._of_round(entries.RostersLocked(**self._place(round_), frozen=frozen, entries=page), at)

    def seat_late(self, round_: Round, stage: Stage, entry: Entry, at: datetime) -> None:
        if not round_.plan.seeding or entry.seat <= round_.entrants or entry.seat in round_.late_seats:
            raise OutOfTurn("{round} has no bye in seat {seat}", round=round_.id, seat=entry.seat)
        self.record(rounds.SeatTaken(**self._place(round_), club=entry.club, seat=entry.seat), at)
        frozen = stage.roster != "fresh"
        self._of_round(entries.RostersLocked(**self._place(round_), frozen=frozen, entries=(entry,)), at)

    def strike(
        self, round_: Round, gone: Collection[str], at: datetime, banned: Collection[str] = ()
    ) -> None:
        """Take out the entrants that disbanded, or were banned, between the lock and the draw."""
        self._must_be_next(round_, "draw")
        for club in sorted(gone):
            reason = "banned" if club in banned else "disbanded"
            self._of_round(entries.Withdrew(**self._place(round_), club=club, reason=reason), at)

    def draw(self, round_: Round, stage: Stage, groups: Sequence[Pairing], at: datetime) -> list[Fixture]:
        self._must_be_next(round_, "draw")
        revision = round_.draws + 1
        self.record(rounds.RoundDrawn(**self._place(round_), revision=revision, battlefields=len(groups)), at)
        fixtures = [Fixture(battlefield_id(round_.id, revision, n)) for n in range(1, len(groups) + 1)]
        for fixture, group in zip(fixtures, groups, strict=True):
            fixture.set_up(self.season, self.island, round_, stage, group, at)
        return fixtures

    def start(self, round_: Round, at: datetime) -> None:
        self._must_be_next(round_, "start")
        self.record(rounds.RoundStarted(**self._place(round_)), at)

    def open_cohorts(self, at: datetime) -> None:
        """Its one round has no lock and no draw: cohorts fill as players score."""
        for round_ in self.rounds.values():
            if round_.phase == Phase.PLANNED:
                self.record(rounds.RoundStarted(**self._place(round_)), at)

    def record_of_cohorts(self, event: IslandEvent, at: datetime) -> None:
        self._of_table(event, at)

    def settle(self, round_: Round, stage: Stage, ways: Iterable[Destination], at: datetime) -> None:
        self._must_be_next(round_, "settle")
        self.record(rounds.RoundSettled(**self._place(round_)), at)
        self.route(round_, stage, [way for way in ways if way.onward or way.out], at)

    def reopen(self, round_: Round, routes_kept: bool, reason: str, at: datetime) -> None:
        if not round_.has_paid:
            raise OutOfTurn("{round} has not settled, so it cannot be reopened", round=round_.id)
        self.record(rounds.RoundReopened(**self._place(round_), routes_kept=routes_kept, reason=reason), at)

    def route(self, round_: Round, stage: Stage, ways: Sequence[Destination], at: datetime) -> None:
        if round_.phase < Phase.LOCKED:
            raise OutOfTurn("{round} has no clubs to send anywhere before it locks", round=round_.id)
        terms: dict[str, Any] = self._place(round_) | {
            "week": round_.week,
            "last": stage.crowns_in(round_.week),
        }
        for page in pages(ways):
            self._of_round(
                entries.ClubsRouted(**terms, in_table=stage.in_table and stage.puts_out, ways=page), at
            )

    def end_stage(self, stage: str, at: datetime) -> None:
        """A reset that is not needed must not keep the season open until its date."""
        for spare in self.of_stage(stage):
            if spare.phase < Phase.LOCKED:
                self._call_off(spare, at)

    def hold_up(self, round_: Round, cause: str, at: datetime) -> None:
        """The round is late, and waits for a new date."""
        self._must_be_next(round_, "open", "lock", "draw")
        self.record(rounds.RoundLate(**self._place(round_), cause=cause), at)

    def postpone(self, round_: Round, moments: Moments, reason: str, at: datetime) -> None:
        if round_.phase == Phase.SETTLED:
            raise rounds.CannotPostpone("{round} is over", round=round_.id)
        if round_.phase == Phase.LOCKED and moments.signup_opens and moments.locks > at:
            self.record(rounds.RoundRewound(**self._place(round_), to="open", holds=False, reason=reason), at)
        self.record(rounds.RoundPostponed(**self._place(round_), moments=moments, reason=reason), at)

    def rewind(self, round_: Round, back: Rewind, reason: str, at: datetime) -> None:
        if round_.phase == Phase.PLANNED:
            raise OutOfTurn("{round} has done nothing that could be taken back", round=round_.id)
        reopens = back == "lock" and round_.signup_opens
        to: Any = "locked" if back == "draw" else "open" if reopens else "planned"
        self.record(
            rounds.RoundRewound(**self._place(round_), to=to, holds=back == "lock", reason=reason), at
        )

    def seat(self, clubs: Sequence[str], seeds: Mapping[str, int], at: datetime) -> None:
        for page in pages([Seat(club=club, seed=seeds.get(club)) for club in clubs]):
            self._of_table(entries.ClubsSeated(**self._place(), seats=page), at)

    def take_in(self, club: str, origin: str | None, seed: int | None, late: bool, at: datetime) -> None:
        self._of_table(
            entries.ClubReseated(**self._place(), club=club, origin=origin, seed=seed, late=late), at
        )

    def must_go_by_points(self, club: str) -> None:
        if "points" not in self.table and "stages" not in self.table:
            raise NotInSeason(
                "{club} is on {island}, whose table does not go by points", club=club, island=self.island
            )

    def adjust(self, club: str, points: Decimal, reason: str, at: datetime, stage: str | None = None) -> None:
        self.must_go_by_points(club)
        self._of_table(
            entries.PointsAdjusted(**self._place(), club=club, points=points, reason=reason, stage=stage), at
        )

    def draw_lots(self, drawing: int, clubs: tuple[str, ...], reason: str, at: datetime) -> None:
        self._of_table(entries.LotsDrawn(**self._place(), drawing=drawing, clubs=clubs, reason=reason), at)

    def value_tables(self, tables: Sequence[entries.TieValues], at: datetime) -> None:
        self._of_table(entries.TablesValued(**self._place(), tables=tuple(tables)), at)

    def count_the_best(self, results: int, at: datetime) -> None:
        self._of_table(entries.BestCounted(**self._place(), results=results), at)

    def finish(self, finishes: Sequence[Finish], at: datetime, reason: str | None = None) -> None:
        if not self.finished:
            raise OutOfTurn("{name} has no final ranks until every round has settled", name=self.name)
        for page in pages(finishes):
            self._of_table(entries.ClubsFinished(**self._place(), finishes=page, reason=reason), at)

    def multiply(self, round_: Round, factor: Decimal, reason: str, at: datetime) -> None:
        if not 0 < factor <= rounds.MOST_FACTOR:
            raise rounds.BadFactor(
                "the factor must be above 0 and at most {most}, not {factor}",
                most=rounds.MOST_FACTOR,
                factor=factor,
            )
        if round_.has_paid:
            raise rounds.AlreadySettled(
                "{round} has settled and is paid; to add to that, use `season grant`", round=round_.id
            )
        if factor != round_.factor:
            self.record(rounds.RewardsMultiplied(**self._place(round_), factor=factor, reason=reason), at)

    def grant(self, source: str, owed: ledger.Owed, granted: Sequence[ledger.Granted], at: datetime) -> int:
        return ledger.enter(self, self.season, source, owed, granted, at)

    def withhold(self, source: str, members: Collection[str], clubs: Collection[str], at: datetime) -> None:
        for kind, names in (("members", members), ("clubs", clubs)):
            for page in pages(sorted(names)):
                event = ledger.RewardsWithheld(season=self.season, source=source, **{kind: page})
                self.record_beside(f"rewards/{source}", event, at)

    def _call_off(self, round_: Round, at: datetime) -> None:
        self.record(rounds.RoundLocked(**self._place(round_), entrants=0), at)
        self.record(rounds.RoundSettled(**self._place(round_)), at)

    def _must_be_next(self, round_: Round, *actions: Action) -> None:
        due = self.next_action(round_)
        if due is None or due[0] not in actions:
            raise OutOfTurn(
                "{round} is {phase}, and cannot {action} now",
                round=round_.id,
                phase=recalled(round_.phase.name.lower()),
                action=recalled(actions[0]),
            )

    def _must_take_answers(self, round_: Round, club: Applicant, at: datetime) -> None:
        if not round_.takes_answers(at):
            raise SignupClosed("sign-up for {round} is closed to {club}", round=round_.id, club=club.club)

    def _place(self, round_: Round | None = None) -> dict[str, Any]:
        return {"season": self.season, "island": self.island} | ({"round": round_.id} if round_ else {})

    def _of_round(self, event: RoundEvent, at: datetime) -> None:
        self.record_beside(f"round/{event.round}", event, at)

    def _of_table(self, event: IslandEvent, at: datetime) -> None:
        self.record_beside(f"table/{self.name}", event, at)
