"""Webhooks as the league keeps them: where each goes, and how far along the log it has got."""

import secrets
from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from pydantic import TypeAdapter
from sqlalchemy import select

from domain.errors import NotFound, Refusal, did_you_mean
from domain.text import checked, printable
from season.api.doors import log, settings
from season.api.league import League
from season.engine.handle import check_range
from season.engine.store.columns import as_stored
from season.engine.store.tables import events, head_of
from season.engine.transaction import Reading, Writing, real_time

MOST_WEBHOOKS = 20
FIRST_WAIT = timedelta(seconds=1)
LONGEST_WAIT = timedelta(minutes=10)
# A receiver's slip must not silence a webhook for years.
LONGEST_ASKED_WAIT = timedelta(days=1)


class UnknownWebhook(NotFound):
    pass


class TooManyWebhooks(Refusal):
    pass


@dataclass(frozen=True, slots=True)
class Hook:
    name: str
    url: str
    types: tuple[str, ...]
    secret: str
    tag: str
    """In the id of each message, so that a receiver of two leagues can tell them apart."""
    position: int
    failures: int = 0
    error: str | None = None
    not_before: datetime | None = None
    """The end of the back-off, or of the turn that `holder` is taking."""
    holder: str | None = None
    disabled: bool = False


@dataclass(frozen=True, slots=True)
class Failure:
    cause: str
    retry_after: timedelta = timedelta(0)
    gone: bool = False
    """The receiver wants no more."""


@dataclass(frozen=True, slots=True)
class Webhook:
    name: str
    url: str
    types: tuple[str, ...]
    position: int
    """Every event up to this one has been delivered, or was not wanted."""
    backlog: int
    failures: int
    error: str | None
    next_try: datetime | None
    disabled: bool
    """The receiver answered 410 Gone. Nothing is sent until the webhook is put again."""


@dataclass(frozen=True, slots=True)
class WebhookWithSecret(Webhook):
    secret: str


_HOOK = TypeAdapter(Hook)


def load(tx: Reading, name: str) -> Hook | None:
    stored = tx.setting(f"webhook/{printable(name)}")
    return None if stored is None else _HOOK.validate_json(stored)


def load_all(tx: Reading) -> list[Hook]:
    return [_HOOK.validate_json(stored) for stored in settings.under(tx, "webhook/")]


def save(tx: Writing, hook: Hook) -> None:
    tx.set_setting(f"webhook/{hook.name}", _HOOK.dump_json(hook).decode())


def put_webhook(
    league: League,
    name: str,
    url: str,
    types: Sequence[str],
    after: int | None,
    check_url: Callable[[str], object],
) -> WebhookWithSecret:
    """One that exists keeps its secret and, without `after`, its place. It is tried again at once."""
    checked(name, "the webhook's name")
    log.check_types(types)
    check_url(url)
    with settings.changing(league) as tx:
        check_range(0, tx.head, after=after)
        hook = load(tx, name)
        if hook is None:
            if len(load_all(tx)) >= MOST_WEBHOOKS:
                raise TooManyWebhooks(
                    "a league may have {most} webhooks; delete one first", most=MOST_WEBHOOKS
                )
            secret = f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"
            hook = Hook(name, url, (), secret, secrets.token_hex(6), tx.head)
        # A turn that is under way runs out first, so that two servers never send at once.
        hook = replace(hook, url=url, types=tuple(types), not_before=hook.not_before if hook.holder else None)
        position = hook.position if after is None else after
        hook = replace(hook, failures=0, error=None, disabled=False, position=position)
        save(tx, hook)
        return WebhookWithSecret(
            name, url, hook.types, hook.position, tx.head - hook.position, 0, None, None, False, hook.secret
        )


def list_webhooks(league: League) -> list[Webhook]:
    def shown(tx: Reading) -> list[Webhook]:
        head = head_of(tx.db)[0]
        return [
            Webhook(
                *(hook.name, hook.url, hook.types, hook.position, head - hook.position),
                failures=hook.failures,
                error=hook.error,
                next_try=tx.local(hook.not_before) if hook.not_before and not hook.holder else None,
                disabled=hook.disabled,
            )
            for hook in load_all(tx)
        ]

    return league._handle.read(shown)


def delete_webhook(league: League, name: str) -> None:
    with settings.changing(league) as tx:
        if load(tx, name) is None:
            hint = did_you_mean(name, (hook.name for hook in load_all(tx)))
            raise UnknownWebhook("there is no webhook {name!r}{hint}", name=name, hint=hint)
        tx.set_setting(f"webhook/{name}", None)


def waiting(league: League) -> set[str]:
    """The names of those that have something to send, and that no server is at."""
    return league._handle.read(lambda tx: {h.name for h in load_all(tx) if _is_due(h, head_of(tx.db)[0])})


def take_turn(league: League, name: str, length: timedelta) -> Hook | None:
    """Keep other servers from a webhook for so long. None if it is not waiting."""
    with settings.changing(league) as tx:
        hook = load(tx, name)
        if hook is None or not _is_due(hook, tx.head):
            return None
        hook = replace(hook, holder=secrets.token_hex(8), not_before=real_time() + length)
        save(tx, hook)
        return hook


def end_turn(league: League, taken: Hook, position: int, failure: Failure | None) -> bool:
    """Write down how far the turn got. False if the turn was no longer this one's."""
    with settings.changing(league) as tx:
        hook = load(tx, taken.name)
        if hook is None or hook.holder != taken.holder:
            return False
        # If an admin has changed it meanwhile, what they set stands.
        changed = (hook.position, hook.url) != (taken.position, taken.url)
        hook = replace(hook, holder=None, not_before=None)
        if not changed and failure:
            failures = (hook.failures if position == hook.position else 0) + 1
            wait = max(back_off(failures), min(failure.retry_after, LONGEST_ASKED_WAIT))
            hook = replace(hook, position=position, failures=failures, error=failure.cause)
            hook = replace(
                hook, disabled=failure.gone, not_before=None if failure.gone else real_time() + wait
            )
        elif not changed:
            hook = replace(hook, position=position, failures=0, error=None)
        save(tx, hook)
        return True


def message_ids(league: League, hook: Hook, last: int) -> dict[int, str]:
    """By position, up to `last`. A restored league gives its lost positions to other events, but at other times."""
    query = select(events.c.position, as_stored(events.c.written))
    query = query.where(events.c.position.between(hook.position + 1, last))
    rows = league._handle.read(lambda tx: tx.db.execute(query).all())
    return {position: f"msg_{hook.tag}_{position}_{written:x}" for position, written in rows}


def back_off(failures: int) -> timedelta:
    return min(FIRST_WAIT * (1 << min(failures - 1, 20)), LONGEST_WAIT)


def _is_due(hook: Hook, head: int) -> bool:
    rested = hook.not_before is None or hook.not_before <= real_time()
    return hook.position < head and rested and not hook.disabled
