"""Ways of playing. Each scores what is open on what a player can see; the dice settle ties."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import NamedTuple, TypeVar

from domain.errors import BadInput, Problem, did_you_mean
from domain.runs.fog import cell_of
from domain.runs.run import Move, Player, Run
from season.reach.walks import minstd

T = TypeVar("T")
OUT = ""
"""Among the rooms that a player may make for, the way out."""


class Way(NamedTuple):
    in_a_level: Callable[[Run, Move], float]
    in_a_dungeon: Callable[[Run, str], float]


def level_player(play: str, seed: int) -> Player:
    taste, draws = _way(play).in_a_level, minstd(seed)
    return lambda run, moves: _best(run, moves, taste, draws)


def dungeon_player(play: str, seed: int) -> Player:
    """Picks any new room beside those cleared, or the way out, and goes there through cleared rooms."""
    taste, draws = _way(play).in_a_dungeon, minstd(seed)
    route: list[Move] = []

    def player(run: Run, moves: list[Move]) -> Move:
        if not route:
            came_from = _within_reach(run)
            goals = [room for room in came_from if room not in run.cleared] + [OUT] * run.boss_beaten()
            room = _best(run, goals, taste, draws)
            if room == OUT:
                route.append(Move("extract"))
                room = (run.dungeon and run.dungeon.altar) or run.path[-1]
            while room != run.node:
                route.append(Move("choose", room))
                room = came_from[room]
        return route.pop()

    return player


def _way(play: str) -> Way:
    if play not in PLAYS:
        cause = f"the ways are {', '.join(PLAYS)}, not {play!r}{did_you_mean(play, PLAYS)}"
        raise BadInput(Problem("play", cause))
    return PLAYS[play]


def _best(run: Run, options: Sequence[T], taste: Callable[[Run, T], float], draws: Iterator[int]) -> T:
    scores = [taste(run, option) for option in options]
    most = max(scores)
    best = [option for option, score in zip(options, scores, strict=True) if score == most]
    return best[next(draws) % len(best)]


def _within_reach(run: Run) -> dict[str, str]:
    """The cleared rooms and those beside them, each with the one before it on the shortest way there."""
    came_from, waiting = {run.path[-1]: OUT}, deque(run.path[-1:])
    while waiting:
        for room in run.map.exits(here := waiting.popleft(), both_ways=True):
            if room not in came_from:
                came_from[room] = here
                waiting += [room] * (room in run.cleared)
    return came_from


def _random(run: Run, option: object) -> float:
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


def _straight(run: Run, room: str) -> float:
    """Makes for the boss, by treasure rather than by elites, and leaves as soon as it can."""
    if room == OUT or not run.dungeon:
        return inf
    (row, column), dimension = cell_of(room), run.dungeon.dimension
    distance = abs(row - dimension.boss_row) + abs(column - dimension.boss_column)
    return {"treasure": 0.25, "elite": -0.25}.get(run.map.by_id[room].type, 0) - distance


def _thorough(run: Run, room: str) -> float:
    """Clears every room, the boss's as late as it can."""
    return -2 if room == OUT else -(run.map.by_id[room].type == "boss")


PLAYS = {"random": Way(_random, _random), "careful": Way(_careful, _straight), "bold": Way(_bold, _thorough)}
