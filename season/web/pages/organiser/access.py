"""Keys, privacy and webhooks."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from fastapi import Response
from starlette.datastructures import FormData

from season import League
from season.api.doors import access, webhooks
from season.api.doors.access import Role
from season.web.addresses import check_url
from season.web.pages import links
from season.web.pages.guards import Organiser, field
from season.web.pages.organiser import fields, offers
from season.web.pages.organiser.actions import Action, router_for
from season.web.pages.organiser.clubs import asked
from season.web.pages.organiser.fields import Field
from season.web.pages.viewer import Viewer

_KEYS, _WEBHOOKS = "/organiser/keys", "/organiser/webhooks"


def _roles(viewer: Viewer) -> offers.Offered:
    return [(role, viewer.words.say(f"manage.role.{role}")) for role in get_args(Role) if role != "club"]


def _role(viewer: Viewer, sent: FormData) -> str:
    if (role := field(sent, "role")) not in dict(_roles(viewer)):
        raise fields.missing(viewer, "manage.field.role")
    return role


def _add_club_key(league: League, club: str, name: str | None = None) -> str:
    own = league.club(club).club
    return access.add_key(league, name or own.replace("/", "-")[:64].strip(), "club", own)


def _show_key(viewer: Viewer, key: str) -> Response:
    holder = access.find_caller(viewer.league, key)
    to = "/organiser" if holder and holder.role == "admin" else None
    link = links.key_link(str(viewer.request.base_url), key, to)
    return viewer.page("organiser/new_key", action=KEYS[0], key=key, holder=holder, link=link)


def _other_keys(viewer: Viewer) -> offers.Offered:
    """Nobody revokes the key with which they are signed in, so an admin's always remains."""
    return [(key.name, key.name) for key in access.list_keys(viewer.league) if key != viewer.caller]


def _other_key(viewer: Viewer, sent: FormData) -> str:
    if viewer.caller and field(sent, "name") == viewer.caller.name:
        raise fields.fault(viewer, "own_key")
    return field(sent, "name")


def _put(
    league: League,
    name: str,
    url: str,
    check: Callable[[str], object],
    types: tuple[str, ...] = (),
    after: int | None = None,
) -> webhooks.WebhookWithSecret:
    return webhooks.put_webhook(league, name, url, types, after, check)


def _check(viewer: Viewer, sent: FormData) -> object:
    return partial(check_url, allow_private=viewer.request.app.state.allow_private_webhooks)


def _hooks(viewer: Viewer) -> offers.Offered:
    return [(hook.name, hook.name) for hook in webhooks.list_webhooks(viewer.league)]


_KEY_NAME = Field("name", label="manage.field.key_name")
KEYS = (
    Action(
        "manage.add-club-key",
        _add_club_key,
        (offers.CLUB, Field("name", label="manage.field.club_key_name", required=False)),
        back=_KEYS,
        done=_show_key,
    ),
    Action(
        "manage.add-key",
        access.add_key,
        (_KEY_NAME, asked("role", required=True, choices=_roles, read=_role)),
        back=_KEYS,
        done=_show_key,
    ),
)
_OTHER = Field("name", label="manage.field.key", choices=_other_keys, read=_other_key)
REVOKE = Action("manage.revoke-key", access.revoke_key, (_OTHER,), back=_KEYS)
PRIVACY = Action(
    "manage.privacy", access.set_private, (Field("to", "check", "found.ask.private"),), back=_KEYS
)
PUT: Action = Action(
    "manage.put-webhook",
    _put,
    (
        asked("name", required=True),
        asked("url", required=True),
        asked("types", "lines"),
        asked("after", "whole"),
        Field("check", "none", read=_check),
    ),
    back=_WEBHOOKS,
    done=lambda viewer, hook: viewer.page("organiser/new_webhook", action=PUT, hook=hook),
)
DELETE = Action(
    "manage.delete-webhook",
    webhooks.delete_webhook,
    (asked("name", required=True, choices=_hooks),),
    back=_WEBHOOKS,
)
router = router_for((*KEYS, REVOKE, PRIVACY, PUT, DELETE))


@router.get(_KEYS)
def keys(viewer: Organiser) -> Response:
    rows = access.list_keys(viewer.league)
    return viewer.page(
        "organiser/keys",
        rows=rows,
        names=viewer.league.names(row.club for row in rows if row.club),
        private=access.is_private(viewer.league),
        actions=KEYS,
        revoke=REVOKE,
        privacy=PRIVACY,
    )


@router.get(_WEBHOOKS)
def hooks(viewer: Organiser) -> Response:
    return viewer.page(
        "organiser/webhooks", rows=webhooks.list_webhooks(viewer.league), put=PUT, delete=DELETE
    )
