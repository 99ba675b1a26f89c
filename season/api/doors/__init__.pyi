# What the command line calls. Each is imported on first use, so that a short process starts sooner.

from . import access as access
from . import battle_maps as battle_maps
from . import reach_tables as reach_tables
from . import saving as saving
from . import words as words
