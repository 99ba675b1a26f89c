"""Why a step of a run is refused."""

from domain.errors import NotFound, Refusal


class UnknownRun(NotFound):
    """No run has this id."""


class UnknownLevel(NotFound):
    """The run has not come to this level."""


class UnknownStage(NotFound):
    """The pack has no such stage."""


class NotOfClub(Refusal):
    """The player is not a member of the club that was named."""


class RunOver(Refusal):
    """The run has ended."""


class LevelClosing(Refusal):
    """The level is decided, and waits for the combat side to clear its inventory."""


class NoSuchEdge(Refusal):
    """No edge leads from where the player stands to that node."""


class NotConfirmed(Refusal):
    """The outcome of the last node is not yet confirmed."""


class BattleUndecided(Refusal):
    """The battle has no result yet."""


class RoomIsSealed(Refusal):
    """The room opens when its last wave is cleared."""


class PickPending(Refusal):
    """A token must be taken first."""


class OutOfTurn(Refusal):
    """The step does not apply where the player stands."""


class NotOnOffer(Refusal):
    """That token is not among those shown."""


class TooLittleGold(Refusal):
    """The hero cannot pay."""


class NothingToRefresh(Refusal):
    """A refresh could not change the shelf."""


class SecondResult(Refusal):
    """A battle has exactly one result."""


class ImpossibleResult(Refusal):
    """The result's health does not fit the hero or the outcome."""


class StageLocked(Refusal):
    """An earlier stage is not yet complete."""


class DimensionFull(Refusal):
    """Every room group is taken."""


class AlreadyInside(Refusal):
    """A player is in one dungeon at a time."""


class BossUnbeaten(Refusal):
    """Extraction comes after the boss."""


class NotAtAltar(Refusal):
    """The stage is left by the altar in the boss's room."""
