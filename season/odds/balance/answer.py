"""What `balance` answers, and its picture: promotions climb the left side, and relegations fall down the right."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import sqrt
from typing import Literal

from season.odds.balance.rows import Flag, Flow, IslandBalance, Outset, Payout
from season.svg.elements import DOWN, FAINT_INK, INK, PAPER, UP, Element, document, shortened, text_width
from season.text.translator import Translator

ALARM = "#b42318"
_BOX_WIDTH, _BOX_HEIGHT, _ROW, _TOP, _LANE, _MARGIN = 370, 88, 110, 70, 46, 20
_SPARK, _LINE, _MOST_ITEMS = 90, 19, 12


@dataclass(frozen=True, slots=True)
class Balance:
    rules: str
    clubs: int
    seasons: int
    leagues: int
    islands: tuple[IslandBalance, ...]
    """Highest first."""
    flows: tuple[Flow, ...]
    rewards: tuple[Payout, ...]
    flags: tuple[Flag, ...]
    fallback: str | None
    """Why the real rules were looped over in place of the fast path, if they were."""
    outset: Outset | None = None
    sample: int | None = None
    """How many were played, with those who join, if they stand for more. The figures are scaled up."""
    words: dict[str, dict[str, str]] = field(default_factory=dict)
    """What the rulebook calls clubs, islands and battlefields."""

    def cost(self) -> dict[str, float]:
        """What is paid of each item in a season, on all islands, over the last third."""
        total = Counter[str]()
        for payout in self.rewards:
            total.update({payout.item: payout.amount})
        return dict(sorted(total.items()))

    def picture(self, *others: "Balance", language: Literal["en", "zh"] = "en") -> str:
        """The flow between islands as SVG, with any other reports beside it and arrows to one scale."""
        reports = (self, *others)
        words, panels, left = Translator(language, self.words), [], _MARGIN
        widest = max((flow.clubs for report in reports for flow in report.flows), default=1) or 1
        costs, floor = (
            [report.cost() for report in reports],
            _TOP + _ROW * max(len(r.islands) for r in reports),
        )
        # The items that differ most come first, and then the largest.
        amounts = {item: [cost.get(item, 0) for cost in costs] for cost in costs for item in cost}
        items = sorted(amounts, key=lambda i: (min(amounts[i]) / (max(amounts[i]) or 1), -max(amounts[i])))
        items = items[:_MOST_ITEMS]
        for report, cost in zip(reports, costs, strict=True):
            panel, inset, width = _panel(report, widest, words)
            bill = _bill(items, cost, None if report is self else costs[0], words)
            panel.add(Element("g", *bill, transform=f"translate({inset} {floor})") if items else None)
            panels.append(Element("g", panel, transform=f"translate({left} 0)"))
            left += width + _MARGIN
        height = floor + (_LINE * len(items) + 24 if items else 0) + 24
        note = words.say("picture.flow.legend")
        note += " " + words.say("picture.flow.sample", sample=self.sample) if self.sample else ""
        legend = Element("text", note, x=_MARGIN, y=height - 18, fill=FAINT_INK, font_size=12)
        width = max(left, text_width(note, 12) + 2 * _MARGIN)
        return document(width, height, words.say("picture.flow.title"), *panels, legend, language=language)


def _lanes(spans: list[tuple[int, int]]) -> dict[tuple[int, int], int]:
    """Each arrow in the nearest lane that is free along its length, the short ones first."""
    lanes: dict[tuple[int, int], int] = {}
    for span in sorted(spans, key=lambda span: abs(span[0] - span[1])):
        used = {lane for other, lane in lanes.items() if min(other) < max(span) and min(span) < max(other)}
        lanes[span] = min(set(range(1, len(used) + 2)) - used)
    return lanes


def _panel(report: Balance, widest: float, words: Translator) -> tuple[Element, int, int]:
    rows = {island.island: row for row, island in enumerate(report.islands)}
    flows = {(rows[f.from_], rows[f.to]): f.clubs for f in report.flows if f.to in rows}
    up, down = (_lanes([span for span in flows if (span[1] < span[0]) == rises]) for rises in (True, False))
    # A lane has room for four digits, and is widened for more.
    more = round(max(0, text_width(f"{widest:,.0f}", 14) - text_width("9,999", 14)))
    left, right = (max(lanes.values(), default=0) * (_LANE + more) + 40 + more for lanes in (up, down))
    about = words.say("picture.flow.about", clubs=report.clubs, seasons=report.seasons)
    if live := report.outset:
        about += " · " + words.say("picture.flow.live", joining=live.joining, leaving=live.leaving)
    panel = Element(
        "g",
        Element("text", shortened(report.rules, _BOX_WIDTH, 17), x=left, y=34, font_size=17, font_weight=600),
        Element("text", about, x=left, y=54, fill=FAINT_INK),
    )
    for lanes, edge, side in ((up, left, -1), (down, left + _BOX_WIDTH, 1)):
        for span, lane in lanes.items():
            thickness = 1.5 + 8 * sqrt(flows[span] / widest)
            panel.add(_arrow(span, lane, _LANE + more, edge, side, flows[span], thickness))
    for row, island in enumerate(report.islands):
        flags = [
            words.term("picture.flow", flag.kind) for flag in report.flags if flag.island == island.island
        ]
        name = island.name_zh if words.language == "zh" else island.name
        box = Element(
            "g", *_box(island, name, flags, words), transform=f"translate({left} {_TOP + row * _ROW})"
        )
        panel.add(box)
    return panel, left, left + _BOX_WIDTH + right


def _bill(
    items: list[str], cost: dict[str, float], beside: dict[str, float] | None, words: Translator
) -> Iterator[Element]:
    yield Element("text", words.say("picture.flow.cost"), x=12, y=6, font_weight=600)
    for row, item in enumerate(items, 1):
        y, amount = 6 + _LINE * row, cost.get(item, 0)
        yield Element("text", shortened(item, 150), x=12, y=y)
        yield Element("text", f"{amount:,.0f}", x=_BOX_WIDTH - 70, y=y, text_anchor="end")
        if beside and beside.get(item) and abs(change := amount / beside[item] - 1) >= 0.005:
            yield Element(
                "text", f"{change:+,.0%}", x=_BOX_WIDTH - 10, y=y, text_anchor="end", font_weight=600
            )


def _arrow(
    span: tuple[int, int], lane: int, apart: int, edge: int, side: int, clubs: float, thickness: float
) -> Element:
    colour, middle = UP if side < 0 else DOWN, _TOP + _BOX_HEIGHT // 2
    # A long arrow meets a box nearer its middle, so that it goes round the short ones.
    inset = max(0, 22 - 17 * (lane - 1))
    start, end = middle + span[0] * _ROW + side * inset, middle + span[1] * _ROW - side * max(inset, 6)
    out, bend, neck = edge + side * ((lane - 1) * apart + _LANE - 14), side * 12, edge + side * 13
    path = (
        f"M{edge} {start}H{out - bend}Q{out} {start} {out} {start + bend}"
        f"V{end - bend}Q{out} {end} {out - bend} {end}H{neck}"
    )
    half = round(thickness / 2 + 4, 1)
    label = Element(
        "text",
        f"{clubs:,.0f}" if clubs >= 10 else f"{clubs:.2g}",
        x=out + side * 9,
        y=(start + end) // 2 + 5,
        text_anchor="end" if side < 0 else "start",
        font_weight=600,
        fill=colour,
    )
    return Element(
        "g",
        Element("path", d=path, fill="none", stroke=colour, stroke_width=round(thickness, 1)),
        Element("path", d=f"M{edge + side} {end}L{neck} {end - half}V{end + half}Z", fill=colour),
        label,
    )


def _box(island: IslandBalance, name: str, flags: list[str], words: Translator) -> Iterator[Element]:
    room = _BOX_WIDTH - _SPARK - 30
    fill, stroke = ("#fef3f2", ALARM) if flags else ("#f3f6f9", "#c3ccd6")
    yield Element("rect", width=_BOX_WIDTH, height=_BOX_HEIGHT, rx=8, fill=fill, stroke=stroke)
    yield Element("text", shortened(name, room, 14), x=12, y=22, font_size=14, font_weight=600)
    size = words.say("picture.flow.size", clubs=island.clubs, peak=island.peak)
    if island.today is not None:
        size = words.say("picture.flow.course", today=island.today, clubs=island.clubs)
    yield Element("text", size, x=12, y=41)
    if island.lopsided is not None:
        yield Element("text", words.say("picture.flow.lopsided", share=island.lopsided), x=12, y=59)
    if flags:
        yield Element("text", ", ".join(flags), x=12, y=77, fill=ALARM, font_weight=600)
    elif island.bounce is not None:
        bounce = words.say("picture.flow.bounce", bounce=island.bounce)
        yield Element("text", bounce, x=12, y=77, fill=FAINT_INK)
    sizes = island.sizes if island.today is None else (island.today, *island.sizes)
    left, floor, most = _BOX_WIDTH - _SPARK - 10, _BOX_HEIGHT - 21, max(sizes) or 1
    sizes *= 2 if len(sizes) == 1 else 1
    points = (
        f"{left + _SPARK * at / (len(sizes) - 1):.1f},{floor - 40 * n / most:.1f}"
        for at, n in enumerate(sizes)
    )
    yield Element("rect", x=left, y=floor - 46, width=_SPARK, height=46, fill=PAPER)
    yield Element("polyline", points=" ".join(points), fill="none", stroke=INK, stroke_width=1.5)
