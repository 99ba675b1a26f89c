"""eventsourcing-sqlalchemy appends a league's events and reads them back: LEAGUE_FILE EMPTY_DATABASE"""

import json
import sqlite3
import sys
from uuid import NAMESPACE_URL, uuid5

from eventsourcing.persistence import StoredEvent
from eventsourcing_sqlalchemy.datastore import SQLAlchemyDatastore
from eventsourcing_sqlalchemy.recorders import SQLAlchemyApplicationRecorder
from sqlalchemy import event

from benchmarks.appending import BATCH, there_and_back


def like_ours(db, _):
    db.executescript("PRAGMA synchronous = FULL; PRAGMA cache_size = -65536")


def main(source, location):
    log = sqlite3.connect(source).execute("SELECT stream, version, topic, data FROM events ORDER BY position")
    events = [
        StoredEvent(uuid5(NAMESPACE_URL, stream), version, topic, data.encode())
        for stream, version, topic, data in log
    ]
    if "://" in location:
        store = SQLAlchemyDatastore(url=location.replace("://", "+psycopg://", 1))
    else:
        store = SQLAlchemyDatastore(url=f"sqlite:///{location}")
        event.listen(store.engine, "connect", like_ours)
    recorder = SQLAlchemyApplicationRecorder(store, events_table_name="stored_events")
    recorder.create_table()
    # Its first transaction turns on WAL, which is set-up and not work.
    recorder.max_notification_id()
    return there_and_back(
        events, recorder.insert_events, lambda after: recorder.select_notifications(after + 1, BATCH)
    )


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
