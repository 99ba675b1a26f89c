"""How a dataclass says that it is a row of a table: each field is annotated with its `Column`."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import MISSING, dataclass, field, fields, replace
from functools import cache, cached_property
from typing import Any, Generic, TypeVar, cast, get_args

from domain.errors import BadInput, Problem
from domain.phrases import phrase
from season.files.cells import Kind, fold

T = TypeVar("T", covariant=True)


@dataclass(frozen=True, slots=True, repr=False)
class Located:
    """`where` names a row's place in messages."""

    where: str = field(default="", kw_only=True, repr=False, compare=False)

    def __repr__(self) -> str:
        """For a row with `added` columns, which is declared with `repr=False`. Retry receipts hash it."""
        shown = (
            f"{column.name}={value!r}"
            for column in _columns_of(cast(Hashable, type(self)))
            if (value := getattr(self, column.name)) != column.default or not column.added
        )
        return f"{type(self).__qualname__}({', '.join(shown)})"


@dataclass(frozen=True)
class Sheet(Generic[T]):
    """The rows that could be read, and the faults of the others, so that one message can give them all."""

    rows: list[T]
    problems: list[Problem] = field(default_factory=list)
    notes: tuple[Problem, ...] = field(default=(), repr=False)
    """An encoding other than UTF-8, or a column that was ignored. Retry receipts hash the `repr`, so it is left out."""


def refusal(problems: Sequence[Problem], notes: Iterable[Problem]) -> BadInput:
    """Faults that quote more than ASCII may come of a wrong encoding, so the notes on that follow them."""
    doubtful = not all(problem.cause.isascii() for problem in problems)
    return BadInput(*problems, *(notes if doubtful else ()))


@dataclass(frozen=True, repr=False)
class Column:
    kind: Kind
    synonyms: str = ""
    """Other headers, separated by spaces, the likeliest first."""
    needed: bool = False
    """Whether a file must have it. So it must, too, if the field has no default."""
    one_of: bool = False
    """A file must have at least one of the columns that are marked so."""
    added: bool = False
    """Release 55be288 did not have it. At its default it is left out of the row's `repr`."""
    foreign: bool = False
    """Files have long had such a column for their own ends. If none of its cells can be read, it is ignored."""
    exact: bool = False
    """A header that is a slip away from it, as time is from tier, is some other column."""
    pair: str = ""
    """The headers of a column that holds this value and its neighbour's, as in 2-1. Both fields give the same."""
    pending: bool = False
    """It may not be known yet, so TBD, postponed and the like count as empty."""
    # The rest is filled in from the field.
    name: str = ""
    type: Any = None
    default: object = None

    @cached_property
    def spellings(self) -> list[str]:
        return [fold(word) for word in (self.name, *self.synonyms.split())]

    @property
    def must_be_filled(self) -> bool:
        return self.needed and type(None) not in get_args(self.type)


class Layout(Generic[T]):
    """The columns of one kind of row, in the order of its fields."""

    def __init__(self, row: type[T]) -> None:
        self.row = row
        self.columns: list[Column] = []
        for one in fields(row):  # type: ignore[arg-type]
            if one.name != "where":
                held, column = get_args(one.type)
                filled = {"needed": True} if one.default is MISSING else {"default": one.default}
                self.columns.append(replace(column, name=one.name, type=held, **filled))
        self.one_of = [column.name for column in self.columns if column.one_of]
        halves = [column for column in self.columns if column.pair]
        self.pairs = list(zip(halves[::2], halves[1::2], strict=True))

    @property
    def needs(self) -> str:
        names = ", ".join(column.name for column in self.columns if column.needed)
        return (
            phrase("{names} and one of {others}", names=names, others=", ".join(self.one_of))
            if self.one_of
            else names
        )


@cache
def _columns_of(row: Any) -> list[Column]:
    return Layout(row).columns


class Table(Generic[T]):
    """What one import reads: the names that its sheet may have, and the kinds of row that its headers pick from."""

    def __init__(self, titles: str, *rows: type[T]) -> None:
        self.titles = titles.split()
        self.layouts = [Layout(row) for row in rows]
