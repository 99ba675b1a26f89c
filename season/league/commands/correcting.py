"""What every correction does around its own event: ask what it would change, then keep or redo that."""

from collections.abc import Callable, Collection, Iterable
from functools import partial

from domain.amounts import plain
from domain.league.island import Phase
from season.engine.transaction import Writing
from season.league.answers import AlreadyPublished, Change, Correction
from season.league.commands import decisions, locking, payouts, redo, seasons, settling
from season.league.commands.decisions import Decision
from season.league.commands.scope import Scope
from season.league.inputs import Terms


def correct(
    tx: Writing,
    scopes: Iterable[Scope],
    terms: Terms,
    act: Callable[[], tuple[int, str]],
    rounds: Collection[str] = (),
) -> Correction:
    """`act` records the correction and says how much it changed. `rounds` are those whose results it touches."""
    islands = list({scope.id: scope for scope in scopes}.values())
    tables = [_table(scope) for scope in islands]
    # An adjustment holds from now on. Unlike a wrong result, it says nothing of rounds that were played before it.
    before = [
        (scope, decision, decisions.by_the_rules(scope, decision))
        for scope in islands
        for decision in decisions.made_by(scope)
        if rounds or decision.kind == "moves" or not redo.obstacle(scope, decision)
    ]
    changed, summary = act()
    if not changed:
        hint = "nothing changes, so nothing is redone; to redo what was kept, undo the correction and make it again"
        return Correction(0, summary, (hint,) if terms.published == "redo" else ())
    settled = [
        (s, r)
        for s in islands
        for r in s.island.rounds.values()
        if r.id in rounds and r.phase == Phase.SETTLED
    ]
    ledger = 0
    for scope, round_ in settled:
        published = decisions.published_ways(scope, round_)
        ways = settling.ways_from(scope, round_, published)
        locking.record_ways(tx, scope, round_, [way for club, way in ways.items() if way != published[club]])
        ledger += payouts.for_round(tx, scope, round_)
    found = [
        (s, decision, changes)
        for s, decision, was in before
        if (changes := decisions.differences(s, decision, was))
    ]
    conflicts = tuple(change for _, _, changes in found for change in changes)
    if conflicts and not terms.published and not terms.dry_run:
        raise AlreadyPublished(conflicts)
    notes = (
        ["it changes what is published, so it needs --keep or --redo"]
        if conflicts and not terms.published
        else []
    )
    redone = _to_redo([(scope, decision) for scope, decision, _ in found], terms, notes)
    for scope, decision in redone:
        if decision.kind != "moves" and decision in decisions.made_by(scope):
            notes += [f"{name} is done again" for name in redo.redo_round(tx, scope, decision, terms.reason)]
    for scope in (scope for scope in islands if tx.league.seasons[scope.season].state == "closed"):
        ledger += _finish_again(tx, scope, terms, any(other is scope for other, _ in redone), notes)
    moved = (
        Change(f"{scope.id} table", club, was[club], now)
        for scope, was in zip(islands, tables, strict=True)
        for club, now in _table(scope).items()
        if now != was.get(club, now)
    )
    return Correction(changed, summary, tuple(dict.fromkeys(notes)), tuple(moved), conflicts, ledger)


def _table(scope: Scope) -> dict[str, str]:
    return {row.tally.club: f"rank {row.rank}, {plain(row.tally.points)} points" for row in scope.table()}


def _to_redo(
    found: list[tuple[Scope, Decision]], terms: Terms, notes: list[str]
) -> list[tuple[Scope, Decision]]:
    return [(scope, decision) for scope, decision in found if _is_redone(scope, decision, terms, notes)]


def _is_redone(scope: Scope, decision: Decision, terms: Terms, notes: list[str]) -> bool:
    if terms.published not in ("redo", "redo-unplayed"):
        return False
    obstacle = redo.obstacle(scope, decision)
    if obstacle and terms.published == "redo":
        raise redo.TooLateToRedo(
            f"the {decision.kind} of {decision.subject} cannot be redone: {obstacle}. "
            "Use --keep, or --redo-unplayed to redo only what still can be"
        )
    if obstacle:
        notes.append(f"the {decision.kind} of {decision.subject} stays as published: {obstacle}")
    return not obstacle


def _finish_again(tx: Writing, scope: Scope, terms: Terms, redone: bool, notes: list[str]) -> int:
    """Final ranks and their rewards always follow the table; moves and theirs only when they are redone."""
    published, (ranked, placed) = decisions.published_finishes(scope), seasons.finishes_of(scope)
    moving = [finish for finish in ranked if finish.to != published[finish.club].to]
    decision = Decision("moves", scope.id)
    redone = redone and bool(moving) and _is_redone(scope, decision, terms, notes)
    resting = redo.resting_on(scope, decision) if redone else []
    if not redone:
        ranked = [published[finish.club].model_copy(update={"rank": finish.rank}) for finish in ranked]
    seasons.record_finishes(tx, scope, [f for f in ranked if f != published[f.club]], terms.reason)
    if redone:
        land = partial(seasons.landing, scope)
        elsewhere = [finish for finish in moving if land(finish.to) != land(published[finish.club].to)]
        redo.redo_moves(tx, scope, elsewhere, resting, terms.reason)
        notes += [f"{round_.id} is done again" for _, round_ in resting]
    return payouts.for_season(tx, scope, ranked, placed)
