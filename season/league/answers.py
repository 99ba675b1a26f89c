"""What corrections answer."""

from dataclasses import dataclass
from decimal import Decimal

from domain.errors import Refusal
from domain.league.decisions import Change as Change
from domain.league.redo import Choice
from domain.phrases import phrase, retold
from season.engine.answers import Outcome
from season.league.rows import FixtureRow

_SHOWN = 40
_ADVICE = {
    "keep": "with --keep to let that stand",
    "redo": "with --redo to do it again",
    "redo-unplayed": "with --redo-unplayed to redo what has not been played",
}


@dataclass(frozen=True, slots=True)
class RoundChange:
    round: str
    change: str
    """`withdrawn`, `locked`, `drawn`, `drawn again`, `late`, `postponed`, `reopened` or `settled`; for a season,
    `closed`."""
    detail: str


@dataclass(frozen=True, slots=True)
class LedgerLine:
    key: str
    club: str
    member: str | None
    item: str
    amount: int


@dataclass(frozen=True, slots=True)
class Correction(Outcome):
    """All that it does, with the steps that it makes due. A dry run answers the same."""

    table: tuple[Change, ...] = ()
    """The ranks and points that it changes."""
    published: tuple[Change, ...] = ()
    """The draws, cuts and moves that would have come out otherwise."""
    ledger_entries: int = 0
    """How many rows it adds to the ledger, reversals included."""
    ledger: tuple[LedgerLine, ...] = ()
    """The first 10,000 of them."""
    rounds: tuple[RoundChange, ...] = ()
    moves: tuple[Change, ...] = ()
    """The clubs that change island."""
    choices: tuple[Choice, ...] = ()
    """What can be done about `published`."""
    version: str = ""
    """Give a dry run's version with the real thing, which is then refused unless it does the same."""
    results: tuple[Change, ...] = ()
    """The lines of results that it changes: places, scores, points and statuses."""


@dataclass(frozen=True, slots=True)
class Granted(Correction):
    grant: str = ""
    """Its id, which is the `source` of its entries in the ledger."""


@dataclass(frozen=True, slots=True)
class Reported(Outcome):
    battlefield: str = ""
    opened: tuple[FixtureRow, ...] = ()
    """The matches that were waiting for this result."""
    champion: str | None = None
    """The first of the table, if this result has decided that."""


# Not frozen: that would take longer than counting the score.
@dataclass(slots=True)
class Scored:
    """A submission's answer, with the player's place just after it."""

    club: str
    counted: bool = False
    """False if its key has counted before, or if it is refused."""
    total: Decimal | None = None
    rank: int | None = None
    """In the cohort. None, like `total`, if all the player's scores there were taken back."""
    zone: str | None = None
    """`promotion` or `relegation`, as the table stands."""
    to: str | None = None
    season: int | None = None
    island: str | None = None
    group: str | None = None
    score: Decimal | None = None
    """What it counted for, within the cap."""
    submission: str | None = None
    code: str | None = None
    """For a row of a batch that is refused."""
    refusal: str | None = None


class OutOfDate(Refusal):
    pass


class AlreadyPublished(Refusal):
    """A correction would change what is published, and nobody has said whether to keep or redo that."""

    def __init__(self, published: tuple[Change, ...], choices: tuple[Choice, ...] = ("keep", "redo")) -> None:
        super().__init__(published, choices)
        self.published, self.choices = published, choices

    @property
    def phrase(self) -> str:
        lines = [f"  {change}" for change in self.published[:_SHOWN]]
        if len(self.published) > _SHOWN:
            lines.append(f"  and {len(self.published) - _SHOWN} more (--dry-run lists all)")
        withdraws = (
            {"redo": ", which withdraws the results that depend on it"} if len(self.choices) > 2 else {}
        )
        advice = ", or ".join(_ADVICE[choice] + withdraws.get(choice, "") for choice in self.choices)
        told = phrase("this would change what is already published, so say whether to keep that or redo it")
        return retold(
            "\n".join(
                [
                    "this would change what is already published:",
                    *lines,
                    f"Nothing was changed. Repeat it {advice}.",
                ]
            ),
            told,
        )
