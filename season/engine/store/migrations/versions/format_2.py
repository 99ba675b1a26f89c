"""Incidents. Their events and tables need nothing here, since an upgrade rebuilds the projections."""

revision = "2"
down_revision = "1"


def upgrade() -> None:
    pass
