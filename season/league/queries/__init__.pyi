# What the API calls. Each is imported on first use, so that a short process starts sooner.

from . import bans as bans
from . import battlefields as battlefields
from . import calendar as calendar
from . import clubs as clubs
from . import history as history
from . import ledger as ledger
from . import lookup as lookup
from . import ratings as ratings
from . import scores as scores
from . import standings as standings
from . import status as status
