"""Checkers, written from the league's rules. They know the engine only by its public API and its log."""

from collections.abc import Callable, Iterable

import season
from tests.simulation.checks import entries, lateness, ledger, log, tables, ways
from tests.simulation.checks.evidence import Evidence
from tests.simulation.notebook import Notebook

ALL = (
    log.nothing_is_rewritten,
    log.positions_and_time_only_rise,
    log.commands_count_once,
    log.steps_happen_once,
    log.every_season_closes,
    entries.clubs_and_members_are_as_acknowledged,
    entries.each_club_is_on_one_island,
    entries.each_club_plays_once_a_date,
    entries.weeklies_take_those_that_signed_up,
    entries.each_member_is_on_one_roster,
    entries.frozen_members_are_locked_by_nobody_else,
    entries.no_lock_takes_a_banned_member,
    lateness.draws_could_be_seen,
    lateness.only_a_whole_grace_makes_a_result_void,
    tables.results_are_as_acknowledged,
    tables.tables_equal_a_recount,
    tables.the_past_is_as_it_was_believed,
    ways.draws_follow_the_rules,
    ways.cuts_follow_the_rules,
    ways.routes_follow_the_rules,
    ways.matches_follow_their_format,
    ways.moves_follow_the_rules,
    ledger.keys_are_unique,
    ledger.nobody_is_granted_anything_while_banned,
    ledger.an_interrupted_battle_pays_nothing,
    ledger.it_nets_to_what_is_owed,
    ledger.the_game_paid_each_grant_once,
    log.the_rebuild_is_equal,
)


def check(location: str, notes: Notebook, checkers: Iterable[Callable[[Evidence], None]] = ALL) -> None:
    """Raises a `Complaint` about the first thing that is wrong with a league whose seasons are over."""
    with season.open(location) as league:
        evidence = Evidence(location, league, notes)
        for checker in checkers:
            checker(evidence)
