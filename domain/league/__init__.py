"""Clubs, islands, rounds and the rules that join them."""
