"""JSON as a table: an array of objects or of arrays, an object that holds such arrays, or JSON Lines."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from domain.errors import BadInput, Problem
from domain.phrases import phrase
from season.files import openfootball
from season.files.grid import (
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    Broken,
    Exact,
    Grid,
    Row,
    Unreadable,
    over_limit,
    quoted,
)

_OPENING = re.compile(r'\s*(\[\s*[\[{]|\[\s*\]\s*$|\{\s*["}])')
_SPACE = re.compile(r"\s*")
_NESTED = Broken("holds an array or an object; give one value")
_TWICE = Broken("is given twice in one object")


def is_json(text: str, name: str) -> bool:
    return bool(_OPENING.match(text)) or name.lower().endswith((".json", ".jsonl", ".ndjson"))


def json_grids(text: str, name: str) -> list[Grid]:
    if text.count("{") + text.count("[") > 2 * MAX_ROWS:
        raise over_limit(name, 2 * MAX_ROWS, "objects and arrays")
    if text.count(",") > MAX_CELLS:
        raise over_limit(name, MAX_CELLS, "values")
    values = _parse(text, name)
    if not values:
        raise BadInput(Problem(name, phrase("the file is empty; a JSON table with no rows is []")))
    whole = values[0] if len(values) == 1 else values
    if isinstance(whole, list):
        return [_grid(whole, name, None)]
    if not isinstance(whole, dict):
        raise BadInput(Problem(name, phrase("the JSON must be an array of objects, one for each row")))
    whole = openfootball.out_of_rounds(whole)
    tables = [
        _grid(items, f"{name}, {quoted(key)}", key)
        for key, items in whole.items()
        if isinstance(items, list) and (not items or isinstance(items[0], dict | list))
    ]
    # {"club": "red", "tags": []} is one row, and {"items": []} is none.
    one_row = not any(whole[str(table.sheet)] for table in tables) and any(whole.values())
    return tables if tables and not one_row else [_grid([whole], name, None)]


def _parse(text: str, name: str) -> list[Any]:
    # Numbers keep their digits: 9007199254740993 may be an id.
    decoder = json.JSONDecoder(
        parse_int=Exact, parse_float=Exact, parse_constant=str, object_pairs_hook=_object
    )
    values, position = [], 0
    try:
        while (space := _SPACE.match(text, position)) and space.end() < len(text):
            value, position = decoder.raw_decode(text, space.end())
            values.append(value)
            if len(values) > MAX_ROWS:
                raise over_limit(name, MAX_ROWS, "rows")
    except json.JSONDecodeError as error:
        where = f"{name}, line {error.lineno}, column {error.colno}"
        raise BadInput(
            Problem(where, phrase("this is not valid JSON: {cause}", cause=json_fault(error)))
        ) from None
    except RecursionError:
        raise BadInput(Problem(name, phrase("the JSON is nested too deeply to be a table"))) from None
    return values


def json_fault(error: json.JSONDecodeError) -> str:
    before, found = error.doc[: error.pos].rstrip()[-1:], error.doc[error.pos : error.pos + 1]
    if (before == "," and found in ("]", "}")) or "trailing comma" in error.msg:
        return phrase("there is a comma after the last item")
    if found in ("/", "#"):
        return phrase("JSON has no comments")
    if found in ("'", "‘", "’", "“", "”"):
        return phrase('text goes in straight double quotes (")')
    if found == "`":
        return phrase("take out the lines of ``` around it")
    if not found:
        return phrase("the file ends too early")
    return phrase(
        "{cause} (at {found!r})",
        cause=error.msg[0].lower() + error.msg[1:].removesuffix(" at"),
        found=found,
    )


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        found.clear()
        for key, value in pairs:
            found[key] = _TWICE if key in found else value
    return found


def _grid(items: list[Any], place: str, key: str | None) -> Grid:
    if len(items) > MAX_ROWS:
        raise over_limit(place, MAX_ROWS, "rows")
    if items and all(isinstance(item, list) for item in items):
        if max(map(len, items)) > MAX_COLUMNS:
            raise over_limit(place, MAX_COLUMNS, "columns")
        return Grid(place, "row", lambda: enumerate(([*map(_cell, item)] for item in items), 1), key)
    items = openfootball.flattened(items)
    keys = list({key: None for item in items if isinstance(item, dict) for key in item})
    if len(keys) > MAX_COLUMNS:
        raise over_limit(place, MAX_COLUMNS, "different keys")
    if len(keys) * len(items) > MAX_CELLS:
        raise over_limit(place, MAX_CELLS, "cells")
    return Grid(place, "item", partial(_rows, items, keys), key)


def _rows(items: list[Any], keys: list[str]) -> Iterator[Row]:
    if items:
        yield 0, keys
    for number, item in enumerate(items, 1):
        if isinstance(item, dict):
            yield number, [_cell(item.get(key)) for key in keys]
        else:
            yield number, Unreadable([phrase("this is not an object with a key for each column")])


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else _NESTED
