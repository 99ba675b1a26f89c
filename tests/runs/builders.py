"""Tiny maps and runs for the tests."""

from datetime import UTC, datetime

from domain.runs.combat import BattleResult
from domain.runs.events import Owner, RunStarted
from domain.runs.maps import Node, NodeMap
from domain.runs.run import Move, Run
from domain.runs.tuning import Tuning
from season.runs.levels import load_tuning
from season.runs.packs import load_pack

AT = datetime(2027, 1, 2, 12, tzinfo=UTC)
TYPES = {"b": "battle", "r": "reward", "h": "recovery", "s": "shop", "z": "boss"}
OUTER, INNER = "grandline:outer_vault", "grandline:inner_vault"


def chart(paths: str, **more) -> NodeMap:
    """`chart("b s z, r s")`: a node's first letter is its type."""
    walks = [path.split() for path in paths.split(",")]
    names = dict.fromkeys(name for walk in walks for name in walk)
    edges = [(walk[i], walk[i + 1]) for walk in walks for i in range(len(walk) - 1)]
    return NodeMap(id="m", nodes=[Node(id=name, type=TYPES[name[0]]) for name in names], edges=edges, **more)


def tuned(stock: dict[str, int] | None = None, shop: dict | None = None, **hero) -> Tuning:
    data = load_tuning().model_dump()
    data["hero"] |= hero
    data["shop"] |= shop or {}
    if stock is not None:
        for kind, token in data["tokens"].items():
            token["stock"] = stock.get(kind, 0)
    return Tuning.model_validate(data)


def _setup(kind, combat, seed, tuning, levels=()) -> RunStarted:
    owner, tuning = Owner(player="p"), tuning or load_tuning()
    return RunStarted(
        run="r1", owner=owner, kind=kind, combat=combat, seed=seed, tuning=tuning, levels=levels
    )


def started(*levels, combat="game", seed=1, tuning=None) -> Run:
    run = Run("r1")
    levels = [chart(level) if isinstance(level, str) else level for level in levels]
    run.start(_setup("node-map", combat, seed, tuning, levels), AT)
    return run


def entered(stage=OUTER, pack=None, combat="game", seed=1, tuning=None, **known) -> Run:
    run, pack = Run("r1"), pack or load_pack()
    run.enter(_setup("dungeon", combat, seed, tuning), pack, pack.stage(stage), AT, **known)
    return run


def play(run: Run, steps: str) -> Run:
    """`play(run, "choose b, win, confirm")`"""
    for step, *rest in map(str.split, steps.split(",")):
        if step in ("win", "lose"):
            health = int(rest[0]) if rest else run.hero.health * (step == "win")
            result = BattleResult(won=step == "win", health=health, gold=7, inventory=("rope",))
            run.report(run.battle.number, result, AT)
        elif step == "clear":
            run.inventory_cleared(run.level, AT)
        else:
            run.make(Move(step, *rest), AT)
    return run


def topics(run: Run) -> list[str]:
    return [recorded.event.topic.split(".")[1].replace("_", "-") for recorded in run.pending]


def happened(run: Run, kind: type) -> list:
    return [recorded.event for recorded in run.pending if isinstance(recorded.event, kind)]
