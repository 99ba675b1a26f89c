"""Alembic migrations. Each revision is a format version, counted from 1."""
