"""The one narrator: events as sentences, for the log, the pages and a run's screen.

An event is told by the message `history.TYPE` of `catalogues/history.po`, filled in with its fields. So a new
event needs only that message, unless its sentence depends on its data: then it has a rule in `sentences.py`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from season.text.plain import signed
from season.text.sentences import FOR_A_CLUB, FOR_ANYONE, RESULTS, Telling, choice
from season.text.translator import Translator, message


@dataclass(frozen=True, slots=True)
class Sentence:
    phrase: str
    """Which message was chosen: the event's type, or a rule's own word such as `promoted`."""
    text: str
    notes: tuple[str, ...]
    club: str | None
    """The subject that the text leaves out, if it is said of one club."""


class Narrator:
    """With a club, it tells what each event meant for that club. It calls things by their ids."""

    def __init__(self, words: Translator, club: str | None = None) -> None:
        self.words, self.club = words, club

    def tell(self, kind: str, data: Mapping[str, Any]) -> Sentence:
        club = self.club or _subject(kind, data)
        rule = (FOR_A_CLUB.get(kind) if club else None) or FOR_ANYONE.get(kind)
        phrase, notes, values = rule(Telling(data, club, self.words, self.name)) if rule else choice()
        phrase = phrase or kind
        own = bool(club and message(f"history.own.{phrase}"))
        text = self.words.say(f"history.{'own.' * own}{phrase}", **{**data, **self.fields(data), **values})
        if kind.endswith("_amended"):
            notes += (self.words.say("history.part.amended"),)
        return Sentence(phrase, text, notes, club if own else None)

    def line(self, kind: str, data: Mapping[str, Any], stream: str) -> str:
        """The sentence as the log gives it, with its subject, its notes and its reason."""
        told = self.tell(kind, data)
        notes = list(told.notes)
        if message(f"history.detail.{kind}") and data.get("starts", True):
            notes.append(self.words.say(f"history.detail.{kind}", **{**data, **self.fields(data)}))
        # A step of a battle or of a run does not say in which it was taken.
        step = kind.startswith(("battle.", "run.", "dungeon.")) and "owner" not in data
        text = f"{told.text} ({self.words.listed(notes)})" if notes else told.text
        return ": ".join(filter(None, (stream if step else told.club, text, data.get("reason"))))

    def fields(self, data: Mapping[str, Any]) -> dict[str, str]:
        """The fields that a sentence does not show as they are stored."""
        fields = {
            key: self.name(kind, data[key], data)
            for key, kind in (("island", "island"), ("origin", "island"), ("run", "run"))
            if key in data
        }
        if "round" in data:
            fields["round"] = self.venue(data["round"], data.get("battlefield"))
        if starts := data.get("moments", data).get("starts"):
            fields["starts"] = self.when(starts)
        if "points" in data:
            fields["points"] = signed(data["points"])
        return fields

    def name(self, kind: str, id: str, data: Mapping[str, Any]) -> str:
        """What to call a `club`, an `island`, a `round` or a `run` that an event mentions."""
        return id

    def venue(self, round: str, battlefield: str | None) -> str:
        """Where the event itself took place."""
        return battlefield or round

    def when(self, moment: datetime) -> str:
        return moment.isoformat(timespec="seconds")


def _subject(kind: str, data: Mapping[str, Any]) -> str | None:
    """The club of which the whole log tells an event. A result is told of its first."""
    return (
        data["club"]
        if kind.startswith(("club.", "scores.taken_back"))
        else data["lines"][0]["club"]
        if kind in RESULTS
        else None
    )
