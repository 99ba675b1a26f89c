"""Keeping the order of tables in which the id is the last tie-break, though a stand-in sorts elsewhere."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from sqlalchemy import select

from domain.events import Event
from domain.league.entries import ClubReseated, ClubsSeated
from domain.league.tally import Tally
from domain.league.tie_breaks import by_seed
from season.engine.store.batches import Writer
from season.engine.store.tables import events
from season.engine.transaction import Reading
from season.league.projections import mentions
from season.league.projections.standings import changed_former, former, standings
from season.operations.erasure.search import Found, events_where


class Seating:
    """In each season in which a player shares a seed, or the lack of one, every seat gets its place by id."""

    def __init__(self, tx: Reading, club: str, stand_in: str) -> None:
        self._tx, self._club, self._stand_in = tx, club, stand_in
        self._orders: dict[int, dict[str, int]] = {}
        own = select(standings.c.season, standings.c.seed).distinct().filter_by(club=club, order=None)
        for season, seed in tx.db.execute(own).all():
            alike = (
                select(standings.c.club).filter_by(season=season, seed=seed).where(standings.c.club != club)
            )
            if tx.db.scalar(alike.limit(1)):
                seated = select(standings.c.club, standings.c.order).distinct().filter_by(season=season)
                orders = dict(tx.db.execute(seated).all())
                # Those who came after an earlier erasure stand behind all who were there then.
                new = sorted(name for name, order in orders.items() if not order)
                self._orders[season] = {name: n for n, name in enumerate(new, len(orders) - len(new) + 1)}

    def events(self) -> Iterator[Found]:
        seating = events.c.topic.in_([ClubsSeated.topic, ClubReseated.topic])
        for season in self._orders:
            yield from events_where(
                self._tx, seating, events.c.position.in_(mentions.positions(season, None))
            )

    def ordered(self, event: Event) -> Event:
        if not isinstance(event, ClubsSeated | ClubReseated) or event.season not in self._orders:
            return event
        orders = self._orders[event.season]
        if isinstance(event, ClubReseated):
            return event.model_copy(update={"order": orders.get(event.club, event.order)})
        seats = (replace(seat, order=orders.get(seat.club, seat.order)) for seat in event.seats)
        return event.model_copy(update={"seats": tuple(seats)})

    def rewrite(self, out: Writer) -> None:
        """The sort keys, and the tallies that were put aside. The column `club` is left to the caller."""
        db, seasons = self._tx.db, list(self._orders)
        query = select(*standings.c["season", "club", "since", "seed", "order", "sort_key"])
        theirs = standings.c.season.in_(seasons) | (standings.c.club == self._club)
        rows = []
        for season, club, since, seed, order, key in db.execute(query.where(theirs)):
            old = Tally(club, "", seed, order=order)
            new = self._changed(season, old)
            rows.append((new.order, key.removesuffix(by_seed(old)) + by_seed(new), season, club, since))
        out.update_all(standings, "order sort_key", "season club since", rows)
        aside = select(former).where(former.c.season.in_(seasons) | (former.c.club == self._club))
        for row in db.execute(aside).mappings():
            tally = changed_former(row["tally"], partial(self._changed, row["season"]))
            out.update(former, {column.name: row[column] for column in former.primary_key}, tally=tally)

    def _changed(self, season: int, tally: Tally) -> Tally:
        order = self._orders.get(season, {}).get(tally.club, tally.order)
        return tally.but(club=self._stand_in if tally.club == self._club else tally.club, order=order)
