from copy import deepcopy

import pytest

from domain.chance import Dice
from domain.runs import errors, events
from domain.runs.combat import BattleResult, BuiltInCombat
from domain.runs.maps import Node, NodeMap
from domain.runs.run import Move, rehearse
from domain.runs.tuning import Tuning
from season.runs.levels import SETS, load_levels, load_tuning
from tests.runs.builders import AT, chart, happened, play, started, topics, tuned


@pytest.mark.parametrize(
    ("before", "wrong", "refusal"),
    [
        ("choose b, win, confirm", "choose z", errors.NoSuchEdge),
        ("choose b, win, confirm", "choose b", errors.NoSuchEdge),
        ("choose b, win, confirm", "confirm", errors.OutOfTurn),
        ("choose b, win, confirm", "extract", errors.BossUnbeaten),
        ("choose b, win", "choose s", errors.NotConfirmed),
        ("choose b, win", "lose", errors.SecondResult),
        ("choose b", "confirm", errors.BattleUndecided),
        ("choose b", "win 0", errors.ImpossibleResult),
        ("choose b", "win 101", errors.ImpossibleResult),
        ("choose b", "lose -1", errors.ImpossibleResult),
        ("choose b", "clear", errors.OutOfTurn),
        ("choose r", "confirm", errors.PickPending),
        ("choose r", "take heal", errors.NotOnOffer),
        ("choose r, take attack", "take attack", errors.NotConfirmed),
        ("choose r, take attack, confirm, choose s", "buy attack", errors.TooLittleGold),
        ("choose r, take attack, confirm, choose s, refresh", "refresh", errors.TooLittleGold),
        ("choose b, lose", "choose s", errors.LevelClosing),
        ("choose b, lose, clear", "confirm", errors.RunOver),
        ("choose b, lose, clear", "leave", errors.RunOver),
        ("choose b, leave, clear", "win", errors.RunOver),
    ],
)
def test_a_wrong_move_is_refused_and_changes_nothing(before, wrong, refusal):
    run = play(started("b s z, r s", tuning=tuned({"attack": 5})), before)
    unchanged = deepcopy(run)
    with pytest.raises(refusal):
        play(run, wrong)
    assert run == unchanged


def test_nothing_moves_by_itself_on_a_chain():
    run = started("h1 h2 z")
    assert run.node is None
    assert play(run, "choose h1, confirm").node == "h1"
    assert run.open_moves() == [Move("choose", "h2")]


def test_a_battle_is_told_level_depth_and_boss():
    run = play(started("z", "h1 h2 z, h1 z", tuning=tuned({})), "choose z, win, clear, confirm")
    battle = play(run, "choose h1, confirm, choose z").battle
    assert (battle.level, battle.depth, battle.boss) == (2, 2, "z")


def test_a_late_result_cannot_decide_the_next_battle():
    run = play(started("b z"), "choose b, win, confirm, choose z")
    with pytest.raises(errors.SecondResult):
        run.report(1, BattleResult(won=True, health=1), AT)


@pytest.mark.parametrize(("health", "healed"), [(10, 29), (90, 10), (100, 0)])
def test_recovery_heals_the_levels_share_and_is_capped(health, healed):
    run = play(started(chart("h z", recovery=0.29), tuning=tuned(health=health)), "choose h")
    assert happened(run, events.Healed) == [events.Healed(run="r1", amount=healed, health=health + healed)]


def test_refreshes_cost_what_the_rules_say_and_start_again_at_the_next_shop():
    run = play(started("s1 s2 z", tuning=tuned(gold=1000)), "choose s1" + ", refresh" * 6)
    play(run, "confirm, choose s2, refresh")
    assert [event.price for event in happened(run, events.ShelfRefreshed)] == [20, 36, 65, 117, 210, 378, 20]
    assert run.hero.gold == 1000 - 846


def test_free_refreshes_go_first_and_do_not_raise_the_price():
    run = started("s z", tuning=tuned(shop={"free_refreshes": 1}, gold=56, refreshes=1))
    paid = [
        (e.paid_with, e.price)
        for e in happened(play(run, "choose s" + ", refresh" * 4), events.ShelfRefreshed)
    ]
    assert paid == [("visit", 0), ("token", 0), ("gold", 20), ("gold", 36)]


def test_an_empty_pool_and_an_empty_shelf_pass():
    run = play(started("r s z", "z", tuning=tuned({})), "choose r, confirm, choose s")
    assert run.open_moves() == [Move("confirm")]
    with pytest.raises(errors.NothingToRefresh):
        play(run, "refresh")
    assert play(run, "confirm, choose z, win, clear, confirm").level == 2


def test_an_empty_reward_needs_no_confirming_and_takes_it_once():
    passed = play(started("r h z", tuning=tuned({})), "choose r")
    assert (passed.phase, passed.open_moves()) == ("choose", [Move("choose", "h")])
    with pytest.raises(errors.OutOfTurn):
        play(deepcopy(passed), "confirm, confirm")
    with pytest.raises(errors.OutOfTurn):
        play(passed, "choose h, confirm, confirm")
    assert (passed.node, topics(passed).count("confirmed")) == ("h", 1)


def test_rewards_shops_and_the_pick_after_a_level_share_one_pool():
    run = play(
        started("r s z", "z", tuning=tuned({"attack": 1, "armour": 1, "heal": 2}, gold=60)), "choose r"
    )
    assert sorted(run.offer) == ["armour", "attack", "heal"]
    assert sorted(play(run, "take attack, confirm, choose s").offer) == ["armour", "heal"]
    assert play(run, "buy armour").offer == ("heal",)
    assert (run.hero.attack, run.hero.armour, run.hero.gold) == (12, 1, 10)
    assert play(run, "confirm, choose z, win, clear").offer == ("heal",)


def test_a_fixed_list_is_sold_once_and_leaves_the_pool_alone():
    shop = Node(id="s", type="shop", sells=("heal", "heal", "gold"))
    level = NodeMap(id="m", nodes=[shop, Node(id="z", type="boss")], edges=[("s", "z")])
    run = play(started(level, tuning=tuned({}, gold=99)), "choose s, buy heal")
    assert (run.offer, run.pool["heal"]) == (("heal", "gold"), 0)
    with pytest.raises(errors.NothingToRefresh):
        play(run, "refresh")


def test_a_node_is_not_rerolled_by_the_way_taken_to_it():
    for seed in range(10):
        one = play(started("h r z, s r", seed=seed), "choose h, confirm, choose r")
        other = play(started("h r z, s r", seed=seed), "choose s, refresh, confirm, choose r")
        assert one.offer == other.offer


def test_the_side_clears_its_inventory_before_the_end_is_announced_once():
    run, told = play(started("z"), "choose z"), []

    class Game:
        def fight(self, battle):
            return BattleResult(won=True, health=5, inventory=("rope",))

        def clear_inventory(self, level):
            told.append((level, run.inventory, "level-ended" in topics(run)))

    run.serve(Game(), AT)
    run.inventory_cleared(1, AT)
    assert told == [(1, ("rope",), False)]
    assert topics(run)[-4:] == ["inventory-recalled", "inventory-cleared", "level-ended", "ended"]


def test_health_gold_and_tokens_carry_over_and_the_inventory_does_not():
    run = play(
        started("z", "b z", tuning=tuned({"attack": 1})), "choose z, win 40, clear, take attack, confirm"
    )
    assert happened(run, events.LevelStarted)[1].health == 40
    assert (run.node, run.hero.gold, run.tokens, run.inventory) == (None, 27, ["attack"], ())
    assert play(run, "choose b, lose, clear").ended.outcome == "fell"


def test_the_built_in_side_picks_foes_by_bands_of_depth():
    battle, rules = play(started("b z"), "choose b").battle, load_tuning().combat
    for depth, band in ((1, 0), (2, 1), (4, 1), (9, 2)):
        deeper = battle.model_copy(update={"depth": depth})
        met = {BuiltInCombat(rules, seed).fight(deeper).foes for seed in range(30)}
        assert met == set(rules.bands[band].groups)


@pytest.mark.parametrize("name", SETS)
def test_each_level_that_ships_is_won_and_lost(name):
    levels, results = load_levels(name), set()
    for seed in range(60):
        dice = Dice(seed)
        run = rehearse(levels, load_tuning(), seed, lambda _, moves, dice=dice: moves[dice.below(len(moves))])
        results |= {(event.level, event.result) for event in happened(run, events.LevelEnded)}
    assert results == {(level, result) for level in (1, 2, 3) for result in ("won", "fell")}


def test_a_built_in_battle_that_cannot_be_won_in_time_is_lost():
    tuning = tuned(health=100_000, max_health=100_000, attack=1, actions=1, armour=99).model_dump()
    tuning["combat"]["ranks"]["boss"]["health"] = 5_000
    run = started("z", combat="built-in", tuning=Tuning.model_validate(tuning))
    assert play(run, "choose z").ended.outcome == "fell"


def test_a_run_starts_only_once():
    run = play(started("b z"), "choose b")
    before = deepcopy(run)
    with pytest.raises(errors.OutOfTurn, match="already started"):
        run.start(run.setup, AT)
    assert run == before
