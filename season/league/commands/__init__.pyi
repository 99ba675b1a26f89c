# What the API calls. Each is imported on first use, so that a short process starts sooner.

from . import bans as bans
from . import clock as clock
from . import clubs as clubs
from . import collecting as collecting
from . import corrections as corrections
from . import gifts as gifts
from . import history as history
from . import lists as lists
from . import members as members
from . import placing as placing
from . import planning as planning
from . import postponing as postponing
from . import reporting as reporting
from . import results as results
from . import rulebooks as rulebooks
from . import scores as scores
from . import signups as signups
from . import starting as starting
from . import taking_back as taking_back
