"""A rulebook whose season takes seconds, and a clock that a test can turn."""

from datetime import UTC, datetime, timedelta

import season
from season import ClubInput

CLUBS = ["a", "b", "c", "d"]
_RULES = """
name = "sprint"
{grace}
[calendar]
kind = "dates"
dates = [{dates}]
times = {{ locks = "-0.8s", draw = "-0.7s", starts = "+0s", ends = "+0.3s" }}

[scoring]
places = [4, 3, 2, 1]

[[islands]]
id = "low"
moves = [{{ to = "high", top = 1 }}]

[[islands.stages]]
id = "heat"
weeks = [1]
enter = "all"
routes = [{{ to = "semi", top = 3 }}]

[[islands.stages]]
id = "semi"
weeks = [2]
enter = "routes"
routes = [{{ to = "final", top = 2 }}]

[[islands.stages]]
id = "final"
weeks = [3]
enter = "routes"
rewards = [{{ ranks = "1", items = {{ cup = 1 }} }}]

[[islands]]
id = "high"
stages = [{{ id = "gala", weeks = [1], enter = "all" }}]
"""


def rules(first, apart, grace=None):
    """Three rounds, `apart` seconds from one another."""
    dates = [(first + timedelta(seconds=apart * n)).replace(tzinfo=None).isoformat() for n in range(3)]
    text = _RULES.format(dates=", ".join(dates), grace=f'grace = "{grace}"' if grace else "")
    return season.Upload("sprint.toml", text.encode())


class Clock:
    """Stands at a number of seconds after the first round's start."""

    FIRST = datetime(2027, 3, 6, 12, tzinfo=UTC)

    def __init__(self, seconds=-60):
        self.seconds = seconds

    def __call__(self):
        return self.FIRST + timedelta(seconds=self.seconds)


def make(location, clock, grace=None):
    """Rounds at 0, 1,000 and 2,000 seconds."""
    league = season.create(location, rules=rules(Clock.FIRST, 1000, grace), seed=1, clock=clock)
    league.import_clubs(ClubInput(club) for club in CLUBS)
    league.schedule("2027-03")
    return league
