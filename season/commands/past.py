"""Importing a past season. Its file gives the rounds, draws and results; the ordinary steps do the rest."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, time
from hashlib import sha256
from itertools import count

from domain.amounts import ZERO, amount
from domain.errors import Refusal
from domain.league import scoring
from domain.league.fixture import Fixture
from domain.league.island import RoundStarted
from domain.league.pairing import Pairing
from domain.league.rulebook import Stage
from domain.league.schedule import Moments, RoundPlan, round_id
from domain.league.scoring import BadResult, Report
from domain.text import checked, counted
from schedulers.calendar import YEARS, to_utc
from season.answers import Outcome
from season.commands import clubs, drawing, locking, planning, seasons, settling
from season.commands.faults import Faults
from season.commands.scope import Scope
from season.inputs import ClubInput, Located, MatchInput, PlacingInput, Sheet
from season.queries.lookup import Directory
from season.transaction import Writing

MOST_ROUNDS = 2_000
MOST_IN_A_BATTLEFIELD = 10_000


class HistoryDoesNotFit(Refusal):
    pass


@dataclass
class _Field:
    first: Located
    reports: dict[str, Report] = field(default_factory=dict)


@dataclass
class _Round:
    date: date | None
    fields: dict[object, _Field] = field(default_factory=dict)
    clubs: set[str] = field(default_factory=set)


def import_history(tx: Writing, sheet: Sheet[PlacingInput | MatchInput]) -> Outcome:
    league, faults = tx.league, Faults(sheet)
    season = league.next_number
    book = league.rules(season)
    rounds = _rounds(tx, sheet.rows, faults)
    digest = _digest(rounds)
    if not faults.problems and (known := [s.number for s in league.seasons.values() if s.history == digest]):
        return Outcome(0, f"this history is already season {known[0]}")
    stage = _stage(tx, sheet.rows)
    _check(tx, stage, rounds, faults)
    faults.raise_any()
    if not rounds:
        raise HistoryDoesNotFit("the history holds no results")
    noons = [to_utc(datetime.combine(r.date, time(12)), tx.zone) if r.date else tx.now for r in rounds]
    notes = _check_clock(tx, noons)
    names = sorted({club for round_ in rounds for club in round_.clubs})
    clubs.import_clubs(tx, Sheet([ClubInput(name) for name in names]))
    league.schedule(season, f"{tx.local(noons[0]):%Y-%m}", tx.now, history=digest)
    tx.save(league)
    scope = Scope.of(tx, season, book.islands_in(season)[0].id)
    plans = [_plan(scope, stage, week, noon) for week, noon in enumerate(noons, 1)]
    planning.plan(tx, scope, plans)
    seasons.open_season(tx, season, set(names))
    for plan, round_ in zip(plans, rounds, strict=True):
        if tx.about.manual_clock:
            tx.move_clock(plan.moments.starts)
        _play(tx, scope, plan.round, round_)
        tx.report("Playing the history", plan.week, len(plans))
    seasons.close_season(tx, season)
    return Outcome(
        1, f"season {season}: {counted(len(rounds), 'round')}, {counted(len(names), 'club')}", notes
    )


def _rounds(tx: Writing, rows: list[PlacingInput | MatchInput], faults: Faults) -> list[_Round]:
    words = (
        word
        for row in rows
        for word in ((row.home, row.away) if isinstance(row, MatchInput) else (row.club,))
    )
    directory = Directory(tx, words)
    rounds: dict[object, _Round] = {}

    def club_of(word: str) -> str:
        return str(directory.find(word).club) if directory.knows(word) else checked(word, "club")

    for number, row in enumerate(rows):
        if len(rounds) > MOST_ROUNDS:
            raise HistoryDoesNotFit(
                f"a history holds up to {MOST_ROUNDS:,} rounds; import one season at a time"
            )
        with faults.at(row):
            if (row.date is None) != (rows[0].date is None):
                raise BadResult("some rows have a date and some have none; date all of them, or none")
            if row.date and row.date.year not in YEARS:
                raise BadResult(f"{row.date} is outside the years {YEARS[0]} to {YEARS[-1]}")
            if isinstance(row, MatchInput):
                home, away = club_of(row.home), club_of(row.away)
                if home == away:
                    raise BadResult(f"{home!r} cannot play itself")
                scores = amount(row.home_score, "home_score"), amount(row.away_score, "away_score")
                reports = {home: Report(scores[0]), away: Report(scores[1])}
                # A club plays once in a round, so a match goes in the first of its date that has neither.
                turn = next(turn for turn in count() if _is_free(rounds.get((row.date, turn)), reports))
                round_ = rounds.setdefault((row.date, turn), _Round(row.date))
                key: object = number
            else:
                reports = {club_of(row.club): _placing(row)}
                round_, key = rounds.setdefault(row.round, _Round(row.date)), row.battlefield
                if round_.date != row.date:
                    raise BadResult(f"round {row.round} is dated both {round_.date} and {row.date}")
                if not round_.clubs.isdisjoint(reports):
                    raise BadResult(f"{row.club!r} is in round {row.round} twice")
            round_.fields.setdefault(key, _Field(row)).reports.update(reports)
            round_.clubs.update(reports)
    return sorted((r for r in rounds.values() if r.clubs), key=lambda round_: round_.date or date.min)


def _is_free(round_: _Round | None, reports: dict[str, Report]) -> bool:
    return round_ is None or round_.clubs.isdisjoint(reports)


def _placing(row: PlacingInput) -> Report:
    score = None if row.score is None else amount(row.score, "score")
    bonus = ZERO if row.bonus is None else amount(row.bonus, "bonus")
    return Report(score, row.place, None, bonus, unplaced=row.place is None)


def _digest(rounds: list[_Round]) -> str:
    """The same for the same season, however its file is sorted or saved."""
    lines = (
        repr(
            (
                str(round_.date),
                sorted((c, str(r.score), r.place or 0, str(r.bonus)) for c, r in f.reports.items()),
            )
        )
        for round_ in rounds
        for f in round_.fields.values()
    )
    return sha256("\n".join(sorted(lines)).encode()).hexdigest()


def _stage(tx: Writing, rows: list[PlacingInput | MatchInput]) -> Stage:
    league = tx.league
    if league.current_number != league.next_number:
        raise HistoryDoesNotFit(
            f"a history becomes the next season, but season {league.current_number} is not over; "
            "import past seasons before you schedule one"
        )
    book, matches = league.rules(league.next_number), any(isinstance(row, MatchInput) for row in rows)
    islands = book.islands_in(league.next_number)
    stage = islands[0].stages[0] if len(islands) == 1 else None
    if stage is None or stage.puts_out or (rows and stage.head_to_head != matches):
        kind, fitting = ("matches", "football") if matches else ("places", "grand-prix")
        raise HistoryDoesNotFit(
            f"a history of {kind} needs a season with one island whose table goes by {kind}, and season "
            f"{league.next_number} of {book.name!r} is not one; make a league with `season init --rules {fitting}`"
        )
    return stage


def _check(tx: Writing, stage: Stage, rounds: list[_Round], faults: Faults) -> None:
    sound, met = not faults.problems, defaultdict[tuple[str, ...], list[_Field]](list)
    for one in (one for round_ in rounds for one in round_.fields.values()):
        with faults.at(one.first):
            if len(one.reports) > MOST_IN_A_BATTLEFIELD:
                raise BadResult(
                    f"a battlefield holds up to {MOST_IN_A_BATTLEFIELD:,} clubs; add a battlefield column"
                )
            # A row that could not be read would show again as a gap in the places.
            if sound:
                scoring.score(list(one.reports), one.reports, stage, tx.league.rulebooks[-1].scoring)
            met[tuple(one.reports)].append(one)
            if stage.format == "round-robin" and len(met[tuple(one.reports)]) > (stage.legs + 1) // 2:
                home, away = one.reports
                first = met[home, away][0].first.where or "earlier"
                raise BadResult(
                    f"{home!r} hosts {away!r} again ({first}), more than {counted(stage.legs, 'leg')} allow"
                )


def _check_clock(tx: Writing, noons: list[datetime]) -> tuple[str, ...]:
    if tx.about.manual_clock and noons[0] < tx.now:
        raise HistoryDoesNotFit(
            f"its first round is at {tx.show(noons[0])}, but the league's clock shows {tx.show(tx.now)} and never "
            "goes back; import seasons oldest first, into a league made with an earlier --manual-clock"
        )
    if not tx.about.manual_clock and noons[-1] > tx.now:
        raise HistoryDoesNotFit(f"its last round, at {tx.show(noons[-1])}, has not been played yet")
    if noons[0] < tx.now:
        return (
            "it is all recorded as of now; for --as-of to look inside it, use `season init --manual-clock TIME`",
        )
    return ()


def _plan(scope: Scope, stage: Stage, week: int, noon: datetime) -> RoundPlan:
    moments = Moments(signup_opens=None, locks=noon, draw=noon, entry=noon, starts=noon, ends=noon)
    name = round_id(scope.season, scope.rules.id, stage.id, week)
    return RoundPlan(round=name, stage=stage.id, week=week, moments=moments)


def _play(tx: Writing, scope: Scope, name: str, past: _Round) -> None:
    round_, fields = scope.island.rounds[name], list(past.fields.values())
    locking.record_lock(tx, scope, round_, sorted(past.clubs))
    drawn = drawing.record_draw(tx, scope, round_, [Pairing("", tuple(one.reports)) for one in fields])
    scope.island.mark(RoundStarted, round_, tx.now)
    tx.save(scope.island)
    for fixture, one in zip(tx.load_many(Fixture, drawn), fields, strict=True):
        lines = scoring.score(fixture.draw.clubs, one.reports, scope.stage(round_), scope.book.scoring)
        fixture.report(lines, "reported", tx.now)
        tx.save(fixture)
    settling.settle(tx, scope, round_)
