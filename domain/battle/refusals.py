"""The rules of a battle that an action can break."""

from domain.errors import NotFound, Refusal


class EntryNotOpen(Refusal):
    """It is before the early entry."""


class BattleNotStarted(Refusal):
    pass


class BattleOver(Refusal):
    """The battle has ended, or was called off."""


class Walkover(Refusal):
    """A battlefield of one club has no battle."""


class MapTooSmall(Refusal):
    """There are more clubs than main cities."""


class NoSeatLeft(Refusal):
    """The spectators' seats are taken."""


class NotEntered(Refusal):
    """One enters before setting a team."""


class NotOnRoster(Refusal):
    """Only a member of a locked roster can play."""


class IllegalTeam(Refusal):
    """Too few heroes, too many, or one of them twice."""


class NotAPlayer(Refusal):
    """Spectators only watch."""


class ClubOut(Refusal):
    """The club's main city has fallen."""


class AwayFromCity(Refusal):
    """A team is changed in the main city."""


class PlayerDead(Refusal):
    """The dead neither act nor are attacked."""


class PlayerMarching(Refusal):
    """A marching player neither acts nor is attacked."""


class UnknownCell(NotFound):
    """The map has no such cell."""


class Impassable(Refusal):
    """No one can stand on that cell."""


class AlreadyThere(Refusal):
    """A march takes at least one step."""


class NotMarching(Refusal):
    """There is no march to speed up."""


class TooLateToSpeedUp(Refusal):
    """The march is nearly over."""


class NoSpeedUpLeft(Refusal):
    """The march was sped up as often as it may be."""


class CoolingDown(Refusal):
    """The last attack was too short a time ago."""


class NotAnEnemy(Refusal):
    """A club attacks neither its own players nor its own buildings."""


class OutOfReach(Refusal):
    """The enemy stands on another cell."""


class IllegalOutcome(Refusal):
    """A game's resolver gave an outcome that the fight cannot have."""


class NoBuildingHere(Refusal):
    """A siege is laid from the building's own cell."""


class BuildingDefended(Refusal):
    """A siege waits until no defender stands there."""


class NotDead(Refusal):
    """Only the dead revive."""


class RevivalNotDue(Refusal):
    """The wait after a death is not over."""


class NoRevivalLeft(Refusal):
    """The player has used as many revival items as one may."""
