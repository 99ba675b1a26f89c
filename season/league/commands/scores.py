"""Taking submissions. However many come together, they share a few reads, one event and one flush."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from hashlib import sha256

from sqlalchemy import select

from domain.amounts import amount
from domain.errors import Refusal
from domain.league.club import Disbanded, UnknownMember
from domain.league.cohorts import Cohort, Total, name_of, whole
from domain.league.submissions import Intake, NoRunningScores, Player, Submission, submission_id
from domain.text import BadText, checked, counted, spelt
from domain.words import ours
from season.engine.answers import Outcome
from season.engine.handle import moment_in
from season.engine.store.query import Query, Record, one_of
from season.engine.transaction import Writing
from season.league.answers import Scored
from season.league.commands.faults import Faults
from season.league.inputs import ScoreInput, Sheet
from season.league.projections import bans, ratings
from season.league.projections import cohorts as stored
from season.league.projections.clubs import clubs, members
from season.league.queries.bans import refusal
from season.league.queries.cohorts import Outlooks, Way, find_keys, key_for_a_person
from season.league.queries.spellings import stored_spelling
from season.league.stored import league_of

# A file is taken in parts of this many rows, so that memory stays flat.
_AT_ONCE = 10_000
_HOMES = Query(select(members.c.member, members.c.club).where(one_of(members.c.member, "members")))


@dataclass(slots=True)
class _Count:
    """A submission that counts, or has counted before, and its cohort's table just after it."""

    cohort: Cohort
    turn: int
    club: str
    score: Total
    new: bool
    table: Sequence[str] = ()
    total: Total | None = None


def submit(tx: Writing, rows: Sequence[ScoreInput]) -> list[Scored]:
    """A row that is refused refuses only itself."""
    return [
        Scored(row.club or "", code=answer.code, refusal=str(answer))
        if isinstance(answer, Refusal)
        else answer
        for row, answer in zip(rows, each(tx, rows), strict=True)
    ]


def submit_one(tx: Writing, row: ScoreInput) -> Scored:
    (answer,) = each(tx, [row])
    if isinstance(answer, Refusal):
        raise answer
    return answer


def each(tx: Writing, rows: Sequence[ScoreInput]) -> list[Scored | Refusal]:
    counts, outlooks = _take(tx, rows, answered=True)
    return [one if isinstance(one, Refusal) else _answer(one, outlooks) for one in counts]


def import_scores(tx: Writing, sheet: Sheet[ScoreInput]) -> Outcome:
    faults, rows, season = Faults(sheet), sheet.rows, league_of(tx).open_season
    digest, new = None, 0
    if season and not all(row.key for row in rows):
        digest = sha256(ascii(rows).encode()).hexdigest()[:32]
        known = select(stored.score_files).filter_by(season=season.number, digest=digest)
        if not faults.problems and tx.db.execute(known).first():
            return Outcome(0, f"season {season.number} already has these scores")
    if not (rows and all(row.key for row in rows)):
        _intake(tx)
    for start in range(0, len(rows), _AT_ONCE):
        part = rows[start : start + _AT_ONCE]
        counts, _ = _take(tx, part, answered=False, digest=None if start else digest)
        for row, one in zip(part, counts, strict=True):
            if isinstance(one, NoRunningScores):
                raise one
            if isinstance(one, Refusal):
                with faults.at(row):
                    raise one
            else:
                new += one.new
        tx.report("Importing scores", start + len(part), len(rows))
    faults.raise_any()
    again = f", {len(rows) - new:,} counted before" if new < len(rows) else ""
    return Outcome(new, f"{counted(new, 'score')} counted{again}")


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
        how = f"season {number} begins at {tx.show(starts)}" if starts else "`season start` opens one"
        raise NoRunningScores(f"no season is open; {how}")
    if season.ends and season.ends <= tx.now:
        raise NoRunningScores(f"season {number} is over, and has failed to close; `season advance` says why")
    return Intake("", season=season, islands={rules.id: rules for rules in league.islands(number)})


def _read(tx: Writing, row: ScoreInput) -> Submission | Refusal:
    try:
        if row.club is None and row.member is None:
            raise BadText(f"a score needs its {ours('club')}, or a member")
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


def _take(
    tx: Writing, rows: Sequence[ScoreInput], *, answered: bool, digest: str | None = None
) -> tuple[list[_Count | Refusal], Outlooks]:
    read = [_read(tx, row) for row in rows]
    # A key that has counted gets its answer, whatever has happened since.
    before = find_keys(tx, [one.key for one in read if isinstance(one, Submission) and one.key])
    seen = _counted_before(tx, before)
    intake, batch = (
        None,
        _Batch(tx, [one for one in read if isinstance(one, Submission) and one.key not in seen]),
    )
    try:
        intake = batch.load(_intake(tx))
    except NoRunningScores as error:
        closed = error
    tables = [*(intake.cohorts.values() if intake else ()), *(one.cohort for one in seen.values())]
    outlooks = Outlooks(tx, [batch.clubs, *(cohort.clubs for cohort in tables)])
    counts: list[_Count | Refusal] = []
    for one in read:
        if isinstance(one, Refusal):
            counts.append(one)
        elif one.key and (first := seen.get(one.key)):
            cohort = first.cohort
            cohort = (
                intake.cohorts.get(cohort.number, cohort)
                if intake and cohort.season == intake.season.number
                else cohort
            )
            counts.append(_now(_Count(cohort, first.turn, first.club, first.score, False), answered))
        elif intake is None:
            counts.append(closed)
        else:
            try:
                taken = batch.admitted(one, outlooks)
                cohort, score = intake.take(taken)
            except Refusal as error:
                counts.append(error)
                continue
            counts.append(count := _now(_Count(cohort, cohort.turns, taken.club, score, True), answered))
            if one.key:
                seen[one.key] = count
    if intake:
        intake.finish(tx.now, digest)
        tx.save(intake)
    return counts, outlooks


def _now(count: _Count, answered: bool) -> _Count:
    if answered and count.club in (table := count.cohort.clubs):
        count.table, count.total = table.copy(), count.cohort.totals[table.index(count.club)]
    return count


def _counted_before(tx: Writing, found: dict[str, Record]) -> dict[str, _Count]:
    tables = {
        season: stored.numbered(tx.db, season, {row.cohort for row in found.values() if row.season == season})
        for season in {row.season for row in found.values()}
    }
    return {
        key: _Count(tables[row.season][row.cohort], row.turn, row.club, row.score, False)
        for key, row in found.items()
    }


def _answer(count: _Count, outlooks: Outlooks) -> Scored:
    cohort, rank = count.cohort, None
    way: Way = None, None
    if count.total is not None:
        rank = count.table.index(count.club) + 1
        way = outlooks.way(cohort, count.table, rank - 1)
    return Scored(
        *(count.club, count.new, None if count.total is None else Decimal(count.total), rank, *way),
        *(cohort.season, cohort.island, name_of(cohort.number), Decimal(count.score)),
        submission_id(cohort.season, cohort.number, count.turn),
    )


class _Batch:
    """Whose these submissions are."""

    def __init__(self, tx: Writing, rows: list[Submission]) -> None:
        self._tx, self._rows = tx, rows
        self._homes: dict[str, str | None] = {}
        self._banned: dict[str, Record] = {}
        self._players: dict[str, Player] = {}
        self.clubs: list[str] = []
        named = [name for row in rows for name in (row.club, row.member) if name and not name.isascii()]
        self._meant = stored_spelling(tx, named, clubs.c.club, members.c.member) if named else spelt

    def load(self, intake: Intake) -> Intake:
        db, season, meant = self._tx.db, intake.season.number, self._meant

        def look_up(names: set[str]) -> None:
            found = stored.PLAYERS.rows(db, season=season, clubs=sorted(names)) if names else ()
            self._players.update(
                (club, Player(island, region, cohort)) for club, island, region, cohort in found
            )

        look_up(named := {meant(row.club) for row in self._rows if row.club})
        people = {meant(row.member) for row in self._rows if row.member}
        if unknown := people | (named - self._players.keys()):
            self._homes = dict(_HOMES.rows(db, members=list(unknown)))
            self._banned = bans.of_members(db, people | self._homes.keys()) if people or self._homes else {}
            look_up({club for club in self._homes.values() if club} - named)
        intake.players, self.clubs = self._players, list(named | self._players.keys())
        waiting = {club for club in self.clubs if club not in self._players or not self._players[club].cohort}
        if waiting:
            if any(rules.stages[0].draw == "rating" for rules in intake.islands.values()):
                intake.ratings = ratings.of(db, waiting)
            regions = {(meant(row.club), row.region) for row in self._rows if row.region}
            for island, lane in {intake.lane(*one) for one in regions | {(club, None) for club in waiting}}:
                intake.filling[island, lane] = stored.FILLING.value(
                    db, season=season, island=island, lane=lane
                )
            intake.last_cohort = stored.LAST.value(db, season=season) or 0
        wanted = {*(player.cohort for player in self._players.values()), *intake.filling.values()}
        intake.cohorts = stored.numbered(db, season, filter(None, wanted))
        return intake

    def admitted(self, one: Submission, outlooks: Outlooks) -> Submission:
        """An id that is no club's, but a member's, stands for that member."""
        club, member = self._meant(one.club), one.member and self._meant(one.member)
        if not member and club not in self._players and self._homes.get(club):
            club, member = "", club
        if member:
            if member in self._banned:
                raise refusal(self._tx, self._banned[member])
            home = self._homes.get(member)
            if not home or club not in ("", home):
                where = f"of {ours('club')} {club!r}" if club else f"of any {ours('club')}"
                raise UnknownMember(f"{member!r} is not a member {where}; `season import members` adds one")
            one = one._replace(club=home, member=member, key=one.key and key_for_a_person(one.key))
        elif club is not one.club:
            one = one._replace(club=club)
        if one.club in outlooks.disbanded:
            raise Disbanded(one.club)
        if one.club in outlooks.banned:
            raise refusal(self._tx, bans.of_clubs(self._tx.db, [one.club])[one.club])
        return one
