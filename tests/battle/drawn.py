"""A real league whose first weekly is drawn, on the small map. Clubs are letters, as in the arena."""

from datetime import UTC, datetime, timedelta

import season
from tests.battle.arena import HEROES, ROWS

START = datetime(2027, 3, 6, 12, tzinfo=UTC)
FIELD = "S7-grey-weekly-1-001"


def after(seconds):
    return START + timedelta(seconds=seconds)


def rules(battle="", *, small=True, size=3):
    text = season.rulebook_text("grand-line") + f"\n[battle]\n{battle}\n"
    if small:
        text = text.replace('13 = "salt"', '13 = "small"').replace("size = 20", f"size = {size}")
        text += f'[battle.maps.small]\ntheme = "salt"\nrows = """{ROWS}"""\n'
    return season.Upload("rules.toml", text.encode())


def drawn(location, book=None, *, clubs="abc", members=2, clock=None):
    """At early entry, unless a `clock` is given: that league is only scheduled."""
    timing = {"clock": clock} if clock else {"manual_clock": "2027-02-28"}
    league = season.create(location, rules=book or rules(), seed=1, **timing)
    league.import_clubs(season.ClubInput(club, club.upper(), auto_signup=True) for club in clubs)
    if members:
        league.import_members(
            season.MemberInput(club, f"{club}{n}", None, 100) for club in clubs for n in range(1, members + 1)
        )
    league.schedule("2027-03")
    if not clock:
        league.advance(after(-300))
    return league


def join(league, members, field=FIELD):
    for member in members.split():
        league.battles.enter(field, member)
        league.battles.set_team(field, member, HEROES)


def whole_feed(league, field=FIELD):
    events = []
    while page := league.battles.feed(field, after=len(events)):
        events += page
    return events
