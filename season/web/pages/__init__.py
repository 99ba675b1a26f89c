"""The pages for players and organisers. They are rendered here, and only call the public API."""

from fastapi import APIRouter

from season.web.pages import (
    assets,
    battlefields,
    brackets,
    calendar,
    clubs,
    corrections,
    desk,
    home,
    islands,
    runs,
    signing_in,
)
from season.web.pages.odds import Forecaster
from season.web.pages.viewer import error_page

__all__ = ["Forecaster", "error_page", "router"]

router = APIRouter()
for _part in (
    assets,
    signing_in,
    home,
    islands,
    brackets,
    calendar,
    clubs,
    battlefields,
    runs,
    desk,
    corrections,
):
    router.include_router(_part.router)
