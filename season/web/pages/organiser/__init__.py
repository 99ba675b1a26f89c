"""The organiser's desk."""

from season.web.pages.organiser import corrections, desk, incidents, results, scores

PARTS = (desk, results, scores, corrections, incidents)
