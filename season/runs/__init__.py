"""Runs in a league: their files, commands, projections and pictures."""
