"""Which island a club joins: the lowest, or until the first draw the one that the organiser names."""

from collections.abc import Callable, Iterable

from domain.errors import NotFound, Refusal, did_you_mean
from domain.league.club import Club
from domain.league.league import League
from domain.league.rulebook import IslandRules
from domain.phrases import phrase


class UnknownIsland(NotFound):
    pass


class IslandsAreEarned(Refusal):
    pass


def find_island(islands: Iterable[IslandRules], word: str, season: int | None = None) -> IslandRules:
    """An island by its id, in any case, or by either of its names."""
    known = list(islands)
    for island in sorted(known, key=lambda island: island.id != word):
        if island.is_called(word):
            return island
    ids = [island.id for island in known]
    when = phrase(" in season {season}", season=season) if season else ""
    raise UnknownIsland(
        "there is no island {word!r}{when}{hint}; islands: {ids}",
        word=word,
        when=when,
        hint=did_you_mean(word, ids),
        ids=", ".join(ids),
    )


class Joining:
    """`drawn` says that the league has had a draw, and `locked_in` that a club is in a round of the open season."""

    def __init__(self, league: League, drawn: bool, locked_in: Callable[[Club], bool]) -> None:
        self._league, self._drawn, self._locked_in = league, drawn, locked_in
        self._islands = league.islands(league.current_number)

    def island_for(self, club: Club, word: str | None) -> str:
        if not self._islands:
            raise IslandsAreEarned(
                phrase("the rulebook has no island left to join; adopt another with `season rules use`")
            )
        here = club.island or self._islands[0].id
        # The file that the league began with may be imported again after any number of moves.
        if word is None or (self._drawn and club.exists and self._names(word, club.started_on)):
            return here
        wanted = find_island(self._islands, word, self._league.current_number).id
        if wanted != here and (self._drawn or (club.exists and self._locked_in(club))):
            instead = (
                phrase("stays on {here!r}", here=here) if club.exists else phrase("joins {here!r}", here=here)
            )
            raise IslandsAreEarned(
                "islands can be given only until the first draw, so {club!r} {instead}; leave its island empty",
                club=club.name,
                instead=instead,
            )
        return wanted

    def _names(self, word: str, island: str) -> bool:
        return any(
            i.id == island and i.is_called(word) for book in self._league.rulebooks for i in book.islands
        )
