"""Importing a past season. Its file gives the rounds, draws and results; the ordinary steps do the rest."""

from collections import Counter, defaultdict
from dataclasses import replace
from datetime import datetime, time

from domain.league import scoring
from domain.league.club import Disbanded
from domain.league.entering import Lock
from domain.league.fixture import Fixture
from domain.league.pairing import Pairing
from domain.league.plans import Moments, RoundPlan, round_id
from domain.league.rulebook import IslandRules, Stage
from domain.league.scoring import BadResult
from domain.phrases import phrase
from domain.text import counted
from schedulers.calendar import to_utc
from season.engine.answers import Outcome
from season.engine.transaction import Writing
from season.league.commands import clubs, lists, planning, seasons
from season.league.commands import rounds as steps
from season.league.commands.faults import Faults
from season.league.commands.history_rows import Field, HistoryDoesNotFit, ImportedRound, digest_of, rounds_of
from season.league.inputs import ClubInput, MatchInput, PlacingInput, Sheet
from season.league.projections import entries
from season.league.projections.clubs import disbanded
from season.league.stored import StoredSeason, islands_of, league_of, season_of

MOST_IN_A_BATTLEFIELD = 10_000


def import_history(tx: Writing, sheet: Sheet[PlacingInput | MatchInput]) -> Outcome:
    league, faults = league_of(tx), Faults(sheet)
    season = league.next_number
    book = league.rules(season)
    rounds = rounds_of(tx, sheet.rows, faults)
    digest = digest_of(rounds)
    if not faults.problems and (known := [s.number for s in league.seasons.values() if s.history == digest]):
        return Outcome(0, phrase("this history is already season {known}", known=known[0]))
    if league.current_number != league.next_number:
        raise HistoryDoesNotFit(
            "a history becomes the next season, but season {season} is not over; import past seasons "
            "before you schedule one",
            season=league.current_number,
        )
    matches = [row for row in sheet.rows if isinstance(row, MatchInput)]
    stage = (
        None if _has_more_than_a_table(book.islands_in(season), rounds, matches) else _stage(tx, sheet.rows)
    )
    if stage:
        _check(tx, stage, rounds, faults)
    faults.raise_any()
    if not rounds:
        raise HistoryDoesNotFit("the history holds no results")
    noons = [to_utc(datetime.combine(r.date, time(12)), tx.zone) if r.date else tx.now for r in rounds]
    _check_order(tx, rounds, noons[0])
    notes = _check_clock(tx, noons)
    if stage is None:
        done = lists.play_history(tx, Sheet(matches), digest)
        return replace(done, notes=(*done.notes, *notes))
    names = sorted({club for round_ in rounds for club in round_.clubs})
    clubs.import_clubs(tx, Sheet([ClubInput(name) for name in names]))
    for name in sorted(disbanded(tx.db).intersection(names)):
        raise Disbanded(name)
    league.schedule(season, f"{tx.local(noons[0]):%Y-%m}", tx.now, history=digest)
    tx.save(league)
    here = season_of(tx, season, book.islands_in(season)[0].id)
    plans = [_plan(here, stage, week, noon) for week, noon in enumerate(noons, 1)]
    planning.plan(tx, here, plans)
    seasons.open_season(tx, season, set(names))
    for plan, round_, noon in zip(plans, rounds, noons, strict=True):
        if tx.about.manual_clock:
            tx.move_clock(noon)
        _play(tx, here, plan.round, round_)
        tx.report("Playing the history", plan.week, len(plans))
    seasons.close_season(tx, season)
    return Outcome(
        1,
        phrase(
            "season {season}: {rounds}, {clubs}",
            season=season,
            rounds=counted(len(rounds), "round"),
            clubs=counted(len(names), "club"),
        ),
        notes,
    )


def _has_more_than_a_table(
    islands: list[IslandRules], rounds: list[ImportedRound], matches: list[MatchInput]
) -> bool:
    """Whether the rules must say which stage each match is in, as they do for a list."""
    if not matches or not islands or not all(s.head_to_head for island in islands for s in island.stages):
        return False
    first, *later = islands[0].stages
    met = Counter(frozenset(one.reports) for round_ in rounds for one in round_.fields.values())
    goes_on = bool(later) and max(met.values(), default=0) > first.legs
    return len(islands) > 1 or first.knockout or islands[0].by_stages or goes_on


def _stage(tx: Writing, rows: list[PlacingInput | MatchInput]) -> Stage:
    league = league_of(tx)
    book, matches = league.rules(league.next_number), any(isinstance(row, MatchInput) for row in rows)
    islands = book.islands_in(league.next_number)
    stage = islands[0].stages[0] if len(islands) == 1 else None
    if stage is None or stage.puts_out or book.calendar.live or (rows and stage.head_to_head != matches):
        kind, fitting = (phrase("matches"), "football") if matches else (phrase("places"), "grand-prix")
        raise HistoryDoesNotFit(
            "a history of {kind} needs a season with one island whose table goes by {kind}, and season "
            "{season} of {book!r} is not one; make a league with `season init --rules {fitting}`",
            kind=kind,
            season=league.next_number,
            book=book.name,
            fitting=fitting,
        )
    return stage


def _check(tx: Writing, stage: Stage, rounds: list[ImportedRound], faults: Faults) -> None:
    sound, met = not faults.problems, defaultdict[tuple[str, ...], list[Field]](list)
    for one in (one for round_ in rounds for one in round_.fields.values()):
        with faults.at(one.first, one.rows):
            if len(one.reports) > MOST_IN_A_BATTLEFIELD:
                raise BadResult(
                    phrase(
                        "a battlefield holds up to {most:,} clubs; add a battlefield column",
                        most=MOST_IN_A_BATTLEFIELD,
                    )
                )
            # A row that could not be read would show again as a gap in the places.
            if sound:
                scoring.score(list(one.reports), one.reports, stage, league_of(tx).rulebooks[-1].scoring)
            met[tuple(one.reports)].append(one)
            if stage.format == "round-robin" and len(met[tuple(one.reports)]) > (stage.legs + 1) // 2:
                home, away = one.reports
                where = met[home, away][0].first.where or phrase("earlier")
                raise BadResult(
                    phrase(
                        "{home!r} hosts {away!r} again ({where}), more than {legs} allow",
                        home=home,
                        away=away,
                        where=where,
                        legs=counted(stage.legs, "leg"),
                    )
                )


def _check_order(tx: Writing, rounds: list[ImportedRound], first: datetime) -> None:
    """A file that was corrected and imported again must not become a second season."""
    last = league_of(tx).seasons.get(league_of(tx).next_number - 1)
    if last is None:
        return
    before = [r for here in islands_of(tx, last.number) for r in here.island.rounds.values()]
    advice = phrase("to correct season {season}, use `season amend`", season=last.number)
    if rounds[0].date:
        # Undated rounds took place when their season opened, which says nothing of their order.
        ends = [r.moments.ends for r in before if r.moments and r.moments.ends != last.opened]
        listed = (entries.fields_of(tx.db, r.id) for r in before if last.listed)
        ends += [field.starts for fields in listed for field in fields if field.starts]
        if ends and first <= max(ends):
            raise HistoryDoesNotFit(
                "it begins on {date}, before season {season} ended; import seasons oldest first, or {advice}",
                date=rounds[0].date,
                season=last.number,
                advice=advice,
            )
        return
    known = {
        frozenset((line.club, line.score) for line in lines)
        for round_ in before
        for lines in entries.results_of(tx.db, round_.id).values()
    }
    own = [
        frozenset((c, r.score) for c, r in f.reports.items()) for one in rounds for f in one.fields.values()
    ]
    same = sum(result in known for result in own)
    if same >= max(10, 0.9 * len(own)):
        raise HistoryDoesNotFit(
            "{same:,} of its {count:,} results are season {season}'s; {advice}",
            same=same,
            count=len(own),
            season=last.number,
            advice=advice,
        )


def _check_clock(tx: Writing, noons: list[datetime]) -> tuple[str, ...]:
    if tx.about.manual_clock and noons[0] < tx.now:
        raise HistoryDoesNotFit(
            "its first round is at {time}, but the league's clock shows {limit} and never goes back; "
            "import seasons oldest first, into a league made with an earlier --manual-clock",
            time=tx.show(noons[0]),
            limit=tx.show(tx.now),
        )
    if not tx.about.manual_clock and noons[-1] > tx.now:
        raise HistoryDoesNotFit("its last round, at {time}, has not been played yet", time=tx.show(noons[-1]))
    if noons[0] < tx.now:
        return (
            phrase(
                "it is all recorded as of now; for --as-of to look inside it, use `season init --manual-clock TIME`"
            ),
        )
    return ()


def _plan(here: StoredSeason, stage: Stage, week: int, noon: datetime) -> RoundPlan:
    moments = Moments(signup_opens=None, locks=noon, draw=noon, entry=noon, starts=noon, ends=noon)
    name = round_id(here.number, here.rules.id, stage.id, week)
    return RoundPlan(round=name, stage=stage.id, week=week, moments=moments)


def _play(tx: Writing, here: StoredSeason, name: str, past: ImportedRound) -> None:
    round_, fields = here.island.rounds[name], list(past.fields.values())
    steps.lock_in(tx, here, round_, Lock(sorted(past.clubs)))
    drawn = steps.publish(tx, here, round_, [Pairing("", tuple(one.reports)) for one in fields])
    here.island.start(round_, tx.now)
    tx.save(here.island)
    for fixture, one in zip(tx.load_many(Fixture, drawn), fields, strict=True):
        lines = scoring.score(fixture.draw.clubs, one.reports, here.stage(round_), here.scoring)
        fixture.report(lines, "reported", tx.now)
        tx.save(fixture)
    steps.settle(tx, here, round_)
