"""What an island has published, and what the rules would make of today's results instead."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from sqlalchemy import select

from domain.league.entries import Finish, Way
from domain.league.island import Phase, Round
from season.league.answers import Change
from season.league.commands import drawing, entrants, seasons, settling
from season.league.commands.scope import Scope
from season.league.projections import entries
from season.league.projections.standings import STILL, finishes


class Decision(NamedTuple):
    kind: Literal["cut", "draw", "routes", "moves"]
    subject: str
    """A round, or for moves the island."""


Verdicts = dict[str, str]
"""What a decision says of each club that it names."""


def published_ways(scope: Scope, round_: Round) -> dict[str, Way]:
    field = entries.of_round(scope.tx.db, round_.id)
    return {e.club: Way(club=e.club, onward=e.onward, won=bool(e.won), out=e.out) for e in field}


def published_finishes(scope: Scope) -> dict[str, Finish]:
    here = (finishes.c.season == scope.season, finishes.c.until == STILL, finishes.c.island == scope.rules.id)
    rows = scope.tx.db.execute(select(finishes).where(*here))
    return {row.club: Finish(club=row.club, rank=row.rank, to=row.to, zone=row.zone) for row in rows}


def made_by(scope: Scope) -> list[Decision]:
    """The decisions taken so far that hang on results, in the order in which they were taken."""
    made = []
    for round_ in () if scope.is_history else scope.island.rounds.values():
        stage = scope.stage(round_)
        by_table = (stage.cut and round_.open_entry) or (stage.head_to_head and not round_.plan.follows)
        if round_.phase >= Phase.LOCKED and by_table:
            made.append(Decision("cut", round_.id))
        if round_.phase >= Phase.DRAWN and (stage.draw == "snake" or stage.format == "swiss"):
            made.append(Decision("draw", round_.id))
        if round_.phase == Phase.SETTLED and (stage.routes_in(round_.plan.week) or stage.knockout):
            made.append(Decision("routes", round_.id))
    if scope.tx.league.seasons[scope.season].state == "closed":
        made.append(Decision("moves", scope.id))
    return made


def by_the_rules(scope: Scope, decision: Decision) -> Verdicts:
    if decision.kind == "moves":
        return {finish.club: finish.to for finish in seasons.finishes_of(scope)[0]}
    round_ = scope.island.rounds[decision.subject]
    if decision.kind == "routes":
        return _of_ways(settling.ways_from(scope, round_))
    if decision.kind == "draw":
        return _of_groups([group.clubs for group in drawing.groups_for(scope, round_)])
    if scope.stage(round_).cut:
        return _of_field(scope, round_, entrants.cut_for(scope, round_))
    field = list(entrants.entered(scope, [round_.id]))
    return _of_field(scope, round_, [tally.club for tally in scope.table_before(round_, field)])


def as_published(scope: Scope, decision: Decision) -> Verdicts:
    if decision.kind == "moves":
        return {club: finish.to for club, finish in published_finishes(scope).items()}
    db, round_ = scope.tx.db, scope.island.rounds[decision.subject]
    if decision.kind == "routes":
        return _of_ways(published_ways(scope, round_))
    if decision.kind == "draw":
        return _of_groups([field.clubs for field in entries.fields_of(db, round_.id)])
    return _of_field(scope, round_, [entry.club for entry in entries.of_round(db, round_.id)])


def differences(scope: Scope, decision: Decision, before: Verdicts) -> list[Change]:
    """What a correction changes. What an earlier one changed, and the organiser kept, is not asked again."""
    after = by_the_rules(scope, decision)
    if after == before:
        return []
    published = as_published(scope, decision)
    return [
        Change(
            f"{decision.subject} {decision.kind}",
            club,
            published.get(club, "not in"),
            after.get(club, "not in"),
        )
        for club in sorted(after.keys() | published.keys())
        if after.get(club) not in (before.get(club), published.get(club))
    ]


def _of_ways(ways: Mapping[str, Way]) -> Verdicts:
    return {
        club: ("wins, " if way.won else "") + (f"on to {way.onward}" if way.onward else "no further")
        for club, way in ways.items()
    }


def _of_groups(groups: list[tuple[str, ...]]) -> Verdicts:
    return {club: f"battlefield {number}" for number, group in enumerate(groups, 1) for club in group}


def _of_field(scope: Scope, round_: Round, field: list[str]) -> Verdicts:
    seeded = scope.stage(round_).head_to_head
    return {club: f"seed {seat}" if seeded else "in" for seat, club in enumerate(field, 1)}
