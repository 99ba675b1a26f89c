"""What a league holds about a person, and erasing it."""

from dataclasses import replace
from typing import TYPE_CHECKING

from domain.phrases import replaced
from domain.text import LONGEST_REASON, checked
from season.api.commands import Commands, Rows, _sheet
from season.engine.answers import Outcome
from season.files.columns import Sheet
from season.files.source import ReadOptions
from season.operations.erasure.rows import ERASURES, Erased, ErasureInput, ErasureRow

if TYPE_CHECKING:
    from season.operations.profile import Profile


class People(Commands):
    def member(self, member: str) -> "Profile":
        """Everything that is held about a member, a run's player, or a person who is a club of their own."""
        from season.operations.profile import profile

        return self._handle.read(profile, member)

    def erase_member(self, member: str, *, reason: str | None = None, dry_run: bool = False) -> Erased:
        """Put a random stand-in in place of a person's id and names, everywhere and for good."""
        from season.operations.erasure import commands, sweeping

        reason = None if reason is None else checked(reason, "the reason", LONGEST_REASON)
        if dry_run:
            # The real thing draws another stand-in, so this one must not be noted down.
            tried = self._handle.try_out(commands.erase, member, reason)
            told = [replaced(text, str(tried.stand_in), "erased-…") for text in (tried.summary, *tried.notes)]
            return replace(tried, summary=told[0], notes=tuple(told[1:]), stand_in=None, trace=None)
        erased = self._handle.write(commands.erase, member, reason)
        sweeping.sweep(self._handle)
        return erased

    def erasures(self) -> list[ErasureRow]:
        """Oldest first. They name nobody, so a copy can be kept with the backups."""
        from season.operations.erasure import commands

        return self._handle.read(commands.listing)

    def erase_again(self, rows: Rows[ErasureInput | ErasureRow], *, dry_run: bool = False) -> Outcome:
        """After a restore, make the erasures that `erasures` listed, with the same stand-ins."""
        from season.operations.erasure import commands, sweeping

        given = _sheet(rows, ERASURES, ReadOptions())
        inputs = [ErasureInput(r.stand_in, r.trace, where=getattr(r, "where", "")) for r in given.rows]
        sheet = Sheet(inputs, given.problems)
        if dry_run:
            return self._handle.try_out(commands.erase_again, sheet)
        erased = self._handle.write(commands.erase_again, sheet)
        sweeping.sweep(self._handle)
        return erased
