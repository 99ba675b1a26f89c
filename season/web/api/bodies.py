"""The rows that requests carry. They reach the league as rows, never as text that it could take for a path."""

from collections.abc import Callable, Sequence
from dataclasses import MISSING, fields
from decimal import Decimal
from typing import Annotated, Any, TypeVar, get_type_hints

from pydantic import Discriminator, Tag, create_model

from season import ClubInput, FigureInput, MatchInput, MemberInput, ResultInput
from season.web.routing import Body

T = TypeVar("T")
# A float holds the 15 digits that an amount may have.
Number = float
_IN_JSON: dict[object, object] = {Decimal | int | float: Number, Decimal | int | float | None: Number | None}


def _fields_of(row: type[Any]) -> type[Body]:
    types = {name: _IN_JSON.get(hint, hint) for name, hint in get_type_hints(row).items()}
    found: dict[str, Any] = {
        one.name: (types[one.name], ... if one.default is MISSING else one.default)
        for one in fields(row)
        if one.name != "where"
    }
    return create_model(row.__name__, __base__=Body, **found)


class ClubLine(_fields_of(ClubInput)):  # type: ignore[misc]
    """A detail that is left out stays as it is."""


class MemberLine(_fields_of(MemberInput)):  # type: ignore[misc]
    """A detail that is left out stays as it is."""


class ResultLine(_fields_of(ResultInput)):  # type: ignore[misc]
    pass


class MatchLine(_fields_of(MatchInput)):  # type: ignore[misc]
    """A whole match, which is found by its two clubs. Scores include extra time, and leave out a shoot-out."""

    home_score: Number | None = None
    away_score: Number | None = None


def _kind_of(line: object) -> str:
    keys = line if isinstance(line, dict) else getattr(line, "__dict__", ())
    return "<match>" if "home" in keys or "away" in keys else "<line>"


Result = Annotated[
    Annotated[ResultLine, Tag("<line>")] | Annotated[MatchLine, Tag("<match>")], Discriminator(_kind_of)
]


class FigureLine(_fields_of(FigureInput)):  # type: ignore[misc]
    """One member's figures. Without a score, the rulebook works one out."""


def as_inputs(kind: Callable[..., T], lines: Sequence[Body], field: str = "items") -> list[T]:
    return [kind(**vars(line), where=f"{field}[{index}]") for index, line in enumerate(lines)]


def as_results(lines: Sequence[Body]) -> list[ResultInput | MatchInput]:
    kinds = (MatchInput if isinstance(line, MatchLine) else ResultInput for line in lines)
    return [kind(**vars(lines[index]), where=f"items[{index}]") for index, kind in enumerate(kinds)]
