"""Accepting an interrupted battle as it stands, and having any battlefield fought again."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import partial

from domain.battle.battlefield import Battlefield
from domain.league import postponing, refighting
from domain.league.decisions import Decision
from domain.league.fixture import Fixture, NotInterrupted
from domain.league.refighting import Awaiting
from domain.league.rounds import Phase, Round
from domain.phrases import phrase
from domain.text import counted, printable
from season.battles.commands import hand_in
from season.engine.transaction import Writing
from season.league.answers import Correction
from season.league.commands import consequences, payouts, rewinding
from season.league.commands.postponing import start_on
from season.league.commands.previews import promised
from season.league.inputs import Terms
from season.league.projections import entries
from season.league.queries.lookup import find_fixture
from season.league.stored import StoredSeason, find_round, islands_in_play, islands_of, league_of

_Group = tuple[StoredSeason, Round, list[Fixture]]


def accept(tx: Writing, names: tuple[str, ...], terms: Terms) -> Correction:
    groups = _by_round(tx, names)

    def do() -> Correction:
        changed = 0
        for fixture in (fixture for _, _, fixtures in groups for fixture in fixtures):
            fixture.accept(terms.reason, tx.now)
            if tx.save(fixture):
                hand_in(tx, tx.load(Battlefield, fixture.name))
                changed += 1
        return Correction(changed, phrase("{battles} accepted", battles=counted(changed, "battle")))

    return promised(tx, (season for season, _, _ in groups), terms, do)


def refight(tx: Writing, names: tuple[str, ...], to: datetime, same_time: bool, terms: Terms) -> Correction:
    """`to` is the new start or, with `same_time`, its day."""
    groups = _by_round(tx, names)
    do = partial(_refight, tx, groups, to, same_time, terms)
    return promised(tx, (season for season, _, _ in groups), terms, do)


def _by_round(tx: Writing, names: Iterable[str]) -> list[_Group]:
    """A round stands for its interrupted battles."""
    rounds: dict[str, dict[str, Fixture]] = {}
    for name in names:
        drawn = entries.fields_of(tx.db, printable(name))
        meant = [field.battlefield for field in drawn if field.outage] if drawn else [name]
        if not meant:
            raise NotInterrupted(
                "{name} has no interrupted battle left; `season fixtures` lists its battlefields, which "
                "can be named one by one",
                name=name,
            )
        for fixture in (find_fixture(tx, one) for one in meant):
            rounds.setdefault(fixture.draw.round, {})[fixture.name] = fixture
    return [(*find_round(tx, name), list(fixtures.values())) for name, fixtures in rounds.items()]


def _refight(tx: Writing, groups: list[_Group], to: datetime, same_time: bool, terms: Terms) -> Correction:
    redo = Awaiting(league_of(tx), partial(islands_of, tx), terms.published)
    starts = {
        f.name: start_on(tx, to, f.times and f.starts) if same_time else to for *_, own in groups for f in own
    }
    # Saying it twice changes nothing.
    groups = [(s, r, [f for f in own if not f.is_set_for(starts[f.name])]) for s, r, own in groups]
    groups = [group for group in groups if group[2]]
    stakes = [refighting.at_stake(season, round_) for season, round_, _ in groups]
    for season, round_, fixtures in groups:
        for fixture in fixtures:
            postponing.must_be_possible(season, round_, fixture, starts[fixture.name], tx.now, tx.show)
    asked = [(s, d, own) for (s, _, own), stake in zip(groups, stakes, strict=True) for d in stake]
    conflicts = tuple(
        change
        for season, decision, fixtures in asked
        for change in refighting.in_doubt(season, decision, [c for f in fixtures for c in f.draw.clubs])
    )
    choices = redo.choices([(season, decision) for season, decision, _ in asked])
    consequences.ask(redo, terms, conflicts, choices)
    redone = [[d for d in stake if redo.takes(s, d)] for (s, _, _), stake in zip(groups, stakes, strict=True)]
    for (season, round_, fixtures), stake, again in zip(groups, stakes, redone, strict=True):
        for fixture in fixtures:
            _set_aside(tx, redo, round_, fixture, starts[fixture.name], terms.reason)
        if round_.has_paid:
            _reopen(tx, redo, season, round_, stake, again, terms.reason)
    for season, round_, fixtures in groups:
        for begins, ends in {(fixture.starts, fixture.ends) for fixture in fixtures}:
            postponing.must_not_clash(season, round_, begins, ends, islands_in_play(tx), advise=False)
            late = (r for r in postponing.made_late(season, round_, ends) if r.phase < Phase.LOCKED)
            redo.notes += postponing.will_be_late(late)
    changed = [fixture for _, _, fixtures in groups for fixture in fixtures]
    summary = phrase("{battlefields} to be fought again", battlefields=counted(len(changed), "battlefield"))
    summary += (
        phrase(", from {time}", time=tx.show(min(fixture.starts for fixture in changed))) if changed else ""
    )
    notes = tuple(dict.fromkeys(redo.notes))
    return Correction(len(changed), summary, notes, published=conflicts, choices=choices)


def _set_aside(
    tx: Writing, redo: Awaiting[StoredSeason], round_: Round, fixture: Fixture, starts: datetime, reason: str
) -> None:
    redo.notes += [
        phrase(
            "{club} was disqualified in {battlefield}, and may fight again",
            club=line.club,
            battlefield=fixture.name,
        )
        for line in fixture.lines
        if line.status == "disqualified"
    ]
    fixture.refight(
        starts,
        starts + postponing.length_of(round_, redo.league.rules(fixture.draw.season).calendar),
        reason,
        tx.now,
    )
    field = tx.load(Battlefield, fixture.name)
    if field.players:
        field.call_off("to be fought again", tx.now)
    tx.save(field, fixture)


def _reopen(
    tx: Writing,
    redo: Awaiting[StoredSeason],
    season: StoredSeason,
    round_: Round,
    stake: Sequence[Decision],
    again: Sequence[Decision],
    reason: str,
) -> None:
    """The round waits for its result once more, and so does whatever is to be decided `again`."""
    island, routes = season.island, Decision("routes", round_.id)
    resting = {other.id for d in again if d.kind != "moves" for _, other in redo.resting_on(season, d)}
    for other in (other for other in reversed(island.rounds.values()) if other.id in resting):
        rewinding.rewind(tx, season, other, "lock", reason)
        redo.notes.append(phrase("{other} is done again once the result is in", other=other.id))
    if routes in again:
        rewinding.take_back_routes(tx, season, round_)
    island.reopen(round_, routes in stake and routes not in again, reason, tx.now)
    tx.save(island)
    payouts.for_round(tx, season, round_)
    if season.closed:
        moves_kept = Decision("moves", season.id) not in again
        redo.league.reopen(season.number, season.rules.id, moves_kept, reason, tx.now)
        tx.save(redo.league)
        follow = phrase("and their rewards") if moves_kept else phrase("and moves, and their rewards,")
        redo.notes.append(
            phrase(
                "the final ranks {follow} of {season} stand until the result is in",
                follow=follow,
                season=season.id,
            )
        )
