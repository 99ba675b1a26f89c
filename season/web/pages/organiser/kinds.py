"""The kinds of competition, the questions that each asks, and the rulebook that the answers make."""

import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from string import ascii_uppercase
from typing import Any

from starlette.datastructures import FormData

from season import Upload, rulebook_text
from season.api.doors.founding import as_toml, zone_names
from season.web.pages.guards import field as typed
from season.web.pages.organiser import fields
from season.web.pages.organiser.fields import Field
from season.web.pages.viewer import Viewer

Book = dict[str, Any]
Answers = Mapping[str, Any]
_PLAYING_HOURS = 2
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def _ask(name: str, kind: Any = "text", **more: Any) -> Field:
    return Field(name, kind, f"found.ask.{name}", **more)


def _one_of(name: str, *values: object, **more: Any) -> Field:
    def offered(viewer: Viewer) -> list[tuple[object, str]]:
        return [(value, viewer.words.term(f"found.ask.{name}", str(value))) for value in values]

    def read(viewer: Viewer, sent: FormData) -> object:
        if (value := next((one for one in values if str(one) == typed(sent, name)), None)) is None:
            raise fields.missing(viewer, f"found.ask.{name}")
        return value

    return _ask(name, choices=offered, read=read, **more)


def _places(viewer: Viewer, sent: FormData) -> object:
    if not (parts := re.findall(r"[^\s,;，、]+", typed(sent, "places"))):
        raise fields.missing(viewer, "found.ask.places")
    return [fields.number(viewer, part) for part in parts]


NAME = _ask("name")
ZONE = _ask("timezone", suggestions=lambda viewer: ((zone, zone) for zone in zone_names()))
LAST = (_ask("private", "check"), _ask("manual_clock", "check"))
WHO = ("player", "team", "pair", "club", "guild", "driver")
_WHO = _one_of("who", *WHO)
_WHEN = (_ask("held", "check"), _ask("begins", "time", required=False))
_DATES = (
    _ask("first_day", "date"),
    _ask("at", "clock"),
    _ask("every_days", "whole", limits=(1, 366)),
    _ask("lead", "whole", limits=(1, 144)),
)
_OPENING = (_ask("month", "month"), _ask("standing_orders", "check"))
_POINTS = (_ask("win", "number"), _ask("draw", "number"), _ask("loss", "number"))
_THIRD, _RESET, _LEGS = _ask("third_place", "check"), _ask("reset", "check"), _one_of("legs", 1, 2, 3, 4)
_BEST_OF = _one_of("best_of", 1, 3, 5, 7)
OF_STAGE = ("third_place", "reset", "legs", "rounds", "size", "combine")


def _groups(book: Book, answers: Answers) -> None:
    groups, knockout = book["islands"][0]["stages"]
    if groups["groups"] in (answers["groups"], list(ascii_uppercase[: answers["groups"]])):
        return
    groups["groups"], names = answers["groups"], ascii_uppercase[: answers["groups"]]
    pairs = list(zip(names[::2], names[1::2], strict=True))
    # Two of one group can meet again only in the final.
    knockout["slots"] = [
        f"{rank}{name}" for way in (1, -1) for pair in pairs for rank, name in enumerate(pair[::way], 1)
    ]


def _races(book: Book, answers: Answers) -> None:
    (island,) = book["islands"]
    island["stages"][0]["weeks"], island["drop_worst"] = (
        [*range(1, answers["races"] + 1)],
        answers["drop_worst"],
    )
    book.setdefault("scoring", {})["places"] = answers["places"]


def _cohorts(book: Book, answers: Answers) -> None:
    other_length = book["calendar"]["length"] != answers["length"]
    if other_length:
        begins = "Monday 00:00" if answers["length"] == "7d" else "00:00"
        book["calendar"] |= {"length": answers["length"], "begins": begins}
    for island in book["islands"]:
        for move in island.get("moves", ()):
            move |= {end: answers[way] for end, way in (("top", "up"), ("bottom", "down")) if end in move}
        rewards = island.get("rewards", ())
        island["rewards"] = [one for one in rewards if _first_rank(one) <= answers["size"]]
        if other_length:
            island["stages"][0] |= {"id": "period", "name": "Period", "name_zh": "本期"}


def _first_rank(reward: Book) -> int:
    found = re.search("[0-9]+", str(reward.get("ranks")))
    return int(found[0]) if found else 1


def _five_islands(book: Book, answers: Answers) -> None:
    """A new league has no era before its five islands."""
    book["islands"] = [island for island in book["islands"] if "last_season" not in island]
    for part in (book, *book["islands"]):
        part.pop("first_season", None)


@dataclass(frozen=True)
class Kind:
    rules: str | None
    """The rulebook that it starts from; None for the organiser's own."""
    questions: tuple[Field, ...]
    usual: Mapping[str, str] = field(default_factory=dict)
    """The answers that it suggests, where they differ from other kinds'."""
    finish: Callable[[Book, Answers], None] = lambda book, answers: None
    listed: bool = False
    """Its entrants come with a published list of matches."""

    @property
    def asks(self) -> tuple[Field, ...]:
        return (*((NAME, ZONE) if self.rules else ()), *self.questions, *LAST)

    def suggested(self, today: date) -> dict[str, str]:
        saturday = today + timedelta(days=2 + (3 - today.weekday()) % 7)
        month = (today.replace(day=1) + timedelta(days=31)).strftime("%Y-%m")
        usual = {"timezone": "UTC", "who": "player", "best_of": "1", "win": "3", "draw": "1", "loss": "0"}
        return usual | {"lead": "24", "first_day": saturday.isoformat(), "month": month, **self.usual}

    def rulebook(self, answers: Answers) -> Upload:
        if self.rules is None:
            own: Upload = answers["file"]
            return own
        book = tomllib.loads(rulebook_text(self.rules)) | {
            name: answers[name] for name in ("name", "timezone")
        }
        if len(book["islands"]) == 1:
            book["islands"][0] |= dict.fromkeys(("name", "name_zh"), answers["name"])
        return self.answered(book, answers)

    @property
    def of_rules(self) -> tuple[Field, ...]:
        """The questions that can be asked again. The others say when the first season is played."""
        return tuple(one for one in self.questions if one not in (*_WHEN, *_DATES, *_OPENING))

    def answered(self, book: Book, answers: Answers) -> Upload:
        if "who" in answers:
            words = book.pop("words", {}) | {"club": None if answers["who"] == "club" else answers["who"]}
            book |= {"words": words} if any(words.values()) else {}
        if "win" in answers:
            book.setdefault("scoring", {}).update({one.name: answers[one.name] for one in _POINTS})
        if "first_day" in answers:
            book["calendar"] |= _calendar(answers)
        for stage in (island["stages"][-1] for island in book["islands"]):
            stage |= {name: answers[name] for name in OF_STAGE if name in answers}
            stage["best_of"] = answers["best_of"] if answers.get("best_of", 1) > 1 else None
        self.finish(book, answers)
        return Upload("rulebook", as_toml(book).encode())


def clash(answers: Answers) -> str | None:
    """The fault of answers that are each allowed, and together are surely not meant."""
    if "lead" in answers and answers["lead"] + _PLAYING_HOURS >= 24 * answers["every_days"]:
        return "long_lead"
    if "races" in answers and answers["drop_worst"] >= answers["races"]:
        return "all_dropped"
    if "up" in answers and answers["up"] + answers["down"] > answers["size"]:
        return "zones_overlap"
    return None


def _calendar(answers: Answers) -> Book:
    starts = datetime.fromisoformat(f"{answers['first_day']}T{answers['at']}")

    def moment(at: datetime) -> str:
        days = (at.date() - starts.date()).days
        return f"{f'{days:+}d ' if days else ''}{at:%H:%M}"

    locks = moment(starts - timedelta(hours=answers["lead"]))
    times = {
        "locks": locks,
        "draw": locks,
        "starts": moment(starts),
        "ends": moment(starts + timedelta(hours=_PLAYING_HOURS)),
    }
    return {"day": _DAYS[starts.weekday()], "every_days": answers["every_days"], "times": times}


_ROUNDS = _ask("rounds", "whole", required=False, limits=(1, 1000))
_RACES = (
    _ask("races", "whole", limits=(1, 200)),
    _ask("places", read=_places),
    _ask("drop_worst", "whole", limits=(0, 199)),
)
_COHORTS = (
    _one_of("length", "1d", "7d", "1mo"),
    _ask("size", "whole", limits=(2, 1000)),
    _ask("up", "whole", limits=(1, 1000)),
    _ask("down", "whole", limits=(1, 1000)),
    _one_of("combine", "sum", "best", "latest"),
)
_LEAGUE = {"who": "club", "legs": "2", "at": "15:00", "every_days": "7"}
_RACING = {"who": "driver", "at": "14:00", "every_days": "14", "races": "20", "drop_worst": "0"}
KINDS = {
    "cup": Kind("cup", (_WHO, _BEST_OF, _THIRD, *_WHEN), {"third_place": "yes"}),
    "double-cup": Kind("double-cup", (_WHO, _BEST_OF, _RESET, *_WHEN), {"reset": "yes"}),
    "swiss": Kind("swiss", (_WHO, _ROUNDS, *_POINTS, *_WHEN), {"win": "1", "draw": "0.5"}),
    "world-cup": Kind(
        "world-cup",
        (_WHO, _one_of("groups", 2, 4, 8, 16), _THIRD, *_WHEN),
        {"who": "team", "groups": "8", "third_place": "yes"},
        _groups,
    ),
    "football": Kind("football", (_WHO, _LEGS, *_DATES, *_POINTS), _LEAGUE),
    "list": Kind("football", (_WHO, _LEGS, *_POINTS), _LEAGUE, listed=True),
    "double-elimination": Kind(
        "double-elimination",
        (_WHO, *_DATES, _RESET),
        {"at": "19:00", "every_days": "1", "lead": "1", "reset": "yes"},
    ),
    "grand-prix": Kind(
        "grand-prix",
        (_WHO, *_DATES, *_RACES),
        _RACING | {"places": "25, 18, 15, 12, 10, 8, 6, 4, 2, 1"},
        _races,
    ),
    "grand-line": Kind(
        "grand-line",
        _OPENING,
        {"standing_orders": "yes"},
        _five_islands,
    ),
    "weekly-cohorts": Kind(
        "weekly-cohorts",
        _COHORTS,
        {"length": "7d", "size": "30", "up": "7", "down": "5", "combine": "sum"},
        _cohorts,
    ),
    "own": Kind(None, (Field("file", "rulebook"), replace(_WHEN[0], label="found.ask.unscheduled"))),
}
