"""Placing, restoring and merging clubs. Each has a `reason`, a `dry_run` and a `version`, as corrections do."""

from season.api.commands import Commands
from season.league import commands
from season.league.answers import Correction
from season.league.inputs import Terms


class Placing(Commands):
    def place_club(
        self, club: str, island: str, *, reason: str, dry_run: bool = False, version: str | None = None
    ) -> Correction:
        """Put a club on another island at once, unless it is in a round that has locked and not settled.

        It leaves its table, where its results stand for the others, and starts from nothing in the new one.
        """
        return self._correct(commands.placing.place_club, Terms(reason, None, dry_run, version), club, island)

    def restore_club(
        self, club: str, *, reason: str, dry_run: bool = False, version: str | None = None
    ) -> Correction:
        """Bring a disbanded or merged club back to its island, with the members who have not gone elsewhere."""
        return self._correct(commands.placing.restore_club, Terms(reason, None, dry_run, version), club)

    def merge_club(
        self, club: str, into: str, *, reason: str, dry_run: bool = False, version: str | None = None
    ) -> Correction:
        """`club` disbands, and its members join `into`, which has the higher island of the two from next season."""
        return self._correct(commands.placing.merge_club, Terms(reason, None, dry_run, version), club, into)
