"""Who is calling: API keys with their roles, and whether the league may be read without one."""

import secrets
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from hashlib import sha256
from typing import Literal

from pydantic import TypeAdapter

from domain.errors import NotFound, Refusal, did_you_mean
from domain.phrases import phrase
from domain.text import BadText, checked, printable
from season.api.doors import settings
from season.api.league import League
from season.engine.transaction import Reading
from season.league.queries.lookup import find_club

Role = Literal["admin", "game", "club"]


@dataclass(frozen=True, slots=True)
class Caller:
    """The holder of a key."""

    name: str
    role: Role
    club: str | None
    created: datetime

    @property
    def actor(self) -> str:
        """Who the history says did it. The prefix keeps a key named `calendar` from passing for the calendar."""
        return f"key:{self.name}"


class KeyExists(Refusal):
    pass


class UnknownKey(NotFound):
    pass


class WrongKeyClub(Refusal):
    pass


_CALLER = TypeAdapter(Caller)
_LONGEST_NAME = 64


def find_caller(league: League, key: str) -> Caller | None:
    """None if the key was never made, or has been revoked."""
    stored = league._handle.read(lambda tx: tx.setting(setting_of(key)))
    return None if stored is None else caller_in(stored)


def setting_of(key: str) -> str:
    return f"key/{_digest(key)}"


@lru_cache(maxsize=10_000)
def caller_in(setting: str) -> Caller:
    return _CALLER.validate_json(setting)


def is_private(league: League) -> bool:
    """Whether even reading needs a key."""
    return league._handle.read(lambda tx: tx.setting("private") is not None)


def set_private(league: League, to: bool) -> None:
    with settings.changing(league) as tx:
        tx.set_setting("private", "yes" if to else None)


def add_key(league: League, name: str, role: Role, club: str | None = None, *, key: str | None = None) -> str:
    """The new key, which is not kept and cannot be shown again. One that is given must be as hard to guess."""
    # The name and a slash are what keep one caller's retry keys apart from another's.
    if "/" in checked(name, "the key's name", _LONGEST_NAME):
        raise BadText("the key's name {name!r} holds a slash", name=name)
    if (role == "club") != (club is not None):
        raise WrongKeyClub(phrase("a key with the role `club` needs its club, and no other key takes one"))
    key = key or f"glk_{secrets.token_urlsafe(32)}"
    with settings.changing(league) as tx:
        if tx.setting(f"key-name/{name}"):
            raise KeyExists(
                "there is already a key named {name!r}; revoke it, or choose another name", name=name
            )
        owner = None if club is None else find_club(tx, club).club
        caller = Caller(name, role, owner, tx.local(tx.wall_clock()).replace(microsecond=0))
        tx.set_setting(setting_of(key), _CALLER.dump_json(caller).decode())
        tx.set_setting(f"key-name/{name}", _digest(key))
    return key


def key_mark(tx: Reading, name: str) -> str | None:
    """What tells a key from a later one of the same name; None once it is revoked."""
    return tx.setting(f"key-name/{name}")


def list_keys(league: League) -> list[Caller]:
    return league._handle.read(_callers)


def revoke_key(league: League, name: str) -> None:
    with settings.changing(league) as tx:
        digest = tx.setting(f"key-name/{printable(name)}")
        if digest is None:
            hint = did_you_mean(name, (caller.name for caller in _callers(tx)))
            raise UnknownKey(
                "there is no key named {name!r}{hint}",
                name=name,
                hint=hint or phrase("; `season keys list` lists them"),
            )
        tx.set_setting(f"key/{digest}", None)
        tx.set_setting(f"key-name/{name}", None)


def _callers(tx: Reading) -> list[Caller]:
    return sorted(map(_CALLER.validate_json, settings.under(tx, "key/")), key=lambda caller: caller.name)


def _digest(key: str) -> str:
    # A key is 256 random bits, so a slow hash would add nothing.
    return sha256(key.encode(errors="replace")).hexdigest()
