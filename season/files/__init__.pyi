# What the API calls. Each is imported on first use, so that a short process starts sooner.

from . import rulebook as rulebook
from . import table as table
