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
        liking = {"recovery": 3 if hurt else 1, "reward": 2, "battle": -1}
        return liking.get(run.map.by_id[move.target].type, 0)
    return _shopping(run, move, healing=3 if hurt else 0, defence=2, attack=1)


def _bold(run: Run, move: Move) -> float:
    """Seeks battles for their gold, and spends it on striking harder."""
    if move.step == "choose":
        return {"battle": 2, "reward": 1}.get(run.map.by_id[move.target].type, 0)
    return _shopping(run, move, healing=0, defence=1, attack=2)


def _shopping(run: Run, move: Move, *, healing: int, defence: int, attack: int) -> float:
    """What a token is worth. Leaving a shop beats any other purchase, and a refresh."""
    if not move.target:
        return 0 if move.step == "confirm" else -1
    effect = run.setup.tuning.tokens[move.target].effect
    if effect.heal and healing:
        return healing
    if effect.armour or effect.max_health:
        return defence
    return attack if effect.attack or effect.actions else -1


PLAYS: dict[str, Taste] = {"random": _random, "careful": _careful, "bold": _bold}
