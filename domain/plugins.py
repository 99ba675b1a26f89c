"""Rules that are looked up by name: ours, and those that a studio registers or installs.

A studio's name has a dot, and ours never do. So a rulebook alone says what is a plug-in, and whatever is stored
can be read and rebuilt without it.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Generic, TypeVar

from domain.errors import Refusal, did_you_mean
from domain.phrases import phrase, recalled
from domain.text import printable

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
NAME = r"^[a-z][a-z0-9_-]{0,39}\.[a-z0-9][a-z0-9_-]{0,39}$"
Lent = Mapping[tuple[str, str], Callable[..., Any]]
"""Plug-ins by group and name, for a process that has not registered them."""
_LENT = ContextVar[Lent | None]("lent", default=None)


class BadPlugin(Refusal):
    """It cannot be registered."""


class PluginMissing(Refusal):
    pass


class PluginFailed(Refusal):
    """It raised, or its answer cannot be used. The text of its exception may hold a secret, so is only in the cause."""

    plugin = ""


class Nonsense(Exception):
    """What is wrong with a plug-in's answer."""


def is_plugin(name: str) -> bool:
    return "." in name


class Registry(Generic[T]):
    def __init__(self, kind: str, group: str, adapt: Callable[[Callable[..., Any]], T]) -> None:
        """`group` is that of its entry points. `adapt` makes a rule of a plug-in's function."""
        self.kind, self.group, self._adapt = kind, group, adapt
        self.built_in: dict[str, T] = {}
        self._registered: dict[str, Callable[..., Any]] = {}
        self._loaded: dict[str, Callable[..., Any]] = {}

    def register(self, name: str) -> Callable[[F], F]:
        if not (isinstance(name, str) and re.fullmatch(NAME, name)):
            raise BadPlugin(
                f"{name!r:.100} cannot name a {self.kind}; write two lower-case words with a dot between, "
                "such as 'studio.rule'"
            )

        def add(function: F) -> F:
            if not callable(function):
                raise BadPlugin(f"the {self.kind} {name!r} must be callable, and {function!r:.60} is not")
            self._registered[name] = function
            return function

        return add

    def __getitem__(self, name: str) -> T:
        if name in self.built_in:
            return self.built_in[name]
        lent = (_LENT.get() or {}).get((self.group, name))
        return self._adapt(lent or self._registered.get(name) or self._loaded.get(name) or self._load(name))

    def fault(self, name: str) -> str | None:
        """Why it cannot be used, if it cannot."""
        try:
            self[name]
        except (PluginMissing, PluginFailed) as refusal:
            lacking = refusal.__cause__.name if isinstance(refusal.__cause__, ImportError) else None
            return f"{refusal} for {lacking!r}" if lacking else refusal.phrase
        return None

    def lent(self, names: Iterable[str]) -> Lent:
        """Those of `names` that another process cannot find by itself."""
        return {(self.group, name): self._registered[name] for name in names if name in self._registered}

    @contextmanager
    def asking(self, name: str) -> Iterator[None]:
        """Around a call of a rule and the check of its answer. A fault in one of ours stays what it is."""
        try:
            yield
        except (Exception, SystemExit) as error:
            # A draw that reads the table asks its tie-break, whose fault is its own.
            if not is_plugin(name) or isinstance(error, PluginFailed | PluginMissing):
                raise
            cause = str(error) if isinstance(error, Nonsense) else f"raised {type(error).__name__}"
            failure = PluginFailed(printable(f"the {self.kind} {name!r} {cause:.300}"))
            failure.plugin = name
            raise failure from (None if isinstance(error, Nonsense) else error)

    def _load(self, name: str) -> Callable[..., Any]:
        from importlib.metadata import entry_points

        installed = entry_points(group=self.group)
        found = {point.value: point for point in installed if point.name == name and is_plugin(name)}
        if not found:
            hint = did_you_mean(
                name, [*self.built_in, *self._registered, *filter(is_plugin, installed.names)]
            )
            advice = (
                phrase(
                    "install the package that has it as an entry point of {group}, or register it first",
                    group=self.group,
                )
                if is_plugin(name) or not self.built_in
                else phrase("the built-in ones are {known}", known=", ".join(self.built_in))
            )
            raise PluginMissing(
                "there is no {kind} {name!r:.100}{hint}; {advice}",
                kind=recalled(self.kind),
                name=name,
                hint=hint,
                advice=advice,
            )
        with self.asking(name):
            if len(found) > 1:
                raise Nonsense(f"is installed twice, as {' and '.join(sorted(found))}")
            loaded: Callable[..., Any] = found.popitem()[1].load()
            if not callable(loaded):
                raise Nonsense(f"is installed as {loaded!r:.60}, which is not callable")
        self._loaded[name] = loaded
        return loaded


@contextmanager
def borrowing(lent: Lent) -> Iterator[None]:
    """For this thread alone, so that a worker keeps nothing from one caller to the next."""
    before = _LENT.set(lent)
    try:
        yield
    finally:
        _LENT.reset(before)
