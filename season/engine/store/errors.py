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
