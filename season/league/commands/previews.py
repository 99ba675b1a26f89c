"""A preview is a promise: a dry run and the real thing are the same work, and only one of them is committed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import islice

from domain.amounts import plain
from domain.events import Event
from domain.league import island_table, rounds
from domain.league.club import ClubMoved
from domain.league.fixture_events import Line, Scored
from domain.league.league import SeasonClosed
from domain.league.plans import island_id
from domain.text import counted
from season.engine.transaction import Writing
from season.league.answers import Change, Correction, LedgerLine, OutOfDate, RoundChange
from season.league.inputs import Terms
from season.league.queries import ledger
from season.league.stored import StoredSeason, open_islands

MOST_LINES = 10_000


def promised(
    tx: Writing, watched: Iterable[StoredSeason], terms: Terms, do: Callable[[], Correction]
) -> Correction:
    """`do` it and every step that this makes due, and say all that came of it.

    `watched` are the tables that it can change.
    """
    seasons = {season.id: season for season in watched if not season.live}
    if any(season.closed for season in seasons.values()):
        # Moves that are redone change who is in the open season's tables.
        seasons |= {season.id: season for season in open_islands(tx) if not season.live}
    head, before = tx.head, {name: _table(season) for name, season in seasons.items()}
    done = do()
    if tx.head != head:
        tx.do_due_steps()
        table = (
            change
            for name, season in seasons.items()
            for change in _changes(f"{name} table", before[name], _table(season), "not in")
        )
        lines = (LedgerLine(r.key, r.club, r.member, r.item, r.amount) for r in ledger.since(tx, head))
        listed = tuple(islice(lines, MOST_LINES))
        done = replace(
            done, table=(*done.table, *table), ledger=listed, ledger_entries=ledger.count_since(tx, head)
        )
    digest, changed, moves = sha256(repr((done.table, done.published)).encode()), list[RoundChange](), []
    results: dict[str, tuple[Sequence[Line], Sequence[Line]]] = {}
    for event in _events(tx, head):
        # Bans are numbered in turn, and somebody else's does not change what this one does.
        digest.update(f"{event.topic}{event.model_dump_json(exclude={'ban'})}".encode())
        changed += _of_round(tx, event)
        if isinstance(event, Scored):
            results[event.battlefield] = results.get(event.battlefield, (event.before,))[0], event.lines
        if isinstance(event, ClubMoved):
            moves.append(
                Change(
                    f"{island_id(event.season, event.origin)} moves", event.club, event.origin, event.island
                )
            )
    version = digest.hexdigest()[:16]
    if terms.version not in (None, version):
        raise OutOfDate(
            f"this would no longer do what preview {terms.version} showed: the league has changed since, or that "
            "was of another choice. Nothing was changed; preview it again"
        )
    rescored = (
        change
        for name, (was, now) in results.items()
        for change in _changes(f"{name} result", _result(was), _result(now), "no result")
    )
    return replace(
        done, results=tuple(rescored), rounds=tuple(changed), moves=(*done.moves, *moves), version=version
    )


def _table(season: StoredSeason) -> dict[str, str]:
    return {
        row.tally.club: f"rank {row.rank}, {plain(row.tally.points)} points"
        for row in island_table.of_island(season)
    }


def _result(lines: Sequence[Line]) -> dict[str, str]:
    def said(line: Line) -> str:
        score = "" if line.score is None else f", score {plain(line.score)}"
        more = ["after extra time"] * line.extra_time
        more += [
            f"{what} {n}"
            for what, n in (("penalties", line.penalties), ("fair play", line.fair_play))
            if n is not None
        ]
        return "; ".join([line.status or f"place {line.place}{score}, {plain(line.points)} points", *more])

    return {line.club: said(line) for line in lines}


def _changes(what: str, was: dict[str, str], now: dict[str, str], absent: str) -> Iterator[Change]:
    for club in (club for club in now | was if was.get(club) != now.get(club)):
        yield Change(what, club, was.get(club, absent), now.get(club, absent))


def _events(tx: Writing, head: int) -> Iterator[Event]:
    tx.flush()
    return (recorded.event for batch in tx.log.batches(head) for recorded in batch)


def _of_round(tx: Writing, event: Event) -> Iterator[RoundChange]:
    match event:
        case rounds.RoundRewound():
            yield RoundChange(
                event.round, "withdrawn", "its draw" if event.to == "locked" else "its lock and draw"
            )
        case rounds.RoundLocked() if event.entrants:
            yield RoundChange(event.round, "locked", counted(event.entrants, "club"))
        case rounds.RoundDrawn():
            change = "drawn again" if event.revision > 1 else "drawn"
            yield RoundChange(event.round, change, counted(event.battlefields, "battlefield"))
        case rounds.RoundLate():
            yield RoundChange(
                event.round, "late", f"{event.cause}; it needs a new date, and is fought afresh"
            )
        case rounds.RoundPostponed():
            yield RoundChange(event.round, "postponed", f"to {tx.show(event.moments.starts)}")
        case rounds.RoundReopened():
            yield RoundChange(event.round, "reopened", "it waits for the new result")
        case rounds.RoundSettled():
            yield RoundChange(event.round, "settled", "")
        case SeasonClosed():
            yield RoundChange(f"season {event.season}", "closed", "")
