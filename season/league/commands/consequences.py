"""What every correction does around its own event: ask what it would change, then keep or redo that."""

from collections.abc import Callable, Collection, Iterable
from functools import partial

from domain.amounts import plain
from domain.league import decisions
from domain.league.decisions import Change, Decision
from domain.league.redo import Redo
from domain.league.rounds import Phase
from season.engine.transaction import Writing
from season.league.answers import AlreadyPublished, Correction
from season.league.commands import payouts, rewinding
from season.league.inputs import Terms
from season.league.stored import StoredSeason, islands_of, league_of


def correct(
    tx: Writing,
    touched: Iterable[StoredSeason],
    terms: Terms,
    act: Callable[[], tuple[int, str]],
    rounds: Collection[str] = (),
) -> Correction:
    """`act` records the correction and says how much it changed. `rounds` are those whose results it touches."""
    seasons = list({season.id: season for season in touched}.values())
    redo = Redo(league_of(tx), partial(islands_of, tx), terms.published)
    tables = [_table(season) for season in seasons]
    before = [
        (s, d, decisions.by_the_rules(s, d)) for s in seasons for d in redo.asked_about(s, bool(rounds))
    ]
    changed, summary = act()
    if not changed:
        hint = "nothing changes, so nothing is redone; to redo what was kept, undo the correction and make it again"
        return Correction(0, summary, (hint,) if terms.published == "redo" else ())
    ledger = sum(_settle_again(tx, season, rounds) for season in seasons)
    found = [(s, d, changes) for s, d, was in before if (changes := decisions.differences(s, d, was))]
    conflicts = tuple(change for _, _, changes in found for change in changes)
    if conflicts and not terms.published:
        if not terms.dry_run:
            raise AlreadyPublished(conflicts)
        redo.notes.append("it changes what is published, so it needs --keep or --redo")
    redone = [(season, decision) for season, decision, _ in found if redo.takes(season, decision)]
    for season, decision in redone:
        if decision.kind != "moves" and decision in decisions.made_by(season):
            rewinding.redo_round(tx, redo, season, decision, terms.reason)
    for season in (season for season in seasons if season.closed):
        ledger += _finish_again(tx, redo, season, any(other is season for other, _ in redone), terms.reason)
    moved = (
        Change(f"{season.id} table", club, was[club], now)
        for season, was in zip(seasons, tables, strict=True)
        for club, now in _table(season).items()
        if now != was.get(club, now)
    )
    return Correction(changed, summary, tuple(dict.fromkeys(redo.notes)), tuple(moved), conflicts, ledger)


def _table(season: StoredSeason) -> dict[str, str]:
    return {row.tally.club: f"rank {row.rank}, {plain(row.tally.points)} points" for row in season.table()}


def _settle_again(tx: Writing, season: StoredSeason, rounds: Collection[str]) -> int:
    island, ledger = season.island, 0
    for round_ in (r for r in island.rounds.values() if r.id in rounds and r.phase == Phase.SETTLED):
        island.route(round_, season.stage(round_), decisions.rerouted(season, round_, redo=False)[0], tx.now)
        ledger += payouts.for_round(tx, season, round_)
    return ledger


def _finish_again(
    tx: Writing, redo: Redo[StoredSeason], season: StoredSeason, redone: bool, reason: str
) -> int:
    finishes, placed, changed, moving = redo.refinish(season, redone)
    resting = [] if moving is None else redo.resting_on(season, Decision("moves", season.id))
    season.island.finish(changed, tx.now, reason)
    tx.save(season.island)
    if moving is not None:
        rewinding.redo_moves(tx, season, moving, resting, reason)
        redo.notes += [f"{round_.id} is done again" for _, round_ in resting]
    return payouts.for_season(tx, season, finishes, placed)
