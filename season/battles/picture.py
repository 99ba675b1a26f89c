"""A battlefield's picture: who holds what, who marches where, and the scores."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import ceil, cos, sin, sqrt, tau

from domain.battle.hexmap import CORE, HexMap, Kind, grid_of
from season.battles.rows import BattleState, BuildingState, ClubState, MarchState
from season.svg.elements import FAINT_INK, INK, PAPER, Element, document, shortened, text_width
from season.svg.hex_marks import COLOURS, NEUTRAL, THEMES, hexagon, sign
from season.text.translator import Translator

CELL = 40
RADIUS = CELL / sqrt(3)
MARGIN, HEAD, ROW, PANEL = 16, 56, 27, 320
LEAST_BOARD = 460


def badges_of(state: BattleState) -> dict[str, tuple[str, str]]:
    """Each club's colour and number. They go by its city, so they last from the first picture to the last."""
    cities = grid_of(state.map.rows).cities
    clockwise = sorted(state.clubs, key=lambda club: cities.index(club.city))
    return {club.club: (COLOURS[n % len(COLOURS)], str(n + 1)) for n, club in enumerate(clockwise)}


def battle_picture(state: BattleState, language: str = "en", *, scores: bool = True) -> str:
    """The SVG of a state. Without `scores` it is the map alone, for a page that has its own table."""
    words = Translator(language)
    board, badges = _Board(state.map), badges_of(state)
    legend, bottom = _legend(words, board, players=True)
    panel, panel_bottom = _panel(state, badges, words, board.width + 2 * MARGIN) if scores else (None, 0)
    width = board.width + 2 * MARGIN + (PANEL + MARGIN if scores else 0)
    status = words.term("picture.battle", state.phase)
    if state.phase in ("fighting", "ended", "interrupted"):
        elapsed = int(min(state.at.timestamp(), state.ends.timestamp()) - state.starts.timestamp())
        status += f" · {elapsed // 60}:{elapsed % 60:02}"
    marches = {(p.club, p.march.path, p.march.progress): p.march for p in state.players if p.march}
    return document(
        width,
        max(bottom, panel_bottom) + MARGIN,
        f"{state.battlefield} · {status}",
        *_heading(state.battlefield, status, width),
        board.terrain(),
        *(board.holding(b, badges[b.owner][0]) for b in state.buildings if b.owner),
        *(board.march(march, badges[club][0]) for (club, _, _), march in marches.items()),
        *(_building(state, building, board, badges) for building in state.buildings),
        *_crowds(state, board, badges),
        legend,
        panel,
        language=language,
    )


def hexmap_picture(hexmap: HexMap, name: str, language: str = "en") -> str:
    """The SVG of an empty map, with each cell's name."""
    words = Translator(language)
    board = _Board(hexmap)
    legend, bottom = _legend(words, board, players=False)
    names = Element("g", font_size=9, text_anchor="middle", fill=FAINT_INK)
    for cell in board.grid.neighbours:
        x, y = board.at[cell]
        built = cell in board.grid.buildings or cell == board.grid.middle
        names.add(Element("text", cell, x=x, y=round(y + (21 if built else 3), 1)))
    width = board.width + 2 * MARGIN
    signs = (sign(kind, *board.at[building]) for building, kind in board.grid.buildings.items())
    parts = (*_heading(name, hexmap.theme, width), board.terrain(), *signs, names, legend)
    return document(width, bottom + MARGIN, name, *parts, language=language)


class _Board:
    """The map on paper."""

    def __init__(self, hexmap: HexMap) -> None:
        self.grid, self.theme = grid_of(hexmap.rows), THEMES.get(hexmap.theme, THEMES["salt"])
        xs, ys = zip(*self.grid.centres.values(), strict=True)
        span = (max(xs) - min(xs)) * CELL
        self.width = max(LEAST_BOARD, ceil(span + 1.5 * CELL))
        self.height = ceil((max(ys) - min(ys) + 1.6) * CELL)
        left, top = MARGIN + (self.width - span) / 2, HEAD + 0.8 * CELL
        self.at = {
            cell: (round(left + (x - min(xs)) * CELL, 1), round(top + (y - min(ys)) * CELL, 1))
            for cell, (x, y) in self.grid.centres.items()
        }
        self.at[CORE] = self.at[self.grid.middle]

    def terrain(self) -> Element:
        theme = self.theme
        ground = Element("g", fill=theme.ground, stroke=theme.line)
        ornaments = Element("g", fill="none", stroke=PAPER, stroke_opacity=0.7, stroke_linejoin="round")
        for cell in self.grid.centres:
            x, y = self.at[cell]
            if cell in self.grid.neighbours:
                fill = "#ffe9a8" if cell in self.grid.core else None
                ground.add(hexagon(x, y, RADIUS, fill=fill, data_cell=cell).add(Element("title", cell)))
            else:
                ground.add(hexagon(x, y, RADIUS, fill=theme.blocked))
                ornaments.add(Element("path", d=theme.ornament, transform=f"translate({x} {y})"))
        paper = Element("rect", x=MARGIN, y=HEAD, width=self.width, height=self.height, rx=10)
        return Element("g", paper, ground, ornaments, fill=theme.backdrop)

    def holding(self, building: BuildingState, colour: str) -> Element:
        cells = self.grid.core if building.building == CORE else (building.building,)
        tiles = (hexagon(*self.at[cell], RADIUS - 1) for cell in cells)
        return Element("g", *tiles, fill=colour, fill_opacity=0.3, stroke=colour, stroke_opacity=0.6)

    def march(self, march: MarchState, colour: str) -> Element:
        """An arrowhead where the player is, and the way still to go."""
        steps = march.progress * (len(march.path) - 1)
        behind = min(int(steps), len(march.path) - 2)
        (from_x, from_y), *ahead = (self.at[cell] for cell in march.path[behind:])
        dx, dy = ahead[0][0] - from_x, ahead[0][1] - from_y
        x, y = round(from_x + dx * (steps - behind), 1), round(from_y + dy * (steps - behind), 1)
        way = " ".join(f"{px},{py}" for px, py in ((x, y), *ahead))
        turned = f"matrix({dx / CELL:.2f} {dy / CELL:.2f} {-dy / CELL:.2f} {dx / CELL:.2f} {x} {y})"
        return Element("g", *_arrow(way, turned, colour), data_march=march.path[-1])


def _arrow(way: str, transform: str, colour: str) -> Iterator[Element]:
    yield Element(
        "polyline", points=way, fill="none", stroke=colour, stroke_opacity=0.5, stroke_dasharray="4 3"
    )
    yield Element("path", d="M7 0L-5-5L-2 0L-5 5Z", transform=transform, fill=colour, stroke=PAPER)


def _heading(title: str, status: str, width: int) -> Iterator[Element]:
    yield Element(
        "text", shortened(title, width - 2 * MARGIN, 17), x=MARGIN, y=26, font_size=17, font_weight=700
    )
    yield Element("text", shortened(status, width - 2 * MARGIN), x=MARGIN, y=45, fill=FAINT_INK)


Badges = dict[str, tuple[str, str]]
"""Each club's colour and number."""


def _building(state: BattleState, building: BuildingState, board: _Board, badges: Badges) -> Element:
    x, y = board.at[building.building]
    holder = next((f" · {club.name}" for club in state.clubs if club.club == building.owner), "")
    health = f"{building.hit_points}/{building.full_hit_points}"
    group = Element(
        "g",
        Element("title", f"{building.building} · {health}{holder}"),
        sign(building.kind, x, y, *(badges[building.owner] if building.owner else (NEUTRAL, ""))),
        data_building=building.building,
        data_owner=building.owner,
    )
    if building.hit_points < building.full_hit_points:
        left = round(22 * building.hit_points / building.full_hit_points, 1)
        group.add(
            Element(
                "rect",
                x=x - 11,
                y=round(y + 12, 1),
                width=22,
                height=4,
                fill=PAPER,
                stroke=INK,
                stroke_width=0.6,
            ),
            Element("rect", x=x - 11, y=round(y + 12, 1), width=left, height=4, fill="#e53935"),
        )
    return group


def _crowds(state: BattleState, board: _Board, badges: Badges) -> Iterator[Element]:
    """Round each cell, a dot for each club that stands there: the larger, the more players."""
    crowds: dict[str, Counter[str]] = defaultdict(Counter)
    for player in state.players:
        if player.cell:
            crowds[player.cell][player.club] += 1
    for cell, clubs in crowds.items():
        for n, (club, count) in enumerate(clubs.most_common()):
            angle = tau * (n / max(6, len(clubs)) - 1 / 12)
            x, y = board.at[cell][0] + 17 * cos(angle), board.at[cell][1] + 17 * sin(angle)
            yield _dot(round(x, 1), round(y, 1), count, badges[club][0])


def _dot(x: float, y: float, count: int, colour: str) -> Element:
    dot = Element("g", Element("circle", cx=x, cy=y, r=4 if count == 1 else 6.5, fill=colour, stroke=PAPER))
    if count > 1:
        dot.add(
            Element("text", str(count), x=x, y=round(y + 3, 1), font_size=8, text_anchor="middle", fill=PAPER)
        )
    return dot


def _panel(state: BattleState, badges: Badges, words: Translator, left: int) -> tuple[Element, int]:
    def row(y: int, rank: str, club: str, name: str, detail: str, score: int) -> Iterator[Element]:
        colour, number = badges[club]
        yield Element("text", rank, x=left + 16, y=y, text_anchor="end", fill=FAINT_INK)
        yield Element("rect", x=left + 24, y=y - 14, width=22, height=19, rx=4, fill=colour)
        yield Element("text", number, x=left + 35, y=y, text_anchor="middle", font_size=11, fill=PAPER)
        yield Element("text", shortened(name, PANEL - 122 - text_width(detail)), x=left + 54, y=y)
        yield Element("text", detail, x=left + PANEL - 62, y=y, text_anchor="end", fill=FAINT_INK)
        yield Element("text", f"{score:,}", x=left + PANEL, y=y, text_anchor="end", font_weight=700)

    def head(y: int, first: str, second: str) -> Iterator[Element]:
        look: dict[str, str | float | None] = {"y": y, "font_size": 12, "fill": FAINT_INK}
        yield Element("text", words.term("picture.battle", first), x=left, **look)
        yield Element(
            "text", words.term("picture.battle", second), x=left + PANEL - 62, text_anchor="end", **look
        )
        yield Element("text", words.say("picture.battle.score"), x=left + PANEL, text_anchor="end", **look)
        yield Element("path", d=f"M{left} {y + 7}h{PANEL}", stroke="#d5dae1")

    y = HEAD + 12
    panel = Element("g", *head(y, "club", "held"), data_scores="")
    for club in state.clubs:
        y += ROW
        panel.add(*row(y, str(club.place or "–"), club.club, club.name, _held(club, words), club.score))
    if best := [player for player in state.players[:5] if player.score]:
        y += 2 * ROW
        panel.add(*head(y, "best", "figures"))
    for rank, player in enumerate(best, 1):
        y += ROW
        figures = f"{player.kills} / {player.deaths}"
        panel.add(*row(y, str(rank), player.club, player.name, figures, player.score))
    return panel, y


def _held(club: ClubState, words: Translator) -> str:
    if not club.players:
        return words.say("picture.battle.absent")
    return words.say("picture.battle.out") if club.out else str(club.buildings)


def _legend(words: Translator, board: _Board, *, players: bool) -> tuple[Element, int]:
    kinds: dict[str, Kind] = {"city": "city", "tower": "tower", "resource": "resource_2", "core": "core"}
    samples = {key: sign(kind, 0, 0) for key, kind in kinds.items()}
    if players:
        samples["standing"] = _dot(0, 0, 3, FAINT_INK)
        samples["march"] = Element("g", *_arrow("-8,0 14,0", "translate(-8 0)", FAINT_INK))
    legend, x, y = Element("g", font_size=12), 0, HEAD + board.height + 26
    for key, sample in samples.items():
        needed = 52 + text_width(words.term("picture.battle", key), 12)
        if x + needed > board.width:
            x, y = 0, y + 36
        label = Element("text", words.term("picture.battle", key), x=22, y=4)
        legend.add(Element("g", sample, label, transform=f"translate({MARGIN + 17 + x} {y})"))
        x += needed
    return legend, y + 10
