"""The parts of the store that are our own, each beside what eventsourcing offers in its place."""

import gc
from contextlib import closing
from functools import partial
from statistics import median

from sqlalchemy import select

import season
from benchmarks.appending import BATCH, there_and_back
from benchmarks.leagues import SMALL
from benchmarks.report import at_least, not_measured, seconds, size
from benchmarks.surroundings import DATABASES, Absent, ask_python, described, empty_database, named
from benchmarks.timing import Stopwatch, apart, in_turns
from domain.league.club import Club
from season.api.wiring import WIRING
from season.engine.store.database import Database
from season.engine.store.format import migrate
from season.engine.store.log import Log, evolve
from season.engine.store.recorder import Recorder
from season.engine.store.snapshots import Snapshot
from season.engine.transaction import real_time
from season.league.projections.clubs import clubs

PEER, ROUNDS = "eventsourcing-sqlalchemy", 3


def log_of(played):
    source = Database(played.finished)
    with source.reading() as db:
        events = Recorder(db).select_notifications(1, played.events)
    source.close()
    return events


def ours(played, location):
    database = Database(location, create=True)
    database.prepare()
    with database.writing() as db:
        migrate(db)
        db.commit()

    def append(batch):
        with database.writing() as db:
            Recorder(db).insert_events(batch, written=real_time())
            db.commit()

    def read_after(position):
        with database.reading() as db:
            return Recorder(db).select_notifications(position + 1, BATCH)

    taken = there_and_back(log_of(played), append, read_after)
    database.close()
    return taken


def one_round(kind, played, folder):
    with empty_database(kind, folder) as location:
        theirs = ask_python(PEER, "recorder", played.finished, location)
    with empty_database(kind, folder) as location:
        return (*apart(ours, played, location)[0], *theirs)


def in_bulk(location):
    """Every club loaded, and then snapshotted: in bulk, and one by one through the library."""
    gc.disable()  # As in any write transaction.
    with closing(Database(location)) as database, database.writing() as db:
        log, names = Log(db, WIRING.features), db.scalars(select(clubs.c.club)).all()
        loaded = log.get_many(Club, names)
        loading = in_turns(
            ROUNDS, lambda _: log.get_many(Club, names), lambda _: [log.get(Club, name) for name in names]
        )
        # Taken one by one first, while there are events to read past the last snapshot.
        one_by_one, ours = Stopwatch(), Stopwatch()
        with one_by_one:
            for club in loaded:
                log.take_snapshot(club.id, club.version, partial(evolve, Club, club.name))
        with ours:
            log.snapshots.put([Snapshot.take(club) for club in loaded])
        return *loading, ours.seconds, one_by_one.seconds


def measure(bench):
    yield from recorders(bench)
    played = bench.played(SMALL)
    export = bench.folder / "store.jsonl"
    with season.open(played.finished) as league:
        league.export_log(export)
    for kind in DATABASES:
        try:
            with empty_database(kind, bench.folder) as location:
                season.import_log(location, export).close()
                taken = apart(in_bulk, location)[0]
        except Absent as absent:
            yield not_measured(f"loading clubs, on {kind}", absent)
            continue
        for work, call, (own, peer) in (
            ("loading", "repository.get", taken[:2]),
            ("snapshotting", "take_snapshot", taken[2:]),
        ):
            title = f"{work} {played.clubs:,} clubs, on {described(kind)}"
            yield at_least(1.2, peer / own, title, seconds(own), f"`{call}` for each: {seconds(peer)}")


def recorders(bench):
    played = bench.played(SMALL)
    what = f"{played.events:,} events, {size(sum(len(event.state) for event in log_of(played)))}"
    for kind in DATABASES:
        try:
            rounds = [one_round(kind, played, bench.folder) for _ in range(ROUNDS)]
        except Absent as absent:
            yield not_measured(f"appending and reading events, on {kind}", absent)
            continue
        taken = [median(column) for column in zip(*rounds, strict=True)]
        for work, own, peer in zip(("appending", "reading back"), taken[:2], taken[2:], strict=True):
            title = f"{work} {what}, on {described(kind)}"
            yield at_least(3, peer / own, title, seconds(own), f"{named(PEER)}: {seconds(peer)}")
