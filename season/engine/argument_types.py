"""A call that breaks on an argument of the wrong type is refused, and the argument is named.

Types are looked at only once a call has broken. So a million rows pay nothing, and whatever a program gives that
can be used, such as a number of NumPy's, is used.
"""

import inspect
import reprlib
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import wraps
from itertools import islice
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, cast, get_args, get_origin

from domain.errors import PROBLEMS_SHOWN, BadInput, Problem, Refusal
from season.engine.store.errors import StorageFailure

F = TypeVar("F", bound=Callable[..., Any])
C = TypeVar("C", bound=type)
_NUMBERS: dict[object, type] = {int: Integral, float: Real}


def typed(function: F) -> F:
    @wraps(function)
    def call(*args: Any, **named: Any) -> Any:
        args, named = tuple(map(_kept, args)), {name: _kept(value) for name, value in named.items()}
        try:
            return function(*args, **named)
        except Exception as error:
            # The database's driver, too, may be the first to meet the value.
            broke = isinstance(error, StorageFailure) or not isinstance(error, Refusal)
            if broke and (problems := list(islice(_in_call(function, args, named), PROBLEMS_SHOWN))):
                raise BadInput(*problems) from error
            raise

    return cast(F, call)


def typed_methods(cls: C) -> C:
    for name, method in inspect.getmembers(cls, inspect.isfunction):
        if not name.startswith("_"):
            setattr(cls, name, typed(method))
    return cls


def _kept(value: object) -> object:
    return list(value) if hasattr(value, "__next__") and isinstance(value, Iterator) else value


def _in_call(function: Callable[..., Any], args: tuple[Any, ...], named: dict[str, Any]) -> Iterator[Problem]:
    signature = inspect.signature(function)
    try:
        given = signature.bind(*args, **named).arguments
    except TypeError:
        return
    for name, value in given.items():
        parameter = signature.parameters[name]
        if parameter.annotation is not parameter.empty:
            for one in value if parameter.kind is parameter.VAR_POSITIONAL else [value]:
                yield from _faults(name, one, parameter.annotation)


def _faults(place: str, value: object, hint: Any) -> Iterator[Problem]:
    options = list(_options(hint))
    fitting = [list(islice(_within(place, value, one), PROBLEMS_SHOWN)) for one in options if _is(value, one)]
    if not fitting:
        wanted = " | ".join(dict.fromkeys(map(_name, options)))
        yield Problem(place, f"should be {wanted}, not {reprlib.repr(value)}")
    yield from min(fitting, key=len, default=())


def _within(place: str, value: Any, hint: Any) -> Iterator[Problem]:
    inner = get_args(hint)
    if get_origin(hint) is Literal:
        return
    if is_dataclass(value):
        for field in fields(value):
            yield from _faults(f"{place}.{field.name}", getattr(value, field.name), field.type)
    elif isinstance(value, Mapping) and len(inner) == 2:
        for key, item in value.items():
            yield from _faults(f"a key of {place}", key, inner[0])
            yield from _faults(f"{place}[{key!r}]", item, inner[1])
    elif isinstance(value, Collection) and inner:
        for at, item in enumerate(value):
            yield from _faults(f"{place}[{at}]", item, inner[at if _is_fixed(hint) else 0])


def _options(hint: Any) -> Iterator[Any]:
    if get_origin(hint) is Annotated:
        yield from _options(get_args(hint)[0])
    elif get_origin(hint) in (Union, UnionType):
        for one in get_args(hint):
            yield from _options(one)
    else:
        yield hint


def _is_fixed(hint: Any) -> bool:
    return get_origin(hint) is tuple and ... not in get_args(hint)


def _is(value: Any, hint: Any) -> bool:
    kind = get_origin(hint) or hint
    if kind is Literal:
        return isinstance(value, str) and value in get_args(hint)
    if _is_fixed(hint):
        return isinstance(value, tuple | list) and len(value) == len(get_args(hint))
    try:
        return isinstance(value, _NUMBERS.get(kind, kind))
    except TypeError:
        # A protocol, or a name in quotes: there is no telling.
        return True


def _name(hint: Any) -> str:
    if get_origin(hint) is Literal:
        return " | ".join(map(repr, get_args(hint)))
    if inner := [it for it in get_args(hint) if it is not ... and not isinstance(it, list)]:
        parts = (" | ".join(map(_name, _options(it))) for it in inner)
        return f"{get_origin(hint).__name__}[{', '.join(parts)}]"
    return "None" if hint is NoneType else getattr(hint, "__name__", str(hint))
