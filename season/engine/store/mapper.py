"""Between frozen pydantic events and what eventsourcing stores: stable topics, and upcasting."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any

from eventsourcing.persistence import Mapper, Notification, StoredEvent

from domain.events import TOPICS, Event, Recorded
from season.engine.store.errors import NewerFormat, damaged


@dataclass(frozen=True, init=False)
class Logged(Notification):
    """A stored event with its league time. Its `id` is its position."""

    at: datetime

    def __init__(
        self, stream: str, version: int, topic: str, state: bytes, position: int, at: datetime
    ) -> None:
        # A frozen dataclass's own takes three times as long, and there is one for each event.
        vars(self).update(
            originator_id=stream, originator_version=version, topic=topic, state=state, id=position, at=at
        )


class EventMapper(Mapper[str]):
    def __init__(self, define_events: Callable[[], object]) -> None:
        """Pydantic does the transcoding, so there is no transcoder to keep."""
        self._define_events = define_events

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        recorded: Recorded = domain_event
        event = recorded.event
        state = event.__pydantic_serializer__.to_json(event)
        return Logged(
            recorded.originator_id,
            recorded.originator_version,
            event.topic,
            state,
            recorded.position,
            recorded.at,
        )

    def to_domain_event(self, stored_event: StoredEvent) -> Recorded:
        assert isinstance(stored_event, Logged)
        event = self.decode(stored_event.id, stored_event.topic, stored_event.state)
        stream = str(stored_event.originator_id)
        return Recorded(stream, stored_event.originator_version, stored_event.at, event, stored_event.id)

    def decode(self, position: int, topic: str, data: bytes | str) -> Event:
        kind, versions = _reader(topic, self._define_events)
        try:
            if versions:
                fields = json.loads(data)
                for version in versions:
                    fields = kind.upcast(version, fields)
                data = json.dumps(fields)
            return kind.model_validate_json(data)
        except ValueError as error:
            # The checksum is right if the damage was done before there was one.
            raise damaged(position, f"it is no {topic}") from error


@cache
def _reader(topic: str, define_events: Callable[[], object]) -> tuple[type[Event], range]:
    """A topic's class, and the versions through which it must be brought up."""
    name, _, version = topic.rpartition(".v")
    if name not in TOPICS:
        define_events()
    if name in TOPICS and version.isdecimal():
        newest = int(TOPICS[name].topic.rpartition(".v")[2])
        if int(version) <= newest:
            return TOPICS[name], range(int(version), newest)
    raise NewerFormat(f"the log holds an event that this version does not know, {topic!r}; upgrade grandline")
