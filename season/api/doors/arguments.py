"""Typed numbers and lengths of time, read as a rulebook's and a file's are."""

from domain.amounts import amount as amount
from domain.league.gifts import To as To
from domain.league.notation import length as length
from domain.league.succession import island_moves as island_moves
from season.files.grid import BadCell as BadCell
from season.files.numbers import marks_shown as marks_shown
from season.files.numbers import read_number as read_number
