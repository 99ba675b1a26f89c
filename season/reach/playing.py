"""Ways of playing a level. Each scores the open moves on what a player can see; the dice settle ties."""

from collections.abc import Callable

from domain.runs.run import Move, Run

Taste = Callable[[Run, Move], float]


def _random(run: Run, move: Move) -> float:
    return 0


def _careful(run: Run, move: Move) -> float:
    """Heals when hurt, and keeps out of battles."""
    hurt = 3 * run.hero.health < 2 * run.hero.max_health
    if move.step == "choose":
        return {"recovery": 3 if hurt else 1, "reward": 2, "battle": -1}.get(
            run.map.by_id[move.target].type, 0
        )
    if move.target:
        effect = run.setup.tuning.tokens[move.target].effect
        if effect.heal and hurt:
            return 3
        if effect.armour or effect.max_health:
            return 2
    return _arming(run, move, 1)


def _bold(run: Run, move: Move) -> float:
    """Seeks battles for their gold, and spends it on striking harder."""
    if move.step == "choose":
        return {"battle": 2, "reward": 1}.get(run.map.by_id[move.target].type, 0)
    if move.target:
        effect = run.setup.tuning.tokens[move.target].effect
        if effect.armour or effect.max_health:
            return 1
    return _arming(run, move, 2)


def _arming(run: Run, move: Move, worth: float) -> float:
    """Attack and action points are worth having. Leaving a shop beats any other purchase, and a refresh."""
    effect = run.setup.tuning.tokens[move.target].effect if move.target else None
    if effect and (effect.attack or effect.actions):
        return worth
    return 0 if move.step == "confirm" else -1


PLAYS: dict[str, Taste] = {"random": _random, "careful": _careful, "bold": _bold}
