"""A preview in the visitor's language. The league words it in English, and each wording has its phrase here."""

import re
from collections.abc import Callable, Mapping
from datetime import datetime

from markupsafe import Markup

from season.web.pages.viewer import Viewer

_SIDES = {
    r"rank (?P<rank>\d+), (?P<points>\S+) points": "rank",
    r"place (?P<place>\d+), score (?P<score>\S+), (?P<points>\S+) points": "scored",
    r"place (?P<place>\d+), (?P<points>\S+) points": "placed",
    r"after extra time": "extra_time",
    r"penalties (?P<number>\d+)": "penalties",
    r"fair play (?P<number>\S+)": "fair_play",
    r"no result": "no_result",
    r"no-show": "no_show",
    r"disqualified": "disqualified",
    r"battlefield (?P<number>\d+)": "battlefield",
    r"seed (?P<number>\d+)": "seed",
    r"on to (?P<round>.+)": "onward",
    r"wins, on to (?P<round>.+)": "wins_onward",
    r"no further": "no_further",
    r"wins, no further": "wins",
    r"in": "in",
    r"not in": "not_in",
    r"by the new battle": "pending",
}
_STAYS = r"the (?P<kind>\w+) of (?P<subject>.+) stays as published: "
_NOTES = {
    _STAYS + r"(?P<other>.+), which depends on it, has a player or a result": "played",
    _STAYS + r"season (?P<season>\d+), which depends on it, has closed": "closed",
    r"(?P<subject>.+) now starts at (?P<time>\S+)": "starts",
    r"(?P<subject>.+) waits for it and will be late: postpone that too": "late",
    r"(?P<subject>.+) is done again once the result is in": "again",
    r"(?P<subject>.+) is done again, and its results are withdrawn": "withdrawn",
    r"(?P<club>.+) was disqualified in (?P<subject>.+), and may fight again": "may_fight",
    r"the final ranks and their rewards of (?P<subject>.+) stand until the result is in": "ranks_stand",
    r"the final ranks and moves, and their rewards, of (?P<subject>.+) stand until the result is in": "moves_stand",
}


def side(viewer: Viewer, text: str) -> str:
    """What a club has before a change, or after it."""
    said = (_said(viewer, "change", _SIDES, part) or viewer.titles.island(part) for part in text.split("; "))
    return Markup(" · ").join(said)


def note(viewer: Viewer, text: str) -> str | None:
    """None for what the page says in its own way: the choice, and the rounds."""
    if "--keep" in text or text.endswith("is done again"):
        return None
    return _said(viewer, "preview.note", _NOTES, text) or Markup('<span lang="en">{}</span>').format(text)


def _said(viewer: Viewer, section: str, phrases: Mapping[str, str], text: str) -> str | None:
    words, titles = viewer.words, viewer.titles
    worded: dict[str, Callable[[str], str]] = {
        "round": titles.round,
        "subject": titles.subject,
        "other": titles.subject,
        "kind": lambda kind: words.term("change", kind),
        "place": lambda place: words.place(int(place)),
        "time": lambda time: words.when(datetime.fromisoformat(time)),
    }
    for pattern, phrase in phrases.items():
        if found := re.fullmatch(pattern, text):
            values = {name: worded.get(name, str)(value) for name, value in found.groupdict().items()}
            return words.say(f"{section}.{phrase}", **values)
    return None
