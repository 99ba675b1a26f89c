"""A filter that is silently dropped gives a wrong answer, so a parameter that looks like one is refused."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from fastapi.dependencies.utils import get_flat_params
from fastapi.params import Query
from fastapi.routing import APIRoute

from season import BadInput, Problem

# These narrow nothing down, so an answer that ignores them is still right.
_NO_FILTERS = {"limit", "cursor", "follow", "version", "lang"}
_LONGEST = 40


class Parameters:
    """Refuses a slip from a route's own parameter, and another route's filter. Others, such as `_=123`, pass."""

    def __init__(self, routes: Iterable[APIRoute]) -> None:
        own = [(route, _names(route)) for route in routes]
        self._own = {route.unique_id: names for route, names in own}
        self._filters = {name for route, names in own if route.methods == {"GET"} for name in names}
        self._filters -= _NO_FILTERS
        # A write must not ignore `dry_run` or `version` either, when it takes those only in its body.
        self._options = {name for _, names in own for name in names} - _NO_FILTERS | {"version"}

    def check(self, route: APIRoute, given: Iterable[str]) -> None:
        own = self._own[route.unique_id]
        others = self._filters if route.methods == {"GET"} else self._options
        for name in (name for name in given if name not in own and len(name) <= _LONGEST):
            meant = None if name in others else _slip_from(name, own)
            if meant or _slip_from(name, others):
                takes = f"; it takes {', '.join(own)}" if own else ""
                hint = f" (did you mean {meant!r}?)" if meant else takes
                raise BadInput(
                    Problem(name, f"this route has no such query parameter{hint}", "bad-parameter")
                )


def _names(route: APIRoute) -> list[str]:
    return [field.alias for field in get_flat_params(route.dependant) if isinstance(field.field_info, Query)]


def _slip_from(word: str, names: Collection[str]) -> str | None:
    """The name that it is, but for its case, its punctuation, a final `id` and one letter."""
    near = _variants(word)
    return next((name for name in names if near & _variants(name)), None)


@lru_cache(maxsize=1024)
def _variants(word: str) -> frozenset[str]:
    """Two words share one if a letter is added, dropped, changed or swapped. Short ones, such as `t`, must be equal."""
    plain = re.sub(r"[\W_]", "", word.casefold()).removesuffix("id")
    shorter = (plain[:at] + plain[at + 1 :] for at in range(len(plain)))
    return frozenset({plain, *(shorter if len(plain) > 3 else ())})
