"""Seeded node maps: forked layers, then a shop before each boss."""

from itertools import pairwise
from typing import Annotated

from pydantic import Field

from domain.chance import Dice
from domain.events import Value
from domain.runs.maps import Count, Name, Node, NodeMap, Positive, Share
from domain.runs.tuning import weighted

# How often two neighbouring paths run side by side instead of forking or joining.
SIDE_BY_SIDE = 0.6


class Recipe(Value):
    """The parameters of a generated level."""

    id: Name
    layers: Annotated[int, Field(ge=4, le=500, strict=True)]
    """The shops' layer and the bosses' included."""
    width: Annotated[int, Field(ge=2, le=30, strict=True)]
    weights: dict[Name, Count]
    bosses: Annotated[tuple[Name, ...], Field(min_length=1, max_length=30)]
    elite_chance: Share = 0
    sells: Annotated[tuple[Name, ...], Field(max_length=100)] | None = None
    recovery: Share = 0.3
    sight: Positive = 2


Level = NodeMap | Recipe


def generate(recipe: Recipe, seed: int) -> NodeMap:
    # The structure is public, so it has a stream of its own and tells nothing of the types.
    dice = Dice(seed, "structure")
    sizes = [2 + dice.below(recipe.width - 1) for _ in range(recipe.layers - 2)] + [len(recipe.bosses)] * 2
    rows = [[f"{layer}-{place}" for place in range(size)] for layer, size in enumerate(sizes)]
    *body, shops, bosses = rows
    nodes = (
        *(_node(name, recipe, Dice(seed, "node", name)) for row in body for name in row),
        *(Node(id=name, type="shop", sells=recipe.sells) for name in shops),
        *(Node(id=name, type="boss", boss=boss) for name, boss in zip(bosses, recipe.bosses, strict=True)),
    )
    edges = [edge for left, right in pairwise(rows[:-1]) for edge in _join(left, right, dice)]
    edges += zip(shops, bosses, strict=True)
    return NodeMap(
        id=recipe.id, nodes=nodes, edges=tuple(edges), recovery=recipe.recovery, sight=recipe.sight
    )


def _node(name: str, recipe: Recipe, dice: Dice) -> Node:
    kind = weighted(recipe.weights, dice)
    return Node(id=name, type=kind, elite=kind == "battle" and dice.fraction() < recipe.elite_chance)


def _join(left: list[str], right: list[str], dice: Dice) -> list[tuple[str, str]]:
    """Edges that touch every node of two layers and never cross: a staircase from top to bottom."""
    # One step fewer than could be taken side by side, which leaves a fork wherever there is room for one.
    both = sum(dice.fraction() < SIDE_BY_SIDE for _ in range(min(len(left), len(right)) - 2))
    steps = [(1, 1)] * both + [(1, 0)] * (len(left) - 1 - both) + [(0, 1)] * (len(right) - 1 - both)
    source = target = 0
    edges = [(left[0], right[0])]
    for down_left, down_right in dice.shuffled(steps):
        source, target = source + down_left, target + down_right
        edges.append((left[source], right[target]))
    return edges
