"""The manual's examples, and ways to have and to lack them."""

import re
from pathlib import Path

import season
from domain.league.draw_rules import DRAWS
from domain.league.tie_breaks import TIE_BREAKS
from domain.runs.node_types import NODE_TYPES
from season.operations.projecting import PROJECTIONS

PAGE = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text("utf-8")


def source(name):
    (code,) = [code for code in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL) if f'("{name}")' in code]
    return code


def example(name):
    exec(source(name), names := {"__name__": "manual"})
    return names


def forget():
    """As in a process that has no plug-in."""
    for registry in (DRAWS, TIE_BREAKS, NODE_TYPES, PROJECTIONS):
        registry._registered.clear()
        registry._loaded.clear()


def install(folder, package, group, name, target, code):
    """What pip leaves of a package with one entry point."""
    (info := folder / f"{package}-1.dist-info").mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[{group}]\n{name} = {package}:{target}\n")
    (folder / f"{package}.py").write_text(code, "utf-8")


def changed(rulebook, old, new):
    text = season.rulebook_text(rulebook)
    assert old in text
    return season.Upload("rules.toml", text.replace(old, new).encode())


def failures(league):
    return {item.subject: item.detail for item in league.health().waiting if item.state == "failed"}
