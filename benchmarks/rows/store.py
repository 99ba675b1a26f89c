"""Our recorder beside eventsourcing-sqlalchemy's, on both databases."""

from statistics import median

from benchmarks.appending import BATCH, there_and_back
from benchmarks.leagues import SMALL
from benchmarks.report import at_least, not_measured, seconds, size
from benchmarks.surroundings import DATABASES, Absent, ask_python, described, empty_database, named
from benchmarks.timing import apart
from season.engine.store.database import Database
from season.engine.store.format import migrate
from season.engine.store.recorder import Recorder
from season.engine.transaction import real_time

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


def measure(bench):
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
