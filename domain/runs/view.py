"""A run as its player sees it: no seed, no stock, nothing under fog."""

from datetime import UTC, tzinfo

from domain.events import Value
from domain.runs.combat import Battle
from domain.runs.events import Combat, Outcome, Site, Summary
from domain.runs.fog import Kind, MapView, view_map
from domain.runs.run import Run, Step
from domain.runs.state import Phase
from domain.runs.tuning import Effect, Hero


class Offer(Value):
    token: str
    effect: Effect
    price: int | None
    """None for a token that is given."""


class OpenMove(Value):
    step: Step
    target: str


class RunView(Value):
    run: str
    version: int
    """How many events the run has had."""
    player: str
    club: str | None
    season: int | None
    kind: Kind
    combat: Combat
    level: int
    phase: Phase
    node: str | None
    hero: Hero
    tokens: tuple[str, ...]
    inventory: tuple[str, ...]
    offer: tuple[Offer, ...]
    refresh_price: int | None
    battle: Battle | None
    """The battle that waits for its result."""
    moves: tuple[OpenMove, ...]
    site: Site | None
    outcome: Outcome | None
    summary: Summary | None
    map: MapView


def view_run(run: Run, zone: tzinfo = UTC, whole: bool = False) -> RunView:
    setup, ended = run.setup, run.ended
    wares, closed = setup.tuning.tokens, bool(run.level_result or ended)
    return RunView(
        run=run.name,
        version=run.version,
        **setup.owner.model_dump(),
        kind=setup.kind,
        combat=setup.combat,
        level=run.level,
        phase=run.phase,
        node=run.node,
        hero=run.hero,
        tokens=tuple(run.tokens),
        inventory=run.inventory,
        offer=tuple(
            Offer(token=t, effect=wares[t].effect, price=wares[t].price if run.phase == "shop" else None)
            for t in run.offer
        ),
        refresh_price=run.refresh_price(),
        battle=run.battle if run.phase == "battle" else None,
        moves=tuple(OpenMove(step=step, target=target) for step, target in run.open_moves()),
        site=run.dungeon.site(zone) if run.dungeon else None,
        outcome=ended.outcome if ended else None,
        summary=ended.summary if ended else None,
        map=view_map(run.map, run.path, kind=setup.kind, level=run.level, closed=closed, whole=whole),
    )
