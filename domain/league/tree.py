"""A knockout as a whole: every tie, played or not, with where its sides come from and who has come so far."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from domain.league import draws, slots, ties
from domain.league.pairing.bracket import FINAL, RESET, bracket
from domain.league.pairing.knockout import Knockout
from domain.league.rounds import Phase, Round
from domain.league.rulebook import Source, Stage
from domain.league.schedule import format_of, most_in
from domain.league.season import IslandSeason

_FINALISTS = (Source(winner=FINAL), Source(loser=FINAL))


class Slot(NamedTuple):
    source: Source
    club: str | None
    decided: bool
    """Then no club is nobody, and not somebody yet to be known."""


class Branch(NamedTuple):
    label: str
    slots: Sequence[Slot]
    """From top to bottom, whoever is at home."""
    rounds: Sequence[Round]
    """One for each leg. None, if the tie was passed over on a date of others."""
    over: bool
    won: str | None
    """As it was published."""
    by_result: str | None = None
    """Who won by today's results. It is another club after a correction that kept what was published."""


def of_stage(season: IslandSeason, stage: Stage) -> list[Branch]:
    rounds = season.island.of_stage(stage.id)
    if not rounds or any(round_.plan.tie or round_.plan.seeding for round_ in rounds):
        legs: dict[str, list[Round]] = {}
        for round_ in (round_ for round_ in rounds if round_.plan.tie):
            legs.setdefault(str(round_.plan.tie), []).append(round_)
        return [_own_rounds(season, stage, label, own) for label, own in legs.items()]
    return list(_shared_rounds(season, stage, rounds))


def seeds(season: IslandSeason, stage: Stage) -> dict[str, int]:
    """The seats of its field, once that is fixed. A stage that its slots fill has none, and a list's are no seeds."""
    first = next((r for r in season.island.of_stage(stage.id) if not r.plan.tie), None)
    if first is None or (first.plan.listed and first.plan.listed.line):
        return {}
    return {entry.club: entry.seat for entry in season.entries(first.id)}


def _own_rounds(season: IslandSeason, stage: Stage, label: str, legs: list[Round]) -> Branch:
    first, last, rounds = legs[0], legs[-1], season.island.rounds
    sources = first.plan.slots or _FINALISTS

    def is_decided(source: Source) -> bool:
        if source.outside:
            return slots.is_decided(season, stage, source)
        before = [str(first.plan.follows)] if source.seed else first.plan.fed_by
        return all(
            rounds[name].phase == Phase.SETTLED for name in before if rounds[name].plan.tie == source.match
        )

    decided = [first.phase >= Phase.LOCKED or is_decided(source) for source in sources]
    clubs: list[str | None] = [None, None]
    if any(decided):
        earned = slots.by_slot(season, first) if first.plan.slots else slots.fill(season, first)
        clubs = [club if known else None for club, known in zip([*earned, None, None], decided, strict=False)]
    if first.phase >= Phase.LOCKED:
        locked = season.entrants(first.id)
        others = (club for club in locked if club not in clubs)
        clubs = [club if club in locked else next(others, None) for club in clubs]
    over, field = last.phase == Phase.SETTLED, season.entries(last.id) if last.phase >= Phase.LOCKED else ()
    won = next((entry.club for entry in field if entry.won), None) if over else None
    sides = list(map(Slot, sources, clubs, decided))
    return Branch(label, sides, legs, over, won, ties.winner(season, last, field) if field[1:] else won)


def _shared_rounds(season: IslandSeason, stage: Stage, rounds: Sequence[Round]) -> Iterator[Branch]:
    """A plain bracket with dates, whose ties of one date are in one round."""
    format_ = format_of(stage)
    assert isinstance(format_, Knockout)
    settled = list(takewhile(lambda round_: round_.phase == Phase.SETTLED, rounds))
    ahead, fixed = rounds[len(settled) :], rounds[0].phase >= Phase.LOCKED
    seeded = season.entrants(rounds[0].id)
    size = len(seeded) if fixed else most_in(stage, len(season.applicants()))
    shape = bracket(size, format_.double)
    past = [draws.as_played(season, round_, season.won(round_.id)) for round_ in settled]
    places, due = [None] * shape.places, 0
    if fixed:
        places, due, _ = format_.walk(seeded, past, _present(season, rounds, len(settled)))  # type: ignore[assignment]
    drawn = {label: (r, clubs) for r in rounds for label, clubs in season.pairings(r.id)}
    entries = {(r.id, e.club): e for r in rounds if r.phase >= Phase.DRAWN for e in season.entries(r.id)}
    sources = {at: Source(seed=at + 1) for at in range(size)}
    known = set(sources) if fixed else set()

    def played(label: str, sides: list[Slot]) -> Branch:
        round_, clubs = drawn[label]
        others = (club for club in clubs if club not in [side.club for side in sides])
        sides = [Slot(s.source, s.club if s.club in clubs else next(others), True) for s in sides]
        field, over = [entries[round_.id, club] for club in clubs], round_.phase == Phase.SETTLED
        won = next((entry.club for entry in field if entry.won), None) if over else None
        return Branch(label, sides, [round_], over, won, ties.winner(season, round_, field))

    for date, of_date in enumerate(shape.dates):
        for tie in of_date:
            sides = [Slot(sources[at], places[at], at in known) for at in (tie.first, tie.second)]
            sources[tie.winner], sources[tie.loser] = Source(winner=tie.label), Source(loser=tie.label)
            passed = fixed and (date < due or (date == due and places[tie.winner] is not None))
            known |= {tie.winner, tie.loser} if passed else set()
            if tie.label in drawn:
                yield played(tie.label, sides)
            elif passed:
                yield Branch(tie.label, sides, [], True, places[tie.winner], places[tie.winner])
            else:
                yield Branch(tie.label, sides, ahead[date - due :][:1], False, None)
    if format_.reset and shape.dates:
        final, clubs = drawn.get(FINAL, (None, ()))
        over = fixed and due == len(shape.dates)
        again = [club for club in clubs if final and entries[final.id, club].onward]
        again = again if again[1:] else []
        sides = [Slot(s, club, over) for s, club in zip(_FINALISTS, [*again, None, None], strict=False)]
        if RESET in drawn:
            yield played(RESET, sides)
        else:
            over = over and not (again and ahead)
            yield Branch(RESET, sides, [] if over else ahead[len(shape.dates) - due :][:1], over, None)


def _present(season: IslandSeason, rounds: Sequence[Round], settled: int) -> list[str]:
    """Those in the next round or, until that locks, those that the last one left in."""
    if settled < len(rounds) and rounds[settled].phase >= Phase.LOCKED and rounds[settled].entrants:
        return season.entrants(rounds[settled].id)
    last = next((round_ for round_ in reversed(rounds[:settled]) if round_.entrants), None)
    return [e.club for e in season.entries(last.id) if e.onward or e.out == 1] if last else []
