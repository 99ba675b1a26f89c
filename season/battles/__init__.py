"""Battles that are fought in the league itself."""
