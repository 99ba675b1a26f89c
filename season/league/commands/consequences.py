"""What every correction does around its own event: ask what it would change, then keep or redo that."""

from collections.abc import Callable, Collection, Iterable
from functools import partial

from domain.league import decisions
from domain.league.decisions import Change, Decision
from domain.league.redo import Choice, Redo
from domain.phrases import phrase, series
from season.engine.transaction import Writing
from season.league.answers import AlreadyPublished, Correction
from season.league.commands import payouts, rewinding
from season.league.commands.previews import promised
from season.league.inputs import Terms
from season.league.stored import StoredSeason, islands_of, league_of, linked, season_of


def correct(
    tx: Writing,
    touched: Iterable[StoredSeason],
    terms: Terms,
    act: Callable[[], tuple[int, str]],
    rounds: Collection[str] = (),
) -> Correction:
    """`act` records the correction and says how much it changed. `rounds` are those whose results it touches."""
    seasons = list({season.id: season for season in touched}.values())
    seasons = list({one.id: one for season in seasons for one in (season, *linked(season))}.values())
    return promised(tx, seasons, terms, partial(_correct, tx, seasons, terms, act, rounds))


def _correct(
    tx: Writing,
    seasons: list[StoredSeason],
    terms: Terms,
    act: Callable[[], tuple[int, str]],
    rounds: Collection[str],
) -> Correction:
    redo = Redo(league_of(tx), partial(islands_of, tx), terms.published)
    before = [
        (s, d, decisions.by_the_rules(s, d)) for s in seasons for d in redo.asked_about(s, bool(rounds))
    ]
    changed, summary = act()
    if not changed:
        hint = phrase(
            "nothing changes, so nothing is redone; to redo what was kept, undo the correction and make it again"
        )
        return Correction(0, summary, (hint,) if terms.published == "redo" else ())
    for season in seasons:
        _settle_again(tx, season, rounds)
    found = [(s, d, changes) for s, d, was in before if (changes := decisions.differences(s, d, was))]
    conflicts = tuple(change for _, _, changes in found for change in changes)
    choices = redo.choices([(season, decision) for season, decision, _ in found])
    ask(redo, terms, conflicts, choices)
    redone = [(season, decision) for season, decision, _ in found if redo.takes(season, decision)]
    for season, decision in redone:
        if decision.kind != "moves" and decision in decisions.made_by(season):
            rewinding.redo_round(tx, redo, season, decision, terms.reason)
    for season in (season for season in seasons if season.closed):
        if all(one.island.finished for one in (season, *linked(season))):
            _finish_again(tx, redo, season, any(other is season for other, _ in redone), terms.reason)
        elif season.rules.id not in redo.league.seasons[season.number].reopened:
            redo.league.reopen(season.number, season.rules.id, False, terms.reason, tx.now)
            tx.save(redo.league)
            redo.notes.append(
                phrase(
                    "the final ranks and moves, and their rewards, of {season} stand until the result is in",
                    season=season.id,
                )
            )
    return Correction(
        changed, summary, tuple(dict.fromkeys(redo.notes)), published=conflicts, choices=choices
    )


def ask(
    redo: Redo[StoredSeason], terms: Terms, conflicts: tuple[Change, ...], choices: tuple[Choice, ...]
) -> None:
    if conflicts and not terms.published:
        if not terms.dry_run:
            raise AlreadyPublished(conflicts, choices)
        needs = " or ".join(f"--{choice}" for choice in choices)
        redo.notes.append(phrase("it changes what is published, so it needs {needs}", needs=needs))


def close_again(tx: Writing, number: int) -> str:
    """A closed season has the results that it was reopened for."""
    league = league_of(tx)
    redo = Redo(league, partial(islands_of, tx), "redo-unplayed")
    for name, reopened in league.seasons[number].reopened.items():
        _finish_again(tx, redo, season_of(tx, number, name), not reopened.moves_kept, reopened.reason)
    league.close_again(number, tx.now)
    tx.save(league)
    return series([phrase("its final ranks follow the new results"), *redo.notes], "; ")


def _settle_again(tx: Writing, season: StoredSeason, rounds: Collection[str]) -> None:
    island = season.island
    for round_ in (r for r in island.rounds.values() if r.id in rounds and r.has_paid):
        if not round_.reopened:
            ways = decisions.rerouted(season, round_, redo=False)[0]
            island.route(round_, season.stage(round_), ways, tx.now)
        payouts.for_round(tx, season, round_)


def _finish_again(
    tx: Writing, redo: Redo[StoredSeason], season: StoredSeason, redone: bool, reason: str
) -> None:
    finishes, placed, changed, moving = redo.refinish(season, redone)
    resting = [] if moving is None else redo.resting_on(season, Decision("moves", season.id))
    season.island.finish(changed, tx.now, reason)
    tx.save(season.island)
    if moving is not None:
        rewinding.redo_moves(tx, season, moving, resting, reason)
        redo.notes += [phrase("{round} is done again", round=round_.id) for _, round_ in resting]
    payouts.for_season(tx, season, finishes, placed)
