"""Listings in pages. A cursor is opaque: it says where the next page begins."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Query
from pydantic import Field, TypeAdapter

from season.web import limits
from season.web.encoding import to_json
from season.web.problems import Denied

T = TypeVar("T")
Count = Annotated[int, Field(ge=0, le=10**14)]
Limit = Annotated[int, Query(ge=1, le=limits.PAGE_ROWS, description="The most rows in the page.")]
Cursor = Annotated[str | None, Query(max_length=2_000, description="The `cursor` of the page before.")]
_reader = cache(TypeAdapter)


@dataclass(frozen=True)
class Page(Generic[T]):
    items: list[T]
    cursor: str | None = None
    """Send it back, with the same query, for the next page. Null on the last."""


def page(rows: Iterable[T], limit: int, place_after: Callable[[list[T]], object]) -> Page[T]:
    """The first `limit` rows. One more tells that there is a next page."""
    items = list(islice(rows, limit + 1))
    if len(items) <= limit:
        return Page(items)
    del items[limit:]
    return Page(items, urlsafe_b64encode(to_json(place_after(items))).decode().rstrip("="))


def sliced(rows: Sequence[T], cursor: str | None, limit: int) -> Page[T]:
    """A page of a listing that is read whole."""
    start = place(cursor, Count) or 0
    return page(rows[start:], limit, lambda _: start + limit)


def place(cursor: str | None, shape: Any) -> Any:
    if cursor is None:
        return None
    try:
        return _reader(shape).validate_json(urlsafe_b64decode(cursor + "=="), strict=True)
    except ValueError:
        raise Denied(
            422, "bad-cursor", "that is not a cursor of this listing; send the `cursor` of the page before"
        ) from None
