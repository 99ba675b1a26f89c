"""The event log and its transactions, on SQLAlchemy."""
