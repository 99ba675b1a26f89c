"""The league, its rulebooks and its seasons."""

from sqlalchemy import Boolean, Column, Index, Integer, Text, bindparam, select

from domain.events import Recorded
from domain.league.fixture_events import ResultRecorded
from domain.league.league import (
    LeagueCreated,
    RulebookAdopted,
    SeasonClosed,
    SeasonClosedAgain,
    SeasonOpened,
    SeasonReopened,
    SeasonScheduled,
    WentLive,
)
from season.engine.projection import Handlers, table
from season.engine.store.batches import Writer
from season.engine.store.columns import Id, Json, Moment
from season.engine.store.query import Query

league = table(
    "league",
    [Column("timezone", Id)],
    Column("first_season", Integer),
    Column("manual_clock", Boolean),
    Column("demo", Boolean),
    Column("rulebook", Integer),
    Column("words", Json),
    Column("cohorts", Boolean),
)
rulebooks = table("rulebooks", [Column("revision", Integer)], Column("rulebook", Text))
seasons = table(
    "seasons",
    [Column("season", Integer)],
    Column("month", Text),
    Column("rulebook", Integer),
    Column("opened", Moment),
    Column("first_result", Moment),
    Column("closed", Moment),
    Column("reopened", Boolean),
    Column("starts", Moment),
    Column("ends", Moment),
    Column("listed", Boolean),
    Index("seasons_by_close", "closed"),
    Index("seasons_reopened", "reopened"),
)
LISTED = Query(select(seasons.c.listed).where(seasons.c.season == bindparam("season")))
CLOSED = Query(select(seasons.c.closed).where(seasons.c.season == bindparam("season")))

project = Handlers()


@project.on(LeagueCreated)
def _created(out: Writer, event: LeagueCreated, _: Recorded) -> None:
    out.insert(league, **event.model_dump(exclude={"seed"}))


@project.on(RulebookAdopted)
def _adopted(out: Writer, event: RulebookAdopted, _: Recorded) -> None:
    out.insert(rulebooks, revision=event.revision, rulebook=event.rulebook.model_dump_json())
    words = event.rulebook.words.model_dump(exclude_none=True) if event.rulebook.words else {}
    out.update(league, {}, rulebook=event.revision, words=words)
    if event.rulebook.calendar.live:
        out.update(league, {}, cohorts=True)


@project.on(WentLive)
def _live(out: Writer, _event: WentLive, _: Recorded) -> None:
    out.update(league, {}, manual_clock=False)


@project.on(SeasonScheduled)
def _scheduled(out: Writer, event: SeasonScheduled, _: Recorded) -> None:
    out.upsert(
        seasons,
        **{
            name: getattr(event, name) for name in ("season", "month", "rulebook", "starts", "ends", "listed")
        },
    )


@project.on(SeasonOpened)
def _opened(out: Writer, event: SeasonOpened, recorded: Recorded) -> None:
    out.update(seasons, {"season": event.season}, opened=recorded.at)


@project.on(ResultRecorded)
def _result(out: Writer, event: ResultRecorded, recorded: Recorded) -> None:
    out.update(seasons, {"season": event.season, "first_result": None}, first_result=recorded.at)


@project.on(SeasonClosed)
def _closed(out: Writer, event: SeasonClosed, recorded: Recorded) -> None:
    out.update(seasons, {"season": event.season}, closed=recorded.at)


@project.on(SeasonReopened)
def _reopened(out: Writer, event: SeasonReopened, _: Recorded) -> None:
    out.update(seasons, {"season": event.season}, reopened=True)


@project.on(SeasonClosedAgain)
def _closed_again(out: Writer, event: SeasonClosedAgain, _: Recorded) -> None:
    out.update(seasons, {"season": event.season}, reopened=False)
