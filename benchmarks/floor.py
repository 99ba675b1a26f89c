"""The floor: raw `sqlite3` on a finished league's rows, with the league's own schema and durability."""

import sqlite3
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import dataclass
from itertools import compress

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


def catch_up(earlier, later):
    """Writes into `earlier` the rows that `later` has added or changed, in key order and one commit.

    Gives the floor, and how many rows went into each table.
    """
    watch = Stopwatch()
    with closing(sqlite3.connect(later)) as db:
        db.execute("ATTACH ? AS earlier", (str(earlier),))
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        changes = [(table, *change) for (table,) in tables for change in _changes(db, table)]
    written = Counter()
    with closing(_connect(earlier)) as db, watch:
        db.execute("BEGIN IMMEDIATE")
        for table, statement, rows in changes:
            written[table] += db.executemany(statement, rows).rowcount
        db.execute("COMMIT")
        db.close()
    return Floor(watch.seconds, written.total(), earlier.stat().st_size), written


def _changes(db, table):
    """Statements with their rows. An update names only columns that change, which spares the other indexes."""
    about = db.execute("SELECT name, pk FROM pragma_table_info(?) ORDER BY pk", (table,)).fetchall()
    keys, others = [f'"{name}"' for name, pk in about if pk], [f'"{name}"' for name, pk in about if not pk]
    same = " AND ".join(f"new.{key} = old.{key}" for key in keys) or "new.rowid = old.rowid"
    differs = [f"new.{column} IS NOT old.{column}" for column in others]
    columns, is_new = keys + others, f"old.{keys[0] if keys else 'rowid'} IS NULL"
    found = db.execute(
        f"SELECT {', '.join([*(f'new.{column}' for column in columns), is_new, *differs])} "
        f'FROM main."{table}" AS new NOT INDEXED LEFT JOIN earlier."{table}" AS old ON {same} '
        f"WHERE {' OR '.join([is_new, *differs])}"
    )
    kinds = defaultdict(list)
    for row in found:
        kinds[None if row[len(columns)] else row[len(columns) + 1 :]].append(row[: len(columns)])
    for kind, rows in kinds.items():
        if kind is None:
            yield (
                f'INSERT INTO "{table}" ({", ".join(columns)}) VALUES ({", ".join("?" * len(columns))})',
                rows,
            )
        else:
            changed = list(compress(others, kind))
            setting, where = ", ".join(f"{c} = ?" for c in changed), " AND ".join(f"{k} = ?" for k in keys)
            values = [(*compress(row[len(keys) :], kind), *row[: len(keys)]) for row in rows]
            yield f'UPDATE "{table}" SET {setting} WHERE {where}', values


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
