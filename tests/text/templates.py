"""The templates of the league's phrases, as its source has them."""

import ast
import re
from functools import cache
from pathlib import Path
from string import Formatter

import season

ROOT = Path(season.__file__).parent.parent
# No page shows what these refuse, or it says only that the league cannot answer.
UNREACHED = (
    *("domain/runs/", "season/runs/", "season/api/runs.py", "season/api/maps.py", "season/reach/"),
    *("season/cli/", "season/odds/balance/", "season/engine/store/", "season/engine/replay.py"),
    *("season/operations/log_file.py", "season/operations/clock_back.py", "season/web/api/"),
    *("season/web/parameters.py", "season/web/problems.py", "season/files/exports.py"),
    *("season/api/battles.py", "season/battles/commands.py", "season/battles/simulation.py"),
    *(
        "season/engine/argument_types.py",
        "season/engine/cluster.py",
        "season/engine/workers.py",
        "season/league/commands/collecting.py",
    ),
    *("season/operations/copies.py", "season/operations/new_file.py", "season/operations/projecting.py"),
)
TEMPLATE_AT = {"phrase": 0, "Broken": 0, "series": 1, "checked": 1, "amount": 1, "exact": 1, "over_limit": 2}
PHRASE_AT = {"Problem": 1, "BadCell": 0, "Outcome": 1, "Correction": 1, "Reported": 1, "Waiting": 3}


@cache
def trees():
    paths = (
        path for package in ("domain", "schedulers", "season") for path in (ROOT / package).rglob("*.py")
    )
    return {path.relative_to(ROOT).as_posix(): ast.parse(path.read_text("utf-8")) for path in sorted(paths)}


@cache
def nodes(kind):
    return [
        (path, node) for path, tree in trees().items() for node in ast.walk(tree) if isinstance(node, kind)
    ]


def name_of(node):
    return getattr(node, "attr", None) or getattr(node, "id", None)


@cache
def refusals():
    names = {"Refusal"}
    while more := {n.name for _, n in nodes(ast.ClassDef) if names & set(map(name_of, n.bases))} - names:
        names |= more
    return names - {"BadPlugin"}


def literals(node):
    """The strings that an argument can be, where they are written out."""
    if isinstance(node, ast.IfExp):
        return literals(node.body) + literals(node.orelse)
    if isinstance(node, ast.BinOp):
        return literals(node.left) + literals(node.right)
    return [node] if isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", None), str) else []


def arguments(places):
    for path, call in nodes(ast.Call):
        at = places.get(name_of(call.func))
        if at is not None and at < len(call.args) and not path.startswith(UNREACHED):
            yield from ((f"{path}:{call.lineno}", call, text) for text in literals(call.args[at]))


def templates():
    """Each with the place of its first use."""
    found = {}
    for place, _, text in arguments(TEMPLATE_AT | dict.fromkeys(refusals(), 0)):
        if isinstance(text, ast.Constant) and text.value.strip():
            found.setdefault(text.value, place)
    for place, _, noun in arguments({"counted": 1}):
        found.setdefault(f"{{n:,}} {noun.value}", place)
        found.setdefault(f"{{n:,}} {noun.value}s", place)
    return found


def unfilled():
    """The places where a template has a field that its call gives no value for."""
    return [
        place
        for place, call, text in arguments({"phrase": 0} | dict.fromkeys(refusals(), 0))
        if isinstance(text, ast.Constant) and None not in (given := {one.arg for one in call.keywords})
        if given
        and {re.match(r"\w*", name)[0] for _, name, _, _ in Formatter().parse(text.value) if name} - given
    ]


def bare():
    """Messages that are put together at once, and so cannot be said anew."""
    formatted = arguments({"phrase": 0} | dict.fromkeys(refusals() - {"StorageFailure"}, 0))
    places = [place for place, _, text in formatted if isinstance(text, ast.JoinedStr)]
    places += [place for place, _, text in arguments(PHRASE_AT) if getattr(text, "value", True)]
    return [place for place in places if not place.startswith("domain/text.py")]
