import json
from collections import Counter
from datetime import timedelta

import pytest

from domain.errors import BadInput
from domain.runs import errors, events
from domain.runs.combat import BuiltInCombat
from domain.runs.view import view_run
from season.runs.packs import DIMENSIONS, STAGES, load_pack
from tests.runs.builders import AT, INNER, OUTER, entered, happened, play, topics

HALL = {"id": "my:hall", "roomGroupCount": 1, "roomRows": 1, "roomColumns": 3, "bossRow": 0, "bossColumn": 2}
POOLS = {"combatMonsterPool": ["rat"], "eliteMonsterPool": ["ogre"], "bossMonsterPool": ["king"]}
STAGE = {"id": "my:one", "dimensionId": "my:hall", "order": 1, "pools": POOLS}
ONE_ROOM = {"combat": {"eliteRooms": 0}, "elite": {}, "treasure": {"treasureRooms": 1}}


def pack_of(folder, dimensions, stages):
    for kind, documents in ((DIMENSIONS, dimensions), (STAGES, stages)):
        (folder / "data" / kind / "deep").mkdir(parents=True)
        for number, document in enumerate(documents):
            text = document if isinstance(document, str) else json.dumps(document)
            (folder / "data" / kind / "deep" / f"{number}.json").write_text(text)
    return load_pack(folder)


def hall(folder, room="combat", **stage):
    """Start, one room of a given type, boss."""
    return entered("my:one", pack_of(folder, [HALL | ONE_ROOM[room]], [STAGE | stage]))


def through(run, *rooms):
    for room in rooms:
        play(run, f"choose {room}")
        while run.phase == "battle":
            play(run, "win")
    return run


def waves(run):
    return [event.battle.wave for event in happened(run, events.BattleStarted)]


def test_the_pack_that_ships_is_shuffled_afresh_round_a_fixed_start_and_boss():
    layouts = [{node.id: node.type for node in entered(seed=seed).map.nodes} for seed in range(5)]
    for rooms in layouts:
        assert (rooms["0-0"], rooms["3-3"]) == ("start", "boss")
        assert Counter(rooms.values()) == {"start": 1, "boss": 1, "treasure": 2, "elite": 2, "combat": 10}
    assert len({tuple(rooms.values()) for rooms in layouts}) == 5


def test_doors_join_neighbours_both_ways_wherever_the_start_is(tmp_path):
    middle = HALL | {"roomRows": 3, "startRow": 1, "startColumn": 1}
    run = entered("my:one", pack_of(tmp_path, [middle], [STAGE]))
    assert (run.node, sorted(run.exits)) == ("1-1", ["0-1", "1-0", "1-2", "2-1"])
    with pytest.raises(errors.NoSuchEdge):
        play(run, "choose 0-0")
    battles = len(waves(through(run, "0-1")))
    assert len(waves(through(run, "1-1", "0-1"))) == battles


def test_a_stage_may_be_left_only_by_the_altar_that_the_boss_s_defeat_activates(tmp_path):
    run = through(hall(tmp_path, extraction="altar"), "0-1")
    assert view_run(run).site.altar == "0-2"
    play(run, "choose 0-2, win")
    assert not happened(run, events.AltarActivated)
    play(run, "win, choose 0-1")
    assert "extract" not in [move.step for move in run.open_moves()]
    with pytest.raises(errors.NotAtAltar, match="room 0-2"):
        play(run, "extract")
    assert play(run, "choose 0-2, extract").ended.outcome == "extracted"
    assert [it.room for it in happened(run, events.AltarActivated)] == ["0-2"]


def test_any_room_will_do_for_a_stage_that_asks_for_no_altar(tmp_path):
    run = play(through(hall(tmp_path), "0-1", "0-2", "0-1"), "extract")
    assert (run.ended.outcome, happened(run, events.AltarActivated)) == ("extracted", [])


def test_a_room_stays_sealed_until_its_last_wave_and_treasure_comes_after(tmp_path):
    guards = [{"monsterMin": 1, "monsterMax": 1}, {"monsterMin": 2, "monsterMax": 2, "monsterPool": ["bat"]}]
    run = hall(
        tmp_path, "treasure", treasureWaves=guards, scalars={"rewardBlocks": 3, "lootMultiplier": 1.05}
    )
    play(run, "choose 0-1, win")
    with pytest.raises(errors.RoomIsSealed):
        play(run, "choose 0-0")
    assert happened(run, events.RoomCleared) == []
    (cleared,) = happened(play(run, "win"), events.RoomCleared)
    assert [wave.monsters for wave in waves(run)] == [("rat",), ("bat", "bat")]
    assert [chest.gold for chest in cleared.chests] == [42, 42, 42]
    assert run.hero.gold == 20 + 2 * 7 + 3 * 42


@pytest.mark.parametrize(
    ("room", "monsters"), [("combat", ("rat",) * 2), ("elite", ("ogre",) * 3), ("treasure", ("rat",) * 4)]
)
def test_without_waves_there_is_one_sized_by_the_scalars(tmp_path, room, monsters):
    scalars = {"combatMonsterMin": 2, "combatMonsterMax": 2, "eliteMonsterCount": 3, "treasureGuardCount": 4}
    assert [wave.monsters for wave in waves(through(hall(tmp_path, room, scalars=scalars), "0-1"))] == [
        monsters
    ]


def test_scaling_reaches_the_combat_side_with_reduction_capped(tmp_path):
    scalars = {"mobHealthMultiplier": 3, "mobDamageMultiplier": 2, "mobDamageReduction": 0.9}
    run = play(hall(tmp_path, scalars=scalars | {"mobDamageReductionCap": 0.4}), "choose 0-1")
    wave, side = run.battle.wave, BuiltInCombat(run.setup.tuning.combat, 1)
    assert (wave.health_multiplier, wave.damage_multiplier, wave.damage_reduction) == (3, 2, 0.4)
    plain = play(hall(tmp_path / "plain"), "choose 0-1").battle
    assert side.fight(run.battle).health < side.fight(plain).health


def test_reinforcements_come_once_and_only_extraction_completes_the_stage(tmp_path):
    run = through(hall(tmp_path, scalars={"bossReinforcementCount": 2}), "0-1")
    with pytest.raises(errors.BossUnbeaten):
        play(run, "extract")
    through(run, "0-2", "0-1", "0-2")
    assert [(w.monsters, w.boss_health) for w in waves(run)[1:]] == [
        ((), (1, 0.5)),
        (("rat", "rat"), (0.5, 0)),
    ]
    assert topics(run).count("reinforcements-came") == 1
    assert run.ended is None
    summary = play(run, "extract").ended.summary
    assert (summary.levels, summary.nodes, summary.battles, summary.chests) == (1, 2, 3, 1)


@pytest.mark.parametrize(
    ("end", "outcome"), [("lose", "fell"), ("leave", "left"), ("disconnect", "disconnected")]
)
def test_every_end_frees_the_group_with_nothing_left_over(end, outcome):
    run = play(entered(), f"choose 0-1, win, {end}")
    assert topics(run)[-2:] == ["group-freed", "ended"]
    view = view_run(run)
    assert (view.outcome, view.summary.levels, view.inventory, view.battle) == (outcome, 0, (), None)


def test_the_warning_and_the_limit_each_come_once():
    run = entered()
    for seconds, expected in ((1499, 0), (1500, 1), (1799, 1), (1800, 3), (9000, 3)):
        run.keep_time(AT + timedelta(seconds=seconds))
        assert topics(run)[2:] == ["time-warned", "group-freed", "ended"][:expected]
    assert run.ended.outcome == "timed-out"


def test_stages_unlock_in_order_and_a_full_dimension_refuses_entry():
    with pytest.raises(errors.StageLocked, match=OUTER):
        entered(INNER)
    assert entered(INNER, completed=[OUTER], taken=[0, 2]).dungeon.group == 1
    with pytest.raises(errors.DimensionFull):
        entered(taken=[0, 1, 2])


def test_world_keys_come_back_unchanged_and_title_keys_have_defaults(tmp_path):
    world = {"floorBlock": {"Name": "my:tile", "lit": True}, "roomGroupSpacingChunks": 12}
    pack = pack_of(tmp_path, [HALL | world], [STAGE | {"scalars": {"roomSizeBonus": 4.0}}])
    site, dimension = view_run(entered("my:one", pack)).site, pack.dimensions["my:hall"]
    assert (site.world, site.room_size) == (world, 36)
    assert (dimension.title_key, dimension.description_key) == ("dimension.my.hall", "dimension.my.hall.desc")


def test_a_bad_pack_is_refused_with_every_fault_its_file_and_its_place(tmp_path):
    dimensions = [HALL | {"bossRow": 5}, HALL | {"id": "my:empty", "treasureRooms": 2}]
    stages = [
        STAGE | {"combatWaves": [{"monsterMin": 3, "monsterMax": 2}]},
        STAGE | {"order": "first"},
        STAGE | {"id": "my:lost", "dimensionId": "my:nowhere", "pools": POOLS | {"eliteMonsterPool": []}},
    ]
    with pytest.raises(BadInput) as refusal:
        pack_of(tmp_path, dimensions, stages)
    text = str(refusal.value).replace(f"data/{DIMENSIONS}/deep/", "d").replace(f"data/{STAGES}/deep/", "s")
    assert text.splitlines() == [
        "s1.json, id: 'my:one' is already the id of s0.json",
        "s1.json, order: should be a valid integer, not 'first'",
        "d0.json, bossRow: 5 is outside the rooms, which count from 0 to 0",
        "d1.json, treasureRooms: the treasure and elite rooms are 1 more than there is room for",
        "d1.json: no stage in roguelike_stages has the dimensionId 'my:empty'",
        "s0.json, combatWaves[0]: the minimum, 3, is above the maximum, 2",
        "s2.json, pools.eliteMonsterPool: this is empty, and the elite rooms draw from it",
        "s2.json, dimensionId: no file in roguelike_dimension_profiles has the id 'my:nowhere'",
    ]


def test_a_broken_file_is_one_fault_and_not_a_missing_dimension_too(tmp_path):
    with pytest.raises(BadInput) as refusal:
        pack_of(tmp_path, ['{"id": "my:hall",}'], [STAGE])
    assert [problem.cause for problem in refusal.value.problems] == [
        "this is not JSON: there is a comma after the last item"
    ]


def test_one_fault_of_a_file_does_not_hide_its_others(tmp_path):
    stages = [STAGE, STAGE | {"id": "my:lost", "order": "first", "dimensionId": "my:nowhere"}]
    with pytest.raises(BadInput) as refusal:
        pack_of(tmp_path, [HALL | {"bossRow": 5, "colour": 1}], stages)
    places = [line.split(": ")[0].rpartition(", ")[2] for line in str(refusal.value).splitlines()]
    assert sorted(places) == ["bossRow", "colour", "dimensionId", "order"]
