"""Commands, queries and file readers, each imported on first use, so that a short process starts sooner."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import season.commands.clock
    import season.commands.clubs
    import season.commands.collecting
    import season.commands.corrections
    import season.commands.members
    import season.commands.past
    import season.commands.planning
    import season.commands.postponing
    import season.commands.replay
    import season.commands.results
    import season.commands.signups
    import season.files.imports
    import season.files.rulebook
    import season.queries.battlefields
    import season.queries.calendar
    import season.queries.clubs
    import season.queries.history
    import season.queries.ledger
    import season.queries.lookup
    import season.queries.standings
    import season.queries.status  # noqa: F401
    from season import commands, files, queries
else:

    class _Package:
        def __init__(self, name: str) -> None:
            self._name = name

        def __getattr__(self, module: str) -> ModuleType:
            return import_module(f"{self._name}.{module}")

    commands, files, queries = (_Package(f"season.{name}") for name in ("commands", "files", "queries"))

__all__ = ["commands", "files", "queries"]
