"""Running scores."""

from typing import Annotated, Any, cast

from fastapi import Query
from pydantic import Discriminator, Field, Tag, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from season import Correction, Scored, ScoreInput, ScoreRow
from season.api.doors import crowds
from season.text.plain import printable
from season.web import limits, threads
from season.web.api.bodies import Number
from season.web.api.corrections import Correcting, SeasonNumber
from season.web.encoding import flat_to_json
from season.web.paging import Cursor, Limit, Page, page, place
from season.web.routing import STAFF, Body, Club, Reader, Season, Together, Writer, router

routes = router("Scores")


class ScoreLine(Body):
    club: str | None = None
    """A player's id. An unknown one is registered."""
    player: str | None = None
    """The same as `club`."""
    score: Number
    key: str | None = None
    """A score counts once under its key, in the league's whole life."""
    at: str | None = None
    """When it was made. It is refused if that was before the open season."""
    member: str | None = None
    """Whose score it is, if it counts for their club."""
    region: str | None = None
    """For a player whom it registers."""


def _or_its_fault(given: object, read: ValidatorFunctionWrapHandler) -> Any:
    try:
        return read(given)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = ": ".join([*(printable(str(step)[:100]) for step in fault["loc"]), fault["msg"]])
        return Scored("", code="bad-input", refusal=cause)


class ScoreBatch(Body):
    items: Annotated[
        list[Annotated[ScoreLine, WrapValidator(_or_its_fault)]], Field(max_length=limits.SCORES)
    ]


def _kind_of(body: object) -> str:
    return (
        "<batch>"
        if isinstance(body, ScoreBatch) or (isinstance(body, dict) and "items" in body)
        else "<line>"
    )


Scores = Annotated[
    Annotated[ScoreLine, Tag("<line>")] | Annotated[ScoreBatch, Tag("<batch>")], Discriminator(_kind_of)
]


class TakingBack(Correcting):
    scores: Annotated[list[str], Field(max_length=limits.SCORES)] = Field(default_factory=list)
    """Ids or keys."""
    club: str | None = None
    """All of this club's in the season."""
    season: SeasonNumber | None = None


@routes.post("/api/scores", openapi_extra=STAFF)
@threads.WRITING.runs(flat_to_json)
async def submit_scores(league: Writer, writes: Together, body: Scores) -> Scored | Page[Scored]:
    """One score, or `items`. In a batch, a row that is refused says so in its answer, and holds up no other."""
    if isinstance(body, ScoreBatch):
        rows = [_row(one) for one in body.items if isinstance(one, ScoreLine)]
        answers = iter(await writes.do(crowds.scores(league, rows)))
        lines = cast(list[ScoreLine | Scored], body.items)
        return Page([one if isinstance(one, Scored) else next(answers) for one in lines])
    return await writes.do(crowds.score(league, _row(body)))


def _row(line: ScoreLine) -> ScoreInput:
    club = line.player if line.club is None else line.club
    return ScoreInput(club, line.score, line.key, line.at, line.member, line.region)


@routes.get("/api/scores", openapi_extra=STAFF)
def scores(
    league: Reader,
    season: Season = None,
    club: Club = None,
    group: Annotated[str | None, Query(description="Only this cohort.")] = None,
    key: Annotated[str | None, Query(description="Only the one with this key.")] = None,
    limit: Limit = 100,
    cursor: Cursor = None,
) -> Page[ScoreRow]:
    """Submissions, in the order in which they were taken."""
    after = place(cursor, str)
    rows = league.scores(season=season, club=club, group=group, key=key, after=after, limit=limit + 1)
    return page(rows, limit, lambda items: items[-1].submission)


@routes.post("/api/corrections/take-back-scores")
def take_back_scores(league: Writer, body: TakingBack) -> Correction:
    """Take running scores back, also after their season has closed."""
    return league.take_back_scores(*body.scores, **body.model_dump(exclude={"scores"}))
