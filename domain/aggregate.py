"""What every aggregate has in common."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import ClassVar

from domain.events import Event, Recorded


@dataclass
class Aggregate:
    """State made from one stream of events. It meets eventsourcing's aggregate protocols.

    A subclass is a dataclass whose other fields all have defaults, so `Club("c1")` is a club to which
    nothing has happened yet. Its decisions check first and `record` last, so a refusal leaves it as it was.
    """

    kind: ClassVar[str]
    snapshot_every: ClassVar[int | None] = None
    """Events between snapshots. Pydantic writes them, so every field must be of a type that it can read."""

    name: str
    version: int = 0
    pending: list[Recorded] = field(default_factory=list, repr=False, compare=False)

    @property
    def id(self) -> str:
        return f"{self.kind}/{self.name}"

    @property
    def exists(self) -> bool:
        return self.version > 0

    def apply(self, event: Event, at: datetime) -> None:
        """Change the state. Reads no clock, rolls no dice and refuses nothing."""
        raise NotImplementedError

    def record(self, event: Event, at: datetime) -> None:
        # Pending first, so that one which is interrupted half way is never taken for unchanged.
        self.pending.append(Recorded(self.id, self.version + 1, at, event))
        self.apply(event, at)
        self.version += 1

    def record_beside(self, stream: str, event: Event, at: datetime, worked_out: object = None) -> None:
        """Record in a stream that no aggregate is made from, so that loading this one never reads it.

        The event gets its version in that stream when it is written.
        """
        self.pending.append(Recorded(stream, 0, at, event, worked_out=worked_out))

    def collect_events(self) -> list[Recorded]:
        collected, self.pending = self.pending, []
        return collected
