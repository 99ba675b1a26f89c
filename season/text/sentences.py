"""The events whose sentence depends on their data. A rule chooses the message, and works out what it shows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from season.text.plain import number, signed
from season.text.translator import Translator

Choice = tuple[str, tuple[str, ...], dict[str, object]]
RESULTS = ("battlefield.result_recorded", "battlefield.result_amended")


def choice(phrase: str = "", /, *notes: str, **values: object) -> Choice:
    """Without a phrase, the message is that of the event's type."""
    return phrase, notes, values


@dataclass(frozen=True, slots=True)
class Telling:
    """An event's data, and whom it is told of."""

    data: Mapping[str, Any]
    club: str | None
    words: Translator
    name: Callable[[str, str, Mapping[str, Any]], str]

    def __getitem__(self, field: str) -> Any:
        return self.data[field]

    def own(self, field: str) -> Any:
        """The club's item of a list."""
        return next((item for item in self[field] if item["club"] == self.club), {})

    def part(self, key: str, /, **values: object) -> str:
        return self.words.say(f"history.part.{key}", **values)

    def rival(self) -> str:
        return self.name("club", next(club for club in self["clubs"] if club != self.club), self.data)


def _members(event: Telling) -> Choice:
    kinds = (kind for kind in ("joined", "updated", "left") if event[kind])
    return choice(changes=event.words.listed(event.part(f"members_{k}", n=len(event[k])) for k in kinds))


def _seeded(event: Telling) -> Choice:
    seed = event.part("seed", seed=event["seed"]) if event["seed"] else event.part("no_seed")
    group = [event.part("group", group=event["group"])] if event["group"] else []
    return choice(seeding=event.words.listed([seed, *group]))


def _merged(event: Telling) -> Choice:
    phrase, other = ("took_in", "club") if event.club == event["into"] else ("merged", "into")
    return choice(phrase, other=event.name("club", event[other], event.data))


def _entered(event: Telling) -> Choice:
    by_order = event.own("entries").get("standing_order")
    return choice("entered_by_order" if by_order else "entered_frozen" if event["frozen"] else "entered")


def _drawn(event: Telling) -> Choice:
    clubs = event["clubs"]
    if not (event["match"] and len(clubs) == 2):
        return choice("drawn" if event.club else "", n=len(clubs))
    if event.club:
        return choice("drawn_against", rival=event.rival())
    return choice("match_drawn", home=clubs[0], away=clubs[1])


def _result(event: Telling) -> Choice:
    own = event.own("lines")
    if not own.get("place"):
        return choice(own.get("status") or "unplaced")
    notes = [event.part("points", points=signed(own["points"]))] if own["points"] else []
    if len(event["clubs"]) == 1:
        return choice("walkover", *notes)
    other = next(line for line in event["lines"] if line is not own)
    if event["match"] and other["place"]:
        phrase = "drew" if other["place"] == own["place"] else "beat" if own["place"] == 1 else "lost"
        score = f"{number(own['score'])}–{number(other['score'])}"
        if own.get("penalties") is not None:
            phrase = "drew" if own["score"] == other["score"] else phrase
            notes.insert(0, event.part("penalties", score=f"{own['penalties']}–{other['penalties']}"))
        elif own.get("extra_time"):
            notes.insert(0, event.part("extra_time"))
        return choice(phrase, *notes, rival=event.rival(), score=score)
    if own["score"] is not None:
        notes.append(event.part("score", score=number(own["score"])))
    return choice("placed", *notes, place=event.words.place(own["place"]), n=len(event["lines"]))


def _routed(event: Telling) -> Choice:
    own = event.own("ways")
    if own["onward"]:
        return choice("goes_on", onward=event.name("round", own["onward"], event.data))
    return choice("won_stage" if own["out"] == 1 and event["last"] else "went_out" if own["out"] else "stops")


def _granted(event: Telling) -> Choice:
    grants = [grant for grant in event["grants"] if grant["club"] == event.club]
    items = (
        event.part(
            "grant_each" if one["roster"] else "grant_one" if one["member"] else "grant",
            amount=number(one["amount"]),
            item=event.words.term("item", one["item"]),
            member=one["member"],
        )
        for one in grants
    )
    corrected = any(grant["amount"] < 0 for grant in grants)
    return choice("regranted" if corrected else "granted", items=event.words.listed(items))


def _scored(event: Telling) -> Choice:
    own = [score for club, score in zip(event["clubs"], event["scores"], strict=True) if club == event.club]
    return choice("scored", scores=event.words.listed(map(number, own)))


def _cohort_finished(event: Telling) -> Choice:
    if event.club not in event["clubs"]:
        return choice(n=len(event["clubs"]))
    to = event.own("moves").get("to", event["island"])
    values = {"place": event.words.place(event["clubs"].index(event.club) + 1), "n": len(event["clubs"])}
    if to == event["island"]:
        return choice("in_cohort", **values)
    return choice("moved_from_cohort", **values, to=event.name("island", to, event.data))


def _idle(event: Telling) -> Choice:
    return choice(n=len(event["clubs"]), to=event.name("island", event["to"], event.data))


def _battle_started(event: Telling) -> Choice:
    wave = event["battle"]["wave"]
    return choice("wave", **wave) if wave and wave["boss_health"] is None else choice()


def _battle_reported(event: Telling) -> Choice:
    result = event["result"]
    foes = event.words.tallied("runs.name", result["foes"]) or event.part("foes")
    return choice("won_battle" if result["won"] else "lost_battle", **result | {"foes": foes})


def _hero_changed(event: Telling) -> Choice:
    changes = [event.part(f"hero.{name}", amount=signed(by)) for name, by in event["change"].items() if by]
    return choice("" if changes else "hero_unchanged", changes=event.words.listed(changes))


def _token(event: Telling) -> Choice:
    return choice(token=event.words.term("runs.name", event["token"]))


def _adopted(event: Telling, parts: str) -> Choice:
    return choice(names=event.words.listed(event.words.term("runs.name", it["id"]) for it in event[parts]))


def _room_cleared(event: Telling) -> Choice:
    chests = event["chests"]
    return choice("chests" if chests else "", chests=len(chests), gold=sum(c["gold"] for c in chests))


FOR_A_CLUB: dict[str, Callable[[Telling], Choice]] = {
    "club.moved": lambda e: choice("promoted" if e["up"] else "relegated"),
    "club.merged": _merged,
    "club.seeded": _seeded,
    "club.members_changed": _members,
    "club.roster_picked": lambda e: choice("picked" if e["members"] else "strongest", n=len(e["members"])),
    "club.roster_set": lambda e: choice("" if e["current"] else "roster_short", n=len(e["members"])),
    "island.clubs_finished": lambda e: choice("finished", place=e.words.place(e.own("finishes")["rank"])),
    "round.rosters_locked": _entered,
    "round.clubs_routed": _routed,
    **dict.fromkeys(RESULTS, _result),
    "rewards.granted": _granted,
    "scores.taken": _scored,
    "cohort.finished": _cohort_finished,
    "club.members_benched": lambda e: choice(
        "benched" if e["members"] else "none_benched", n=len(e["members"])
    ),
}
FOR_ANYONE: dict[str, Callable[[Telling], Choice]] = {
    "league.created": lambda e: choice("created_manual" if e["manual_clock"] else ""),
    "league.levels_adopted": lambda e: _adopted(e, "levels"),
    "league.pack_adopted": lambda e: _adopted(e, "stages"),
    "island.planned": lambda e: choice(n=len(e["rounds"])),
    "island.clubs_seated": lambda e: choice(n=len(e["seats"])),
    "island.lots_drawn": lambda e: choice(
        order=e.words.listed([e.name("club", c, e.data) for c in e["clubs"]])
    ),
    "island.clubs_finished": lambda e: choice(first=e["finishes"][0]["rank"], last=e["finishes"][-1]["rank"]),
    "round.rosters_locked": lambda e: choice("rosters_frozen" if e["frozen"] else "", n=len(e["entries"])),
    "round.locked": lambda e: choice(n=e["entrants"]),
    "round.drawn": lambda e: choice(n=e["battlefields"]),
    "round.rewound": lambda e: choice("to_draw_again" if e["to"] == "locked" else ""),
    "round.clubs_routed": lambda e: choice(
        sent=sum(bool(way["onward"]) for way in e["ways"]), out=sum(bool(way["out"]) for way in e["ways"])
    ),
    "battlefield.drawn": _drawn,
    "clubs.registered": lambda e: choice(n=len(e["clubs"])),
    "scores.taken": lambda e: choice(n=len(e["clubs"])),
    "scores.taken_back": lambda e: choice(n=len(e["numbers"])),
    "cohort.finished": lambda e: choice(n=len(e["clubs"])),
    "island.idle_moved": _idle,
    "battlefield.listed": lambda e: choice(
        "" if e["starts"] else "match_undated", home=e["clubs"][0], away=e["clubs"][-1]
    ),
    "rewards.granted": lambda e: choice(n=len(e["grants"])),
    "rewards.withheld": lambda e: choice(n=len(e["members"]) + len(e["clubs"])),
    "grant.made": lambda e: choice(item=e.words.term("item", e["item"]), amount=number(e["amount"])),
    "battle.ejected": lambda e: choice(n=len(e["members"])),
    "run.ended": lambda e: choice("", e.words.term("state", e["outcome"])),
    "run.battle_started": _battle_started,
    "run.battle_reported": _battle_reported,
    "run.hero_changed": _hero_changed,
    "run.tokens_offered": lambda e: choice("" if e["tokens"] else "empty_pool"),
    "run.token_taken": _token,
    "run.token_bought": _token,
    "run.level_ended": lambda e: choice("level_won" if e["result"] == "won" else ""),
    "dungeon.room_cleared": _room_cleared,
}
