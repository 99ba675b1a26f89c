"""Leagues played with made-up results."""
