"""Whether the log has gained anything that matters to an answer which is kept in memory."""

from threading import Lock

from sqlalchemy import Connection, bindparam, select

from season.engine.store.query import Query
from season.engine.store.tables import Mark, events, holds, last_of

# With more new events than this, working an answer out again is cheaper than looking through them.
_MOST_LOOKED_AT = 20_000
_TOPICS = Query(
    select(events.c.topic)
    .distinct()
    .where(events.c.position > bindparam("after"), events.c.position <= bindparam("last"))
)


class Version:
    """A number that rises with any event, from any process, but those whose topics begin with one of `quiet`.

    An erasure is an event too, and a restored log lacks the last event that was seen. Writers pay nothing for it.
    """

    def __init__(self, quiet: tuple[str, ...]) -> None:
        self._quiet, self._number = quiet, 0
        self.seen: Mark | None = None
        self._lock = Lock()

    def read(self, db: Connection) -> int:
        with self._lock:
            head = last_of(db)[0]
            if head != self.seen:
                self._number += not self._is_quiet_until(db, head[0])
                self.seen = head
            return self._number

    def _is_quiet_until(self, db: Connection, last: int) -> bool:
        seen = self.seen
        if not (seen and 0 < last - seen[0] <= _MOST_LOOKED_AT and holds(db, seen)):
            return False
        return all(topic.startswith(self._quiet) for topic in _TOPICS.column(db, after=seen[0], last=last))
