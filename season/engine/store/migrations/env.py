"""Runs migrations inside the caller's transaction, so that an upgrade is all or nothing."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table="league_format")
context.run_migrations()
