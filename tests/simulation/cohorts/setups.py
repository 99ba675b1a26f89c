"""What one seed picks for a league of cohorts."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

ISLANDS = ("low", "middle", "high")
# Each with a Monday before a change of its clocks.
_ZONES = {
    "UTC": (2027, 12, 27),
    "Europe/Berlin": (2027, 3, 22),
    "America/New_York": (2027, 11, 1),
    "America/Santiago": (2027, 8, 30),
    "Australia/Lord_Howe": (2028, 3, 27),
}
_LENGTHS = {
    "10m": timedelta(minutes=10),
    "12h": timedelta(hours=12),
    "1d": timedelta(days=1),
    "7d": timedelta(days=7),
    "1mo": timedelta(days=30),
}


@dataclass(frozen=True)
class Setup:
    book: dict
    first: datetime
    """When season 1 begins."""
    turns: int
    failing: float
    jumping: float
    meddling: float

    @property
    def length(self) -> timedelta:
        return _LENGTHS[self.book["calendar"]["length"]]

    def end_of(self, number: int) -> datetime:
        """Days follow the wall: a time that is skipped comes later by the gap, and of a repeated one the first."""
        first, length = self.first, self.length
        if length < timedelta(hours=1):
            return first.astimezone(UTC) + number * length
        if self.book["calendar"]["length"] == "1mo":
            years, month = divmod(first.month - 1 + number, 12)
            return first.replace(first.year + years, month + 1).astimezone(UTC)
        return (first + number * length).astimezone(UTC)


def pick(dice: Random) -> Setup:
    zone, length = dice.choice(list(_ZONES)), dice.choice(list(_LENGTHS))
    hour, minute = dice.choice(((0, 0), (1, 30), (1, 50), (2, 30)))
    first, begins = datetime(*_ZONES[zone], hour, minute, tzinfo=ZoneInfo(zone)), f"{hour:02}:{minute:02}"
    if length == "7d":
        begins = f"Monday {begins}"
    elif length == "1mo":
        first = first.replace(day=1)
    else:
        first += timedelta(days=6 if length == "10m" else 5)
    calendar = {"kind": "period", "length": length} | ({} if length == "10m" else {"begins": begins})
    book = {"name": "cohorts", "timezone": zone, "calendar": calendar, "rosters": {"size": 20}}
    return Setup(
        revised(book, dice),
        first,
        turns=dice.choice((15, 25, 40)),
        failing=dice.choice((0.02, 0.05, 0.15)),
        jumping=dice.choice((0, 0.05, 0.15)),
        meddling=dice.choice((0.4, 0.6, 0.7)),
    )


def revised(book: dict, dice: Random) -> dict:
    """The same islands and calendar, with all else picked afresh."""
    return book | {"islands": [_island(level, dice) for level in range(len(ISLANDS))]}


def _island(level: int, dice: Random) -> dict:
    size, moves = dice.randint(3, 6), []
    stage = {"id": "week", "format": "cohorts", "size": size}
    stage["combine"] = dice.choice(("sum", "sum", "best", "latest"))
    stage |= dice.choice(({}, {}, {"cap": 4}))
    stage |= dice.choice(({}, {}, {"draw": "region"}, {"draw": "rating", "rating_band": dice.choice((2, 5))}))
    if level + 1 < len(ISLANDS):
        prize = {"to": dice.choice(("club", "members")), "items": {"chest": 1}}
        moves.append({"to": ISLANDS[level + 1], "top": dice.randint(1, size // 2), "rewards": [prize]})
    if level:
        moves.append({"to": ISLANDS[level - 1], "bottom": dice.randint(1, size // 2)})
        moves += [{"to": ISLANDS[0], "idle": dice.randint(1, 3)}] * (dice.random() < 0.5)
    rewards = [
        {"ranks": "1", "items": {"coin": dice.randint(5, 9)}},
        {"ranks": "1-3", "items": {"coin": 1, "badge": 1}},
        {"ranks": "1-2", "to": "members", "items": {"gem": 2}},
    ]
    return {"id": ISLANDS[level], "stages": [stage], "moves": moves, "rewards": rewards[: dice.randint(1, 3)]}
