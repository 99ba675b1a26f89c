"""A club's history as sentences, built from the events' types and data so that both languages say the same."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from markupsafe import Markup

from season import HistoryRow
from season.web.pages.links import url
from season.web.pages.visit import Visit
from season.web.pages.words import number, signed

Data = dict[str, Any]
_TONES = {"promoted": "up", "relegated": "down", "won_stage": "up", "placed": "result", "beat": "result"}
_TONES |= dict.fromkeys(("drew", "lost", "finished"), "result")


@dataclass(frozen=True)
class Line:
    at: datetime
    text: Markup
    tone: str
    notes: list[Markup]
    reason: str | None


@dataclass(frozen=True)
class _Told:
    phrase: str
    values: Data
    notes: tuple[Markup, ...] = ()


def _told(phrase: str, *notes: Markup, **values: object) -> _Told:
    return _Told(phrase, values, notes)


class Story:
    def __init__(self, visit: Visit, club: str) -> None:
        self._league, self._atlas, self._words, self._club = visit.league, visit.atlas, visit.words, club
        self._say = visit.words.say

    def line(self, event: HistoryRow) -> Line | None:
        """None for what a player would not miss, such as a roster's version."""
        data, teller = event.data, TELLERS.get(event.type)
        told = _told(teller) if isinstance(teller, str) else teller(self, data) if teller else None
        if told is None:
            return None
        text = self._say(f"story.{told.phrase}", **self._places(data) | told.values)
        notes = [*told.notes, *([self._say("story.amended")] if event.type.endswith("_amended") else [])]
        return Line(event.at, text, _TONES.get(told.phrase, "plain"), notes, data.get("reason"))

    def _places(self, data: Data) -> Data:
        season = data.get("season")
        values = {"season": season, "name": data.get("name")}
        values |= {key: self._atlas.island(data[key], season) for key in ("island", "origin") if key in data}
        if "round" in data:
            page = (
                ("battlefields", data["battlefield"]) if "battlefield" in data else ("rounds", data["round"])
            )
            values["round"] = Markup('<a href="{}">{}</a>').format(
                url(*page), self._atlas.round(data["round"])
            )
        if "starts" in data:
            values["starts"] = self._words.when(data["starts"])
        return values

    def _own(self, items: list[Data]) -> Data:
        return next((item for item in items if item["club"] == self._club), {})

    def _rival(self, data: Data) -> str:
        other = next(club for club in data["clubs"] if club != self._club)
        return self._league.names([other])[other]

    def _moved(self, data: Data) -> _Told:
        return _told("promoted" if data["up"] else "relegated")

    def _members(self, data: Data) -> _Told:
        kinds = [kind for kind in ("joined", "updated", "left") if data[kind]]
        changes = [self._say(f"story.members_{kind}", n=len(data[kind])) for kind in kinds]
        return _told("members", changes=self._words.listed(changes))

    def _picked(self, data: Data) -> _Told:
        return _told("picked", n=len(data["members"])) if data["members"] else _told("strongest")

    def _locked(self, data: Data) -> _Told:
        by_order = self._own(data["entries"]).get("standing_order")
        return _told("entered_by_order" if by_order else "entered_frozen" if data["frozen"] else "entered")

    def _drawn(self, data: Data) -> _Told:
        if data["match"] and len(data["clubs"]) == 2:
            return _told("drawn_against", rival=self._rival(data))
        return _told("drawn", n=len(data["clubs"]))

    def _result(self, data: Data) -> _Told:
        own = self._own(data["lines"])
        notes = [self._say("story.points", points=signed(own["points"]))] if own.get("points") else []
        if not own.get("place"):
            return _told(own.get("status") or "unplaced")
        if len(data["clubs"]) == 1:
            return _told("walkover", *notes)
        other = next(line for line in data["lines"] if line is not own)
        if data["match"] and other["place"]:
            phrase = "drew" if other["place"] == own["place"] else "beat" if own["place"] == 1 else "lost"
            score = f"{number(own['score'])}–{number(other['score'])}"
            return _told(phrase, *notes, rival=self._rival(data), score=score)
        if own["score"] is not None:
            notes.append(self._say("story.score", score=number(own["score"])))
        return _told("placed", *notes, place=self._words.place(own["place"]), n=len(data["lines"]))

    def _routed(self, data: Data) -> _Told:
        way = self._own(data["ways"])
        if way["onward"]:
            return _told("goes_on", onward=self._atlas.round(way["onward"]))
        return _told(
            "won_stage" if way["out"] == 1 and data["last"] else "went_out" if way["out"] else "stops"
        )

    def _adjusted(self, data: Data) -> _Told:
        return _told("adjusted", points=signed(data["points"]))

    def _finished(self, data: Data) -> _Told:
        return _told("finished", place=self._words.place(self._own(data["finishes"])["rank"]))

    def _granted(self, data: Data) -> _Told:
        grants = [grant for grant in data["grants"] if grant["club"] == self._club]
        items = [
            self._say(
                "story.grant_each"
                if one["roster"]
                else "story.grant_one"
                if one["member"]
                else "story.grant",
                amount=number(one["amount"]),
                item=self._words.term("item", one["item"]),
                member=one["member"],
            )
            for one in grants
        ]
        corrected = any(grant["amount"] < 0 for grant in grants)
        return _told("regranted" if corrected else "granted", items=self._words.listed(items))

    def _run_started(self, data: Data) -> _Told:
        return _told("run_started", player=data["owner"]["player"], run=self._run(data))

    def _run_ended(self, data: Data) -> _Told:
        outcome = self._words.term("state", data["outcome"])
        return _told("run_ended", outcome, player=data["owner"]["player"], run=self._run(data))

    def _run(self, data: Data) -> Markup:
        return Markup('<a href="{}">{}</a>').format(url("runs", data["run"]), data["run"])


# A word is a phrase that needs only the event's own island, round and season.
TELLERS: dict[str, str | Callable[[Story, Data], _Told]] = {
    "club.registered": "registered",
    "club.updated": "updated",
    "club.placed": "put",
    "club.moved": Story._moved,
    "club.members_changed": Story._members,
    "club.roster_picked": Story._picked,
    "club.disbanded": "disbanded",
    "club.signed_up": "signed_up",
    "club.withdrew": "withdrew",
    "club.points_adjusted": Story._adjusted,
    "island.clubs_seated": "seated",
    "island.clubs_finished": Story._finished,
    "round.rosters_locked": Story._locked,
    "round.clubs_routed": Story._routed,
    "battlefield.drawn": Story._drawn,
    "battlefield.result_recorded": Story._result,
    "battlefield.result_amended": Story._result,
    "battlefield.voided": "voided",
    "battlefield.replaced": "replaced",
    "battlefield.postponed": "postponed",
    "battlefield.figures_recorded": "ranked",
    "rewards.granted": Story._granted,
    "run.started": Story._run_started,
    "run.ended": Story._run_ended,
}
