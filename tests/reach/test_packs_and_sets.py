"""Dungeon packs, and whole runs through several levels."""

import csv
import json
from itertools import pairwise

import pytest

from season import BadInput, Upload, reach
from tests.reach.test_command import run
from tests.reach.test_levels import FORK, TUNING
from tests.runs.test_dungeons import HALL, POOLS, STAGE, pack_of
from tests.svg.reading import Picture

# The boss is beside the start, and the other way lies an elite room with a dragon in it.
SIDE_ROOM = HALL | {"startColumn": 1, "eliteRooms": 1}
DRAGON = POOLS | {"eliteMonsterPool": ["dragon"]}
STAGES = [
    STAGE | {"extraction": "altar"},
    STAGE | {"id": "my:two", "order": 2, "pools": DRAGON},
    STAGE | {"id": "my:three", "order": 3, "pools": POOLS | {"bossMonsterPool": ["dragon"]}},
]


@pytest.fixture
def pack(tmp_path):
    pack_of(tmp_path, [SIDE_ROOM], STAGES)
    return tmp_path


def fared(report):
    return [(it.stage, it.runs, it.completed, it.fell) for it in report.stages]


def test_a_pack_tells_how_often_each_stage_is_completed_and_where_runs_end(pack):
    careful, bold = (reach(pack, walks=5, play=play, tuning=TUNING) for play in ("careful", "bold"))
    assert fared(careful) == [("my:one", 5, 5, {}), ("my:two", 5, 5, {}), ("my:three", 5, 0, {"boss": 5})]
    assert fared(bold)[:2] == [("my:one", 5, 5, {}), ("my:two", 5, 0, {"elite": 5})]
    assert [(it.node, it.count) for it in bold.deaths] == [("my:two 0-0", 5), ("my:three 0-2", 5)]
    assert [(it.kind, it.subject) for it in careful.faults] == [("not-seen", "my:three")]
    heat = Picture(careful.heat_map())
    assert (len(heat.nodes), len(heat.edges)) == (3 + 9, 6)
    assert (heat.texts.count("100% win"), heat.texts.count("100% fall")) == (2, 1)


def test_as_csv_a_pack_gives_how_runs_end_in_each_stage():
    shown = run("sunken-vault", "--walks", 20, "--format", "csv").stdout
    rows, stages = list(csv.DictReader(shown.splitlines())), reach("sunken-vault", walks=20).stages
    for it in stages:
        ends = {row["ended"]: int(row["count"]) for row in rows if row["stage"] == it.stage}
        assert (ends, sum(ends.values())) == ({"completed": it.completed, **it.fell}, 20)


def test_a_random_player_goes_back_to_the_altar_and_a_stage_fares_the_same_alone(pack):
    every, alone = (reach(pack, walks=100, tuning=TUNING, stage=stage) for stage in (None, "my:two"))
    assert (every.stages[0].completed, every.stages[1:2]) == (100, alone.stages)
    # The boss first, and then out rather than on: one run in four.
    assert 12 < alone.stages[0].completed < 38


def test_a_door_is_drawn_as_walked_whichever_way_it_was_taken():
    found = reach("sunken-vault", walks=1, play="bold", tuning=TUNING, witness=("gold", 0))
    doors = set(map(frozenset, pairwise(step.node for step in found.witness.steps)))
    drawn = Picture(found.branch_graph()).pairs(walked="true")
    assert len(doors) >= 15
    assert set(map(frozenset, drawn)) == doors


def test_several_levels_are_played_as_one_run():
    chain = {"nodes": [{"id": "z", "type": "boss", "boss": "mouse"}], "edges": []}
    levels = [Upload(name, json.dumps(it).encode()) for name, it in (("a", chain), ("b", FORK), ("c", chain))]
    careful, bold = (reach(levels, walks=4, play=play, tuning=TUNING) for play in ("careful", "bold"))
    assert (careful.endings, careful.dead) == ({"c": 4}, 0)
    assert fared(bold) == [("a", 4, 4, {}), ("b", 4, 0, {"boss": 4}), ("c", 0, 0, {})]


def test_on_the_perilous_set_care_pays_and_is_not_always_enough():
    careful, random = (reach("perilous", walks=60, play=play).dead for play in ("careful", "random"))
    assert 12 <= careful <= 30
    assert random >= 48


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("sunken-vault", {"map_seed": 2}, "a dungeon pack, which takes no map seed"),
        ("perilous", {"stage": "x"}, "several levels, which takes no stage"),
        ("sunken-valt", {}, "did you mean 'sunken-vault'"),
        ("reef-run", {"witness": "rich"}, "only a story names its thresholds"),
    ],
)
def test_a_wrong_name_or_option_is_refused(source, options, message):
    with pytest.raises(BadInput, match=message):
        reach(source, **options)
