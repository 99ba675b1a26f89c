"""How long a command waits for the league: one deadline, however many queues it stands in."""

from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic

from season.engine.store.errors import LeagueBusy

LOCK_WAIT_SECONDS = 120
# A wait in C hears no Ctrl-C, so none is longer than this.
SLICE_SECONDS = 0.1


@dataclass(frozen=True)
class Wait:
    stop: Callable[[], bool] = lambda: False
    """Ends the wait early."""
    since: float = field(default_factory=monotonic)

    @property
    def spent(self) -> float:
        return monotonic() - self.since

    @property
    def left(self) -> float:
        return max(0.0, LOCK_WAIT_SECONDS - self.spent)

    @property
    def over(self) -> bool:
        return not self.left or self.stop()


def busy(name: str) -> LeagueBusy:
    return LeagueBusy(f"another writer has held {name} for {LOCK_WAIT_SECONDS} seconds; try again")
