"""A battle map by itself, for whoever edits one, and the picture of a state that a page has already read."""

from pathlib import Path

from domain.battle.hexmap import CORE, grid_of
from season.battles.maps import PLAIN, map_text, read_battle_map, shipped
from season.battles.picture import badges_of as badges_of
from season.battles.picture import battle_picture as battle_picture
from season.battles.picture import hexmap_picture


def check(source: str) -> str:
    """What a legal map holds."""
    hexmap = read_battle_map(source)
    grid = grid_of(hexmap.rows)
    steps = sorted({grid.steps_to(CORE)[city] for city in grid.cities})
    found = (
        f"The map is legal: {len(grid.neighbours)} passable cells, {len(grid.buildings)} buildings, and "
        f"{len(grid.cities)} main cities {' or '.join(map(str, steps))} steps from the core."
    )
    if hexmap.theme in shipped():
        return found
    return f"{found}\nIts theme {hexmap.theme!r} is not one of {', '.join(shipped())}, so it is drawn like {PLAIN}."


def draw(source: str, language: str) -> str:
    return hexmap_picture(read_battle_map(source), Path(source).name, language)


def as_toml(source: str) -> str:
    return map_text(read_battle_map(source))
