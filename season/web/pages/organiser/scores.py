"""The running scores of a league of cohorts: typed, uploaded, listed and taken back."""

import secrets
from dataclasses import replace
from decimal import Decimal

from fastapi import Response

from season import League, NotFound, Scored
from season.web.pages.guards import Organiser, Text
from season.web.pages.links import url
from season.web.pages.organiser.actions import Action, router_for
from season.web.pages.organiser.fields import FILE, REASON, Field
from season.web.pages.organiser.offers import CLUB, SEASON, is_live
from season.web.pages.viewer import Viewer

PAGE = 50
BACK = "/organiser/scores"


def _submit(league: League, club: str, score: Decimal, new: bool = False) -> Scored:
    """The league registers whoever scores, so a slip in a name would make a twin."""
    return league.submit_score(club if new else league.club(club).club, score)


def _counted(viewer: Viewer, answer: Scored) -> Response:
    return viewer.redirect(url("organiser", "scores", club=answer.club, done="act.score"))


SCORE = Action(
    "act.score",
    _submit,
    (CLUB, Field("score", "number", "column.score"), Field("new", "check")),
    back=BACK,
    done=_counted,
)
TAKE_BACK = Action(
    "act.take-back-scores",
    League.take_back_scores,
    (
        Field("scores", "lines", required=False),
        replace(CLUB, label="field.all_of", required=False),
        SEASON,
        REASON,
    ),
    is_live,
    BACK,
)
UPLOAD = Action("act.upload-scores", League.import_scores, (FILE,), back=BACK, foreseen=True)
router = router_for([SCORE, TAKE_BACK, UPLOAD])


@router.get(BACK)
def scores(viewer: Organiser, club: Text = "", after: Text = "") -> Response:
    """Those of the open season, else the latest."""
    league, problems, rows, status = viewer.league, [], [], None
    season = max((row.season for row in league.seasons() if row.opened), default=None)
    try:
        status = league.status(club) if club else None
        rows = league.scores(season=season, club=club or None, after=after or None, limit=PAGE + 1)
    except NotFound as refusal:
        problems = viewer.problems(refusal)
    return viewer.page(
        "organiser/scores",
        action=SCORE,
        once=secrets.token_hex(16),
        rows=rows[:PAGE],
        more=len(rows) > PAGE,
        club=club,
        status=status,
        names=league.names([*(row.club for row in rows), *([status.club] if status else [])]),
        unknown=problems,
    )
