"""Runs through node maps and dungeons. Every answer is what the player may see: no route lifts the fog."""

from typing import Annotated, Any, Literal

from fastapi import Query
from pydantic import Field

from season import (
    BattleResult,
    ContentRow,
    MapView,
    Outcome,
    RunEventRow,
    RunRow,
    RunStanding,
    RunView,
    StageRow,
    Upload,
)
from season.api.runs import SHIPPED_PACK, Combat, LevelName, PackSource, Step
from season.web.encoding import to_json
from season.web.paging import Count, Cursor, Limit, Page, page, place, sliced
from season.web.problems import Denied
from season.web.routing import (
    ANY_KEY,
    STAFF,
    Body,
    Club,
    Moment,
    Reader,
    Season,
    Who,
    Writer,
    require_own,
    router,
)

routes = router("Runs")
Number = Annotated[int | None, Query(ge=1, le=10**9)]

Document = dict[str, Any]
Levels = Annotated[list[str | Document], Field(max_length=100)]
PackFiles = dict[str, Document] | Literal["sunken-vault"]


class RunContent(Body):
    """What is left out stays as it is."""

    levels: Levels | None = None
    """Names of levels that the league has adopted, of levels or sets that ship, or level documents."""
    pack: PackFiles | None = None
    """Each file's document by its path, such as `roguelike_stages/crypt.json`; or the pack that ships."""
    tuning: Document | None = None
    reason: str = "new content for runs"
    dry_run: bool = False


class RunStart(Body):
    player: str
    combat: Combat = "built-in"
    levels: Levels | None = None
    """Names of levels that the league has adopted or that ship, or level documents. Not for a club's key."""
    tuning: Document | None = None
    """A tuning document. Not for a club's key."""


class DungeonEntry(Body):
    player: str
    combat: Combat = "built-in"
    stage: str | None = None
    """By default the first that the player has not completed."""


class RunMove(Body):
    step: Step
    target: str = ""
    version: int | None = None
    """Refuse the move if the run is past this version."""


class RunBattle(Body):
    battle: int
    result: BattleResult


class ClearedLevel(Body):
    level: int


@routes.get("/api/runs")
def runs(
    league: Reader,
    season: Season = None,
    player: str | None = None,
    club: Club = None,
    under_way: bool = False,
    limit: Limit = 100,
    cursor: Cursor = None,
) -> Page[RunRow]:
    """The newest first."""
    most = (place(cursor, Count) or 0) + limit + 1
    rows = league.runs.find(season=season, player=player, club=club, under_way=under_way, limit=most)
    return sliced(rows, cursor, limit)


@routes.post("/api/runs", openapi_extra=ANY_KEY)
def start_run(league: Writer, caller: Who, body: RunStart) -> RunView:
    """Start a run through node maps."""
    if caller.club and (body.levels, body.tuning) != (None, None):
        raise Denied(403, "wrong-role", "choosing a run's levels or tuning needs the role admin or game")
    levels, tuning = _levels(body.levels), _tuning(body.tuning)
    return league.runs.start(body.player, levels=levels, tuning=tuning, combat=body.combat, club=caller.club)


@routes.post("/api/runs/dungeon", openapi_extra=ANY_KEY)
def enter_dungeon(league: Writer, caller: Who, body: DungeonEntry) -> RunView:
    """Start a run through a stage of the league's pack."""
    return league.runs.enter(body.player, stage=body.stage, combat=body.combat, club=caller.club)


@routes.get("/api/runs/content")
def run_content(league: Reader) -> Page[ContentRow]:
    """The levels, stages and tuning that a new run gets."""
    return Page(league.runs.content())


@routes.post("/api/runs/content")
def use_run_content(league: Writer, body: RunContent) -> Outcome:
    """Adopt levels, a dungeon pack or a tuning. Runs under way keep what they began with."""
    return league.runs.use(
        levels=_levels(body.levels),
        pack=_pack(body.pack),
        tuning=_tuning(body.tuning),
        reason=body.reason,
        dry_run=body.dry_run,
    )


@routes.get("/api/runs/table")
def run_table(
    league: Reader,
    season: Season = None,
    by: Literal["member", "club"] = "member",
    limit: Limit = 100,
    cursor: Cursor = None,
) -> Page[RunStanding]:
    return sliced(league.runs.table(season=season, by=by), cursor, limit)


@routes.get("/api/runs/stages")
def dungeon_stages(league: Reader, player: str) -> Page[StageRow]:
    return Page(league.runs.stages(player))


@routes.get("/api/runs/{run}")
def run(league: Reader, run: str) -> RunView:
    return league.runs.show(run)


@routes.get("/api/runs/{run}/map")
def run_map(
    league: Reader, run: str, level: Number = None, version: Number = None, as_of: Moment = None
) -> MapView:
    return league.runs.map(run, level=level, version=version, as_of=as_of)


@routes.get("/api/runs/{run}/events")
def run_events(
    league: Reader,
    run: str,
    after: Annotated[int, Query(ge=0, le=10**9, description="Begin after this version.")] = 0,
    limit: Limit = 100,
    cursor: Cursor = None,
) -> Page[RunEventRow]:
    rows = league.runs.events(run, after=place(cursor, Count) or after)
    return page(rows, limit, lambda items: items[-1].version)


@routes.post("/api/runs/{run}/moves", openapi_extra=ANY_KEY)
def move(league: Writer, caller: Who, run: str, body: RunMove) -> RunView:
    """Make one of the view's `moves`, or leave."""
    if caller.club:
        require_own(caller, league.runs.show(run).club)
    return league.runs.move(run, body.step, body.target, version=body.version)


@routes.post("/api/runs/{run}/battles", openapi_extra=STAFF)
def report_run_battle(league: Writer, run: str, body: RunBattle) -> RunView:
    """A game's one result for the battle of that number."""
    return league.runs.report(run, body.battle, body.result)


@routes.post("/api/runs/{run}/inventory-cleared", openapi_extra=STAFF)
def inventory_cleared(league: Writer, run: str, body: ClearedLevel) -> RunView:
    return league.runs.inventory_cleared(run, body.level)


def _levels(levels: Levels | None) -> list[Upload | LevelName] | None:
    if levels is None:
        return None
    return [
        LevelName(level) if isinstance(level, str) else Upload(f"level-{number}", to_json(level))
        for number, level in enumerate(levels, 1)
    ]


def _pack(pack: PackFiles | None) -> PackSource | None:
    if isinstance(pack, dict):
        return [Upload(path, to_json(file)) for path, file in pack.items()]
    return SHIPPED_PACK if pack else None


def _tuning(tuning: Document | None) -> Upload | None:
    return None if tuning is None else Upload("tuning", to_json(tuning))
