"""What corrections answer."""

from dataclasses import dataclass

from domain.errors import Refusal
from domain.league.decisions import Change as Change
from season.engine.answers import Outcome


@dataclass(frozen=True, slots=True)
class Correction(Outcome):
    table: tuple[Change, ...] = ()
    """The ranks and points that it changes."""
    published: tuple[Change, ...] = ()
    """The draws, cuts and moves that would have come out otherwise."""
    ledger_entries: int = 0


class AlreadyPublished(Refusal):
    """A correction would change what is published, and nobody has said whether to keep or redo that."""

    def __init__(self, published: tuple[Change, ...]) -> None:
        super().__init__(published)
        self.published = published

    def __str__(self) -> str:
        lines = [f"  {change}" for change in self.published[:40]]
        more = (
            [f"  and {len(self.published) - 40} more (--dry-run lists all)"]
            if len(self.published) > 40
            else []
        )
        advice = (
            "Nothing was changed. Repeat it with --keep to let that stand, or with --redo to do it again."
        )
        return "\n".join(["this would change what is already published:", *lines, *more, advice])
