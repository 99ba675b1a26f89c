"""The pages for players and organisers. They are rendered here, and only call the public API."""

from season.web.pages import (
    assets,
    battlefields,
    brackets,
    calendar,
    clubs,
    home,
    islands,
    organiser,
    resuming,
    runs,
    signing_in,
)

_PARTS = (
    assets,
    signing_in,
    resuming,
    home,
    islands,
    brackets,
    calendar,
    clubs,
    battlefields,
    runs,
    *organiser.PARTS,
)
ROUTES = [route for part in _PARTS for route in part.router.routes]
