"""Who has signed in. The cookie holds a random token and never the key; every server of a league knows it."""

import hmac
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256

from pydantic import TypeAdapter

from season import League
from season.api.doors import access, settings
from season.api.doors.access import Caller
from season.engine.transaction import Reading, real_time

COOKIE = "season_session"
LIFETIME = timedelta(hours=12)
# Past this the key's oldest session ends, so that signing in again and again fills nothing.
MOST_FOR_A_KEY = 100


@dataclass(frozen=True)
class _Session:
    setting: str
    caller: Caller
    key_mark: str | None
    ends: datetime


_SESSION = TypeAdapter(_Session)


def begin(league: League, key: str) -> str | None:
    """The new session's token, or None if the key is not valid."""
    caller = access.find_caller(league, key)
    if caller is None:
        return None
    token, now = secrets.token_urlsafe(32), real_time()
    with settings.changing(league) as tx:
        new = _Session(_setting(token), caller, access.key_mark(tx, caller.name), now + LIFETIME)
        known = sorted(map(_SESSION.validate_json, settings.under(tx, "session/")), key=lambda s: s.ends)
        own = [session for session in known if session.key_mark == new.key_mark]
        for old in [session for session in known if session.ends <= now] + own[: 1 - MOST_FOR_A_KEY]:
            tx.set_setting(old.setting, None)
        tx.set_setting(new.setting, _SESSION.dump_json(new).decode())
    return token


def find(league: League, token: str) -> Caller | None:
    """None once the session has ended, or its key has been revoked."""

    def caller(tx: Reading) -> Caller | None:
        stored = tx.setting(_setting(token))
        if stored is None:
            return None
        session = _SESSION.validate_json(stored)
        mark = access.key_mark(tx, session.caller.name)
        return session.caller if mark and mark == session.key_mark and real_time() < session.ends else None

    return league._handle.read(caller)


def end(league: League, token: str) -> None:
    if find(league, token):
        with settings.changing(league) as tx:
            tx.set_setting(_setting(token), None)


def form_token(secret: str) -> str:
    """What a form must send back. Another site cannot work it out, since it cannot read the cookie."""
    return hmac.new(secret.encode(errors="replace"), b"form", sha256).hexdigest()


def _setting(token: str) -> str:
    return f"session/{sha256(token.encode(errors='replace')).hexdigest()}"
