"""Each checker complains about a league that has been damaged in the way that it looks for."""

import shutil
import sqlite3
from contextlib import closing
from copy import deepcopy
from decimal import Decimal
from random import Random

import pytest

from season.engine.store.checksums import COLUMNS, checksum
from tests.simulation import checks, setups
from tests.simulation.checks import entries, lateness, ledger, log, tables, ways
from tests.simulation.notebook import Ban, Complaint, Gift, Report, Ruling
from tests.simulation.world import World


def played(folder, book, islands, first, fighting=0):
    calm = {"failing": 0, "jumping": 0, "lateness": 0, "meddling": 0, "fighting": fighting}
    book |= {"rosters": {"size": 2}, "battle": {"outage_percent": 70}}
    world = World(
        7, f"{folder}/league.db", setups.Setup(book, "Asia/Shanghai", first, 2, 2027, 3, islands, **calm)
    )
    world.run()
    return world


@pytest.fixture(scope="module")
def ladder(tmp_path_factory):
    book = setups.grand_line(Random(1), big=True)
    assert [island["id"] for island in book["islands"]] == ["salt", "grey", "golden"]
    return played(tmp_path_factory.mktemp("ladder"), book, ["grey"] * 8 + ["golden"] * 4, 7, fighting=0.6)


def damaged(world, folder, script):
    path = shutil.copy(world.client.location, folder / "damaged.db")
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)
        # With the right checksums, as a fault in the engine would have written them.
        db.create_function(
            "crc", -1, lambda *row: checksum([v.encode() if type(v) is str else v for v in row])
        )
        db.executescript(f"UPDATE events SET checksum = crc({', '.join(COLUMNS)})")
        assert db.total_changes
    return str(path)


def everyone_in(round_):
    clubs = "SELECT json_group_array(club) FROM finishes WHERE season = 7 AND island = 'grey'"
    return f"UPDATE battlefields SET clubs = ({clubs}) WHERE round = '{round_}'"


ONE_MEMBER = "UPDATE rosters SET members = '[\"c1-member0\"]'"
# The league itself would refuse to list a log with a gap.
NO_GAPS = """CREATE TEMP TABLE places AS SELECT position old, rank() OVER (ORDER BY position) new FROM events;
    UPDATE events SET position = -new FROM places WHERE position = old; UPDATE events SET position = -position"""
AGAIN = f"""INSERT INTO events SELECT position + 9000, stream, version + 9000, topic, at, data, written, actor, NULL,
    checksum FROM events WHERE topic LIKE '{{}}%'; {NO_GAPS}"""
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
    (
        log.commands_count_once,
        f"DELETE FROM events WHERE topic LIKE '%.result_recorded%'; {NO_GAPS}",
        "and lost",
    ),
    (log.commands_count_once, AGAIN.format("club.registered"), "done twice"),
    (log.steps_happen_once, AGAIN.format("round.settled"), "round.settled happened twice"),
    (log.every_season_closes, "UPDATE seasons SET closed = NULL WHERE season = 8", "never closed"),
    (log.the_rebuild_is_equal, "UPDATE clubs SET name = 'x'", "the rebuild"),
    (entries.clubs_and_members_are_as_acknowledged, "UPDATE members SET club = 'c1'", "members' clubs"),
    (entries.each_club_is_on_one_island, "UPDATE standings SET island = 'grey'", "islands of season 7"),
    (entries.each_club_plays_once_a_date, everyone_in("S7-grey-advancement-2"), "at once"),
    (entries.weeklies_take_those_that_signed_up, "DELETE FROM battlefields", "were left out"),
    (entries.each_member_is_on_one_roster, ONE_MEMBER, "c1-member0"),
    (entries.frozen_members_are_locked_by_nobody_else, ONE_MEMBER, "c1-member0 is frozen"),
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


# The first command registers the clubs, and the second their members.
AT_THE_START = "command 2"


def ban_every_member(notes):
    notes.bans += [Ban(AT_THE_START, member) for member in notes.everyone]


def ban_a_club(notes):
    notes.bans.append(Ban(AT_THE_START, "c1"))


def claw_back(notes):
    last = max(notes.wrote, key=lambda actor: int(actor.split()[1]))
    notes.bans += [Ban(last, "c1", claws_from=7), Ban(last, "c1", lifts=True)]


def leave_interrupted(notes):
    for outage in notes.outages:
        outage.remedy = max(notes.wrote, key=lambda actor: int(actor.split()[1]))


def grant(notes):
    notes.gifts["G-1"] = Gift(AT_THE_START, "ticket", 5, [("c1", None)])


def multiply(notes):
    notes.factors["S7-grey-weekly-1"] = Decimal(2)


def merge(notes):
    notes.rulings.append(Ruling(AT_THE_START, "c1", merged="c12"))


IGNORED = [
    (ledger.nobody_is_granted_anything_while_banned, ban_every_member, "member.* during a ban"),
    (ledger.nobody_is_granted_anything_while_banned, ban_a_club, "{'c1'} during a ban"),
    (entries.no_lock_takes_a_banned_member, ban_every_member, "banned members that were locked"),
    (entries.each_club_plays_once_a_date, ban_a_club, "banned clubs in"),
    (ledger.an_interrupted_battle_pays_nothing, leave_interrupted, "paid while it was interrupted"),
    (ledger.it_nets_to_what_is_owed, ban_a_club, "net amounts.*'c1'"),
    (ledger.it_nets_to_what_is_owed, claw_back, "net amounts.*'c1'"),
    (ledger.it_nets_to_what_is_owed, grant, "net amounts.*G-1"),
    (ledger.it_nets_to_what_is_owed, multiply, "net amounts.*S7-grey-weekly-1"),
    (entries.each_club_is_on_one_island, merge, "islands of season 7"),
]


@pytest.mark.parametrize(("checker", "remedy", "complaint"), IGNORED)
def test_a_remedy_that_the_league_ignored_is_found(ladder, checker, remedy, complaint):
    notes = deepcopy(ladder.notes)
    remedy(notes)
    with pytest.raises(Complaint, match=complaint):
        checks.check(ladder.client.location, notes, [checker])


def test_an_interrupted_battle_that_decides_without_paying_is_found(ladder, tmp_path):
    notes = deepcopy(ladder.notes)
    leave_interrupted(notes)
    with pytest.raises(Complaint, match="decided while it was interrupted"):
        checks.check(
            damaged(ladder, tmp_path, "DELETE FROM grants"),
            notes,
            [ledger.an_interrupted_battle_pays_nothing],
        )


def test_a_result_that_was_acknowledged_and_is_nowhere_is_found(ladder):
    notes = deepcopy(ladder.notes)
    notes.reports["S7-grey-weekly-1-099"] = {"c1": Report(1), "c2": Report(0)}
    with pytest.raises(Complaint, match="threw away"):
        checks.check(ladder.client.location, notes, [tables.results_are_as_acknowledged])


def test_a_club_that_is_out_with_a_life_left_is_found(tmp_path):
    cup = played(tmp_path, setups.cup(Random(2)), ["cup"] * 3, 1)
    path = damaged(cup, tmp_path, "DELETE FROM battlefields WHERE round NOT LIKE '%-1'")
    with pytest.raises(Complaint, match="a life left"):
        checks.check(path, cup.notes, [ways.matches_follow_their_format])


def test_no_checker_goes_untried():
    assert {case[0] for case in DAMAGES + IGNORED} | {ways.matches_follow_their_format} == set(checks.ALL)
