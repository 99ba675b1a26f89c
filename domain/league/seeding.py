"""The seeds and groups that an organiser gives. Given seeds outrank earned ones."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from domain.errors import Refusal
from domain.league.rounds import Phase, Round
from domain.league.rulebook import IslandRules
from domain.text import checked

LAST_SEED = 1_000_000


class BadSeed(Refusal):
    pass


class UnknownGroup(Refusal):
    pass


def checked_seed(seed: object) -> int | None:
    """0 is no seed."""
    if type(seed) is not int or not 0 <= seed <= LAST_SEED:
        raise BadSeed(
            "a seed is a whole number from 1 to {most:,}, or 0 for none, not {seed!r}",
            most=LAST_SEED,
            seed=seed,
        )
    return seed or None


def group_called(word: str, rules: IslandRules) -> str | None:
    """In the rulebook's spelling, if the island has groups. The empty word is no group."""
    if word == "":
        return None
    known = list(dict.fromkeys(name for stage in rules.stages for name in stage.groups))
    if checked(word, "group") in known or not known:
        return word
    whole = word.casefold()
    for spelling in (whole, whole.removeprefix("group").removesuffix("组").strip(" -_")):
        if found := next((name for name in known if name.casefold() == spelling), None):
            return found
    raise UnknownGroup(
        "there is no group {word!r} on {island!r}; groups: {known}",
        word=word,
        island=rules.id,
        known=", ".join(known),
    )


def repeats(held: Iterable[tuple[str, str, int]], changed: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each changed club whose seed another has on its island, and that other. `held` is club, island and seed.

    Promotion may bring two clubs with one seed together, which is nobody's fault.
    """
    holders: dict[tuple[str, int], str] = {}
    for club, island, seed in sorted(held, key=lambda one: one[0] in changed):
        if (other := holders.setdefault((island, seed), club)) != club and club in changed:
            yield club, other


def has_started(rounds: Iterable[Round]) -> bool:
    """From then on, a new seed or group waits for the next season."""
    return any(round_.phase >= Phase.LOCKED for round_ in rounds)


def seeds(given: Mapping[str, int], earned: Mapping[str, int]) -> dict[str, int]:
    last = max(given.values(), default=0)
    return {club: last + seed for club, seed in earned.items()} | dict(given)
