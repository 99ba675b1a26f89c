"""The floor: raw `sqlite3` on a finished league's rows, with the league's own schema and durability."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass

from benchmarks.timing import Stopwatch

_AT_ONCE = 20_000


@dataclass(frozen=True)
class Floor:
    seconds: float
    rows: int
    bytes: int


def write(source, only=None):
    """Every table, or `only` some: in key order and one commit, with the secondary indexes built last."""
    target, watch, count = source.with_name("floor.db"), Stopwatch(), 0
    with closing(sqlite3.connect(source)) as old, closing(_connect(target)) as new:
        listed = old.execute("SELECT type, tbl_name, sql FROM sqlite_master WHERE sql IS NOT NULL")
        schema = [(kind, table, sql) for kind, table, sql in listed if only is None or table in only]
        tables = {table: sql for kind, table, sql in schema if kind == "table"}
        new.executescript(";".join(tables.values()))
        new.execute("BEGIN IMMEDIATE")
        for table in tables:
            # NOT INDEXED keeps the rows in the order in which they are stored.
            reading = old.execute(f'SELECT * FROM "{table}" NOT INDEXED')
            insert = f'INSERT INTO "{table}" VALUES ({", ".join("?" * len(reading.description))})'
            while rows := reading.fetchmany(_AT_ONCE):
                count += len(rows)
                with watch:
                    new.executemany(insert, rows)
        with watch:
            for sql in (sql for kind, _, sql in schema if kind == "index"):
                new.execute(sql)
            new.execute("COMMIT")
            new.close()
    floor = Floor(watch.seconds, count, target.stat().st_size)
    target.unlink()
    return floor


def read_log(source):
    """Seconds to fetch what a replay needs of every event, with nothing decoded."""
    watch = Stopwatch()
    with closing(_connect(source)) as db, watch:
        for _ in db.execute(
            "SELECT position, stream, version, topic, at, data FROM events ORDER BY position"
        ):
            pass
    return watch.seconds


def _connect(path):
    db = sqlite3.connect(path, isolation_level=None)
    db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -65536")
    return db
