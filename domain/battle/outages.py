"""When nothing ran during a battle, and how much of that a battle can bear."""

from datetime import datetime, timedelta

from domain.battle.events import Terms
from domain.battle.rules import BattleRules
from domain.events import Value

# However short a battle is, a busy machine's pause is no outage, and the league is not asked to write all the time.
_LEAST_SILENCE, _LEAST_BEAT = timedelta(seconds=2), timedelta(seconds=0.5)
# Four in one battle interrupt it, so this many reach back past any battle that is still to be judged.
_SILENCES_KEPT = 50


def limit(rules: BattleRules, starts: datetime, ends: datetime) -> timedelta:
    """How long an outage interrupts a battle."""
    return (ends - starts) * rules.outage_percent / 100


class Watch(Value):
    """The evidence of when the league ran. A scheduler begins it for each battle, and any write keeps it up."""

    ran: datetime | None = None
    until: datetime | None = None
    """The end of the last battle that a scheduler has seen begin."""
    limit: timedelta = timedelta(0)
    """The least of those battles'."""
    silences: tuple[tuple[datetime, datetime], ...] = ()

    @property
    def due(self) -> datetime | None:
        """When the league should next say that it is running."""
        if self.ran is None or self.until is None or self.ran >= self.until:
            return None
        return self.ran + max(self.limit / 10, _LEAST_BEAT)

    @property
    def _pause(self) -> timedelta:
        """The longest gap that is no silence."""
        return max(self.limit / 4, _LEAST_SILENCE)

    def covers(self, ends: datetime, now: datetime) -> bool:
        return bool(self.ran and self.until and ends <= self.until and self.ran <= now + self._pause)

    def running(self, now: datetime, *, all_along: bool = False) -> "Watch":
        """The league runs now. `all_along` says that it has since it last said so."""
        if self.ran is None or self.until is None:
            return self
        # What a fast clock took for a silence has not happened yet.
        silences = [(since, until) for since, until in self.silences if until <= now + self._pause]
        if self.due and now - self.ran > self._pause and not all_along:
            silences.append((self.ran, min(now, self.until)))
        return self.model_copy(update={"ran": now, "silences": tuple(silences[-_SILENCES_KEPT:])})

    def over(self, ends: datetime, limit: timedelta, now: datetime) -> "Watch":
        """A scheduler is running while a battle is on."""
        least = min(limit, self.limit) if self.due else limit
        return self.model_copy(update={"ran": now, "until": max(ends, self.until or ends), "limit": least})

    def outage(self, terms: Terms, ended: datetime) -> timedelta | None:
        """For how long nothing ran, if that interrupts the battle."""
        parts = (min(until, ended) - max(since, terms.starts) for since, until in self.silences)
        lost = sum((part for part in parts if part > timedelta(0)), timedelta(0))
        return lost if lost >= limit(terms.rules, terms.starts, terms.ends) else None
