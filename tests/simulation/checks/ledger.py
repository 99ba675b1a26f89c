"""Rewards: what is owed, worked out afresh, against what was granted and what the game paid."""

from collections import Counter
from collections.abc import Iterable, Iterator

from tests.simulation.checks.evidence import Evidence, Island
from tests.simulation.notebook import expect, same

Debt = tuple[tuple[str, str | None, str], int]
"""Club, member and item, and how much."""


def keys_are_unique(evidence: Evidence) -> None:
    """And a reversal takes back exactly one earlier grant."""
    seen, standing = set(), {}
    for row in evidence.league.rewards():
        expect(row.key not in seen, f"the key {row.key} is in the ledger twice")
        seen.add(row.key)
        if row.reverses:
            same((row.club, row.member, row.item, -row.amount), standing.pop(row.reverses, None), row.key)
        else:
            standing[row.key] = row.club, row.member, row.item, row.amount


def it_nets_to_what_is_owed(evidence: Evidence) -> None:
    owed, granted = Counter(), Counter()
    for island in evidence.islands:
        for who, amount in (*_for_rounds(island), *_for_the_season(island)):
            owed[island.season, *who] += amount
    for row in evidence.league.rewards():
        granted[row.season, row.club, row.member, row.item] += row.amount
    same({who: amount for who, amount in granted.items() if amount}, dict(owed), "the ledger's net amounts")


def the_game_paid_each_grant_once(evidence: Evidence) -> None:
    ledger = [(row.key, row.amount) for row in evidence.league.rewards()]
    same(dict(enumerate(evidence.notes.paid)), dict(enumerate(ledger)), "what the game paid")


def _earned(rewards: Iterable[dict], rank: int, club: str, members: Iterable[str]) -> Iterator[Debt]:
    for reward in rewards:
        first, dash, last = reward.get("ranks", "1-").partition("-")
        if int(first) <= rank <= int(last or (rank if dash else first)):
            for member in members if reward.get("to") == "members" else [None]:
                yield from (((club, member, item), amount) for item, amount in reward["items"].items())


def _for_rounds(island: Island) -> Iterator[Debt]:
    evidence = island.evidence
    for fixture in island.fixtures:
        stage = island.stages[fixture.stage]
        places = {line.club: line.place for line in island.lines[fixture.battlefield] if line.place}
        for club, place in places.items():
            yield from _earned(stage.get("rewards", ()), place, club, evidence.rosters[fixture.round, club])
        personal = [reward | {"to": "members"} for reward in stage.get("personal_rewards", ())]
        figures = evidence.notes.figures.get(fixture.battlefield, {})
        for rank, member in enumerate(sorted(figures, key=lambda member: -figures[member][1]), 1):
            if figures[member][0] in places:
                yield from _earned(personal, rank, figures[member][0], [member])


def _for_the_season(island: Island) -> Iterator[Debt]:
    """Ranks are paid by the table, and moves as they were published."""
    evidence, placed = island.evidence, island.placed()
    last = {
        club: roster for (name, club), roster in evidence.rosters.items() if name.startswith(f"{island}-")
    }
    for row in (row for row in island.table if row.club in placed):
        yield from _earned(island.rules.get("rewards", ()), row.rank, row.club, last[row.club])
    for moved in evidence.league.moves(season=island.season):
        for move in (
            m for m in island.rules.get("moves", ()) if (island.id, m["to"]) == (moved.from_, moved.to)
        ):
            yield from _earned(move.get("rewards", ()), moved.rank, moved.club, last.get(moved.club, ()))
