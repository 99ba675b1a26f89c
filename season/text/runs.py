"""A run in words and characters, for a terminal. It is made from the player's view and feed alone."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from rich.table import Table
from rich.text import Text

from domain.runs.fog import MapView, NodeView, cell_of
from domain.runs.view import Offer, OpenMove, RunView
from season.text.narrator import Narrator
from season.text.translator import Translator

# A column of nodes takes about this many characters.
COLUMN_WIDTH = 15
_NEWS = {
    *("wave", "won_battle", "lost_battle", "empty_pool", "level_won", "chests", "dungeon.altar_activated"),
    *(
        "run.level_started",
        "run.healed",
        "run.hero_changed",
        "hero_unchanged",
        "run.token_taken",
        "run.token_bought",
    ),
    *("dungeon.room_sealed", "dungeon.room_cleared", "dungeon.reinforcements_came", "dungeon.time_warned"),
}
_LOOKS = {
    "current": ("@", "bold yellow reverse"),
    "next": (">", "bold bright_yellow"),
    "passed": (".", "yellow dim"),
}


def news(events: Sequence[tuple[str, Mapping[str, Any]]], words: Translator) -> Iterator[str]:
    """What the events, each a type and its data, tell that the next screen does not show anyway."""
    for (kind, data), following in zip_longest(events, events[1:]):
        if following and following[0] == "dungeon.reinforcements_came" and "result" in data:
            yield words.say("history.won_phase", **data["result"])
        elif (told := Narrator(words).tell(kind, data)).phrase in _NEWS:
            yield told.text


def status(view: RunView, words: Translator) -> Iterator[str]:
    yield words.say("runs.hero", **dict(view.hero))
    if view.inventory:
        yield words.say("runs.carrying", items=words.tallied("runs.name", view.inventory))
    if view.summary:
        yield words.say(f"runs.end.{view.outcome}")
        yield words.say("runs.summary", **dict(view.summary))
    elif view.site:
        yield words.say("runs.until", time=view.site.deadline.strftime("%H:%M %Z"))
        if view.site.altar:
            yield words.say("runs.altar", room=view.site.altar)
    for offer in view.offer:
        if offer.price and offer.price > view.hero.gold:
            yield words.say("runs.too-dear", what=f"{_ware(offer, words)}, {offer.price}")
    if view.phase in ("battle", "clearing"):
        yield words.say("runs.waiting")


def describe(move: OpenMove, view: RunView, words: Translator) -> str:
    match move.step:
        case "choose":
            node = next(node for node in view.map.nodes if node.node == move.target)
            text = words.say("runs.move.choose", target=_label(node, words))
            return text + words.say("runs.cleared") * (node.state == "passed")
        case "take" | "buy":
            offer = next(offer for offer in view.offer if offer.token == move.target)
            return words.say(f"runs.move.{move.step}", target=_ware(offer, words), price=offer.price)
        case "confirm" if view.phase == "shop":
            return words.say("runs.move.leave-shop")
        case _:
            return words.say(f"runs.move.{move.step}", price=view.refresh_price)


def chart(view: MapView, words: Translator, width: int) -> Table:
    """A dungeon's rooms as they lie, or a level by depth from the player's on: as many as fit the width."""
    here = next((node for node in view.nodes if node.state == "current"), None)
    places = {
        node.node: cell_of(node.node)[1] if view.kind == "dungeon" else node.depth for node in view.nodes
    }
    fit = max(2, width // COLUMN_WIDTH - (view.kind != "dungeon"))
    own = places[here.node] if here else 0
    first = max(0, min(own - (fit // 2 if view.kind == "dungeon" else 0), max(places.values()) + 1 - fit))
    onward: dict[str, list[str]] = {}
    for edge in view.edges:
        onward.setdefault(edge.source, []).append(edge.target)
    columns: dict[int, list[Text]] = {}
    for node in view.nodes:
        if first <= places[node.node] < first + fit:
            cell = _cell(node, words)
            if view.kind != "dungeon" and node.node in onward:
                cell.append(f"\n  → {' '.join(onward[node.node])}", "dim")
            columns.setdefault(places[node.node], []).append(cell)
    if view.kind != "dungeon":
        # Bosses and the ways on always show, however far off they lie.
        always = (node for node in view.nodes if node.boss or node.state == "next")
        beyond = (node for node in always if not first <= node.depth < first + fit)
        columns[first + fit] = [Text.assemble("…", _cell(node, words)) for node in beyond]
    table = Table.grid(padding=(0, 2))
    for row in zip_longest(*(columns[place] for place in sorted(columns)), fillvalue=Text()):
        table.add_row(*row)
    return table


def _cell(node: NodeView, words: Translator) -> Text:
    sign, style = _LOOKS.get(node.state, (" ", "magenta" if node.boss else "" if node.type else "dim"))
    return Text.assemble((f"{sign}{_label(node, words)}", style))


def _label(node: NodeView, words: Translator) -> str:
    return f"{node.node} {words.term('runs.name', node.boss or node.type or '?')}"


def _ware(offer: Offer, words: Translator) -> str:
    effects = (words.say(f"runs.effect.{name}", amount=amount) for name, amount in offer.effect if amount)
    return f"{words.term('runs.name', offer.token)} ({words.listed(effects)})"
