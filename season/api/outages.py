"""The remedies for an outage, and for a clock that has jumped."""

from collections.abc import Iterable

from domain.text import one_by_one
from season.api.commands import Choice, Commands, is_a_date
from season.engine.handle import Time
from season.league import commands
from season.league.answers import Correction
from season.league.inputs import Terms


class Outages(Commands):
    def refight(
        self,
        battlefields: str | Iterable[str],
        to: Time,
        *,
        reason: str,
        published: Choice | None = None,
        dry_run: bool = False,
        version: str | None = None,
    ) -> Correction:
        """Have one battlefield, or several, fought again from `to`; a date alone keeps the time of day.

        A round stands for its interrupted battles. A result is taken back with its figures and rewards.
        """
        from season.battles.remedies import refight

        names = (battlefields,) if isinstance(battlefields, str) else tuple(battlefields)
        terms = Terms(reason, published, dry_run, version)
        return self._correct(refight, terms, names, self._handle.moment(to), is_a_date(to))

    def accept(
        self,
        *battlefields: str,
        reason: str = "accepted as it stood",
        dry_run: bool = False,
        version: str | None = None,
    ) -> Correction:
        """Let interrupted battles count as they ended. A round stands for all of its own."""
        from season.battles.remedies import accept

        return self._correct(accept, Terms(reason, None, dry_run, version), one_by_one(battlefields))

    def confirm_clock(self, *, reason: str, dry_run: bool = False, version: str | None = None) -> Correction:
        """Say that a clock which is far ahead of the league is right, and catch up with it."""
        from season.engine.runner import Steps

        terms = Terms(reason, None, dry_run, version)
        return self._handle.runner.run(
            lambda tx: commands.clock.confirm(tx, terms),
            actor=self._handle.actor,
            dry_run=dry_run,
            steps=Steps(command_first=True),
        )
