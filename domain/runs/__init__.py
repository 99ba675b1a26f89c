"""Runs: one player's way through node maps or a room dungeon."""
