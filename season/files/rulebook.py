"""Reading a rulebook, built in or from a TOML file, with the line of every fault."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from importlib.resources import files
from pathlib import Path as File
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from domain.errors import BadInput, NotFound, Problem, Refusal, did_you_mean
from domain.events import Value
from domain.league import rulebook_check, slot_check
from domain.league.rulebook import Rulebook
from domain.league.rulebook_faults import Fault, Path
from domain.phrases import phrase
from schedulers import calendar
from season.engine.argument_types import typed
from season.files.document import MAX_FAULTS, checked_for, own_faults, place_of
from season.files.shipped import shipped_names, shipped_text
from season.files.source import Source, Upload, name_of, read_text
from season.files.toml import key_lines, parse_toml

MAX_BYTES = 2**20


class UnknownRulebook(NotFound):
    pass


class UnknownTimezone(Refusal):
    pass


def built_in_rulebooks() -> list[str]:
    return list(shipped_names("rulebooks"))


@typed
def rulebook_text(name: str) -> str:
    """A built-in rulebook as its TOML file, to save and edit."""
    known = built_in_rulebooks()
    if name not in known:
        raise UnknownRulebook(
            "there is no rulebook {name!r}{hint}; give a file, or one of {known}",
            name=name,
            hint=did_you_mean(name, known),
            known=", ".join(known),
        )
    return shipped_text("rulebooks", name)


def as_toml(book: Rulebook | Mapping[str, Any]) -> str:
    """A file that `load_rulebook` reads as the same rulebook."""
    import tomli_w

    def written(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {str(key): written(one) for key, one in value.items() if one is not None}
        if isinstance(value, list | tuple):
            return ["bye" if one is None else written(one) for one in value]
        return int(value) if isinstance(value, Decimal) and value == int(value) else value

    if not isinstance(book, Rulebook):
        return tomli_w.dumps(written(book))
    given = book.model_dump(by_alias=True, exclude_defaults=True)
    if any(stage.head_to_head and not stage.knockout for one in book.islands for stage in one.stages):
        # The rule that is most often edited is there to be found, even at its default.
        given["scoring"] = book.scoring.model_dump(include={"win", "draw", "loss"}) | given.get("scoring", {})
    return tomli_w.dumps(written(given))


def zone_names() -> list[str]:
    # Not the system's list, whose `localtime` means another zone on the next machine, or none.
    return (files("tzdata") / "zones").read_text("utf-8").split()


def find_zone(name: str) -> ZoneInfo:
    known = zone_names()
    if name not in known:
        raise UnknownTimezone(
            "there is no time zone {name!r}{hint}; give one like Europe/Paris",
            name=name,
            hint=did_you_mean(name, known),
        )
    return ZoneInfo(name)


@typed
def load_rulebook(source: Source) -> Rulebook:
    """A built-in rulebook by its name, or a file. Every fault is reported at once, each with its place."""
    if isinstance(source, str) and (source in built_in_rulebooks() or _is_bare_name(source)):
        source = Upload(source, rulebook_text(source).encode())
    name, text = name_of(source), read_text(source, MAX_BYTES)
    try:
        book = Rulebook.model_validate(parse_toml(text, name))
        faults = (
            list(rulebook_check.faults(book)) or list(slot_check.faults(book)) or list(calendar.faults(book))
        )
        faults += [*_zone_faults(book), *_map_faults(book), *rulebook_check.missing_plugins(book)]
    except ValidationError as error:
        faults = list(_shape_faults(error))
    if faults:
        lines = key_lines(text)
        raise BadInput(*(Problem(_place(name, lines, path), cause) for path, cause in dict.fromkeys(faults)))
    return book


def _is_bare_name(source: str) -> bool:
    return bool(re.fullmatch(r"[\w-]{1,100}", source)) and not File(source).exists()


def _zone_faults(book: Rulebook) -> Iterator[Fault]:
    try:
        find_zone(book.timezone)
    except UnknownTimezone as error:
        yield ("timezone",), error.phrase


def _map_faults(book: Rulebook) -> Iterator[Fault]:
    known = (*book.battle.maps, *shipped_names("battle_maps"))
    for map_type, name in book.battle.map_for.items():
        if name not in known:
            cause = phrase(
                "there is no map {name!r}{hint}; the maps are {known}",
                name=name,
                hint=did_you_mean(name, known),
                known=", ".join(known),
            )
            yield ("battle", "map_for", str(map_type)), cause


def _shape_faults(error: ValidationError) -> Iterator[Fault]:
    for number, fault in enumerate(own_faults(error.errors(include_url=False)[:MAX_FAULTS])):
        yield fault["loc"], _cause(fault, suggest=number < 100)
    if (rest := error.error_count() - MAX_FAULTS) > 0:
        yield (), phrase("there are {rest:,} more faults", rest=rest)


def _cause(fault: ErrorDetails, *, suggest: bool) -> str:
    if fault["type"] == "extra_forbidden":
        keys = {
            key
            for model in Value.__subclasses__()
            if "rule" in model.__module__
            for key in model.model_fields
        }
        key = str(fault["loc"][-1])
        hint = (
            phrase("; it belongs under another heading")
            if key in keys
            else did_you_mean(key, keys if suggest else ())
        )
        return phrase("there is no key {key!r} here{hint}", key=key, hint=hint)
    if fault["type"] == "missing":
        return phrase("this key is missing")
    if fault["type"] == "string_pattern_mismatch":
        is_id = "\\w" in fault["ctx"]["pattern"]
        rule = (
            phrase("an id is made of letters, digits, - and _")
            if is_id
            else phrase("a name is one line of text, and not empty")
        )
        return phrase("{fault!r} cannot be used: {rule}", fault=fault["input"], rule=rule)
    text = re.sub(r"^(Value error, |Input |String |Tuple )", "", fault["msg"]).replace(
        "a valid tuple", "a list"
    )
    cause = checked_for(text, fault)
    given = fault["input"]
    return (
        cause
        if fault["type"] == "value_error" or isinstance(given, dict | list)
        else phrase("{cause}, not {given!r:.60}", cause=cause, given=given)
    )


def _place(name: str, lines: dict[Path, int], path: Path) -> str:
    line = next((lines[path[:length]] for length in range(len(path), 0, -1) if path[:length] in lines), None)
    return place_of(f"{name}, line {line}" if line else name, path)
