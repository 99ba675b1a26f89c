"""Whom a club's key may command in a battle."""

from season import Action, Enter, League
from season.text.plain import spelt_as_in
from season.web import threads
from season.web.problems import Denied


class Captaincy:
    """By the locked roster, since one who has been transferred since still fights for the club that they left."""

    def __init__(self, league: League, club: str, battlefield: str) -> None:
        self._league, self._club, self._battlefield = league, club, battlefield
        self._roster: set[str] = set()

    async def over(self, action: Action) -> Action:
        """The action, with its member spelt as the league does."""
        return action if action.member in self._roster else await threads.WRITING.run(self._look_up, action)

    def _look_up(self, action: Action) -> Action:
        league, club = self._league, self._club
        if club in league.fixture(self._battlefield).clubs:
            self._roster = {row.member for row in league.roster(club, locked_for=self._battlefield)}
        own = self._roster | {
            row.member for row in (league.members(club) if isinstance(action, Enter) else ())
        }
        if (member := spelt_as_in(own, action.member)) not in own:
            raise Denied(403, "wrong-club", f"this key acts for the members of {club} alone")
        return action.model_copy(update={"member": member})
