"""What holds of every run, on drawn maps with skipping edges, under right and wrong moves."""

import json
from collections import Counter
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from domain.chance import Dice
from domain.errors import Refusal
from domain.runs import events
from domain.runs.maps import Node, NodeMap
from domain.runs.run import Run
from domain.runs.view import view_run
from season import draw_map
from tests.runs.builders import entered, happened, play, started, topics, tuned

SEED = 918_273_645_546_372_819
KINDS = ["attack", "max-health", "armour", "gold", "action", "heal", "refresh"]
NODE_KINDS = ["battle", "reward", "recovery", "shop"]
WRONG = ["confirm", "refresh", "extract", "choose n1", "choose 1-1", "take heal", "buy attack", "clear"]


@st.composite
def maps(draw):
    size = draw(st.integers(2, 14))
    nodes = [Node(id=f"n{i}", type=draw(st.sampled_from(NODE_KINDS))) for i in range(size)]
    edges = [
        (f"n{i}", f"n{j}")
        for i in range(size)
        for j in sorted(draw(st.sets(st.integers(i + 1, min(size, i + 3)), min_size=1, max_size=2)))
    ]
    boss = Node(id=f"n{size}", type="boss")
    return NodeMap(id="m", nodes=[*nodes, boss], edges=edges, sight=draw(st.integers(1, 2)))


levels = st.lists(maps(), min_size=1, max_size=3)
stocks = st.dictionaries(st.sampled_from(KINDS), st.integers(0, 3))
combats = st.sampled_from(["built-in", "game"])
seeds = st.integers(0, 10**6)


def steps(run, seed):
    """Play to the end, with wrong moves between the right ones. Yields each step that was accepted."""
    dice = Dice(seed)
    while run.phase != "ended":
        right = [" ".join(move) for move in run.open_moves()]
        if run.phase == "battle":
            right = ["lose"] + [f"win {1 + dice.below(run.hero.max_health)}"] * 15
        options = right or ["clear"]
        if run.version > 250 and run.phase != "clearing":
            options = ["leave"]
        elif dice.fraction() < 0.3:
            options = WRONG + ["win 1"] * bool(run.battle)
        step, version = options[dice.below(len(options))], run.version
        with suppress(Refusal):
            play(run, step)
        assert run.version > version or step not in right
        if run.version > version:
            yield step


def check_any_run(run, seed):
    choices = []
    for step in steps(run, seed):
        choices += step.split()[1:] if step.startswith("choose") else []
        assert [event.node for event in happened(run, events.NodeChosen)] == choices
        assert run.node in (None, *(choices[-1:] or run.map.entrances))
        assert 0 <= run.hero.health <= run.hero.max_health
        assert run.hero.gold >= 0
        held = Counter(run.tokens)
        assert all(run.pool[kind] + held[kind] == run.setup.tuning.tokens[kind].stock for kind in KINDS)
        assert min(run.pool.values()) >= 0
        assert len(set(run.offer)) == len(run.offer)

    begun = [event.battle.number for event in happened(run, events.BattleStarted)]
    decided = [event.battle for event in happened(run, events.BattleReported)]
    assert begun == list(range(1, len(begun) + 1))
    assert decided == begun or (decided == begun[:-1] and run.ended.outcome == "left")
    assert topics(run).index("ended") == run.version - 1

    rebuilt = Run(run.name)
    for recorded in run.pending:
        rebuilt.record(
            type(recorded.event).model_validate_json(recorded.event.model_dump_json()), recorded.at
        )
    assert rebuilt == run
    assert view_run(rebuilt, whole=True) == view_run(run, whole=True)
    snapshots = TypeAdapter(Run)
    assert snapshots.validate_json(snapshots.dump_json(run, exclude={"pending"})) == run


@settings(max_examples=25)
@given(levels, stocks, combats, seeds)
def test_a_run_through_node_maps_keeps_its_rules(levels, stock, combat, seed):
    run = started(*levels, combat=combat, seed=seed, tuning=tuned(stock, gold=150))
    check_any_run(run, seed)
    order = [t for t in topics(run) if t in ("level-started", "inventory-cleared", "level-ended")]
    assert order == ["level-started", "inventory-cleared", "level-ended"] * run.level
    assert run.inventory == ()


@settings(max_examples=8)
@given(combats, seeds)
def test_a_run_through_a_dungeon_keeps_its_rules(combat, seed):
    run = entered(combat=combat, seed=seed)
    check_any_run(run, seed)
    assert topics(run).count("group-freed") == 1
    assert topics(run).count("reinforcements-came") <= 1
    sealed = [event.room for event in happened(run, events.RoomSealed)]
    assert len(sealed) == len(set(sealed))


def all_that_leaves(run) -> str:
    feed = json.dumps([recorded.event.public() for recorded in run.pending], default=str)
    return feed + view_run(run).model_dump_json()


@settings(max_examples=25)
@given(maps(), seeds, st.integers(0, 12))
def test_nothing_that_leaves_depends_on_what_the_fog_hides(level, seed, length):
    """Change every type that the rules have not shown, and every content: no output may change."""
    run, made, shown, visited = started(level, "h z", seed=SEED), [], set(), set()
    walk = steps(run, seed)
    while run.level == 1:
        own = level.layers[run.node] if run.node else -1
        near = {node for node, layer in level.layers.items() if own <= layer <= own + level.sight}
        ways = {target for source, target in level.edges if source == run.node and not run.level_result}
        now = (near - set(run.path[:-1])) | ways | {level.nodes[-1].id}
        assert {node.node for node in view_run(run).map.nodes if node.type} == now
        shown, visited = shown | now, set(run.path)
        if len(made) == length or run.level_result:
            break
        made.append(next(walk))

    def disguised(node):
        if node.id not in shown:
            return Node(id=node.id, type=NODE_KINDS[NODE_KINDS.index(node.type) - 1])
        if node.id not in visited:
            return node.model_copy(update={"elite": True, "sells": ("heal",)})
        return node

    other = NodeMap(id="m", nodes=list(map(disguised, level.nodes)), edges=level.edges, sight=level.sight)
    twin = started(other, "b s z", seed=SEED)
    for step in made:
        play(twin, step)
    assert all_that_leaves(twin) == all_that_leaves(run)
    assert draw_map(view_run(twin).map) == draw_map(view_run(run).map)
    assert not any(secret in all_that_leaves(run) for secret in (str(SEED), "seed", "stock"))


def test_a_dungeon_shows_only_the_boss_and_the_rooms_beside_those_entered():
    run = entered(seed=SEED, combat="built-in")
    (entry,) = happened(run, events.DungeonEntered)
    assert {n["node"] for n in entry.public()["map"]["nodes"] if n["type"]} == {"0-0", "0-1", "1-0", "3-3"}
    known = {node.node for node in view_run(play(run, "choose 0-1")).map.nodes if node.type}
    assert known == {"0-0", "0-1", "1-0", "0-2", "1-1", "3-3"}
    assert not any(secret in all_that_leaves(run) for secret in (str(SEED), "seed", "stock", "Pool"))
