"""What one seed picks: a rulebook small enough for a few clubs to meet every rule, and how often things fail."""

import json
import tomllib
from copy import deepcopy
from dataclasses import dataclass
from random import Random

import season

ZONES = ("Asia/Shanghai", "Asia/Shanghai", "Europe/Berlin", "America/Santiago", "Pacific/Auckland")
_PRIZES = [{"ranks": "1", "items": {"coin": 7}}, {"ranks": "1-2", "to": "members", "items": {"gem": 2}}]


@dataclass(frozen=True)
class Setup:
    book: dict
    timezone: str
    first_season: int
    seasons: int
    year: int
    month: int
    islands: list[str]
    """The island of each club that the league starts with."""
    failing: float
    """The chance that a commit fails."""
    jumping: float
    """The chance that the clock jumps in a turn."""
    lateness: float
    """The chance that a result is held back."""
    meddling: float
    """The chance of one more thing that clubs or the organiser do in a turn."""
    fighting: float
    """The chance that a battle is fought in the league, when one is about to start."""


def pick(dice: Random) -> Setup:
    kind = dice.choices(["grand-line", *MATCHES], weights=(10, 2, 3, 4))[0]
    # Most leagues are small and short, since many cheap seeds find more than a few dear ones.
    big = dice.random() < 0.012
    book = grand_line(dice, big) if kind == "grand-line" else MATCHES[kind](dice)
    book["rosters"] = {"size": dice.choice((1, 2, 3))}
    # One blow takes the core.
    core = {"hit_points": 10, "first_capture": 500, "income": 150}
    book["battle"] = book.get("battle", {}) | {"outage_percent": dice.choice((70, 90)), "core": core}
    if dice.random() < 0.25:
        book["grace"] = "2d"
    first = dice.choice((5, 6, 7) if big else (6, *[7] * 24)) if kind == "grand-line" else 1
    islands = [island["id"] for island in islands_in(book, first)]
    sizes = [dice.randint(3, 8 if big else 7 if kind == "grand-line" else 4)]
    sizes += [dice.choice((0, 1, 2, 3, 5, 7) if big else (0, 1, 2, 3, 4)) for _ in islands[1:]]
    setup = Setup(
        book,
        dice.choice(ZONES),
        first,
        seasons=(3 if first == 5 else 2) if big else 2 if first == 6 or dice.random() < 0.12 else 1,
        year=dice.randint(2026, 2032),
        month=dice.randint(1, 12),
        islands=[island for island, size in zip(islands, sizes, strict=True) for _ in range(size)],
        failing=dice.choice((0.02, 0.05, 0.15)),
        jumping=dice.choice((0, 0.04, 0.12)),
        lateness=dice.choice((0, 0.04, 0.12)),
        meddling=dice.choice((0.4, 0.5, 0.65)),
        fighting=dice.choice((0.1, 0.25, 0.5)),
    )
    # The month has nothing to do with draws, and serves as a throw that leaves the dice as they are.
    for stage in (stage for island in book["islands"] for stage in island["stages"]):
        if setup.month % 3 == 0 and stage.get("draw") == "random":
            stage["draw"] = "rating"
    return setup


def islands_in(book: dict, number: int) -> list[dict]:
    return [i for i in book["islands"] if i.get("first_season", 1) <= number <= i.get("last_season", number)]


def revised(book: dict, dice: Random) -> dict:
    """The same islands, with other points, battlefields and rosters."""
    book = deepcopy(book) | {"rosters": {"size": dice.choice((1, 2, 3))}}
    book["scoring"] = {"places": [dice.randint(5, 9), 4, 2.5, 1], "win": dice.randint(2, 3)}
    for stage in (stage for island in book["islands"] for stage in island["stages"]):
        if "size" in stage and stage["id"] != "final":
            stage["size"] = dice.randint(2, 5)
    return book


def as_file(book: dict) -> season.Upload:
    return season.Upload("rules.toml", "\n".join(f"{k} = {_toml(v)}" for k, v in book.items()).encode())


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_toml(item)}" for key, item in value.items()) + "}"
    return "[" + ", ".join(map(_toml, value)) + "]" if isinstance(value, list) else json.dumps(value)


def _built_in(name: str) -> dict:
    return tomllib.loads(season.rulebook_text(name))


def grand_line(dice: Random, big: bool) -> dict:
    """Mostly with islands and weeks left out, since a round costs the same however few clubs it has."""
    book = _built_in("grand-line")
    salt, grey, *middle, palace = book["islands"]
    picked = dice.sample(middle, dice.choice((0, 1, 3)) if big else int(dice.random() < 0.7))
    ladder = [grey, *(island for island in middle if island in picked), *[palace] * big]
    if not big and dice.random() < 0.12:
        ladder = [palace]
    elif not big:
        _shorten(book, [salt, *ladder], dice.choice((2,) * 7 + (3,)))
    book["islands"] = [salt, *ladder]
    for level, island in enumerate(ladder):
        moves = []
        if level + 1 < len(ladder):
            moves.append(island["moves"][0] | {"to": ladder[level + 1]["id"], "top": dice.randint(1, 5)})
        if level:
            moves.append({"to": ladder[max(0, level - (2 if island["id"] == "golden" else 1))]["id"]})
        island["moves"] = moves
    for stage in (stage for island in book["islands"] for stage in island["stages"]):
        stage["size"] = 20 if stage["id"] == "final" else dice.randint(2, 5)
        if "cut" in stage:
            stage["cut"]["top"] = dice.randint(2, 6)
        for route in stage.get("routes", ()):
            if "at_most" in route:
                route["top"] = dice.randint(1, 2)
            if "limit" in route:
                route["limit"] = dice.randint(1, 3)
    return book


def _shorten(book: dict, islands: list[dict], weeks: int) -> None:
    book["calendar"]["weeks"] = weeks
    for stage in (stage for island in islands for stage in island["stages"]):
        stage["weeks"] = [week for week in stage["weeks"] if week <= weeks] or [weeks + 1]
        routes = [
            route | {"weeks": [w for w in route["weeks"] if w < weeks]} for route in stage.pop("routes", ())
        ]
        stage["routes"] = [route for route in routes if route["weeks"]]


def _football(dice: Random) -> dict:
    book = _built_in("football")
    book["calendar"] |= {"every_months": 3}
    lower = book["islands"][0]
    lower["stages"][0] |= {"legs": 1, "draw_at_once": dice.random() < 0.5, "rewards": _PRIZES}
    upper = deepcopy(lower) | {"id": "top", "name": "Top", "name_zh": "顶级", "rewards": _PRIZES}
    lower["moves"] = [{"to": "top", "top": 1, "rewards": [{"items": {"coin": 50}}]}]
    upper["moves"] = [{"to": "league", "bottom": 1}]
    book["islands"].append(upper)
    return book


def cup(dice: Random) -> dict:
    book = _built_in("double-elimination")
    cup = book["islands"][0]
    cup["rewards"] = cup["stages"][0]["rewards"] = _PRIZES
    if dice.random() < 0.3:
        cup["stages"][0]["format"] = "single-elimination"
        del cup["stages"][0]["reset"]
    return book


def _swiss(dice: Random) -> dict:
    book = _built_in("football")
    book["calendar"] |= {"every_months": 2}
    book["islands"][0]["table"] = ["points", "buchholz", "seed"]
    stage = {"id": "swiss", "enter": "all", "format": "swiss", "rounds": dice.randint(2, 3)}
    book["islands"][0]["stages"] = [stage | {"rewards": _PRIZES}]
    return book


MATCHES = {"football": _football, "cup": cup, "swiss": _swiss}
