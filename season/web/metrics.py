"""Prometheus metrics: this server's requests, and the league's state when it is asked."""

from collections import Counter
from collections.abc import Iterator

import prometheus_client as prometheus
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from starlette.types import Scope

from season import League
from season.api.doors import webhooks
from season.web.streams import Streams

_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
_SECONDS = (0.002, 0.01, 0.05, 0.25, 1, 5, 30)


class Metrics(Collector):
    def __init__(self, league: League, streams: Streams, worker: int | None = None) -> None:
        self._own = {} if worker is None else {"worker": str(worker)}
        self._league, self._streams = league, streams
        self._registry = registry = prometheus.CollectorRegistry()
        self._requests = prometheus.Histogram(
            "season_http_request_seconds",
            "Time until an answer begins.",
            ["method", "route", "status", *self._own],
            buckets=_SECONDS,
            registry=registry,
        )
        if worker is None:
            prometheus.ProcessCollector(registry=registry)
        registry.register(self)

    def answered(self, scope: Scope, status: int, seconds: float) -> None:
        # Labels come from our own routes, never from the request, so there are only so many.
        method = scope["method"] if scope["method"] in _METHODS else "other"
        route = getattr(scope.get("route"), "path", "none")
        self._requests.labels(method, route, status, *self._own.values()).observe(seconds)

    def text(self) -> bytes:
        return prometheus.generate_latest(self._registry)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        about, health = self._league.about(), self._league.health()
        yield GaugeMetricFamily("season_events", "Events in the log.", about.events)
        yield GaugeMetricFamily("season_clubs", "Clubs that have not disbanded.", about.clubs)
        # Python subtracts two times of one zone by their faces, which is wrong across a change of clocks.
        behind = max(0.0, health.now.timestamp() - (health.next_due or health.now).timestamp())
        yield GaugeMetricFamily("season_calendar_lag_seconds", "How long a step has been due.", behind)
        streams = GaugeMetricFamily("season_streams", "Open event streams.", labels=[*self._own])
        streams.add_metric([*self._own.values()], sum(list(self._streams.open.values())))
        yield streams
        waiting = GaugeMetricFamily("season_waiting", "Rounds and steps that are held up.", labels=["state"])
        states = Counter(item.state for item in health.waiting)
        for state in ("overdue", "late", "blocked", "due", "failed", "interrupted", "jumped", "ahead"):
            waiting.add_metric([state], states[state])
        yield waiting
        backlog = GaugeMetricFamily("season_webhook_backlog", "Events not yet delivered.", labels=["webhook"])
        disabled = GaugeMetricFamily("season_webhook_disabled", "1 after a 410.", labels=["webhook"])
        for hook in webhooks.list_webhooks(self._league):
            backlog.add_metric([hook.name], hook.backlog)
            disabled.add_metric([hook.name], hook.disabled)
        yield backlog
        yield disabled
