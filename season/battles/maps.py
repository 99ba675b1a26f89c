"""The maps that ship, maps that users write, and which of them a stage is fought on."""

import json

from pydantic import ValidationError

from domain.battle.hexmap import HexMap, grid_of
from domain.battle.rules import BattleRules
from domain.errors import BadInput, Problem
from season.engine.argument_types import typed
from season.files.document import problems_of
from season.files.shipped import shipped_names, shipped_text
from season.files.source import Source, name_of, read_text
from season.files.toml import parse_toml

MAX_BYTES = 64 * 2**10
PLAIN = "salt"
"""For an island whose theme has no map."""


def shipped() -> tuple[str, ...]:
    return shipped_names("battle_maps")


def map_text(hexmap: HexMap) -> str:
    key = "# . ground   # blocked   - outside   C main city   T tower   1 2 3 resource   X core"
    theme = json.dumps(hexmap.theme, ensure_ascii=False)
    return f'{key}\ntheme = {theme}\nrows = """\n{hexmap.rows.strip()}\n"""\n'


@typed
def read_battle_map(source: Source) -> HexMap:
    """The map that ships under a name, or the one in a file. `BadInput` lists what is wrong with it."""
    name = name_of(source)
    text = shipped_text("battle_maps", name) if source in shipped() else read_text(source, MAX_BYTES)
    data = parse_toml(text, name)
    try:
        if isinstance(rows := data.get("rows"), str):
            grid_of(rows)
        return HexMap.model_validate(data)
    except BadInput as faults:
        placed = (Problem(f"{name}, {p.where}".rstrip(", "), p.cause) for p in faults.problems)
        raise BadInput(*placed) from None
    except ValidationError as error:
        raise BadInput(*problems_of(error, name)) from None


def choose(rules: BattleRules, map_type: int | None, theme: str | None) -> HexMap:
    """The map that the rulebook gives the map type, else the one named like the island's theme."""
    name = (rules.map_for.get(map_type) if map_type is not None else None) or theme or PLAIN
    return rules.maps.get(name) or read_battle_map(name if name in shipped() else PLAIN)
