"""What the server keeps in the league's settings, so that every server sees it and a backup carries it."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import func, select

from season.api.league import League
from season.engine.store.tables import settings
from season.engine.transaction import Reading, Writing


@contextmanager
def changing(league: League) -> Iterator[Writing]:
    """Under the writer's lock, but with no due step before it and no receipt after, which could hold a secret."""
    with league._handle.runner.writing() as tx:
        yield tx
        tx.commit()


def under(tx: Reading, prefix: str) -> list[str]:
    """The values of the settings whose names begin with `prefix`, by name."""
    begins = func.substr(settings.c.name, 1, len(prefix)) == prefix
    return list(tx.db.execute(select(settings.c.value).where(begins).order_by(settings.c.name)).scalars())
