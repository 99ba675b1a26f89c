"""Where a league is kept: SQLite or PostgreSQL, with commits that fail before the data is safe or after it."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from random import Random
from secrets import token_hex
from unittest.mock import patch
from urllib.parse import urlsplit

import psycopg

INJECTED = "the simulated disk failed"


class Killed(BaseException):
    """The process is gone, and its open league with it."""


def is_a_file(location: str) -> bool:
    return "://" not in location


def connect(location: str) -> closing:
    """For looking at the log itself."""
    return closing(
        sqlite3.connect(location) if is_a_file(location) else psycopg.connect(location, autocommit=True)
    )


@contextmanager
def database_on(server: str) -> Iterator[str]:
    name = f"simulation_{token_hex(6)}"
    parts = urlsplit(server)
    with connect(server) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield f"{parts.scheme}://{parts.netloc}/{name}?{parts.query}"
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Disk:
    def __init__(self, dice: Random, tally: Counter[str]) -> None:
        self.dice, self.tally = dice, tally
        self.failing = 0.0

    def _commit(self, commit: Callable, rollback: Callable, failure: type[Exception]) -> None:
        if self.dice.random() >= self.failing:
            return commit()
        # A transaction whose commit failed may or may not have been rolled back.
        fate = self.dice.choice(("written", "written", "rolled back", "left open"))
        self.tally["commits failed after writing" if fate == "written" else "commits failed"] += 1
        if fate == "written":
            commit()
        elif fate == "rolled back":
            rollback()
        raise Killed if self.dice.random() < 0.04 else failure(INJECTED)

    @contextmanager
    def mounted(self) -> Iterator[None]:
        disk, commit = self, psycopg.Connection.commit

        class Connection(sqlite3.Connection):
            def commit(self) -> None:
                disk._commit(super().commit, self.rollback, sqlite3.OperationalError)

        def on_postgresql(db: psycopg.Connection) -> None:
            disk._commit(partial(commit, db), db.rollback, psycopg.OperationalError)

        with (
            patch("sqlite3.connect", partial(sqlite3.connect, factory=Connection)),
            patch("psycopg.Connection.commit", on_postgresql),
            # Handles take turns, so a lock that is held will never be given up.
            patch("season.engine.store.waiting.Wait.over", True),
        ):
            yield
