"""The kinds of value that a rulebook's keys take, each with its limits."""

import re
from collections.abc import Callable
from datetime import date, datetime, time
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, StrictInt

from domain.errors import did_you_mean
from domain.league import notation
from domain.league.draw_rules import FOR_BATTLEFIELDS
from domain.league.tie_breaks import TIE_BREAKS
from domain.phrases import phrase
from domain.plugins import NAME


def _written_as(read: Callable[[str], object]) -> AfterValidator:
    def check(text: str) -> str:
        read(text)
        return text

    return AfterValidator(check)


def _named(*known: str) -> AfterValidator:
    """One of ours, or any name that a plug-in can have: a stored rulebook must open without it."""

    def check(name: str) -> str:
        if name in known or re.fullmatch(NAME, name):
            return name
        raise ValueError(
            phrase(
                "there is no {name!r:.60}{hint}; give one of {known}, or a plug-in such as 'studio.rule'",
                name=name,
                hint=did_you_mean(name, known),
                known=", ".join(known),
            )
        )

    return AfterValidator(check)


def _size(value: object) -> int | str:
    if isinstance(value, str):
        if value.isdigit():
            raise ValueError(
                phrase('write a count without quotes, as {value}, or a share as "{value}%"', value=value)
            )
        notation.share(value)
        return value
    if type(value) is not int or value < 1:
        raise ValueError(phrase('{value!r} is neither a count from 1 nor a share such as "25%"', value=value))
    return value


def midnight(value: object) -> object:
    return datetime.combine(value, time()) if type(value) is date else value


Id = Annotated[str, Field(pattern=r"^\w[\w-]*$", max_length=40)]
Label = Annotated[str, Field(pattern=r"^[^\x00-\x1f\x7f-\x9f]+$", max_length=200)]
Word = Annotated[str, _written_as(notation.word)]
Count = Annotated[StrictInt, Field(ge=1, le=10**9)]
Code = Annotated[StrictInt, Field(ge=0, le=10**9)]
Week = Annotated[StrictInt, Field(ge=1, le=1000)]
Size = Annotated[int | str, PlainValidator(_size, json_schema_input_type=int | str)]
Share = Annotated[str, _written_as(notation.share)]
Length = Annotated[str, _written_as(notation.length)]
Span = Annotated[str, _written_as(notation.span)]
Ranks = Annotated[str, BeforeValidator(str), _written_as(notation.ranks)]
Moment = Annotated[str, _written_as(lambda text: notation.wall_time(text, datetime.fromordinal(700_000)))]
Points = Annotated[Decimal, Field(gt=-(10**6), lt=10**6, decimal_places=4)]
Games = Annotated[StrictInt, Field(ge=1, le=99)]
Groups = Annotated[
    tuple[Id, ...], BeforeValidator(notation.group_names), Field(max_length=notation.MOST_GROUPS)
]
Day = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
TieBreak = Annotated[str, _named(*TIE_BREAKS.built_in, "shared")]
DrawName = Annotated[str, _named(*FOR_BATTLEFIELDS)]
FormatName = Literal[
    "battlefields", "round-robin", "swiss", "single-elimination", "double-elimination", "cohorts"
]
Combine = Literal["sum", "best", "latest"]
