"""The rows that requests carry. They reach the league as rows, never as text that it could take for a path."""

from collections.abc import Callable, Sequence
from dataclasses import MISSING, fields
from decimal import Decimal
from typing import Any, TypeVar, get_type_hints

from pydantic import create_model

from season import ClubInput, FigureInput, MemberInput, ResultInput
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


class FigureLine(_fields_of(FigureInput)):  # type: ignore[misc]
    """One member's figures. Without a score, the rulebook works one out."""


def as_inputs(kind: Callable[..., T], lines: Sequence[Body], field: str = "items") -> list[T]:
    return [kind(**vars(line), where=f"{field}[{index}]") for index, line in enumerate(lines)]
