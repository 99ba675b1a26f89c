"""A battle map by itself, for whoever edits one."""

from pathlib import Path

from domain.battle.hexmap import CORE, grid_of
from season.battles.maps import PLAIN, map_text, read_battle_map, shipped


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
    from season.battles.picture import hexmap_picture

    return hexmap_picture(read_battle_map(source), Path(source).name, language)


def as_toml(source: str) -> str:
    return map_text(read_battle_map(source))
