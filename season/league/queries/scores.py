"""Submissions, by id, by key or in their order."""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import islice

from sqlalchemy import bindparam, select

from domain.league.cohorts import name_of
from domain.league.submissions import UnknownSubmission, is_hashed, key_for_a_person, submission_id
from domain.phrases import phrase
from domain.text import printable
from season.engine.store.columns import Moment
from season.engine.store.query import Query, Record, one_of
from season.engine.transaction import Reading
from season.league.projections import cohorts as stored
from season.league.projections.cohorts import cohorts, scores
from season.league.queries.cohorts import named, seats_of
from season.league.queries.lookup import find_club, find_seasons
from season.league.rows import ScoreRow

_ALL = stored.with_their_ends(scores)
_ISLANDS = Query(
    select(cohorts.c.cohort, cohorts.c.island).where(
        cohorts.c.season == bindparam("season"), one_of(cohorts.c.cohort, "numbers")
    )
)


def find_keys(tx: Reading, keys: list[str]) -> dict[str, Record]:
    found = {row.key: row for row in stored.KEYED.rows(tx.db, keys=keys)} if keys else {}
    # Hashes begin with a space, so the first key tells whether there are any.
    if keys and is_hashed(stored.FIRST_KEY.value(tx.db)):
        hashed = {key_for_a_person(key): key for key in keys}
        found |= {hashed[row.key]: row for row in stored.KEYED.rows(tx.db, keys=list(hashed))}
    return found


def find(tx: Reading, word: str, *, by_id: bool = True) -> Record:
    """By its id, else by its key."""
    keyed = ((row.season, row.number) for row in find_keys(tx, [printable(word)]).values())
    for season, number in filter(None, (_place_of(word) if by_id else None, *keyed)):
        if row := tx.db.execute(_ALL.where(scores.c.season == season, scores.c.number == number)).first():
            return row
    what = phrase("id or key") if by_id else phrase("key")
    raise UnknownSubmission(
        "no score has the {what} {word!r}; `season scores --club CLUB` lists some", what=what, word=word
    )


def _place_of(word: str) -> tuple[int, int] | None:
    found = re.fullmatch(r"S([0-9]{1,9})-([0-9]{1,18})", word)
    return (int(found[1]), int(found[2])) if found else None


def of_cohort(tx: Reading, season: int, cohort: int, club: str | None = None) -> list[Record]:
    return [
        row
        for row in stored.SUBMISSIONS.rows(tx.db, season=season, cohort=cohort)
        if club in (None, row.club)
    ]


def listing(
    tx: Reading,
    season: int | None,
    club: str | None,
    group: str | None,
    key: str | None,
    after: str | None,
    limit: int | None,
) -> list[ScoreRow]:
    """A `group` without a season is the latest season's."""
    place = (0, 0) if after is None else _place_of(after)
    if place is None:
        raise UnknownSubmission("{after!r} is not the id of a score, such as S1-27", after=after)
    numbers = [row.season for row in find_seasons(tx, season) if row.first_result]
    owner = None if club is None else find_club(tx, club).club
    only = named(tx, numbers[-1], group, None) if group is not None and numbers else None
    keyed = None if key is None else find(tx, key, by_id=False)

    def of_season(number: int) -> list[ScoreRow]:
        first = place[1] if number == place[0] else 0
        rows: Iterable[Record]
        if keyed:
            rows = [keyed] * (keyed.season == number)
        elif only or owner:
            among = [only.number] if only else sorted(seats_of(tx, number, str(owner)))
            rows = sorted(
                (row for one in among for row in of_cohort(tx, number, one)), key=lambda row: row.number
            )
        else:
            rows = tx.db.execute(_ALL.where(scores.c.season == number, scores.c.number > first).limit(limit))
        rows = [
            r
            for r in rows
            if r.number > first and owner in (None, r.club) and (not only or only.number == r.cohort)
        ]
        islands = dict(_ISLANDS.rows(tx.db, season=number, numbers=list({row.cohort for row in rows})))
        return [_row(tx, row, islands[row.cohort]) for row in rows]

    wanted = (number for number in ([only.season] if only else numbers) if number >= place[0])
    return list(islice((row for number in wanted for row in of_season(number)), limit))


def _row(tx: Reading, row: Record, island: str) -> ScoreRow:
    return ScoreRow(
        *(
            submission_id(row.season, row.number),
            row.season,
            island,
            name_of(row.cohort),
            row.club,
            row.member,
        ),
        score=Decimal(row.score),
        key=None if is_hashed(row.key) else row.key,
        at=row.at and tx.local(row.at),
        taken=tx.local(Moment.decode(row.taken)),
        taken_back=row.taken_back and tx.local(row.taken_back),
        reason=row.reason,
    )
