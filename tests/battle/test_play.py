from copy import deepcopy
from datetime import timedelta

import pytest

from domain.battle import refusals as no
from domain.battle.actions import Attack, Besiege, Enter, March, Revive, SetTeam, SpeedUp
from domain.battle.battlefield import Battlefield
from domain.battle.resolver import Fight, Fighter, FightOutcome, resolve
from domain.battle.rules import BattleRules
from domain.chance import Dice
from domain.text import BadText
from tests.battle.arena import HEROES, START, Arena, attacker_wins, terms

WEAK_CITY = {"hit_points": 10}


def refused(arena, action, refusal):
    before = deepcopy(arena.field)
    with pytest.raises(refusal):
        arena.do(action)
    assert arena.field == before


def test_entry_opens_five_minutes_early_and_no_one_moves_before_the_start():
    arena = Arena()
    arena.now = START - timedelta(minutes=5, microseconds=1)
    refused(arena, Enter(member="fan"), no.EntryNotOpen)
    arena.now = START - timedelta(microseconds=1)
    refused(arena, March(member="a1", to="core"), no.BattleNotStarted)


def test_anyone_watches_but_only_a_roster_plays():
    arena = Arena("a1", spectators=1)
    arena.do(Enter(member="fan"))
    refused(arena, SetTeam(member="fan", heroes=HEROES), no.NotOnRoster)
    refused(arena, March(member="fan", to="core"), no.NotAPlayer)
    refused(arena, Enter(member="late fan"), no.NoSeatLeft)
    refused(arena, Enter(member="\x1b[2J"), BadText)
    refused(arena, SetTeam(member="b1", heroes=HEROES), no.NotEntered)
    arena.do(Enter(member="b1"))
    arena.do(SetTeam(member="b1", heroes=("h1", "h2")))
    assert (arena["b1"].cell, arena["b1"].power) == ("G4", 40)


@pytest.mark.parametrize("heroes", [(), (*HEROES, "h6"), ("h1", "h1")])
def test_a_team_is_one_to_five_different_heroes(heroes):
    refused(Arena(), SetTeam(member="a1", heroes=heroes), no.IllegalTeam)


def test_a_team_changes_only_in_the_main_city_and_a_repeat_is_no_event():
    arena = Arena()
    arena.walk("a1", "B4")
    version = arena.field.version
    arena.do(Enter(member="a1"))
    arena.do(SetTeam(member="a1", heroes=HEROES))
    assert arena.field.version == version
    refused(arena, SetTeam(member="a1", heroes=("h1",)), no.AwayFromCity)


def test_a_march_goes_round_what_is_blocked_at_five_seconds_a_step():
    arena = Arena()
    arena.walk("a1", "D2")
    arena.do(March(member="a1", to="f2"))
    arena.wait(14.999)
    assert arena["a1"].state == "marching"
    arena.wait(60)
    arrival = arena.field.pending[-1]
    assert (arrival.event.cell, arrival.at) == ("F2", arena.now - timedelta(seconds=59.999))
    refused(arena, March(member="a1", to="E2"), no.Impassable)
    refused(arena, March(member="a1", to="A1"), no.UnknownCell)
    refused(arena, March(member="a1", to="F2"), no.AlreadyThere)


def test_a_speed_up_needs_ten_seconds_left():
    arena = Arena()
    for member in ("a1", "a2"):
        arena.do(March(member=member, to="G4"))
    arena.wait(20)
    arena.do(SpeedUp(member="a1"))
    assert arena["a1"].journey.arrives == START + timedelta(seconds=25)
    assert arena["a1"].journey.progress(arena.now) == pytest.approx(2 / 3)
    arena.wait(0.001)
    refused(arena, SpeedUp(member="a2"), no.TooLateToSpeedUp)
    refused(arena, SpeedUp(member="b1"), no.NotMarching)


def test_a_march_is_sped_up_at_most_twice_and_arrives_once():
    arena = Arena(step_seconds=20)
    arena.do(March(member="a1", to="G4"))
    arena.do(SpeedUp(member="a1"))
    arena.do(SpeedUp(member="a1"))
    refused(arena, SpeedUp(member="a1"), no.NoSpeedUpLeft)
    arena.field.collect_events()
    arena.wait(200)
    assert [recorded.at for recorded in arena.field.pending] == [START + timedelta(seconds=30)]


def test_a_marching_player_neither_attacks_nor_is_attacked():
    arena = Arena()
    arena.walk("a1", "G4")
    arena.do(March(member="b1", to="core"))
    refused(arena, Attack(member="a1", target="b1"), no.PlayerMarching)
    refused(arena, Attack(member="b1", target="a1"), no.PlayerMarching)


def test_a_fight_is_with_an_enemy_on_the_same_cell_after_the_cool_down():
    arena = Arena()
    refused(arena, Attack(member="a1", target="a2"), no.NotAnEnemy)
    refused(arena, Attack(member="a1", target="b1"), no.OutOfReach)
    arena.walk("a1", "G4")
    arena.kill("a1", "b1")
    arena.wait(14)
    refused(arena, Attack(member="a1", target="b2"), no.CoolingDown)
    arena.wait(1)
    refused(arena, Attack(member="a1", target="b1"), no.PlayerDead)
    arena.kill("a1", "b2")
    assert {f.member: f.score for f in arena.field.figures() if f.score} == {"a1": 20, "b1": 1, "b2": 1}


def test_five_revivals_are_free_and_then_each_takes_an_item():
    arena = Arena(revival_items=1)
    arena.walk("a1", "G4")
    for _ in range(5):
        arena.kill("a1", "b1")
        arena.wait(59)
        refused(arena, Revive(member="b1"), no.RevivalNotDue)
        arena.wait(1)
        assert (arena["b1"].cell, arena["b1"].energy) == ("G4", 100)
    refused(arena, Revive(member="b1"), no.NotDead)
    arena.kill("a1", "b1")
    refused(arena, Revive(member="b1"), no.RevivalNotDue)
    arena.wait(600)
    assert arena["b1"].state == "dead"
    arena.do(Revive(member="b1"))
    assert (arena["b1"].cell, arena["b1"].revival_items) == ("G4", 1)
    arena.kill("a1", "b1")
    arena.wait(60)
    refused(arena, Revive(member="b1"), no.NoRevivalLeft)


def test_coming_home_restores_energy():
    arena = Arena()
    arena.walk("a1", "G4")
    arena.kill("a1", "b1")
    arena.walk("a1", "B4")
    assert arena["a1"].energy == 60
    arena.walk("a1", "A4")
    assert arena["a1"].energy == 100


def test_a_building_passes_to_the_last_blow_and_pays_its_first_capture_once():
    arena = Arena(resource_1={"hit_points": 20})
    refused(arena, Besiege(member="a1"), no.NotAnEnemy)
    arena.walk("a2", "B4")
    refused(arena, Besiege(member="a2"), no.NoBuildingHere)
    arena.walk("a1 b1", "D2")
    arena.do(Besiege(member="b1"))
    arena.do(Besiege(member="a1"))
    point = arena.field.buildings["D2"]
    assert (point.owner, point.hit_points, arena.scores()["a"]) == ("a", 20, 50)
    arena.wait(60)
    refused(arena, Besiege(member="b1"), no.BuildingDefended)
    arena.kill("b1", "a1")
    arena.take("b1")
    arena.wait(120)
    assert arena.scores() == {"a": 50 + 15, "b": 20, "c": 0}


def test_the_core_is_one_building_from_any_of_its_cells():
    arena = Arena(core={"hit_points": 20})
    arena.walk("a1 b1", "core")
    assert (arena["a1"].cell, arena["b1"].cell) == ("C4", "E4")
    arena.do(Besiege(member="a1"))
    arena.do(Besiege(member="b1"))
    assert arena.field.buildings["core"].owner == "b"
    arena.wait(15)
    refused(arena, Besiege(member="a1"), no.BuildingDefended)
    arena.kill("a1", "b1")
    arena.take("a1")
    assert arena.field.buildings["core"].captures == 2


@pytest.mark.parametrize(("cell", "weakened"), [("C2", True), ("D2", True), ("F2", False)])
def test_a_held_tower_weakens_enemies_on_or_beside_it(cell, weakened):
    fights = []
    arena = Arena(resolver=lambda fight: fights.append(fight) or attacker_wins(fight))
    arena.walk("a2", "C2")
    arena.take("a2")
    arena.walk("a1 b1", cell)
    arena.kill("a1", "b1")
    assert (fights[0].attacker.weakened, fights[0].defender.weakened) == (False, weakened)


def test_the_fall_of_a_main_city_puts_the_club_out():
    arena = Arena("a1 b1 c1", city=WEAK_CITY)
    arena.walk("b1", "D2")
    arena.take("b1")
    arena.walk("a1", "G4")
    arena.do(March(member="b1", to="A4"))
    arena.do(Besiege(member="a1"))
    at_the_fall = arena.scores()["b"]
    arena.wait(60)
    assert (arena["b1"].state, arena.field.buildings["D2"].owner) == ("out", None)
    assert list(arena.scores().items()) == [("a", 300 + 20), ("c", 0), ("b", at_the_fall)]
    refused(arena, March(member="b1", to="core"), no.ClubOut)
    arena.do(Enter(member="b2"))
    refused(arena, SetTeam(member="b2", heroes=HEROES), no.ClubOut)


def test_the_last_club_left_ends_it_and_the_last_to_fall_comes_next():
    arena = Arena("a1 b1 c1", city=WEAK_CITY)
    arena.walk("b1 c1", "core")
    for city in ("G4", "D1"):
        arena.walk("a1", city)
        arena.take("a1")
    result = arena.field.result
    assert (result.reason, [line.club for line in result.clubs]) == ("one-club-left", ["a", "c", "b"])
    refused(arena, March(member="a1", to="core"), no.BattleOver)


def test_at_the_end_equal_scores_go_by_seed_and_a_club_without_a_player_has_no_place():
    arena = Arena("c1 b1")
    arena.wait(3599)
    arena.do(March(member="b1", to="core"))
    arena.wait(9999)
    assert arena.field.over == START + timedelta(hours=1)
    assert [(line.club, line.place) for line in arena.field.result.clubs] == [("b", 1), ("c", 2), ("a", None)]


def test_a_battlefield_without_a_player_has_no_result():
    arena = Arena("")
    arena.do(Enter(member="a1"))
    arena.wait(3600)
    assert (arena.field.live, arena.field.result) == (False, None)


@pytest.mark.parametrize(
    "outcome", [FightOutcome("c1", 5), FightOutcome("a1", 101), FightOutcome("a1", 0.5), "a1"]
)
def test_an_impossible_outcome_from_a_games_resolver_is_refused(outcome):
    arena = Arena(resolver=lambda _: outcome)
    arena.walk("a1", "G4")
    refused(arena, Attack(member="a1", target="b1"), no.IllegalOutcome)


def test_more_clubs_than_cities_is_refused():
    with pytest.raises(no.MapTooSmall, match="4 clubs and its map has 3"):
        Battlefield("B").open(terms(dict.fromkeys("abcd", 1)), START)


def share_won(power, enemy_power, *, energy=100, weakened=False):
    x, y = Fighter("x", "a", (), power, energy, weakened), Fighter("y", "b", (), enemy_power, 100, False)
    return sum(resolve(Fight("B", x, y, BattleRules(), Dice(n))).winner == "x" for n in range(400)) / 400


def test_power_energy_towers_and_luck_decide_a_fight():
    assert 0.42 < share_won(0, 0) < 0.58
    # Luck is 30% either way, so it cannot bridge more than 1.3 / 0.7.
    assert share_won(190, 100) == 1
    assert 0.6 < share_won(120, 100) < 0.9
    assert share_won(100, 100, weakened=True) < 0.25
    assert share_won(500, 100, energy=0) == 0
