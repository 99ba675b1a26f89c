"""Commands, queries and file readers, each imported on first use, so that a short process starts sooner."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import season.files.imports
    import season.files.rulebook
    import season.league.commands.clock
    import season.league.commands.clubs
    import season.league.commands.collecting
    import season.league.commands.corrections
    import season.league.commands.members
    import season.league.commands.past
    import season.league.commands.planning
    import season.league.commands.postponing
    import season.league.commands.results
    import season.league.commands.signups
    import season.league.queries.battlefields
    import season.league.queries.calendar
    import season.league.queries.clubs
    import season.league.queries.history
    import season.league.queries.ledger
    import season.league.queries.lookup
    import season.league.queries.standings
    import season.league.queries.status  # noqa: F401
    from season import files
    from season.league import commands, queries
else:

    class _Package:
        def __init__(self, name: str) -> None:
            self._name = name

        def __getattr__(self, module: str) -> ModuleType:
            return import_module(f"{self._name}.{module}")

    commands, files, queries = map(
        _Package, ("season.league.commands", "season.files", "season.league.queries")
    )

__all__ = ["commands", "files", "queries"]
