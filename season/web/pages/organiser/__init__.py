"""The organiser's desk."""

from season.web.pages.organiser import (
    access,
    backups,
    clubs,
    corrections,
    desk,
    incidents,
    results,
    scores,
    seasons,
)

PARTS = (desk, results, scores, corrections, incidents, clubs, seasons, access, backups)
