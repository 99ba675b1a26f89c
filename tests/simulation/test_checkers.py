"""Each checker complains about a league that has been damaged in the way that it looks for."""

import shutil
import sqlite3
from contextlib import closing
from copy import deepcopy
from dataclasses import replace

import pytest

from season.engine.store.checksums import COLUMNS, checksum
from tests.simulation import checks
from tests.simulation.checks import entries, lateness, ledger, log, tables, ways
from tests.simulation.notebook import Complaint, Report
from tests.simulation.world import World

# Seeds whose rulebooks are Grey with the Golden Palace, and a double elimination.
LADDER, CUP = 7, 20


def played(seed, folder, islands):
    world = World(seed, folder)
    calm = {"failing": 0, "jumping": 0, "lateness": 0, "meddling": 0}
    world.setup = replace(world.setup, **calm, seasons=2, islands=islands)
    world.run()
    return world


@pytest.fixture(scope="module")
def ladder(tmp_path_factory):
    return played(LADDER, tmp_path_factory.mktemp("ladder"), ["grey"] * 8 + ["golden"] * 4)


def damaged(world, folder, script):
    path = shutil.copy(world.client.path, folder / "damaged.db")
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)
        # With the right checksums, as a fault in the engine would have written them.
        db.create_function(
            "crc", -1, lambda *row: checksum([v.encode() if type(v) is str else v for v in row])
        )
        db.executescript(f"UPDATE events SET checksum = crc({', '.join(COLUMNS)})")
        assert db.total_changes
    return path


def everyone_in(round_):
    clubs = "SELECT json_group_array(club) FROM finishes WHERE season = 7 AND island = 'grey'"
    return f"UPDATE battlefields SET clubs = ({clubs}) WHERE round = '{round_}'"


ONE_MEMBER = "UPDATE rosters SET members = '[\"c1m0\"]'"
AGAIN = """INSERT INTO events SELECT position + 9000, stream, version + 9000, topic, at, data, written, actor, NULL,
    checksum FROM events WHERE topic LIKE '{}%'"""
VOIDED = """UPDATE events SET topic = 'battlefield.voided.v1', actor = 'calendar',
    data = json_set(json_remove(data, '$.source'), '$.reason', 'no result') WHERE topic LIKE '%.result_recorded%'"""
DAMAGES = [
    (log.nothing_is_rewritten, "UPDATE events SET actor = 'x' WHERE position = 9", "as first seen"),
    (log.positions_and_time_only_rise, "DELETE FROM events WHERE position = 50", "gap after position 49"),
    (
        log.positions_and_time_only_rise,
        "UPDATE events SET at = 1 WHERE position = 50",
        "goes back at position 50",
    ),
    (log.commands_count_once, "DELETE FROM events WHERE topic LIKE '%.result_recorded%'", "and lost"),
    (log.commands_count_once, AGAIN.format("club.registered"), "done twice"),
    (log.steps_happen_once, AGAIN.format("round.settled"), "round.settled happened twice"),
    (log.every_season_closes, "UPDATE seasons SET closed = NULL WHERE season = 8", "never closed"),
    (log.the_rebuild_is_equal, "UPDATE clubs SET name = 'x'", "the rebuild"),
    (entries.clubs_and_members_are_as_acknowledged, "UPDATE members SET club = 'c1'", "members' clubs"),
    (entries.each_club_is_on_one_island, "UPDATE standings SET island = 'grey'", "islands of season 7"),
    (entries.each_club_plays_once_a_date, everyone_in("S7-grey-advancement-2"), "at once"),
    (entries.weeklies_take_those_that_signed_up, "DELETE FROM battlefields", "were left out"),
    (entries.each_member_is_on_one_roster, ONE_MEMBER, "c1m0"),
    (entries.frozen_members_are_locked_by_nobody_else, ONE_MEMBER, "c1m0 is frozen"),
    (lateness.draws_could_be_seen, "UPDATE events SET written = at + 86400000000", "after its battle began"),
    (lateness.only_a_whole_grace_makes_a_result_void, VOIDED, "before a grace had run out"),
    (tables.results_are_as_acknowledged, "UPDATE entries SET place = 3 WHERE place = 1", "results of S7"),
    (
        tables.tables_equal_a_recount,
        "UPDATE standings SET points = '1' WHERE club = 'c1'",
        "points and scores",
    ),
    (tables.tables_equal_a_recount, "UPDATE standings SET out_week = 1 WHERE out_week = 5", "overall rank"),
    (
        tables.tables_equal_a_recount,
        "UPDATE standings SET lifts = 1 - lifts WHERE island = 'grey'",
        "table of S7",
    ),
    (tables.the_past_is_as_it_was_believed, "DELETE FROM standings WHERE since < until - 1", "as of"),
    (ways.draws_follow_the_rules, everyone_in("S7-grey-weekly-1"), "a battlefield of 8"),
    (ways.cuts_follow_the_rules, everyone_in("S7-grey-monthly-5"), "cut of S7-grey"),
    (ways.routes_follow_the_rules, everyone_in("S7-grey-advancement-2"), "entrants of S7-grey-advancement-2"),
    (ways.routes_follow_the_rules, "DELETE FROM battlefields WHERE round LIKE '%final%'", "S7-golden-final"),
    (ways.moves_follow_the_rules, "UPDATE finishes SET \"to\" = 'golden'", "moves of S7-grey"),
    (ledger.keys_are_unique, "UPDATE grants SET source = 'one'", "in the ledger twice"),
    (ledger.it_nets_to_what_is_owed, "UPDATE grants SET amount = 1 WHERE item = 'gem'", "net amounts"),
    (ledger.the_game_paid_each_grant_once, "DELETE FROM grants WHERE number = 1", "what the game paid"),
]


@pytest.mark.parametrize(("checker", "script", "complaint"), DAMAGES, ids=[damage[2] for damage in DAMAGES])
def test_damage_is_found(ladder, tmp_path, checker, script, complaint):
    with pytest.raises(Complaint, match=complaint):
        checks.check(damaged(ladder, tmp_path, script), ladder.notes, [checker])


def test_a_result_that_was_acknowledged_and_is_nowhere_is_found(ladder):
    notes = deepcopy(ladder.notes)
    notes.reports["S7-grey-weekly-1-099"] = {"c1": Report(1), "c2": Report(0)}
    with pytest.raises(Complaint, match="threw away"):
        checks.check(ladder.client.path, notes, [tables.results_are_as_acknowledged])


def test_a_club_that_is_out_with_a_life_left_is_found(tmp_path):
    cup = played(CUP, tmp_path, ["cup"] * 3)
    path = damaged(cup, tmp_path, "DELETE FROM battlefields WHERE round NOT LIKE '%-1'")
    with pytest.raises(Complaint, match="a life left"):
        checks.check(path, cup.notes, [ways.matches_follow_their_format])


def test_no_checker_goes_untried():
    assert {damage[0] for damage in DAMAGES} | {ways.matches_follow_their_format} == set(checks.ALL)
