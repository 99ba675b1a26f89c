"""TOML that people write by hand, and the lines of its faults."""

import re
import tomllib
from functools import lru_cache
from typing import Any

from domain.errors import BadInput, Problem
from domain.phrases import phrase
from season.files.grid import over_limit

Path = tuple[str | int, ...]
MAX_KEY_PARTS = 16
MAX_DOTS = 50_000
# A string that is left open ends with its line or the file, so that nothing is searched twice.
_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|\'\'\'(?:[^\']++|\'(?!\'\'))*+\'{0,5}'
    r'|"(?:[^"\\\n]++|\\.)*+"?|\'[^\'\n]*+\'?|#[^\n]*+',
    re.DOTALL,
)
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+[\w-]++[ \t]*+){{{MAX_KEY_PARTS}}}")
_ADVICE = {
    "[“”‘’]": phrase('text goes in straight quotes (")'),
    "[\xa0\u3000]": phrase("the line holds a no-break or full-width space; type a plain one"),
    "^```": phrase("take out the lines of ``` around it"),
    "\r.": phrase("save the file with Windows or Unix line ends"),
}


@lru_cache(maxsize=8)
def parse_toml(text: str, name: str) -> dict[str, Any]:
    """The answer is kept, and must not be changed."""
    # Python's reader takes memory by the square of a dotted key's parts, and a kilobyte for each part.
    bare = _STRING_OR_COMMENT.sub(lambda found: "s" + "\n" * found[0].count("\n"), text)
    if key := _LONG_KEY.search(bare):
        line = bare.count("\n", 0, key.start()) + 1
        cause = phrase("a key has more than {most} parts, which is the limit", most=MAX_KEY_PARTS)
        raise BadInput(Problem(f"{name}, line {line}", cause))
    if bare.count(".") > MAX_DOTS:
        raise over_limit(name, MAX_DOTS, "dots in keys and numbers")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise BadInput(_syntax(name, text, str(error))) from None
    except (RecursionError, ValueError):
        raise BadInput(
            Problem(name, phrase("it is nested too deeply, or holds a number that is too long"))
        ) from None


def _syntax(name: str, text: str, message: str) -> Problem:
    found = re.search(r" \(at line (\d+), column \d+\)", message)
    cause = phrase(
        "this is not TOML: {cause}", cause=(message.replace(found[0], "") if found else message).lower()
    )
    line = text.split("\n")[int(found[1]) - 1] if found else ""
    hint = next(
        (phrase("; {advice}", advice=advice) for sign, advice in _ADVICE.items() if re.search(sign, line)), ""
    )
    return Problem(f"{name}, line {found[1]}" if found else name, cause + hint)


def key_lines(text: str) -> dict[Path, int]:
    """The line of each heading, key and one-line item of a list. Python's TOML reader keeps none."""
    lines: dict[Path, int] = {}
    counts: dict[Path, int] = {}
    table: Path = ()
    key: Path = ()
    for number, line in enumerate(text.split("\n"), 1):
        if heading := re.fullmatch(r"\s*(\[\[?)\s*([\w.-]+)\s*\]\]?\s*(#.*)?\r?", line):
            *parents, last = heading[2].split(".")
            table = ()
            for part in parents:
                table += (part, counts[*table, part]) if (*table, part) in counts else (part,)
            table += (last,)
            if heading[1] == "[[":
                counts[table] = counts.get(table, -1) + 1
                table += (counts[table],)
            lines[table] = number
        elif assigned := re.match(r"\s*([\w.-]+)\s*=", line):
            key = (*table, *assigned[1].split("."))
            lines[key] = number
        elif line.lstrip().startswith("{"):
            counts[key] = counts.get(key, -1) + 1
            lines[*key, counts[key]] = number
    return lines
