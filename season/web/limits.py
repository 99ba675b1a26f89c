"""The stated limits on size and rate."""

import sys

HEAD_BYTES = 64 * 2**10
FILE_BYTES = 32 * 2**20
JSON_BYTES = 8 * 2**20
CLUB_JSON_BYTES = 256 * 2**10
BALANCE_SECONDS = 120
PAGE_ROWS = 10_000
SCORES = 10_000
REQUESTS_A_MINUTE = 6_000
# Admin and game keys speak for many players.
STAFF_FACTOR = 100
STREAMS = 1_000
STREAMS_A_CALLER = 50
# Open pages ask this often, until together they would ask more, or take more of a core to render, than follows.
LIVE_SECONDS = 3
LIVE_SLOWEST_SECONDS = 120
LIVE_ASKS_A_SECOND = 500
LIVE_RENDERING_SHARE = 1 / 3
# A listener that takes nothing for this long is let go; it resumes when it reconnects.
SEND_SECONDS = 30
SOCKET_MESSAGE_BYTES = 4 * 2**10
# Past this many unanswered messages, a socket is not read.
SOCKET_BACKLOG = 100
KEPT_BYTES = 64 * 2**20
# Of all the bodies under way, once for staff and once for everyone else.
BODIES_BYTES = 256 * 2**20
WAITING_WRITES = 2_000
WAITING_READS = 1_000
WAITING_COSTLY_READS = 64
QUEUE_SECONDS = 30
# A read is costly if it asks for more rows than this, or if its like have lately taken this much of a core.
COSTLY_ROWS = 1_000
COSTLY_SECONDS = 0.25
# For the database, webhooks, workers and the interpreter itself.
_FILES_OF_OUR_OWN = 200


def connections() -> int:
    """As many as the process may open files for."""
    if sys.platform == "win32":
        return sys.maxsize
    import resource

    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return sys.maxsize if files == resource.RLIM_INFINITY else max(files // 2, files - _FILES_OF_OUR_OWN)


def streams() -> int:
    """They never end by themselves, so they leave a quarter of the connections to requests that do."""
    return min(STREAMS, connections() * 3 // 4)
