"""Bans, grants, people's data, clubs in the wrong place, and the league's own clock and log."""

from dataclasses import replace
from functools import partial
from typing import Any

from fastapi import Response

from season import Advance, BadInput, ErasureRow, Granted, League, Outcome, Problem
from season.api.doors.arguments import To
from season.web.encoding import to_json
from season.web.pages.guards import Organiser, Text
from season.web.pages.links import url
from season.web.pages.organiser import downloads, offers
from season.web.pages.organiser.actions import Action, report, router_for
from season.web.pages.organiser.fields import FILE, REASON, Field
from season.web.pages.organiser.offers import CLUB, MEMBER, SEASON
from season.web.pages.viewer import Viewer

BACK = "/organiser/corrections"
_BAN = (
    Field("until", "time", required=False),
    Field("claw_back", "check"),
    replace(SEASON, label="field.claw_back_from"),
    REASON,
)
_GIFT = Field("item", suggestions=offers.items), Field("amount", "whole")
_PAID_TO = Field("to", label="field.paid_to", choices=offers.receivers)


def _grant_to_many(
    league: League,
    whom: str,
    item: str,
    amount: int,
    to: To,
    reason: str,
    dry_run: bool = False,
    version: str | None = None,
) -> Granted:
    kind, _, name = whom.partition(":")
    named: dict[str, Any] = (
        {kind: name} if kind in ("island", "round", "battlefield") else {"all": whom == "all"}
    )
    return league.grant(item, amount, to=to, reason=reason, dry_run=dry_run, version=version, **named)


def _advanced(viewer: Viewer, answer: Advance) -> Response:
    failed = [Problem(item.subject, item.detail) for item in answer.waiting if item.state == "failed"]
    if not failed:
        return viewer.redirect("/organiser?done=act.advance")
    return report(
        viewer, ADVANCE, viewer.words.say("act.advance.failed"), viewer.problems(BadInput(*failed)), 409
    )


def _erased(viewer: Viewer, answer: Outcome) -> Response:
    said = viewer.words.say("act.erase.done" if answer.changed else "act.nothing.done")
    return report(viewer, ERASE, said, viewer.messages.sentences((answer.summary, *answer.notes)))


BANS = (
    Action("act.ban-member", League.ban_member, (MEMBER, *_BAN), offers.has_members, BACK),
    Action("act.ban-club", League.ban_club, (CLUB, *_BAN), back=BACK),
    Action(
        "act.unban-member",
        League.unban_member,
        (Field("member", label="field.banned", choices=offers.banned_members), REASON),
        offers.banned_members,
        BACK,
    ),
    Action(
        "act.unban-club",
        League.unban_club,
        (Field("club", label="field.banned", choices=offers.banned_clubs), REASON),
        offers.banned_clubs,
        BACK,
    ),
)
GRANTS = (
    Action("act.grant-club", League.grant, (CLUB, *_GIFT, _PAID_TO, REASON), back=BACK),
    Action("act.grant-member", League.grant, (MEMBER, *_GIFT, REASON), offers.has_members, BACK),
    Action(
        "act.grant-many",
        _grant_to_many,
        (Field("whom", choices=offers.audiences), *_GIFT, _PAID_TO, REASON),
        back=BACK,
    ),
    Action(
        "act.take-back",
        League.take_back,
        (Field("grant", choices=offers.grants), REASON),
        offers.grants,
        BACK,
    ),
    Action(
        "act.multiply",
        League.multiply_rewards,
        (Field("round", choices=offers.rounds), Field("factor", "number"), REASON),
        lambda viewer: any(stage.rewards or stage.personal_rewards for stage in offers.stages(viewer)),
        BACK,
    ),
)
CLUBS = (
    Action(
        "act.place",
        League.place_club,
        (CLUB, Field("island", choices=offers.islands), REASON),
        lambda viewer: len(viewer.titles.book().islands) > 1,
        BACK,
    ),
    Action(
        "act.restore",
        League.restore_club,
        (Field("club", suggestions=offers.former_clubs), REASON),
        back=BACK,
    ),
    Action(
        "act.merge", League.merge_club, (CLUB, Field("into", suggestions=offers.clubs), REASON), back=BACK
    ),
)
ERASE = Action(
    "act.erase",
    League.erase_member,
    (MEMBER, Field("reason", label="field.erasure_reason", required=False)),
    back=BACK,
    done=_erased,
)
PEOPLE = (
    Action(
        "act.person",
        League.member,
        (MEMBER,),
        back=BACK,
        done=lambda viewer, held: viewer.redirect(url("organiser", "person", member=held.member)),
    ),
    ERASE,
    Action("act.erase-again", League.erase_again, (FILE,), back=BACK),
)
ADVANCE = Action(
    "act.advance",
    League.advance,
    (Field("to", "time", "desk.advance_to", required=False),),
    done=_advanced,
)
GO_BACK = Action(
    "act.go-back",
    lambda league: downloads.attachment("mended.db", partial(league.backup, before_fast_clock=True)),
    applies=offers.held_up("ahead"),
    done=lambda viewer, file: file,
)
CONFIRM_CLOCK = Action("act.confirm-clock", League.confirm_clock, (REASON,), offers.held_up("jumped"))
router = router_for((*BANS, *GRANTS, *CLUBS, *PEOPLE, ADVANCE, CONFIRM_CLOCK, GO_BACK))


@router.get("/organiser/person")
def person(viewer: Organiser, member: Text = "") -> Response:
    held = viewer.league.member(member)
    clubs = [*(row.club for row in held.clubs), *(row.club for row in held.rosters)]
    return viewer.page("organiser/person", held=held, names=viewer.league.names(clubs))


@router.get("/organiser/person.json")
def person_file(viewer: Organiser, member: Text = "") -> Response:
    held = viewer.league.member(member)
    return downloads.attachment("person.json", lambda path: path.write_bytes(to_json(held)))


@router.get("/organiser/erasures.csv")
def erasures(viewer: Organiser) -> Response:
    return downloads.listing("erasures.csv", ErasureRow, viewer.league.erasures())
