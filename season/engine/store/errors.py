"""What can be wrong with the place where a league is kept."""

from domain.errors import Refusal
from domain.phrases import phrase, recalled, retold


class NoLeague(Refusal):
    pass


class NotALeague(Refusal):
    pass


class LeagueExists(Refusal):
    pass


class NewerFormat(Refusal):
    pass


_UNUSABLE = phrase("the league's database cannot be used just now; try again")


class StorageFailure(Refusal):
    """The database failed. Unlike other refusals, the same request may succeed later."""

    @property
    def phrase(self) -> str:
        """A page does not name the database, which is for the operator. A template is already fit for it."""
        own = recalled(super().phrase)
        return own if own.values else retold(own, _UNUSABLE)


class LeagueBusy(StorageFailure):
    pass


def damaged(position: int, cause: str) -> StorageFailure:
    return StorageFailure(f"the log is damaged at event {position} ({cause}); go back to a backup")


def missing(position: int) -> StorageFailure:
    return StorageFailure(f"the log is damaged: event {position} is missing from it; go back to a backup")
