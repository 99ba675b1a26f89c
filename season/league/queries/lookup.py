"""Finding what a user names, or saying what they may have meant."""

from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache
from itertools import chain
from operator import attrgetter

from sqlalchemy import bindparam, select, true

from domain.errors import NAMES_SEARCHED, Refusal, did_you_mean
from domain.league.club import UnknownClub
from domain.league.fixture import Fixture, UnknownBattlefield
from domain.league.league import UnknownSeason
from domain.league.rulebook import Rulebook
from domain.phrases import phrase
from domain.text import printable
from season.engine.store.query import Query, one_of
from season.engine.store.query import Record as Record
from season.engine.transaction import Reading
from season.league.projections.clubs import by_id, clubs
from season.league.projections.entries import battlefields
from season.league.projections.seasons import rulebooks, seasons
from season.league.queries.spellings import stored_spelling

_SEASONS = Query(select(seasons).order_by(seasons.c.season))
_SEASON = Query(select(seasons).where(seasons.c.season == bindparam("season")))
_UNFINISHED = Query(select(seasons).where(seasons.c.closed.is_(None) | (seasons.c.reopened == true())))
_RULEBOOK = Query(select(rulebooks.c.rulebook).where(rulebooks.c.revision == bindparam("revision")))
_BY_NAME = Query(select(clubs).where(one_of(clubs.c.name, "names")))
# Each suggestion compares thousands of names, and a file may have thousands of faults.
_SUGGESTIONS = 20


class AmbiguousClub(Refusal):
    pass


class Directory:
    """Clubs by id or, where that is unique, by name."""

    def __init__(self, tx: Reading, words: Iterable[str]) -> None:
        self._tx, self._misses = tx, 0
        self._by_id: dict[str, Record] = {}
        self._by_name: dict[str, list[Record]] = {}
        if missed := self._load({printable(str(word)) for word in words}):
            meant = stored_spelling(tx, missed, clubs.c.club, clubs.c.name)
            others = {word: meant(word) for word in missed if meant(word) != word}
            if others:
                self._load({other for other in others.values() if not self.knows(other)})
            for word, other in others.items():
                if other in self._by_id:
                    self._by_id[word] = self._by_id[other]
                elif other in self._by_name:
                    self._by_name[word] = self._by_name[other]

    def _load(self, words: set[str]) -> set[str]:
        """Gives back the words that are no club's id or name."""
        self._by_id |= by_id(self._tx.db, words)
        names = words - self._by_id.keys()
        for row in _BY_NAME.rows(self._tx.db, names=list(names)) if names else ():
            self._by_name.setdefault(row.name, []).append(row)
        return names - self._by_name.keys()

    def found(self) -> list[Record]:
        """Every club that one of the words may mean."""
        return list({row.club: row for row in chain(self._by_id.values(), *self._by_name.values())}.values())

    def knows(self, word: str) -> bool:
        return word in self._by_id or word in self._by_name

    def find(self, word: str, near: Collection[str] = ()) -> Record:
        """`near` are the clubs that are expected, which decide between namesakes."""
        if word in self._by_id:
            return self._by_id[word]
        named = self._by_name.get(word, [])
        named = [row for row in named if row.club in near] or [r for r in named if not r.disbanded] or named
        if len(named) > 1:
            ids = ", ".join(sorted(repr(row.club) for row in named)[:10])
            raise AmbiguousClub(
                "{count} clubs are named {word!r}; give one by its id: {ids}",
                count=len(named),
                word=word,
                ids=ids,
            )
        if not named:
            self._misses += 1
            hint = did_you_mean(str(word), near or self._names) if self._misses <= _SUGGESTIONS else ""
            raise UnknownClub(
                "there is no club {word!r}{hint}",
                word=word,
                hint=hint or phrase("; `season clubs` lists them"),
            )
        return named[0]

    @cached_property
    def _names(self) -> list[str]:
        rows = self._tx.db.execute(select(clubs.c.club, clubs.c.name).limit(NAMES_SEARCHED))
        return [word for column in zip(*rows, strict=True) for word in dict.fromkeys(column)]


def find_club(tx: Reading, word: str) -> Record:
    return Directory(tx, [word]).find(word)


def all_seasons(tx: Reading) -> list[Record]:
    return _SEASONS.rows(tx.db)


def find_seasons(tx: Reading, number: int | None) -> list[Record]:
    """One season, or all of them."""
    if number is None:
        return all_seasons(tx)
    if found := _SEASON.rows(tx.db, season=number) if 0 < number < 2**31 else []:
        return found
    raise UnknownSeason(number, [row.season for row in all_seasons(tx)])


def must_be_a_season(tx: Reading, number: int | None) -> None:
    if number is not None:
        find_seasons(tx, number)


def unfinished_seasons(tx: Reading) -> list[Record]:
    """Those that are reopened, open or still to come."""
    return sorted(_UNFINISHED.rows(tx.db), key=attrgetter("season"))


def rulebook(tx: Reading, revision: int | None = None) -> Rulebook:
    """A revision of the rulebook; by default the newest."""
    return _parsed(_RULEBOOK.value(tx.db, revision=revision or tx.about.rulebook))


@lru_cache(maxsize=16)
def _parsed(text: str) -> Rulebook:
    return Rulebook.model_validate_json(text)


def find_fixture(tx: Reading, name: str, *, suggest: bool = True) -> Fixture:
    fixture = tx.load(Fixture, printable(name))
    if not fixture.exists:
        waiting = (
            select(battlefields.c.battlefield).where(battlefields.c.state == "open").limit(NAMES_SEARCHED)
        )
        hint = did_you_mean(name, tx.db.scalars(waiting)) if suggest else ""
        raise UnknownBattlefield(
            "there is no battlefield {name!r}{hint}; `season fixtures` lists them", name=name, hint=hint
        )
    return fixture
