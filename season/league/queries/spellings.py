"""An id has one spelling (`spelt`). A league of format 1 may hold others, and they stay reachable."""

import json
from collections.abc import Callable, Collection, Iterable
from zlib import crc32

from sqlalchemy import Column, select

from domain.text import spelt
from season.engine.store.batches import among
from season.engine.transaction import Reading, Writing

_SETTING = "other-spellings/{}"


def stored_spelling(tx: Reading, words: Collection[str], *columns: Column[str]) -> Callable[[str], str]:
    """For each of `words`, the id that it means in these columns, or else its one spelling."""
    old = {name: name for column in columns for name in _others(tx, column, words)}
    if not old:
        return spelt
    usual = {spelt(name): name for name in old}
    for column in columns:
        usual.update((name, name) for (name,) in among(tx.db, select(column), column, list(usual)))
    return lambda word: old.get(word) or usual.get(spelt(word), spelt(word))


def note_spelling(tx: Writing, column: Column[str], name: str) -> None:
    """For an id that one column takes over from another, in whatever spelling it has there."""
    if spelt(name) != name:
        tx.set_setting(_SETTING.format(column), None)


def _others(tx: Reading, column: Column[str], words: Collection[str]) -> list[str]:
    """The ids that are stored in another spelling, unless none of them can be meant.

    Finding them reads the whole column. No new ones arise, so their checksums are kept to say when that is
    worth it; the ids themselves are not, since they may name people.
    """
    key = _SETTING.format(column)
    if (kept := tx.setting(key)) is not None:
        sums = set(json.loads(kept))
        if not sums or sums.isdisjoint(_checksums(words)):
            return []
    found = sorted(name for name in tx.db.scalars(select(column).distinct()) if spelt(name) != name)
    if kept is None and isinstance(tx, Writing):
        tx.set_setting(key, json.dumps(list(_checksums(found))))
    return found


def _checksums(words: Iterable[str]) -> Iterable[int]:
    return (crc32(spelt(str(word)).encode(errors="replace")) for word in words)
