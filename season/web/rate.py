"""How often each caller may ask."""

import math
import time
from collections import OrderedDict
from collections.abc import Callable

from season.web.problems import Denied

_CALLERS_REMEMBERED = 100_000


class RateLimit:
    """A token bucket for each caller, which holds a minute's worth. Only the event loop may use it."""

    def __init__(self, a_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._a_minute, self._clock = a_minute, clock
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def charge(self, caller: str, factor: int = 1) -> None:
        if not self._a_minute:
            return
        full, now = self._a_minute * factor, self._clock()
        left, then = self._buckets.pop(caller, (full, now))
        left = min(full, left + (now - then) * full / 60)
        self._buckets[caller] = left - (left >= 1), now
        if len(self._buckets) > _CALLERS_REMEMBERED:
            self._buckets.popitem(last=False)
        if left < 1:
            wait = math.ceil((1 - left) * 60 / full)
            detail = f"the limit is {full:,} requests a minute; try again in {wait} s"
            raise Denied(429, "too-many-requests", detail, {"Retry-After": str(wait)})
