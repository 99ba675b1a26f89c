"""What can be wrong with the place where a league is kept."""

from domain.errors import Refusal


class NoLeague(Refusal):
    pass


class NotALeague(Refusal):
    pass


class LeagueExists(Refusal):
    pass


class NewerFormat(Refusal):
    pass


class StorageFailure(Refusal):
    """The database failed. Unlike other refusals, the same request may succeed later."""


class LeagueBusy(StorageFailure):
    pass


def damaged(position: int, cause: str) -> StorageFailure:
    return StorageFailure(f"the log is damaged at event {position} ({cause}); go back to a backup")


def missing(position: int) -> StorageFailure:
    return StorageFailure(f"the log is damaged: event {position} is missing from it; go back to a backup")
