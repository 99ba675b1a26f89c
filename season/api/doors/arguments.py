"""Typed numbers and lengths of time, read as a rulebook's and a file's are."""

from domain.amounts import amount as amount
from domain.league.notation import length as length
from domain.league.succession import island_moves as island_moves
