"""What a designer asks of a story or a level."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from domain.errors import BadInput, Problem, did_you_mean
from season.reach.model import LARGEST

MAX_WALKS = 10_000_000
MAX_EXACT_LIMIT = 2_000_000


@dataclass(frozen=True, slots=True)
class Question:
    walks: int
    seed: int
    thresholds: Sequence[tuple[str, int]]
    witness: tuple[str, int] | None
    exact_limit: int
    progress: Callable[[str, int, int], None]
    """Told what is being done, how much of it is done, and of how much."""

    def __post_init__(self) -> None:
        limits = [("walks", self.walks, 1, MAX_WALKS), ("exact limit", self.exact_limit, 0, MAX_EXACT_LIMIT)]
        limits += [(name, value, -LARGEST, LARGEST) for name, value in self._asked()]
        if problems := [
            Problem(name, f"should be from {low:,} to {high:,}, not {value:,}")
            for name, value, low, high in limits
            if not low <= value <= high
        ]:
            raise BadInput(*problems)

    def goals(self, variables: Collection[str]) -> list[tuple[str, int]]:
        """The thresholds asked about, the witness's among them."""
        if problems := [
            Problem(f"{name}={value}", f"there is no variable {name!r}{did_you_mean(name, variables)}")
            for name, value in self._asked()
            if name not in variables
        ]:
            raise BadInput(*problems)
        return self._asked()

    def _asked(self) -> list[tuple[str, int]]:
        return list(dict.fromkeys([*self.thresholds, *filter(None, [self.witness])]))
