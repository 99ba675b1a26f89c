"""Use cases: load, act, save. A command never commits; the runner does."""
