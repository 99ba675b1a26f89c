"""How a whole stage came out, as moves need to know it."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from season.league.projections.entries import entries


def placed_in(db: Connection, round_ids: Sequence[str]) -> set[str]:
    return set(db.scalars(select(entries.c.club).where(entries.c.round.in_(round_ids), entries.c.place > 0)))


def winner_first(db: Connection, round_ids: Sequence[str]) -> list[str]:
    """A knockout's clubs, the last to go out first; none if nobody won. `round_ids` come in the order of play."""
    query = select(entries).where(entries.c.round.in_(round_ids), entries.c.out > 0)
    order = {name: index for index, name in enumerate(round_ids)}
    ranked = sorted(db.execute(query), key=lambda e: (-order[e.round], e.out, e.seat))
    return [entry.club for entry in ranked] if ranked and ranked[0].out == 1 else []
