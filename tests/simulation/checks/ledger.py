"""Rewards: what is owed, worked out afresh, against what was granted and what the game paid."""

from collections import Counter
from collections.abc import Iterable, Iterator

from season import RewardRow
from tests.simulation.checks.evidence import Evidence, Island
from tests.simulation.notebook import expect, same

Debt = tuple[tuple[str, str | None, str], int]
"""Club, member and item, and how much."""


def _position(row: RewardRow) -> int:
    return int(row.cursor.partition("-")[0])


def keys_are_unique(evidence: Evidence) -> None:
    """And a reversal takes back exactly one earlier grant."""
    seen, standing = set(), {}
    for row in evidence.ledger:
        expect(row.key not in seen, f"the key {row.key} is in the ledger twice")
        seen.add(row.key)
        if row.reverses:
            same((row.club, row.member, row.item, -row.amount), standing.pop(row.reverses, None), row.key)
        else:
            standing[row.key] = row.club, row.member, row.item, row.amount


def nobody_is_granted_anything_while_banned(evidence: Evidence) -> None:
    for row in (row for row in evidence.ledger if row.amount > 0):
        banned = evidence.banned_at(_position(row)) & {row.club, row.member}
        expect(not banned, f"{row.key} was granted to {banned} during a ban")


def an_interrupted_battle_pays_nothing(evidence: Evidence) -> None:
    """And decides nothing, until the organiser accepts it, voids it or has it fought again."""
    for outage in evidence.notes.outages:
        name, until = outage.battlefield, evidence.position_of[outage.remedy]
        rows = [row for row in evidence.ledger if row.source == outage.round and row.club in outage.clubs]
        held = sum(row.amount for row in rows if _position(row) <= outage.position)
        later = [row.key for row in rows if outage.position < _position(row) < until]
        expect(not held and not later, f"{name} paid while it was interrupted: {held} before, then {later}")
        began = max(
            e.position for e in evidence.of_type("battlefield.taken", battlefield=name) if e.position < until
        )
        decided = evidence.of_type("battlefield.result_recorded", battlefield=name)
        decided += evidence.of_type("round.settled", round=outage.round)
        early = [event.type for event in decided if began < event.position < until]
        same(early, [], f"what {name} decided while it was interrupted")


def it_nets_to_what_is_owed(evidence: Evidence) -> None:
    """For each source, receiver and item."""
    owed, granted, doubtful = Counter(), Counter(), set()
    for island in evidence.islands:
        for source, ((club, member, item), amount) in (*_for_rounds(island), *_for_the_season(island)):
            lost = _forfeited(island, source, {club, member})
            owed[source, club, member, item] += 0 if lost else amount
            doubtful |= {(source, club, member, item)} if lost is None else set()
    for name, gift in evidence.notes.gifts.items():
        made = evidence.position_of[gift.actor]
        for club, member in gift.receivers:
            if not any(made < at for at in evidence.clawed({club, member}, evidence.season_at(made))):
                owed[name, club, member, gift.item] += gift.amount
    for row in evidence.ledger:
        granted[row.source, row.club, row.member, row.item] += row.amount
    wanted = {who: amount for who, amount in owed.items() if amount and (granted[who] or who not in doubtful)}
    same({who: amount for who, amount in granted.items() if amount}, wanted, "the ledger's net amounts")


def _forfeited(island: Island, source: str, receiver: set) -> bool | None:
    """None where the rules allow all or nothing: the receiver was banned while the source may have been corrected."""
    evidence = island.evidence
    if source.endswith((".rank", ".move")):
        begun = paid = evidence.of_type("season.closed", season=island.season)
        undone, again = 0, evidence.of_type("season.closed_again", season=island.season)
    else:
        begun, paid = (island.events(kind, round=source) for kind in ("round.started", "round.settled"))
        undone, again = max((e.position for e in island.events("round.rewound", round=source)), default=0), []
    first = min(event.position for event in paid if event.position > undone)
    started = min(first, *(event.position for event in begun if event.position > undone))
    claws = evidence.clawed(receiver, island.season)
    if receiver & evidence.banned_at(first) or any(at > started for at in claws):
        # A correction may have brought them in since.
        return True
    earliest = min(event.position for event in (*begun, *paid))
    touched = [*(e.position for e in (*paid, *again)), *(at for at in island.touched if at > earliest)]
    doubt = any(receiver & evidence.banned_at(at) for at in touched) or any(at > earliest for at in claws)
    return None if doubt else False


def the_game_paid_each_grant_once(evidence: Evidence) -> None:
    """All but those that an erasure dropped."""
    notes, rows = evidence.notes, evidence.ledger
    erased = {row.cursor for row in rows if row.member in notes.stand_ins.values()} - notes.acknowledged
    paid = [grant for grant in notes.paid if grant[0] not in erased]
    ledger = [(row.cursor, row.amount) for row in rows if row.cursor not in erased]
    same(dict(enumerate(paid)), dict(enumerate(ledger)), "what the game paid")


def earned(rewards: Iterable[dict], rank: int, club: str, members: Iterable[str]) -> Iterator[Debt]:
    for reward in rewards:
        first, dash, last = reward.get("ranks", "1-").partition("-")
        if int(first) <= rank <= int(last or (rank if dash else first)):
            for member in members if reward.get("to") == "members" else [None]:
                yield from (((club, member, item), amount) for item, amount in reward["items"].items())


def _for_rounds(island: Island) -> Iterator[tuple[str, Debt]]:
    evidence = island.evidence
    for fixture in island.fixtures:
        stage, debts = island.stages[fixture.stage], list[Debt]()
        places = {line.club: line.place for line in island.lines[fixture.battlefield] if line.place}
        for club, place in places.items():
            debts += earned(stage.get("rewards", ()), place, club, evidence.rosters[fixture.round, club])
        personal = [reward | {"to": "members"} for reward in stage.get("personal_rewards", ())]
        for rank, (member, club) in enumerate(evidence.notes.figures.get(fixture.battlefield, {}).items(), 1):
            if club in places:
                debts += earned(personal, rank, club, [member])
        factor = evidence.notes.factors.get(fixture.round, 1)
        yield from ((fixture.round, (who, int(amount * factor))) for who, amount in debts)


def _for_the_season(island: Island) -> Iterator[tuple[str, Debt]]:
    """Ranks are paid by the table, and moves as they were published."""
    evidence, placed = island.evidence, island.placed()
    last = {
        club: roster for (name, club), roster in evidence.rosters.items() if name.startswith(f"{island}-")
    }
    for row in (row for row in island.table if row.club in placed):
        debts = earned(island.rules.get("rewards", ()), row.rank, row.club, last[row.club])
        yield from ((f"{island}.rank", debt) for debt in debts)
    for moved in evidence.league.moves(season=island.season):
        for move in (
            m for m in island.rules.get("moves", ()) if (island.id, m["to"]) == (moved.from_, moved.to)
        ):
            debts = earned(move.get("rewards", ()), moved.rank, moved.club, last.get(moved.club, ()))
            yield from ((f"{island}.move", debt) for debt in debts)
