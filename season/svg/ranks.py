"""Ranks through a season: a line for each club, which ends at its name."""

from collections.abc import Sequence
from dataclasses import dataclass

from season.svg.elements import FAINT_INK, INK, Element, document, shortened, text_width

_ROW, _TOP, _LEFT, _NAMES, _WIDEST, _LEAST_STEP = 24, 40, 40, 210, 860, 6
_COLOURS = ("#b23a34", "#1c64ad", "#27743f", "#7a3fa6", "#ad5410", "#0c7480", "#ad2f68", "#44509e", "#756414")


@dataclass(frozen=True, slots=True)
class Course:
    name: str
    ranks: Sequence[int]
    """One for each heading."""
    marked: bool = False


def ranks_picture(
    title: str, headings: Sequence[str], courses: Sequence[Course], language: str = "en"
) -> str:
    """`courses` are in the order of the last table. Ranks below the number of them share a last row."""
    count, steps = len(courses), max(1, len(headings) - 1)
    deeper = any(rank > count for course in courses for rank in course.ranks)
    step = max(_LEAST_STEP, min(100, _WIDEST // steps))
    right, bottom = _LEFT + step * steps, _TOP + _ROW * (count + deeper - 1)

    def y(rank: int) -> int:
        return _TOP + _ROW * (min(rank, count + 1) - 1)

    grid = Element("g", fill=FAINT_INK, font_size=11, text_anchor="middle")
    for rank in range(1, count + deeper + 1):
        grid.add(
            Element("path", d=f"M{_LEFT} {y(rank)}H{right}", stroke="#eceff3"),
            Element("text", f"{rank}+" if rank > count else str(rank), x=_LEFT - 22, y=y(rank) + 4),
        )
    every = -(-(8 * max(map(len, headings)) + 8) // step)
    for at in range(len(headings) - 1, -1, -every):
        grid.add(Element("text", headings[at], x=right - step * (len(headings) - 1 - at), y=_TOP - 20))
    any_marked, lines = any(course.marked for course in courses), []
    for row, course in enumerate(courses):
        colour, faint = _COLOURS[row % len(_COLOURS)], any_marked and not course.marked
        points = [(right - step * back, y(rank)) for back, rank in enumerate(reversed(course.ranks))]
        # Clubs that share the last rank each have a row for the name.
        named = _TOP + _ROW * row
        line = Element(
            "g",
            Element("title", course.name),
            Element(
                "polyline",
                points=" ".join(f"{x},{y_}" for x, y_ in [(right + 14, named), *points]),
                fill="none",
                stroke=colour,
                stroke_width=4 if course.marked else 1.75,
                stroke_linejoin="round",
                opacity=0.2 if faint else 1 if course.marked else 0.7,
            ),
            *(Element("circle", cx=x, cy=y_, r=4, fill=colour) for x, y_ in points if course.marked),
            Element(
                "text",
                shortened(f"{course.ranks[-1]}. {course.name}", _NAMES - 26),
                x=right + 20,
                y=named + 4,
                fill=INK if course.marked else FAINT_INK if faint else colour,
                font_weight=700 if course.marked else None,
            ),
            class_="course",
        )
        lines.append((course.marked, line))
    drawn = (line for _, line in sorted(lines, key=lambda pair: pair[0]))
    # A phone shows the right end, so no more of it is kept for names than they need.
    names = max(text_width(f"{course.ranks[-1]}. {course.name}") for course in courses) + 32
    return document(right + min(names, _NAMES), bottom + 20, title, grid, *drawn, language=language)
