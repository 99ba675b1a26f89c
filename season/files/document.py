"""JSON documents that people write by hand, and the places of their faults."""

import json
import math
import re
from collections.abc import Iterator, Sequence

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from domain.errors import PROBLEMS_SHOWN, BadInput, Problem
from domain.phrases import phrase, recalled, retold
from season.files.json_tables import json_fault
from season.files.source import Source, name_of, read_text

MAX_BYTES = 8 * 2**20
MAX_NESTING = 32
MAX_NUMBER_LENGTH = 100
MAX_ITEMS = 100_000
MAX_FAULTS = 1_000

# Only ever run over valid JSON, in which every string ends.
_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*+:)?|([\[{])|([\]}])|(-?(?:\d[\d.eE+-]*|Infinity|NaN))')
_SURROGATE = re.compile("[\ud800-\udfff]")
_CAUSES = {
    "missing": phrase("this is missing"),
    "extra_forbidden": phrase("there is no such key"),
    "model_type": phrase("should be an object, in { }"),
    "dict_type": phrase("should be an object, in { }"),
    "list_type": phrase("should be a list, in [ ]"),
    "tuple_type": phrase("should be a list, in [ ]"),
    "string_type": phrase("should be text, in quotes"),
}
_CHECKS = {
    "greater_than": phrase("should be greater than {gt}"),
    "greater_than_equal": phrase("should be at least {ge}"),
    "less_than": phrase("should be less than {lt}"),
    "less_than_equal": phrase("should be at most {le}"),
    "too_short": phrase("should have {min_length} or more items"),
    "too_long": phrase("should have at most {max_length} items"),
    "string_too_short": phrase("should have {min_length} or more characters"),
    "string_too_long": phrase("should have at most {max_length} characters"),
    "literal": phrase("should be {expected}"),
    "int": phrase("should be a whole number"),
    "bool": phrase("should be true or false"),
    "string": _CAUSES["string_type"],
    **dict.fromkeys(("float", "decimal", "finite"), phrase("should be a number that can be used")),
    **dict.fromkeys(("date", "datetime"), phrase("should be a date, such as 2027-03-06")),
    **dict.fromkeys(("list", "tuple"), _CAUSES["list_type"]),
    **dict.fromkeys(("dict", "model"), phrase("should be a table of keys and values")),
}
"""By the type of pydantic's error, or else by that type's first word."""


def read_json(source: Source, limit_bytes: int = MAX_BYTES) -> object:
    """The value in a JSON file. A key given twice is refused: one of its values would be lost unseen."""
    name, text = name_of(source), read_text(source, limit_bytes)
    if not text.strip():
        raise BadInput(Problem(name, phrase("the file is empty")))
    try:
        value = json.loads(
            text, parse_float=_number, parse_int=lambda digits: int(digits[:MAX_NUMBER_LENGTH])
        )
    except json.JSONDecodeError as error:
        cause = phrase("this is not JSON: {cause}", cause=json_fault(error))
        raise BadInput(Problem(_line_and_column(name, text, error.pos), cause)) from None
    except RecursionError:
        raise BadInput(
            Problem(name, phrase("nested deeper than the limit of {most}", most=MAX_NESTING))
        ) from None
    if overlong := _overlong(value):
        raise BadInput(
            Problem(
                name,
                phrase(
                    "a list or an object has {overlong:,} items; the limit is {most:,}",
                    overlong=overlong,
                    most=MAX_ITEMS,
                ),
            )
        )
    faults = zip(range(PROBLEMS_SHOWN), _faults(text), strict=False)
    if problems := [Problem(_line_and_column(name, text, at), cause) for _, (at, cause) in faults]:
        raise BadInput(*problems)
    return value


def problems_of(error: ValidationError, file_name: str) -> list[Problem]:
    """Each fault that pydantic found, at a place such as `level.json, nodes[2].type`."""
    faults, rest = error.errors(include_url=False)[:MAX_FAULTS], error.error_count() - MAX_FAULTS
    problems = [Problem(place_of(file_name, fault["loc"]), _cause(fault)) for fault in own_faults(faults)]
    return problems + [Problem(file_name, phrase("there are {rest:,} more faults", rest=rest))] * (rest > 0)


def own_faults(faults: Sequence[ErrorDetails]) -> list[ErrorDetails]:
    """A list whose only item is bad is also called too short, which would mislead; that is left out."""
    parents = {fault["loc"][:length] for fault in faults for length in range(len(fault["loc"]))}
    return [fault for fault in faults if not (fault["type"] == "too_short" and fault["loc"] in parents)]


def place_of(file_name: str, path: Sequence[str | int]) -> str:
    """A place in a document, written as a JSON path is. Lists count from 0."""
    steps = "".join(
        f"[{step}]" if isinstance(step, int) else f".{step}" if step.isidentifier() else f"[{step[:60]!r}]"
        for step in path
    )
    return ", ".join(filter(None, (file_name, steps.removeprefix("."))))


def checked_for(text: str, fault: ErrorDetails) -> str:
    """Pydantic's message, as a phrase."""
    context = fault.get("ctx", {})
    if isinstance(error := context.get("error"), ValueError) and error.args:
        return retold(text, recalled(error.args[0]))
    kind = fault["type"]
    check = _CHECKS.get(kind) or _CHECKS.get(kind.partition("_")[0])
    return retold(text, phrase(check, **context)) if check else text


def _cause(fault: ErrorDetails) -> str:
    kind, given = fault["type"], fault["input"]
    text = re.sub(r"^(Value error, |Input |String |Tuple |List )", "", fault["msg"])
    cause = _CAUSES.get(kind) or checked_for(text.replace(" after validation", ""), fault)
    if kind in ("missing", "extra_forbidden", "value_error") or isinstance(given, dict | list | tuple):
        return cause
    shown = repr(given) if isinstance(given, str) else json.dumps(given, default=str)
    return phrase("{cause}, not {shown}", cause=cause, shown=shown if len(shown) <= 60 else shown[:60] + "…")


def _number(digits: str) -> float:
    """To JSON, 2.0 is the whole number 2, and some programs write it so."""
    number = float(digits)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _overlong(value: object) -> int | None:
    """Pydantic checks every item before it counts them, so a list past every limit is stopped here."""
    waiting = [value]
    while waiting:
        if isinstance(part := waiting.pop(), dict | list):
            if len(part) > MAX_ITEMS:
                return len(part)
            waiting += part.values() if isinstance(part, dict) else part
    return None


def _faults(text: str) -> Iterator[tuple[int, str]]:
    """What Python's parser lets through and should not, with its offset."""
    open_keys: list[set[str]] = []
    for token in _TOKEN.finditer(text):
        string, colon, opening, closing, number = token.groups()
        if opening:
            open_keys.append(set())
            if len(open_keys) > MAX_NESTING:
                yield token.start(), phrase("nested deeper than the limit of {most}", most=MAX_NESTING)
                return
        elif closing:
            open_keys.pop()
        elif number:
            if len(number) > MAX_NUMBER_LENGTH or not math.isfinite(float(number)):
                yield token.start(), phrase("{number} is not a number that can be used", number=number[:20])
        else:
            word = json.loads(string) if "\\" in string else string[1:-1]
            if _SURROGATE.search(word):
                yield token.start(), phrase("this text holds half of a \\u pair, which is no character")
            elif colon and word in open_keys[-1]:
                yield token.start(), phrase("the key {word!r} is given twice in one object", word=word[:60])
            elif colon:
                open_keys[-1].add(word)


def _line_and_column(name: str, text: str, offset: int) -> str:
    line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
    return f"{name}, line {line}, column {column}"
