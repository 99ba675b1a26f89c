"""Tiny leagues for tests. March 2027's Saturdays are the 6th, 13th, 20th and 27th."""

from pathlib import Path

import season
from season import ClubInput, ResultInput

MONTH = "2027-03"
BEFORE = "2027-02-28"


def rules(name="grand-line", **replacements):
    """A built-in rulebook with edits: each value is (old text, new text)."""
    text = season.rulebook_text(name)
    for old, new in replacements.values():
        assert old in text, old
        text = text.replace(old, new)
    return season.Upload("rules.toml", text.encode())


def ids(prefix, count):
    return [f"{prefix}{number:03}" for number in range(1, count + 1)]


def make(where, *, months=1, auto=True, month=MONTH, options=None, **islands):
    """`make(tmp_path, grey=8)` has the clubs grey001 to grey008, each with a standing order."""
    location = where / "league.db" if isinstance(where, Path) and where.is_dir() else where
    league = season.create(location, **({"seed": 1, "manual_clock": BEFORE} | (options or {})))
    league.import_clubs(
        ClubInput(club, island=island, auto_signup=auto)
        for island, count in islands.items()
        for club in ids(island, count)
    )
    if months:
        league.schedule(month, months=months)
    return league


def by_id(fixture):
    """The lower id always wins."""
    return [ResultInput(fixture.battlefield, club, 1000 - n) for n, club in enumerate(sorted(fixture.clubs))]


def in_order(battlefield, clubs):
    return [ResultInput(battlefield, club, 1000 - n) for n, club in enumerate(clubs)]


def to_week(league, week, moment="ends", number=None):
    """Advance to a moment of one week of a season, by default the open one."""
    rows = league.calendar(season=number or league.about().season)
    return league.advance(
        max(getattr(row, moment) for row in rows if row.week == week and getattr(row, moment))
    )


def play(league, *weeks, result=by_id):
    for week in weeks:
        to_week(league, week)
        league.import_results([line for fixture in league.fixtures(open=True) for line in result(fixture)])


def play_season(league, result=by_id):
    """Play the open season out, however many dates it turns out to have."""
    number = league.about().season
    while league.about().season == number:
        league.advance(min(row.ends for row in league.calendar(season=number) if row.state != "settled"))
        due = [fixture for fixture in league.fixtures(season=number, open=True) if fixture.state == "overdue"]
        league.import_results([line for fixture in due for line in result(fixture)])
        assert not [item for item in league.health().waiting if item.state != "blocked"]


def table(league, island=None, **options):
    return [row.club for row in league.standings(island=island, **options)]


def entrants(league, stage, week, island=None):
    return sorted(
        club for f in league.fixtures(week=week, island=island) if f.stage == stage for club in f.clubs
    )
