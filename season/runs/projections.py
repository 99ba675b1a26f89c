"""Runs, their maps at every version, and the room groups in use."""

from sqlalchemy import BigInteger, Column, Index, Integer, Text

from domain.events import Recorded
from domain.runs import events
from domain.runs.maps import NodeMap
from season.engine.projection import Handlers, table
from season.engine.store.batches import Writer
from season.engine.store.columns import Id, Moment

runs = table(
    "runs",
    [Column("run", Id)],
    Column("number", Integer),
    Column("season", Integer),
    Column("player", Id),
    Column("club", Id),
    Column("kind", Text),
    Column("stage", Id),
    Column("level", Integer),
    Column("started", Moment),
    Column("ended", Moment),
    Column("outcome", Text),
    *(Column(name, BigInteger, server_default="0") for name in ("levels", "nodes", "battles", "gold")),
    Index("runs_by_number", "number"),
    Index("runs_by_season", "season", "club"),
    Index("runs_by_player", "player", "outcome"),
)
# `since` and `closed` are versions of the run, so that its map today and its map then are one query.
run_maps = table(
    "run_maps",
    [Column("run", Id), Column("level", Integer)],
    Column("since", Integer),
    Column("closed", Integer),
    Column("map", Text),
)
run_steps = table(
    "run_steps",
    [Column("run", Id), Column("level", Integer), Column("version", Integer)],
    Column("node", Text),
)
# A row for each group in use. Under this key the database itself would refuse to let two runs share one.
room_groups = table(
    "room_groups",
    [Column("dimension", Id), Column("number", Integer)],
    Column("run", Id),
    Column("due", Moment),
    Column("deadline", Moment),
    Index("room_groups_by_run", "run"),
    Index("room_groups_by_due", "due"),
)

project = Handlers()


@project.on(events.RunStarted)
def _started(out: Writer, event: events.RunStarted, recorded: Recorded) -> None:
    run = event.run
    out.insert(runs, run=run, number=int(run[1:]), kind=event.kind, started=recorded.at, **dict(event.owner))


@project.on(events.LevelStarted)
def _level_started(out: Writer, event: events.LevelStarted, recorded: Recorded) -> None:
    _add_map(out, event, recorded, event.level, event.map)


@project.on(events.DungeonEntered)
def _entered(out: Writer, event: events.DungeonEntered, recorded: Recorded) -> None:
    run, due = event.run, event.warning or event.deadline
    _add_map(out, event, recorded, 1, event.map)
    out.update(runs, {"run": run}, stage=event.stage.id)
    out.insert(run_steps, run=run, level=1, version=recorded.originator_version, node=event.map.entrances[0])
    out.insert(
        room_groups,
        dimension=event.dimension.id,
        number=event.group,
        run=run,
        due=due,
        deadline=event.deadline,
    )


@project.on(events.NodeChosen)
def _chosen(out: Writer, event: events.NodeChosen, recorded: Recorded) -> None:
    out.insert(run_steps, version=recorded.originator_version, **dict(event))


@project.on(events.InventoryRecalled)
def _closing(out: Writer, event: events.InventoryRecalled, recorded: Recorded) -> None:
    _close_map(out, event, recorded)


@project.on(events.TimeWarned)
def _warned(out: Writer, event: events.TimeWarned, _: Recorded) -> None:
    out.update(room_groups, {"run": event.run}, due=event.deadline)


@project.on(events.GroupFreed)
def _freed(out: Writer, event: events.GroupFreed, _: Recorded) -> None:
    out.delete(room_groups, dimension=event.dimension, number=event.group)


@project.on(events.RunEnded)
def _ended(out: Writer, event: events.RunEnded, recorded: Recorded) -> None:
    figures = event.summary.model_dump(include={"levels", "nodes", "battles", "gold"})
    out.update(runs, {"run": event.run}, ended=recorded.at, outcome=event.outcome, **figures)
    _close_map(out, event, recorded)


def _add_map(out: Writer, event: events.RunEvent, recorded: Recorded, level: int, chart: NodeMap) -> None:
    run, text = event.run, chart.model_dump_json(exclude_defaults=True)
    out.insert(run_maps, run=run, level=level, since=recorded.originator_version, map=text)
    out.update(runs, {"run": run}, level=level)


def _close_map(out: Writer, event: events.RunEvent, recorded: Recorded) -> None:
    out.update(run_maps, {"run": event.run, "closed": None}, closed=recorded.originator_version)
