"""A run in words and characters, for a terminal. It is made from the player's view and feed alone."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.table import Table
from rich.text import Text

from domain.runs.fog import MapView, NodeView
from domain.runs.view import Offer, OpenMove, RunView
from season.runs.pictures import cell_of
from season.runs.rows import RunEventRow
from season.runs.words import Words

# A column of nodes takes about this many characters.
COLUMN_WIDTH = 15
_LOOKS = {
    "current": ("@", "bold yellow reverse"),
    "next": (">", "bold bright_yellow"),
    "passed": (".", "yellow dim"),
}


def tell(events: Sequence[RunEventRow], words: Words) -> Iterator[str]:
    for event, following in zip_longest(events, events[1:]):
        if following and following.type == "dungeon.reinforcements_came" and "result" in event.data:
            yield words.say("won-phase", **event.data["result"])
        elif line := _line(event, words):
            yield line


def _line(event: RunEventRow, words: Words) -> str | None:
    """None for an event that the next screen shows anyway."""
    topic, data = event.type, event.data
    match topic:
        case "run.battle_started" if (wave := data["battle"]["wave"]) and wave["boss_health"] is None:
            return words.say("wave", **wave)
        case "run.battle_reported":
            result = data["result"]
            foes = words.names(result["foes"]) or words.say("the-foes")
            return words.say("won-battle" if result["won"] else "lost-battle", **result | {"foes": foes})
        case "run.token_taken" | "run.token_bought":
            return words.say(topic, token=words.name(data["token"]))
        case "run.tokens_offered" if not data["tokens"]:
            return words.say("empty-pool")
        case "run.level_ended" if data["result"] == "won":
            return words.say("level-won", **data)
        case "dungeon.room_cleared" if data["chests"]:
            return words.say(
                "chests", chests=len(data["chests"]), gold=sum(c["gold"] for c in data["chests"])
            )
        case "run.level_started" | "run.healed" | "dungeon.room_sealed" | "dungeon.room_cleared":
            return words.say(topic, **data)
        case "dungeon.reinforcements_came" | "dungeon.time_warned":
            return words.say(topic)
    return None


def status(view: RunView, words: Words) -> Iterator[str]:
    yield words.say("hero", **dict(view.hero))
    if view.inventory:
        yield words.say("carrying", items=words.names(view.inventory))
    if view.summary:
        yield words.say(f"end.{view.outcome}")
        yield words.say("summary", **dict(view.summary))
    elif view.site:
        yield words.say("until", time=view.site.deadline.strftime("%H:%M %Z"))
    for offer in view.offer:
        if offer.price and offer.price > view.hero.gold:
            yield words.say("too-dear", what=f"{_ware(offer, words)}, {offer.price}")
    if view.phase in ("battle", "clearing"):
        yield words.say("waiting")


def describe(move: OpenMove, view: RunView, words: Words) -> str:
    match move.step:
        case "choose":
            node = next(node for node in view.map.nodes if node.node == move.target)
            text = words.say("move.choose", target=_label(node, words))
            return text + words.say("cleared") * (node.state == "passed")
        case "take" | "buy":
            offer = next(offer for offer in view.offer if offer.token == move.target)
            return words.say(f"move.{move.step}", target=_ware(offer, words), price=offer.price)
        case "confirm" if view.phase == "shop":
            return words.say("move.leave-shop")
        case _:
            return words.say(f"move.{move.step}", price=view.refresh_price)


def chart(view: MapView, words: Words, width: int) -> Table:
    """A dungeon's rooms as they lie, or a level by depth from the player's on: as many as fit the width."""
    here = next((node for node in view.nodes if node.state == "current"), None)
    places = {node.node: cell_of(node)[1] if view.kind == "dungeon" else node.depth for node in view.nodes}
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


def _cell(node: NodeView, words: Words) -> Text:
    sign, style = _LOOKS.get(node.state, (" ", "magenta" if node.boss else "" if node.type else "dim"))
    return Text.assemble((f"{sign}{_label(node, words)}", style))


def _label(node: NodeView, words: Words) -> str:
    return f"{node.node} {words.name(node.boss or node.type or '?')}"


def _ware(offer: Offer, words: Words) -> str:
    effects = (words.say(f"effect.{name}", n=amount) for name, amount in offer.effect if amount)
    return f"{words.name(offer.token)} ({words.say('comma').join(effects)})"
