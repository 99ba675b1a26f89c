"""Keys, privacy and webhooks."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

from fastapi import Request
from pydantic import Field

from season import Outcome
from season.api.doors import access, webhooks
from season.api.doors.access import Caller, Role
from season.web.addresses import check_url
from season.web.paging import Cursor, Limit, Page, sliced
from season.web.routing import ADMIN, ANY_KEY, Body, Reader, Who, router

routes = router("Access")


class KeyRequest(Body):
    name: str
    role: Role
    club: str | None = None


class Privacy(Body):
    private: bool


class Subscription(Body):
    url: str
    types: Annotated[list[str], Field(max_length=200)] = Field(default_factory=list)
    """Types such as `club.registered`, or families such as `club`; by default all."""
    after: int | None = None
    """Send every event after this position. By default a new webhook begins now."""


@dataclass(frozen=True, slots=True)
class NewKey:
    key: str


@routes.get("/api/me", openapi_extra=ANY_KEY)
def me(caller: Who) -> Caller:
    """Whose key this is."""
    return caller


@routes.get("/api/keys", openapi_extra=ADMIN)
def keys(league: Reader, limit: Limit = 100, cursor: Cursor = None) -> Page[Caller]:
    return sliced(access.list_keys(league), cursor, limit)


@routes.post("/api/keys")
def add_key(league: Reader, body: KeyRequest) -> NewKey:
    """The key is shown this once. If the answer is lost, revoke it and add it again."""
    return NewKey(access.add_key(league, body.name, body.role, body.club))


@routes.delete("/api/keys/{name}")
def revoke_key(league: Reader, name: str) -> Outcome:
    access.revoke_key(league, name)
    return Outcome(1, f"the key {name!r} is revoked")


@routes.put("/api/privacy")
def set_privacy(league: Reader, body: Privacy) -> Outcome:
    """In a private league, reading needs a key too."""
    changed = access.is_private(league) != body.private
    access.set_private(league, body.private)
    return Outcome(int(changed), f"the league is {'private' if body.private else 'public'}")


@routes.get("/api/webhooks", openapi_extra=ADMIN)
def list_webhooks(league: Reader) -> Page[webhooks.Webhook]:
    """Each with how far it has got, and why it last failed."""
    return Page(webhooks.list_webhooks(league))


@routes.put("/api/webhooks/{name}")
def put_webhook(
    league: Reader, request: Request, name: str, body: Subscription
) -> webhooks.WebhookWithSecret:
    """Add or change a webhook. One that exists keeps its secret and its place, and is tried again at once."""
    check = partial(check_url, allow_private=request.app.state.allow_private_webhooks)
    return webhooks.put_webhook(league, name, body.url, body.types, body.after, check)


@routes.delete("/api/webhooks/{name}")
def delete_webhook(league: Reader, name: str) -> Outcome:
    webhooks.delete_webhook(league, name)
    return Outcome(1, f"the webhook {name!r} is deleted")
