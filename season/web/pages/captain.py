"""A captain's page. It acts for the club of the key that signed in, and no form can name another."""

from collections.abc import AsyncIterator, Callable, Sequence
from typing import Annotated

from fastapi import Depends, Query, Request, Response
from starlette.datastructures import FormData

from season import League, Refusal, StorageFailure
from season.web.pages.guards import (
    Forbidden,
    MaybeCount,
    SignInFirst,
    Text,
    acting,
    check_token,
    field,
    page_router,
)
from season.web.pages.links import url
from season.web.pages.players import cohort_of, rewards_of
from season.web.pages.viewer import Viewer

router = page_router("/captain")
_MOST_FIELDS, _LONGEST_FIELD = 2_000, 4_000
_ACTIONS: dict[str, Callable[[League, str, Sequence[str]], object]] = {
    "sign-up": lambda league, club, _: league.sign_up(club),
    "withdraw": lambda league, club, _: league.withdraw(club),
    "order": lambda league, club, _: league.update_club(club, auto_signup=True),
    "no-order": lambda league, club, _: league.update_club(club, auto_signup=False),
    "roster": League.pick_roster,
    "strongest": lambda league, club, _: league.pick_roster(club, ()),
}


async def _form(request: Request) -> AsyncIterator[FormData]:
    async with request.form(max_files=0, max_fields=_MOST_FIELDS, max_part_size=_LONGEST_FIELD) as form:
        yield form


def _own_club(viewer: Viewer) -> str:
    if viewer.caller is None:
        raise SignInFirst
    if viewer.caller.club is None:
        raise Forbidden("no_club")
    return viewer.caller.club


@router.get("")
def show(
    request: Request,
    season: MaybeCount = None,
    saved: Text = "",
    tick: Annotated[list[str] | None, Query()] = None,
) -> Response:
    """`tick` is a roster that was sent after the sign-in had ended."""
    viewer = Viewer(request)
    viewer.is_reading = True
    return _page(viewer, season, saved=bool(saved), ticked=tick)


@router.post("")
def act(request: Request, form: Annotated[FormData, Depends(_form)]) -> Response:
    viewer, action = Viewer(request), field(form, "do")
    ticked = [str(member) for member in form.getlist("member")] if action == "roster" else None
    if viewer.caller is None:
        return viewer.redirect(url("sign-in", next=url("captain", tick=ticked)))
    club = _own_club(viewer)
    check_token(field(form, "csrf"), viewer.token)
    if action not in _ACTIONS:
        raise Forbidden("stale")
    try:
        _ACTIONS[action](acting(viewer), club, ticked or ())
    except StorageFailure:
        raise
    except Refusal as refusal:
        return _page(viewer, None, problems=viewer.problems(refusal), ticked=ticked)
    picked = action in ("roster", "strongest")
    return viewer.redirect("/captain?saved=roster#roster" if picked else "/captain")


def _page(
    viewer: Viewer,
    season: int | None,
    *,
    saved: bool = False,
    ticked: Sequence[str] | None = None,
    problems: Sequence[str] = (),
) -> Response:
    league, club = viewer.league, _own_club(viewer)
    status = league.status(club)
    return viewer.page(
        "captain",
        409 if problems else 200,
        club=league.club(club),
        status=status,
        cohort=cohort_of(viewer, status),
        book=viewer.titles.book(viewer.about.season),
        members=league.members(club),
        rewards=rewards_of(viewer, season, club=club),
        saved=saved,
        ticked=ticked,
        problems=problems,
    )
