import json
from collections import Counter

import pytest

from domain.errors import BadInput
from domain.runs.fog import view_map
from domain.runs.generator import Recipe, generate
from domain.runs.legality import faults_of, warnings_of
from season.api.maps import check_map
from season.files.source import Upload
from season.runs.levels import LEVELS, load_level, load_tuning
from tests.conftest import SWEEP
from tests.runs.builders import chart


def refusal_of(document) -> list[str]:
    with pytest.raises(BadInput) as refusal:
        load_level(Upload("m.json", json.dumps(document).encode()))
    return [str(problem) for problem in refusal.value.problems]


def seen(level, path="") -> set[str]:
    return {node.node for node in view_map(level, path.split()).nodes if node.type}


@pytest.mark.parametrize("paths", ["z", "b s z", "b s1 z1, b s2 z2", "b1 s z, b2 s"])
def test_chains_and_several_bosses_are_legal(paths):
    assert faults_of(chart(paths)) == []


def test_every_fault_is_named_with_its_place_and_nodes():
    document = chart("b1 b2 b3 b1, b3 z b4 z1, b5, h h, r z").model_dump(exclude_defaults=True, mode="json")
    document["nodes"] += [{"id": "b1", "type": "battle"}, {"id": "e", "type": "elite", "colour": "red"}]
    document["edges"] += [["r", "z11"]]
    assert refusal_of(document) == [
        "m.json, nodes[10].colour: there is no such key",
        "m.json, nodes[3]: boss 'z' has a way out, to 'b4'",
        "m.json, nodes[6]: 'b5' is a dead end: every path must end at a boss",
        "m.json, nodes[9]: the id 'b1' is already used by nodes[0]",
        "m.json, nodes[10].type: node 'e': there is no type 'elite'; "
        "the types are battle, boss, recovery, reward, shop",
        "m.json, edges[8]: 'r' → 'z11': there is no node 'z11' (did you mean 'z1'?)",
        "m.json, edges: there is a cycle through 'h'",
        "m.json, edges: there is a cycle through 'b1', 'b2', 'b3'",
    ]


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ([], "m.json: should be an object"),
        ({"nodes": [], "edges": []}, "there are no nodes"),
        ({"nodes": [{"id": "z", "type": "boss", "sells": []}], "edges": []}, "takes no 'sells'"),
        ({"nodes": [{"id": "z", "type": "boss"}], "edges": [], "sight": 0}, "sight: should be greater"),
        ({"layers": 5, "width": 2, "weights": {"shop": 1}, "bosses": ["x"]}, "a shop takes no weight"),
        ({"layers": 5, "width": 2, "weights": {"battle": 0}, "bosses": ["x"]}, "a weight above 0"),
        ({"layers": 10**9, "width": 2, "weights": {"battle": 1}, "bosses": ["x"]}, "or equal to 500"),
    ],
)
def test_a_bad_level_is_refused(document, message):
    (problem,) = refusal_of(document)
    assert message in problem


@pytest.mark.parametrize(
    ("paths", "warnings"),
    [("b s z", 0), ("z", 1), ("b z", 1), ("s b z", 2), ("s1 s2 z", 1), ("b s z, b z", 1)],
)
def test_a_missing_or_misplaced_shop_is_only_a_warning(paths, warnings):
    assert faults_of(chart(paths)) == []
    assert len(list(warnings_of(chart(paths)))) == warnings


def test_depth_is_the_longest_path_and_layer_the_shortest():
    level = chart("b1 b2 b3 s z, b1 s, r b3")
    assert level.depths == {"b1": 0, "r": 0, "b2": 1, "b3": 2, "s": 3, "z": 4}
    assert level.layers == {"b1": 0, "r": 0, "b2": 1, "b3": 1, "s": 1, "z": 2}


def test_types_show_from_the_players_layer_to_two_ahead():
    level = chart("b0 b1 b2 b3 b4 s z, r0 r1 b2")
    assert seen(level) == {"b0", "r0", "b1", "r1", "z"}
    assert seen(level, "b0") == {"b0", "r0", "b1", "r1", "b2", "z"}
    assert seen(level, "b0 b1") == {"b1", "r1", "b2", "b3", "z"}
    assert seen(chart("b0 b1 s z", sight=1)) == {"b0", "z"}


def test_a_way_on_shows_and_a_node_left_does_not_whatever_their_layers():
    level = chart("b0 b1 b2 b3 s z, b0 b3")
    assert "b3" in seen(level, "b0 b1 b2")
    assert seen(level, "b0 b1 b2 b3") == {"b3", "s", "z"}


def test_generated_maps_are_legal_and_forked_with_one_shop_before_the_boss():
    small = Recipe(id="small", layers=4, width=2, weights={"reward": 1}, bosses=("a", "b", "c"))
    recipes = [*map(load_level, LEVELS), small]
    for seed in range(10_000 if SWEEP else 500):
        level = generate(recipes[seed % 4], seed)
        assert faults_of(level) == []
        assert max(Counter(source for source, _ in level.edges).values()) > 1
        # For each node, the numbers of shops on the paths to it. Generated edges come layer by layer.
        types = {node.id: node.type for node in level.nodes}
        shops: dict[str, set[int]] = {}
        for source, target in level.edges:
            before = {count + (types[source] == "shop") for count in shops.get(source, {0})}
            shops.setdefault(target, set()).update(before)
            assert (types[source] == "shop") == (types[target] == "boss")
        assert all(shops[node] == {1} for node, kind in types.items() if kind == "boss")


def test_the_generator_follows_its_seed_and_its_weights():
    recipe = Recipe(id="g", layers=500, width=9, weights={"battle": 3, "reward": 1}, bosses=("x",))
    assert generate(recipe, 1) == generate(recipe, 1) != generate(recipe, 2)
    types = Counter(node.type for node in generate(recipe, 1).nodes)
    assert types["battle"] / (types["battle"] + types["reward"]) == pytest.approx(0.75, abs=0.03)
    assert types["recovery"] == 0


def test_a_tuning_file_replaces_only_the_sections_that_it_gives():
    tuning = load_tuning(Upload("t.json", b'{"shop": {"free_refreshes": 2}}'))
    assert (tuning.shop.free_refreshes, len(tuning.tokens)) == (2, 7)
    with pytest.raises(BadInput, match=r"t\.json: the hero's health"):
        load_tuning(Upload("t.json", b'{"hero": {"health": 9, "max_health": 5, "attack": 1}}'))


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"start": "a", "nodes": [{"id": "a", "ending": True}]}, "this is a story, not a level"),
        ({"id": "my:one", "dimensionId": "my:hall", "order": 1}, "this is one file of a dungeon pack"),
    ],
)
def test_a_file_of_another_kind_is_told_so_once(document, cause):
    with pytest.raises(BadInput) as refusal:
        check_map(Upload("m.json", json.dumps(document).encode()))
    assert [problem.cause.partition(";")[0] for problem in refusal.value.problems] == [cause]


def test_a_shop_that_sells_no_token_that_ships_is_a_warning():
    nodes = [{"id": "s", "type": "shop", "sells": ["heal", "atack"]}, {"id": "z", "type": "boss"}]
    (warning,) = check_map(
        Upload("m.json", json.dumps({"nodes": nodes, "edges": [["s", "z"]]}).encode())
    ).warnings
    assert str(warning).startswith("m.json, nodes[0].sells[1]: there is no token 'atack'")
