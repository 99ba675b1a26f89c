"""The organiser's desk."""

from season.web.pages.organiser import (
    access,
    backups,
    clubs,
    corrections,
    desk,
    incidents,
    results,
    rules,
    scores,
    seasons,
)

PARTS = (desk, results, scores, corrections, incidents, clubs, seasons, rules, access, backups)
