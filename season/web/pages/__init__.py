"""The pages for players and organisers. They are rendered here, and only call the public API."""

from season.web.pages import (
    assets,
    battlefields,
    brackets,
    calendar,
    captain,
    clubs,
    guards,
    home,
    islands,
    matches,
    organiser,
    players,
    resuming,
    runs,
    signing_in,
)
from season.web.pages.founding import welcome

_PARTS = (
    welcome,
    assets,
    signing_in,
    resuming,
    home,
    islands,
    matches,
    brackets,
    calendar,
    captain,
    players,
    clubs,
    battlefields,
    runs,
    *organiser.PARTS,
)
ROUTES = [route for part in _PARTS for route in part.router.routes]
ROUTES += guards.embedded(ROUTES)
