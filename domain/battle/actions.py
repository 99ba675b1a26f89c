"""What someone can ask to do on a battlefield."""

from typing import Annotated, Literal

from pydantic import Field

from domain.events import Value


class _Action(Value):
    member: str


class Enter(_Action):
    """Come in as a spectator. Anyone may."""

    action: Literal["enter"] = "enter"


class SetTeam(_Action):
    """Become a player, or change heroes while in the main city."""

    action: Literal["set-team"] = "set-team"
    heroes: tuple[str, ...]


class March(_Action):
    """Set out for a cell, or for the nearest cell of `core`."""

    action: Literal["march"] = "march"
    to: str


class SpeedUp(_Action):
    """Shorten the march under way."""

    action: Literal["speed-up"] = "speed-up"


class Attack(_Action):
    """Fight an enemy who stands on the same cell."""

    action: Literal["attack"] = "attack"
    target: str


class Besiege(_Action):
    """Strike the building on this cell."""

    action: Literal["besiege"] = "besiege"


class Revive(_Action):
    """Come back for a revival item, once the free revivals are used."""

    action: Literal["revive"] = "revive"


Action = Annotated[
    Enter | SetTeam | March | SpeedUp | Attack | Besiege | Revive, Field(discriminator="action")
]
