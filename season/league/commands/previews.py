"""A preview is a promise: a dry run and the real thing are the same work, and only one of them is committed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from hashlib import sha256
from itertools import islice
from typing import TypeVar

from domain.amounts import plain
from domain.events import Event
from domain.league import island_table, rounds
from domain.league.club_events import ClubMoved
from domain.league.fixture_events import Line, Scored
from domain.league.league import SeasonClosed
from domain.league.plans import island_id
from domain.phrases import phrase, recalled, series
from domain.text import counted
from season.engine.transaction import Writing
from season.league.answers import Change, Correction, LedgerLine, OutOfDate, RoundChange
from season.league.inputs import Terms
from season.league.queries import ledger
from season.league.stored import StoredSeason, open_islands

T = TypeVar("T")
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
            for change in _changes(f"{name} table", before[name], _table(season), _standing)
        )
        lines = (LedgerLine(r.key, r.club, r.member, r.item, r.amount) for r in ledger.since(tx, head))
        listed = tuple(islice(lines, MOST_LINES))
        done = replace(
            done, table=(*done.table, *table), ledger=listed, ledger_entries=ledger.count_since(tx, head)
        )
    digest, changed, moves = sha256(repr((done.table, done.published)).encode()), list[RoundChange](), []
    results: dict[str, tuple[Sequence[Line], Sequence[Line]]] = {}
    for event in events_since(tx, head):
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
            "this would no longer do what preview {version} showed: the league has changed since, or "
            "that was of another choice. Nothing was changed; preview it again",
            version=terms.version,
        )
    rescored = (
        change
        for name, (was, now) in results.items()
        for change in _changes(
            f"{name} result", _result(was), _result(now), lambda line: line or phrase("no result")
        )
    )
    return replace(
        done, results=tuple(rescored), rounds=tuple(changed), moves=(*done.moves, *moves), version=version
    )


def _table(season: StoredSeason) -> dict[str, tuple[int, Decimal]]:
    return {row.tally.club: (row.rank, row.tally.points) for row in island_table.of_island(season)}


def _standing(found: tuple[int, Decimal] | None) -> str:
    return (
        phrase("rank {rank}, {points} points", rank=found[0], points=plain(found[1]))
        if found
        else phrase("not in")
    )


def _result(lines: Sequence[Line]) -> dict[str, str]:
    def said(line: Line) -> Iterator[str]:
        score = "" if line.score is None else phrase(", score {score}", score=plain(line.score))
        placed = phrase(
            "place {place}{score}, {points} points", place=line.place, score=score, points=plain(line.points)
        )
        yield recalled(line.status) if line.status else placed
        if line.extra_time:
            yield phrase("after extra time")
        if line.penalties is not None:
            yield phrase("penalties {n}", n=line.penalties)
        if line.fair_play is not None:
            yield phrase("fair play {n}", n=line.fair_play)

    return {line.club: series(said(line), "; ") for line in lines}


def _changes(
    what: str, was: dict[str, T], now: dict[str, T], said: Callable[[T | None], str]
) -> Iterator[Change]:
    for club in (club for club in now | was if was.get(club) != now.get(club)):
        yield Change(what, club, said(was.get(club)), said(now.get(club)))


def events_since(tx: Writing, head: int) -> Iterator[Event]:
    tx.flush()
    return (recorded.event for batch in tx.log.batches(head) for recorded in batch)


def _of_round(tx: Writing, event: Event) -> Iterator[RoundChange]:
    match event:
        case rounds.RoundRewound():
            yield RoundChange(
                event.round,
                "withdrawn",
                phrase("its draw") if event.to == "locked" else phrase("its lock and draw"),
            )
        case rounds.RoundLocked() if event.entrants:
            yield RoundChange(event.round, "locked", counted(event.entrants, "club"))
        case rounds.RoundDrawn():
            change = "drawn again" if event.revision > 1 else "drawn"
            yield RoundChange(event.round, change, counted(event.battlefields, "battlefield"))
        case rounds.RoundLate():
            yield RoundChange(
                event.round,
                "late",
                phrase("{cause}; it needs a new date, and is fought afresh", cause=recalled(event.cause)),
            )
        case rounds.RoundPostponed():
            yield RoundChange(
                event.round, "postponed", phrase("to {time}", time=tx.show(event.moments.starts))
            )
        case rounds.RoundReopened():
            yield RoundChange(event.round, "reopened", phrase("it waits for the new result"))
        case rounds.RoundSettled():
            yield RoundChange(event.round, "settled", "")
        case SeasonClosed():
            yield RoundChange(f"season {event.season}", "closed", "")
