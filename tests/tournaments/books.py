"""Small rulebooks that are played when ready, and ways to play them."""

import json
from datetime import timedelta

import season
from season import ClubInput

START = "2027-03-06T18:00"


def _toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{json.dumps(key)} = {_toml(one)}" for key, one in value.items()) + " }"
    return "[" + ", ".join(map(_toml, value)) + "]" if isinstance(value, list) else json.dumps(value)


def _section(heading, keys):
    return "\n".join([heading, *(f"{key} = {_toml(value)}" for key, value in keys.items()), ""])


def island(name, *stages, **keys):
    own = _section("[[islands]]", {"id": name, "table": ["stages", "shared"]} | keys)
    return own + "".join(_section("[[islands.stages]]", stage) for stage in stages)


def book(*islands, calendar=None):
    text = 'name = "test"\n' + _section("[calendar]", calendar or {"kind": "ready"}) + "".join(islands)
    return season.Upload("rules.toml", text.encode())


def one(*stages, calendar=None, **keys):
    return book(island("cup", *stages, **keys), calendar=calendar)


DAILY = {
    "kind": "weekly",
    "every_days": 1,
    "times": {"locks": "12:00", "draw": "12:00", "starts": "19:00", "ends": "21:00"},
}
LEAGUE = {"id": "league", "enter": "all", "format": "round-robin", "table": ["points", "difference", "seed"]}
KNOCKOUT = {"id": "ko", "format": "single-elimination"}
OPEN = KNOCKOUT | {"enter": "all"}


def entered(where, rules, clubs, seed=1):
    """Seeds go by the order of `clubs`."""
    location = where if isinstance(where, str) else where / "season.db"
    league = season.create(location, rules=rules, seed=seed, manual_clock=START)
    league.import_clubs(ClubInput(club, seed=number) for number, club in enumerate(clubs, 1))
    return league


def started(where, rules, clubs, seed=1):
    league = entered(where, rules, clubs, seed)
    league.start()
    return league


def matches(league):
    """The open ones, each as one word."""
    return sorted("".join(row.clubs) for row in league.fixtures(open=True))


def win(league, *pairs):
    """`win(league, "ad")`: a beats d."""
    for winner, loser in pairs:
        league.report(winner, 1, loser, 0)


def by_name(league):
    """To the end of the season, with the earlier name always winning."""
    while league.about().season:
        waiting = [
            row for row in league.fixtures(open=True) if not row.starts or row.starts <= league.about().now
        ]
        for row in waiting:
            league.report(min(row.clubs), 1, max(row.clubs), 0, battlefield=row.battlefield)
        if not waiting:
            league.advance(league.health().next_due)


def ranks(league, **which):
    return " ".join(f"{row.rank}{row.club}" for row in league.standings(**which))


def tick(league):
    """A minute later. Gives the moment before."""
    now = league.about().now
    league.advance(now + timedelta(minutes=1))
    return now
