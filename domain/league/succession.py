"""Where the clubs go when a new rulebook does away with their island."""

from collections.abc import Collection, Iterable, Mapping

from domain.errors import Refusal, did_you_mean
from domain.league.rulebook import Rulebook
from domain.phrases import phrase, series

Successors = Mapping[str, str]
"""For an island that is no more, the one that takes its clubs."""


class IslandsLost(Refusal):
    pass


class BadSuccessor(Refusal):
    pass


def island_moves(pairs: Iterable[str]) -> dict[str, str]:
    """Successors that are written `OLD=NEW`."""
    found: dict[str, str] = {}
    for pair in pairs:
        old, _, new = (word.strip() for word in pair.partition("="))
        if not (old and new):
            raise BadSuccessor(
                "{pair!r} does not say where clubs go; write two islands' ids, as OLD=NEW", pair=pair
            )
        if found.setdefault(old, new) != new:
            raise BadSuccessor(
                "the clubs of {old!r} cannot go to both {found!r} and {new!r}",
                old=old,
                found=found[old],
                new=new,
            )
    return found


def follow(book: Rulebook, successors: Successors, season: int, island: str) -> str:
    """The island itself if the season has it, else its successor that it has, else the last one named."""
    known = _ids(book, season)
    for _ in successors:
        island = island if island in known else successors.get(island, island)
    return island


def ends(book: Rulebook, island: str, season: int) -> int | None:
    """The first season from `season` on that does not have the island."""
    rules = next((rules for rules in book.islands_in(season) if rules.id == island), None)
    return season if rules is None else rules.last_season and rules.last_season + 1


def carried_over(book: Rulebook, season: int, earlier: Successors, said: Successors) -> dict[str, str]:
    """An island that has come back for good needs no successor."""
    return {old: new for old, new in earlier.items() if ends(book, old, season)} | dict(said)


def check(book: Rulebook, season: int, said: Successors, ever: Collection[str]) -> None:
    """`book` is used from `season`, and `ever` are the islands of the rulebooks before it."""
    for old, new in said.items():
        if old not in ever:
            raise BadSuccessor(
                "the league has had no island {old!r}{hint}", old=old, hint=did_you_mean(old, ever)
            )
        if (end := ends(book, old, season)) is None:
            raise BadSuccessor(
                "this rulebook keeps the island {old!r}, so its clubs stay; `season club place` moves one",
                old=old,
            )
        if new not in (known := _ids(book, end)):
            raise BadSuccessor(
                "this rulebook has no island {new!r} in season {end}{hint}; islands: {known}",
                new=new,
                end=end,
                hint=did_you_mean(new, known),
                known=", ".join(known),
            )


def lost(
    old: Rulebook, new: Rulebook, successors: Successors, season: int, held: Collection[str]
) -> dict[str, int]:
    """The islands whose clubs would have nowhere to go, each with the season in which it is missing.

    `held` are those on which clubs can be when `season` opens. By a later season any island may have clubs.
    """
    found, planned = {}, _ids(old, season)
    for island in sorted(held):
        last = follow(new, successors, season, island)
        if last not in _ids(new, season) and (island in planned or island in successors):
            found[last] = season
    for rules in (rules for rules in old.islands if held and rules.id in {i.id for i in new.islands}):
        first = max(season, rules.first_season)
        end, was = ends(new, rules.id, first), ends(old, rules.id, first)
        if end and season < end < (was or end + 1) and (known := _ids(new, end)):
            last = follow(new, successors, end, rules.id)
            found |= {} if last in known else {last: end}
    return found


def refusal(book: Rulebook, missing: Mapping[str, int]) -> IslandsLost:
    what = series(
        phrase("{island!r} (from season {season})", island=island, season=season)
        for island, season in missing.items()
    )
    options = " ".join(f"--move {island}=ISLAND" for island in missing)
    return IslandsLost(
        "clubs are on {what}, or can get there, and the rulebook {book!r} has no such island. Say where "
        "they go with `season rules use FILE {options}`; islands: {names}",
        what=what,
        book=book.name,
        options=options,
        names=", ".join(_ids(book, min(missing.values()))),
    )


def _ids(book: Rulebook, season: int) -> list[str]:
    return [rules.id for rules in book.islands_in(season)]
