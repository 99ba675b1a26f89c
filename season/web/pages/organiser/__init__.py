"""The organiser's desk."""

from season.web.pages.organiser import corrections, desk

PARTS = (desk, corrections)
