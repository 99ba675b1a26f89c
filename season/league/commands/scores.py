"""Taking submissions. However many come together, they share a few reads, one event and one flush."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from hashlib import sha256
from itertools import chain, groupby
from typing import Any

from sqlalchemy import select

from domain.amounts import amount
from domain.errors import Refusal
from domain.league.cohorts import Cohort, Total, name_of, whole
from domain.league.submissions import Intake, NoRunningScores, Submission, submission_id
from domain.phrases import phrase
from domain.text import BadText, checked, counted, printable
from season.engine.answers import Outcome
from season.engine.calls import Call
from season.engine.handle import moment_in
from season.engine.transaction import Writing
from season.league.answers import Scored
from season.league.commands.faults import Faults
from season.league.commands.senders import Senders, respelt
from season.league.inputs import ScoreInput, Sheet
from season.league.projections import cohorts as stored
from season.league.queries.cohorts import Outlooks
from season.league.queries.scores import find_keys
from season.league.stored import league_of

# A file is taken in parts of this many rows, so that memory stays flat.
_AT_ONCE = 10_000


def count_all(tx: Writing, calls: Sequence[Call[Any]]) -> Iterator[Scored | Refusal]:
    """Counts the rows of `submit` and `submit_one`, which then take their answers in turn."""
    answers = []
    for (tx.actor, tx.retry_key), alike in groupby(calls, lambda call: call.cause):
        given = (call.arguments[0] if call.command is submit else call.arguments for call in alike)
        answers += each(tx, list(chain.from_iterable(given)))
    return iter(answers)


def submit(tx: Writing, rows: Sequence[ScoreInput], answers: Iterator[Scored | Refusal]) -> list[Scored]:
    """A row that is refused refuses only itself."""
    return [
        Scored(printable(str(row.club or "")), code=answer.code, refusal=str(answer))
        if isinstance(answer, Refusal)
        else answer
        for row, answer in zip(rows, answers, strict=False)
    ]


def submit_one(tx: Writing, row: ScoreInput, answers: Iterator[Scored | Refusal]) -> Scored:
    if isinstance(answer := next(answers), Refusal):
        raise answer
    return answer


def import_scores(tx: Writing, sheet: Sheet[ScoreInput]) -> Outcome:
    faults, rows, season = Faults(sheet), sheet.rows, league_of(tx).open_season
    digest, new = None, 0
    if season and not all(row.key for row in rows):
        digest = sha256(ascii(rows).encode()).hexdigest()[:32]
        known = select(stored.score_files).filter_by(season=season.number, digest=digest)
        if not faults.problems and tx.db.execute(known).first():
            return Outcome(0, phrase("season {season} already has these scores", season=season.number))
    if not (rows and all(row.key for row in rows)):
        _intake(tx)
    for start in range(0, len(rows), _AT_ONCE):
        part = rows[start : start + _AT_ONCE]
        counts = each(tx, part, None if start else digest)
        for row, one in zip(part, counts, strict=True):
            if isinstance(one, NoRunningScores):
                raise one
            if isinstance(one, Refusal):
                with faults.at(row):
                    raise one
            else:
                new += one.counted
        tx.report("Importing scores", start + len(part), len(rows))
    faults.raise_any()
    again = phrase(", {count:,} counted before", count=len(rows) - new) if new < len(rows) else ""
    return Outcome(new, phrase("{scores} counted{again}", scores=counted(new, "score"), again=again))


def _intake(tx: Writing) -> Intake:
    league = league_of(tx)
    season, number = league.open_season, league.current_number
    if not league.rules(number).calendar.live:
        raise NoRunningScores(
            "this league takes results, not running scores: use `season import results`, or a rulebook such as "
            "`weekly-cohorts`"
        )
    if season is None:
        starts = league.seasons[number].starts if number in league.seasons else None
        how = (
            phrase("season {number} begins at {time}", number=number, time=tx.show(starts))
            if starts
            else phrase("`season start` opens one")
        )
        raise NoRunningScores("no season is open; {how}", how=how)
    if season.ends and season.ends <= tx.now:
        raise NoRunningScores(
            "season {number} is over, and has failed to close; `season advance` says why", number=number
        )
    return Intake("", season=season, islands={rules.id: rules for rules in league.islands(number)})


def _read(tx: Writing, row: ScoreInput) -> Submission | Refusal:
    try:
        if row.club is None and row.member is None:
            raise BadText(phrase("a score needs its club, or a member"))
        score = row.score
        if type(score) is not int or not -(10**15) < score < 10**15:
            score = whole(amount(score, "the score"))
        return Submission(
            "" if row.club is None else checked(row.club, "the club"),
            score,
            None if row.key is None else checked(row.key, "the key"),
            None if row.member is None else checked(row.member, "the member"),
            None if row.at is None else moment_in(tx.zone, row.at),
            None if row.region is None else checked(row.region, "the region"),
        )
    except Refusal as error:
        return error


def each(tx: Writing, rows: Sequence[ScoreInput], digest: str | None = None) -> list[Scored | Refusal]:
    read = [_read(tx, row) for row in rows]
    sound = respelt(tx, [one for one in read if not isinstance(one, Refusal)])
    answers = iter(_take(tx, sound, digest))
    return [one if isinstance(one, Refusal) else next(answers) for one in read]


def _take(tx: Writing, rows: list[Submission], digest: str | None) -> list[Scored | Refusal]:
    """A key that has counted gets its answer, whatever has happened since."""
    seen = _counted_before(tx, [one.key for one in rows if one.key])
    tables = [first[0].clubs for first in seen.values()]
    try:
        intake = _intake(tx)
    except NoRunningScores as closed:
        outlooks = Outlooks(tx, tables)
        return [_again(outlooks, *seen[one.key]) if one.key in seen else closed for one in rows]
    senders = Senders(tx, intake, [one for one in rows if one.key not in seen] if seen else rows)
    outlooks = Outlooks(tx, [list(senders.clubs), *tables, *(one.clubs for one in intake.cohorts.values())])
    answers: list[Scored | Refusal] = []
    for one in rows:
        if one.key in seen:
            cohort, number, club, score = seen[one.key]
            if cohort.season == intake.season.number:
                cohort = intake.cohorts.get(cohort.number, cohort)
            answers.append(_again(outlooks, cohort, number, club, score))
            continue
        try:
            taken = senders.admitted(one, outlooks.disbanded, outlooks.banned)
            cohort, score, index = intake.take(taken)
        except Refusal as error:
            answers.append(error)
            continue
        answers.append(_answer(outlooks, cohort, intake.last, taken.club, score, index, True))
        if one.key:
            seen[one.key] = cohort, intake.last, taken.club, score
    intake.finish(tx.now, digest)
    tx.save(intake)
    return answers


def _counted_before(tx: Writing, keys: list[str]) -> dict[str | None, tuple[Cohort, int, str, Total]]:
    found = find_keys(tx, keys)
    tables = {
        season: stored.numbered(tx.db, season, {row.cohort for row in found.values() if row.season == season})
        for season in {row.season for row in found.values()}
    }
    return {k: (tables[r.season][r.cohort], r.number, r.club, Decimal(r.score)) for k, r in found.items()}


def _again(outlooks: Outlooks, cohort: Cohort, number: int, club: str, score: Total) -> Scored:
    index = cohort.clubs.index(club) if club in cohort.clubs else None
    return _answer(outlooks, cohort, number, club, score, index, False)


def _answer(
    outlooks: Outlooks, cohort: Cohort, number: int, club: str, score: Total, index: int | None, new: bool
) -> Scored:
    total = rank = zone = to = None
    if index is not None:
        total, rank, (zone, to) = Decimal(cohort.totals[index]), index + 1, outlooks.way(cohort, index)
    season, name = cohort.season, name_of(cohort.number)
    submission = submission_id(season, number)
    return Scored(club, new, total, rank, zone, to, season, cohort.island, name, Decimal(score), submission)
