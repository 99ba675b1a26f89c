"""The format version of a stored league, and the way from one to the next."""

from pathlib import Path

from sqlalchemy import Connection, inspect

from season.engine.store.errors import NewerFormat, NotALeague

# Raise it, with a migration, for any change to a table or an event. A migration may be empty: every upgrade
# ends by rebuilding the projections.
FORMAT = 2


def stored_format(db: Connection, name: str) -> int:
    """The league's format, or 0 for an empty database."""
    tables = inspect(db).get_table_names()
    if "league_format" not in tables:
        if tables:
            raise NotALeague(f"{name} is a database, but no league; name another with --db")
        return 0
    return require_current(db, name)


def require_current(db: Connection, name: str) -> int:
    """Asked before every write too: a newer version may have upgraded the league under a running one."""
    version = str(db.exec_driver_sql("SELECT version_num FROM league_format").scalar())
    if not version.isdecimal() or int(version) > FORMAT:
        raise NewerFormat(
            f"{name} was written by a newer version (format {version}; this one reads up to {FORMAT}); "
            "upgrade grandline to open it"
        )
    return int(version)


def migrate(db: Connection, to: int = FORMAT) -> None:
    # Alembic is slow to import, and only making or upgrading a league needs it.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    command.upgrade(config, str(to))
