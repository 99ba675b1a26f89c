import json

import pytest

from season import BadInput, Upload, reach
from tests.reach.stories import report
from tests.svg.reading import Picture

FORK = {
    "nodes": [
        {"id": "rest", "type": "recovery"},
        {"id": "fight", "type": "battle"},
        {"id": "a", "type": "boss", "boss": "mouse"},
        {"id": "b", "type": "boss", "boss": "dragon"},
    ],
    "edges": [["rest", "a"], ["fight", "b"]],
}
# Foes of 1 health fall before they strike. The dragon cannot be beaten.
WEAK = {"health": 1, "attack": 0, "gold": 7}
COMBAT = {
    "foes": {
        "rat": WEAK,
        "mouse": WEAK | {"gold": 100},
        "dragon": {"health": 99_999, "attack": 999, "gold": 0},
    },
    "ranks": dict.fromkeys(["common", "elite", "boss"], WEAK),
    "bands": [{"depth": 0, "groups": [["rat"]]}],
    "level_growth": 1,
    "elite_strength": 1,
    "potion_chance": 0,
    "potion_heals": 0,
}
HERO = {"health": 50, "max_health": 100, "attack": 5}
TUNING = Upload("tuning.json", json.dumps({"hero": HERO, "combat": COMBAT}).encode())


def test_a_careful_player_rests_and_a_bold_one_fights():
    careful, bold = (report(FORK, 20, play=play, tuning=TUNING) for play in ("careful", "bold"))
    assert (careful.endings, careful.bosses, careful.dead) == (
        {"a": 20, "b": 0},
        {"mouse": 20, "dragon": 0},
        0,
    )
    assert [(it.variable, it.peak) for it in careful.peaks[:2]] == [("gold", 100), ("health", 80)]
    assert [(it.node, it.cause, it.count) for it in bold.deaths] == [("b", "fell", 20)]
    assert [(it.variable, it.peak) for it in bold.peaks[:2]] == [("gold", 7), ("health", 50)]
    assert (bold.coverage.sample, bold.coverage.reachable_is_exact) == (500, False)


def test_a_random_player_takes_both_ways():
    found = report(FORK, 400, tuning=TUNING, thresholds=[("gold", 101)], witness=("health", 80))
    assert 160 < found.dead == 400 - found.endings["a"] < 240
    assert [(it.verdict, it.count) for it in found.thresholds] == [
        ("not seen", 0),
        ("reached", found.endings["a"]),
    ]
    assert [(step.node, step.values) for step in found.witness.steps[1:]] == [
        ("rest", {"health": 80}),
        ("a", {"gold": 100}),
    ]
    assert [(fault.kind, fault.subject) for fault in found.faults] == [
        ("not-seen", "b"),
        ("not-seen", "gold"),
    ]
    assert Picture(found.branch_graph()).pairs(walked="true") == [("rest", "a")]


def test_the_level_number_strengthens_foes_and_their_gold():
    found = report(FORK, 3, play="careful", tuning=TUNING, level_number=2)
    assert (found.peaks[0].peak, found.level_number, found.map_seed) == (200, 2, None)
    assert "3 条路线，种子 20261016，谨慎玩法" in Picture(found.heat_map("zh")).texts


@pytest.mark.parametrize("play", ["random", "careful", "bold"])
def test_a_level_that_ships(play):
    found = reach("coral-maze", walks=30, play=play)
    assert found == reach("coral-maze", walks=30, play=play)
    assert found.dead + sum(found.bosses.values()) == 30
    assert Picture(found.heat_map()).pairs() == sorted((edge.source, edge.target) for edge in found.edges)
    assert len(reach("coral-maze", walks=1, map_seed=5).edges) != len(found.edges)


def test_an_illegal_level_or_an_unknown_way_of_playing_is_refused():
    with pytest.raises(BadInput, match="'fight' is a dead end"):
        report(FORK | {"edges": [["rest", "a"]]})
    with pytest.raises(BadInput, match="did you mean 'careful'"):
        report(FORK, play="carefull")
    with pytest.raises(BadInput, match="only a generated one takes a map seed"):
        report(FORK, map_seed=2)
