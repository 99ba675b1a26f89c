"""A captain's page. It acts for the club of the key that signed in, and no form can name another."""

from collections.abc import Callable, Sequence
from typing import Annotated

from fastapi import Depends, Response
from starlette.datastructures import FormData

from season import League, Refusal, StorageFailure
from season.web.pages.guards import (
    Captain,
    Forbidden,
    MaybeCount,
    Text,
    acting,
    field,
    form_of,
    page_router,
    signed_form,
)
from season.web.pages.players import cohort_of, rewards_of
from season.web.pages.viewer import Viewer

router = page_router("/captain")
_ACTIONS: dict[str, Callable[[League, str, Sequence[str]], object]] = {
    "sign-up": lambda league, club, _: league.sign_up(club),
    "withdraw": lambda league, club, _: league.withdraw(club),
    "order": lambda league, club, _: league.update_club(club, auto_signup=True),
    "no-order": lambda league, club, _: league.update_club(club, auto_signup=False),
    "roster": League.pick_roster,
    "strongest": lambda league, club, _: league.pick_roster(club, ()),
}


def _own_club(viewer: Viewer) -> str:
    assert viewer.caller and viewer.caller.club
    return viewer.caller.club


@router.get("")
def show(viewer: Captain, season: MaybeCount = None, saved: Text = "") -> Response:
    return _page(viewer, season, saved=bool(saved))


async def _sent(viewer: Captain, form: Annotated[FormData, Depends(form_of)]) -> FormData:
    return await signed_form(viewer, form)


@router.post("")
def act(viewer: Captain, form: Annotated[FormData, Depends(_sent)]) -> Response:
    club, action = _own_club(viewer), field(form, "do")
    # The page may be from before another club's key signed in.
    if action not in _ACTIONS or form.get("club") != club:
        raise Forbidden("stale")
    ticked = [str(form[box]) for box in form if box.startswith("member-")] if action == "roster" else None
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
