"""Builds a wheel that takes one top-level name, so that a game may have a `domain` of its own.

`domain` and `schedulers` go inside `season`, and imports of them are rewritten, as pip does for what it vendors.
"""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

HOMES = {"season": "season", "domain": "season._domain", "schedulers": "season._schedulers"}
# Only this form is rewritten. tests/test_wheel.py fails on an `import domain`, or on a module named in a string.
_IMPORT = re.compile(r"^( *from )(domain|schedulers)(?=(\.\w+)* import )", re.MULTILINE)


class OneName(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = TemporaryDirectory()
        if version == "editable":
            return
        for package, home in HOMES.items():
            folder = Path(self.root, package)
            for source in (*folder.rglob("*.py"), *folder.rglob("*.pyi")):
                inside = Path(*home.split("."), source.relative_to(folder))
                copy = self._scratch.name / inside
                copy.parent.mkdir(parents=True, exist_ok=True)
                text = _IMPORT.sub(lambda found: found[1] + HOMES[found[2]], source.read_text("utf-8"))
                copy.write_text(text, "utf-8")
                build_data["force_include"][str(copy)] = str(inside)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
