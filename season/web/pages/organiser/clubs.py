"""Clubs, their seeds, their members and their sign-ups."""

from contextlib import suppress
from decimal import Decimal
from typing import Any

from fastapi import Response
from starlette.datastructures import FormData

from season import ClubInput, League, MemberInput, NotFound, Outcome, ReadOptions, Upload
from season.api.doors import founding
from season.web.pages.guards import Organiser, Text, field
from season.web.pages.organiser import fields, offers, seeds
from season.web.pages.organiser.actions import Action, router_for
from season.web.pages.organiser.fields import FILE, Field
from season.web.pages.typed import carried
from season.web.pages.viewer import Viewer

PAGE = 50
_CLUBS, _MEMBERS, _SIGN_UPS = "/organiser/clubs", "/organiser/members", "/organiser/sign-ups"


def asked(name: str, kind: Any = "text", *, required: bool = False, **more: Any) -> Field:
    return Field(name, kind, f"manage.field.{name}", required, **more)


def several_islands(viewer: Viewer) -> offers.Offered:
    return found if len(found := list(offers.islands(viewer))) > 1 else []


def _groups(viewer: Viewer) -> offers.Offered:
    names = dict.fromkeys(name for stage in offers.stages(viewer) for name in stage.groups)
    return [(name, viewer.words.say("common.group", group=name)) for name in names]


def _add(
    league: League,
    name: str,
    id: str,
    region: str | None = None,
    island: str | None = None,
    seed: int | None = None,
    group: str | None = None,
    auto_signup: bool = False,
) -> Outcome:
    return league.import_clubs([ClubInput(id, name, region, island, auto_signup, seed, group)])


def _new_club(viewer: Viewer, sent: FormData) -> str:
    """An import would change the club that has this id. A confirmation that is sent twice finds its own."""
    wanted = field(sent, "id") or field(sent, "name")
    if viewer.league.names([wanted]) and not field(sent, "confirm"):
        raise fields.fault(viewer, "id_taken", id=wanted)
    return wanted


def _edit(
    league: League,
    club: str,
    name: str,
    auto_signup: bool,
    region: str = "",
    seed: int = 0,
    group: str = "",
) -> Outcome:
    return league.update_club(club, name=name, region=region, auto_signup=auto_signup, seed=seed, group=group)


def _import(league: League, rows: Upload, options: ReadOptions) -> Outcome:
    return founding.import_clubs(league, rows, options)


def _reseed(league: League, clubs: tuple[str, ...]) -> Outcome:
    return league.import_clubs(ClubInput(club, seed=seed) for seed, club in enumerate(clubs, 1))


def _unseed(league: League) -> Outcome:
    return league.import_clubs([ClubInput(row.club, seed=0) for row in league.clubs() if row.seed])


def _seeds_form(viewer: Viewer, sent: FormData, problems: list[str]) -> Response:
    island = field(sent, "island") or viewer.league.islands()[0].island
    rows = sorted(viewer.league.clubs(island=island), key=lambda row: (not row.seed, row.seed or 0))
    named = {row.club: row for row in rows}
    # A form that comes back has its lines in the order in which it was sent.
    typed = [named.get(field(sent, f"club-{at}")) for at in range(1, len(rows) + 1)]
    same = all(typed[: seeds.MOST])
    return viewer.page(
        "organiser/seeding",
        422 if problems else 200,
        action=RESEED,
        island=island,
        islands=several_islands(viewer),
        rows=(typed if same else rows)[: seeds.MOST],
        given=carried(sent) if same else {},
        problems=problems,
    )


def _add_member(league: League, club: str, name: str, id: str, power: Decimal | None = None) -> Outcome:
    return league.import_members([MemberInput(club, id, name, power)])


def _member_id(viewer: Viewer, sent: FormData) -> str:
    """A name alone never transfers its namesake from another club."""
    if given := field(sent, "id"):
        return given
    league, name = viewer.league, field(sent, "name")
    with suppress(NotFound):
        if league.member(name).club not in (None, league.club(field(sent, "club")).club):
            raise fields.fault(viewer, "id_taken", id=name)
    return name


def _ticked(viewer: Viewer, sent: FormData) -> tuple[str, ...]:
    return tuple(field(sent, name) for name in sent if name.startswith("tick-"))


def _roster_form(viewer: Viewer, sent: FormData, problems: list[str]) -> Response:
    return _members(viewer, field(sent, "club"), _ticked(viewer, sent) if problems else None, problems)


def _standing_orders(league: League, auto_signup: bool, club: str | None = None) -> Outcome:
    clubs = [league.club(club)] if club else league.clubs()
    return league.import_clubs([ClubInput(row.club, auto_signup=auto_signup) for row in clubs])


def _has_sign_ups(viewer: Viewer) -> bool:
    return any(
        stage.enter == "signup" and stage.format != "cohorts" and not stage.from_outside
        for stage in offers.stages(viewer)
    )


_NAME, _REGION = asked("name", required=True), asked("region")
_SEEDING = (asked("seed", "whole"), asked("group", choices=_groups))
_STANDING, _WHICH = (
    asked("auto_signup", "check"),
    Field("clubs", label="field.club", suggestions=offers.clubs),
)
_ISLAND = asked("island", choices=several_islands)
RESEED = Action(
    "manage.reseed",
    _reseed,
    (Field("clubs", read=lambda viewer, sent: tuple(club for _, club in seeds.ordered(viewer, sent))),),
    offers.has_battlefields,
    _CLUBS,
    _seeds_form,
    foreseen=True,
)
CLUBS = (
    Action(
        "manage.add-club",
        _add,
        (_NAME, asked("id", read=_new_club), _REGION, _ISLAND, *_SEEDING, _STANDING),
        back=_CLUBS,
        foreseen=True,
    ),
    Action("manage.import-clubs", _import, (FILE,), back=_CLUBS, foreseen=True),
    RESEED,
    Action("manage.unseed", _unseed, (), offers.has_battlefields, _CLUBS, foreseen=True),
)
EDIT = Action(
    "manage.edit-club",
    _edit,
    (offers.CLUB, _NAME, _REGION, *_SEEDING, _STANDING),
    back=_CLUBS,
    foreseen=True,
)
RETIRE = Action("manage.retire", League.disband, (_WHICH,), back=_CLUBS, foreseen=True)
MEMBERS = (
    Action(
        "manage.add-member",
        _add_member,
        (offers.CLUB, _NAME, asked("id", read=_member_id), asked("power", "number")),
        back=_MEMBERS,
        foreseen=True,
    ),
    Action("manage.import-members", League.import_members, (FILE,), back=_MEMBERS, foreseen=True),
)
_MEMBER = Field("members", label="field.member", suggestions=offers.members)
REMOVE = Action("manage.remove-member", League.remove_members, (_MEMBER,), back=_MEMBERS, foreseen=True)
PICK = Action(
    "manage.pick-roster",
    League.pick_roster,
    (offers.CLUB, Field("members", read=_ticked)),
    back=_MEMBERS,
    form=_roster_form,
)
SIGN_UP = Action("manage.sign-up", League.sign_up, (_WHICH,), back=_SIGN_UPS)
WITHDRAW = Action("manage.withdraw", League.withdraw, (_WHICH,), back=_SIGN_UPS)
ORDERS = Action(
    "manage.standing-orders",
    _standing_orders,
    (asked("club", suggestions=offers.clubs), _STANDING),
    _has_sign_ups,
    _SIGN_UPS,
    foreseen=True,
)
EVERYONE = (
    Action("manage.sign-up-all", League.sign_up_all, back=_SIGN_UPS, foreseen=True),
    Action("manage.withdraw-all", League.withdraw_all, back=_SIGN_UPS, foreseen=True),
    ORDERS,
)
router = router_for((*CLUBS, EDIT, RETIRE, *MEMBERS, REMOVE, PICK, SIGN_UP, WITHDRAW, *EVERYONE))


def _listing(viewer: Viewer, q: str, after: str) -> dict[str, Any]:
    rows = viewer.league.clubs(search=q.strip() or None, after=after or None, limit=PAGE + 1)
    return {"rows": rows[:PAGE], "more": len(rows) > PAGE, "q": q, "several": bool(several_islands(viewer))}


@router.get(_CLUBS)
def clubs(viewer: Organiser, q: Text = "", after: Text = "") -> Response:
    return viewer.page(
        "organiser/clubs", actions=CLUBS, edit=EDIT, retire=RETIRE, **_listing(viewer, q, after)
    )


@router.get(_SIGN_UPS)
def sign_ups(viewer: Organiser, q: Text = "", after: Text = "") -> Response:
    buttons = {"sign_up": SIGN_UP, "withdraw": WITHDRAW, "orders": _has_sign_ups(viewer) and ORDERS}
    return viewer.page("organiser/sign_ups", actions=EVERYONE, **buttons, **_listing(viewer, q, after))


@router.get(_MEMBERS)
def members(viewer: Organiser, club: Text = "", q: Text = "", after: Text = "") -> Response:
    if club:
        return _members(viewer, club, None, [])
    return viewer.page("organiser/members", actions=MEMBERS, **_listing(viewer, q, after))


def _members(viewer: Viewer, club: str, ticked: tuple[str, ...] | None, problems: list[str]) -> Response:
    own, rows = viewer.league.club(club), viewer.league.members(club)
    return viewer.page(
        "organiser/roster",
        422 if problems else 200,
        club=own,
        rows=rows,
        ticked=[row.member for row in rows if row.on_roster] if ticked is None else ticked,
        add=MEMBERS[0],
        remove=REMOVE,
        pick=PICK,
        problems=problems,
    )
