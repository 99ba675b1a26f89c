"""SQLite connections whose commits fail, before the data is safe or after it."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from random import Random
from unittest.mock import patch

INJECTED = "the simulated disk failed"


class Killed(BaseException):
    """The process is gone, and its open league with it."""


class Disk:
    def __init__(self, dice: Random, tally: Counter[str]) -> None:
        self.dice, self.tally = dice, tally
        self.failing = 0.0

    @contextmanager
    def mounted(self) -> Iterator[None]:
        disk = self

        class Connection(sqlite3.Connection):
            def commit(self) -> None:
                if disk.dice.random() >= disk.failing:
                    return super().commit()
                # SQLite may or may not roll back a transaction whose commit failed.
                fate = disk.dice.choice(("written", "written", "rolled back", "left open"))
                disk.tally["commits failed after writing" if fate == "written" else "commits failed"] += 1
                if fate == "written":
                    super().commit()
                elif fate == "rolled back":
                    super().rollback()
                raise Killed if disk.dice.random() < 0.08 else sqlite3.OperationalError(INJECTED)

            def __init__(self, *args, **kwargs) -> None:
                super().__init__(*args, **kwargs)
                # Handles take turns, so a lock that is held will never be given up.
                self.execute("PRAGMA busy_timeout = 0")

        with patch("sqlite3.connect", partial(sqlite3.connect, factory=Connection)):
            yield
