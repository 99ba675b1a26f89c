"""Head-to-head formats: who meets whom on each date, worked out from what was recorded so far."""

from collections.abc import Callable

from domain.errors import BadInput, Problem, did_you_mean
from domain.league.pairing.knockout import Knockout
from domain.league.pairing.protocol import Format, Pairing, PastRound, Played
from domain.league.pairing.round_robin import RoundRobin
from domain.league.pairing.swiss import Swiss
from domain.phrases import phrase

__all__ = ["FORMATS", "Format", "Pairing", "PastRound", "Played", "format_named"]

FORMATS: dict[str, Callable[[int, int | None, bool, bool], Format]] = {
    "round-robin": lambda legs, rounds, reset, balance: RoundRobin(legs),
    "swiss": lambda legs, rounds, reset, balance: Swiss(rounds, balance),
    "single-elimination": lambda legs, rounds, reset, balance: Knockout(double=False, reset=False),
    "double-elimination": lambda legs, rounds, reset, balance: Knockout(double=True, reset=reset),
}


def format_named(
    name: str, *, legs: int = 1, rounds: int | None = None, reset: bool = True, balance_sides: bool = False
) -> Format:
    """The format that a rulebook calls `name`. It ignores the options of other formats."""
    problems = [
        Problem(option, phrase("must be at least 1, not {value}", value=value))
        for option, value in (("legs", legs), ("rounds", rounds))
        if value is not None and value < 1
    ]
    if name not in FORMATS:
        problems.append(
            Problem(
                "format",
                phrase("there is no format {name!r}{hint}", name=name, hint=did_you_mean(name, FORMATS)),
            )
        )
    if problems:
        raise BadInput(*problems)
    return FORMATS[name](legs, rounds, reset, balance_sides)
