"""A graph with state, as its file gives it."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PlainValidator, TypeAdapter, ValidationError, model_validator

from domain.errors import PROBLEMS_SHOWN, did_you_mean
from domain.events import Value

MAX_NODES = 20_000
MAX_VARIABLES = 1_000
MAX_THRESHOLDS = 100
# Far below the stream's modulus, so that the remainder of a draw favours no choice.
MAX_WEIGHT = 10**7
LARGEST = 10**12
# Stands for a missing bound: 200 of the largest effects do not get there.
ENDLESS = 10**15

Whole = Annotated[int, Field(ge=-LARGEST, le=LARGEST)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Place = tuple[str | int, ...]
_WHOLE: TypeAdapter[int] = TypeAdapter(Whole)


def _number_or_name(given: object) -> int | str:
    try:
        return _WHOLE.validate_python(given)
    except ValidationError:
        if isinstance(given, str):
            return given
        raise


Limit = Annotated[int | str, PlainValidator(_number_or_name)]


class Bounds(Value):
    """Inclusive at both ends. Each is a number, or another variable's name."""

    min: Limit = -ENDLESS
    max: Limit = ENDLESS

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if isinstance(self.min, int) and isinstance(self.max, int) and self.min > self.max:
            raise ValueError(f"min ({self.min}) is above max ({self.max})")
        return self


class Threshold(Value):
    value: Whole
    name: Name | None = None
    by: Name | None = None
    """The node, or else the scene, by which it is meant to be met."""


class Variable(Bounds):
    min: Whole = -ENDLESS
    max: Whole = ENDLESS
    initial: Whole = 0
    thresholds: tuple[
        Annotated[Threshold, BeforeValidator(lambda it: it if isinstance(it, dict) else {"value": it})], ...
    ] = Field((), max_length=MAX_THRESHOLDS)

    @model_validator(mode="after")
    def _starts_in_range(self) -> Self:
        if side := self.outside(self.initial):
            raise ValueError(f"initial ({self.initial}) is {side}")
        return self

    def outside(self, value: int) -> str:
        """On which side of the range a value lies, if on either."""
        if value < self.min:
            return f"below min ({self.min})"
        return f"above max ({self.max})" if value > self.max else ""


def _amount(given: object) -> object:
    # Read as 0, `false` would leave a flag set and say nothing.
    if isinstance(given, bool):
        raise ValueError("an effect is a number to add: 1 sets a flag, and -1 clears it")
    return given


def _weight(given: object) -> object:
    if isinstance(given, float):
        raise ValueError("a weight is a whole number: for 0.3 against 0.7, write 3 and 7")
    return given


When = dict[str, Bounds]


class Choice(Value):
    to: Name
    id: Name | None = None
    text: str = ""
    weight: Annotated[int, Field(ge=1, le=MAX_WEIGHT), BeforeValidator(_weight)] = 1
    when: When = Field(default_factory=dict)
    when_any: Annotated[tuple[When, ...], Field(min_length=1)] | None = None
    set: dict[str, Whole] = Field(default_factory=dict)
    effects: dict[str, Annotated[Whole, BeforeValidator(_amount)]] = Field(default_factory=dict)


def _ending(given: object) -> bool | str:
    if given in (True, False):
        return bool(given)
    if isinstance(given, str) and 0 < len(given.strip()) <= len(given) <= 200:
        return given
    raise ValueError("should be true, false, or a label of 1 to 200 characters")


class Passage(Value):
    """A node of a story."""

    id: Name
    title: str = ""
    text: str = ""
    scene: Name | None = None
    ending: Annotated[bool | str, PlainValidator(_ending)] = False
    choices: tuple[Choice, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _yes_or_no_in_quotes(cls, data: Any) -> Any:
        """Such a word is no label. Only where nothing leads on can "F" or "N" be meant as one."""
        if isinstance(data, dict) and isinstance(word := data.get("ending"), str):
            noes = ("false", "no", "off", "0", *(("f", "n") if data.get("choices") else ()))
            if word.lower() in ("true", "yes", *noes):
                return data | {"ending": word.lower() not in noes}
        return data

    @property
    def label(self) -> str:
        return self.ending if isinstance(self.ending, str) else ""


class Story(Value):
    id: str = ""
    title: str = ""
    start: Name
    variables: dict[Name, Variable] = Field(default_factory=dict, max_length=MAX_VARIABLES)
    nodes: tuple[Passage, ...] = Field(min_length=1, max_length=MAX_NODES)

    def pairs(self) -> list[tuple[str, str]]:
        """The edges: each distinct (from, to), in file order."""
        return list(dict.fromkeys((node.id, choice.to) for node in self.nodes for choice in node.choices))

    def faults(self) -> Iterator[tuple[Place, str]]:
        """What no one key shows to be wrong, such as a name that stands for nothing, with its place."""
        first: dict[str, int] = {}
        for number, node in enumerate(self.nodes):
            if first.setdefault(node.id, number) != number:
                yield ("nodes", number, "id"), f"{node.id!r} is already the id of nodes[{first[node.id]}]"
            yield from ((("nodes", number, "choices", *at), cause) for at, cause in self._choice_faults(node))
        scenes = {node.scene: 0 for node in self.nodes if node.scene}
        known = {"node": first, "variable": dict.fromkeys(self.variables, 0), "node or scene": first | scenes}
        unknown = ((place, kind, name) for place, kind, name in self._names_used() if name not in known[kind])
        for number, (place, kind, name) in enumerate(unknown):
            hint = did_you_mean(name, known[kind]) if number < PROBLEMS_SHOWN // 5 else ""
            yield place, f"there is no {kind} {name[:200]!r}{hint}"

    def _choice_faults(self, node: Passage) -> Iterator[tuple[Place, str]]:
        first: dict[str, int] = {}
        for option, choice in enumerate(node.choices):
            if choice.id and first.setdefault(choice.id, option) != option:
                yield (option, "id"), f"{choice.id!r} is already the id of choices[{first[choice.id]}]"
            for name, value in choice.set.items():
                if name in self.variables and (side := self.variables[name].outside(value)):
                    yield (option, "set", name), f"{value} is {side}"
        if (total := sum(choice.weight for choice in node.choices)) > MAX_WEIGHT:
            yield (), f"the weights add up to {total:,}; the limit is {MAX_WEIGHT:,}"

    def _names_used(self) -> Iterator[tuple[Place, str, str]]:
        yield ("start",), "node", self.start
        for name, variable in self.variables.items():
            for number, threshold in enumerate(variable.thresholds):
                if threshold.by:
                    yield ("variables", name, "thresholds", number, "by"), "node or scene", threshold.by
        for number, node in enumerate(self.nodes):
            for option, choice in enumerate(node.choices):
                place = ("nodes", number, "choices", option)
                yield (*place, "to"), "node", choice.to
                yield from _names_read((*place, "when"), choice.when)
                for way, when in enumerate(choice.when_any or ()):
                    yield from _names_read((*place, "when_any", way), when)
                yield from (((*place, "set"), "variable", name) for name in choice.set)
                yield from (((*place, "effects"), "variable", name) for name in choice.effects)


def _names_read(place: Place, when: When) -> Iterator[tuple[Place, str, str]]:
    for name, bounds in when.items():
        yield place, "variable", name
        yield from (((*place, name, side), "variable", it) for side, it in bounds if isinstance(it, str))
