"""Taking results, whether from a file, a game server or a battle that was fought here."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from domain.amounts import amount
from domain.battle.refusals import BattleNotStarted
from domain.battle.rules import BattleRules
from domain.errors import did_you_mean
from domain.league import barring, scoring
from domain.league.fixture import Fixture
from domain.league.fixture_events import Figure, Line, Source
from domain.league.rounds import Phase
from domain.league.scoring import BadResult, Report
from domain.league.withholding import Receivers
from domain.phrases import phrase
from domain.text import checked, counted, printable, spelt_as_in
from season.engine.answers import Outcome
from season.engine.calls import Call
from season.engine.transaction import Writing
from season.league.answers import Correction
from season.league.commands import matches, payouts, reports
from season.league.commands.faults import Faults
from season.league.commands.matches import Matches, Told
from season.league.commands.previews import promised
from season.league.inputs import FigureInput, Located, MatchInput, ResultInput, Sheet, Terms
from season.league.projections import bans, entries
from season.league.projections.clubs import roster_members
from season.league.queries.lookup import Directory, find_fixture
from season.league.stored import (
    find_round,
    league_of,
    place_of,
)

R = TypeVar("R", ResultInput, FigureInput)
_MOST_OF_A_FIGURE = 10**9


class _Known(NamedTuple):
    directory: Directory
    banned: Collection[str]


def for_all(tx: Writing, calls: Sequence[Call[Any]]) -> _Known:
    return known_of(tx, [row for call in calls for row in parted(call.arguments[0].rows)[0]])


def known_of(tx: Writing, rows: Sequence[ResultInput]) -> _Known:
    """A club that is given by its id, on its own battlefield, needs no looking up."""
    named = tx.load_many(Fixture, map(printable, dict.fromkeys(row.battlefield for row in rows)))
    drawn = {fixture.name: fixture.draw.clubs for fixture in named if fixture.exists}
    others = {row.club for row in rows if row.club not in drawn.get(row.battlefield, ())}
    return _Known(Directory(tx, others), bans.clubs(tx.db))


def import_results(
    tx: Writing,
    sheet: Sheet[ResultInput | MatchInput],
    figures: Sheet[FigureInput] | None,
    known: _Known,
    source: Source = "reported",
) -> Outcome:
    faults, new, same = Faults(sheet, *([figures] if figures else [])), 0, 0
    notes, (by_club, by_match) = list[str](), parted(sheet.rows)
    file = matches.mark_of(by_match) if by_match else None
    lined = scored(tx, by_club, known.directory, faults)
    for fixture, first, lines in chain(lined, _in_order(tx, by_match, faults, notes)):
        with faults.at(first):
            is_new = record(tx, fixture, lines, source, known.banned, notes, file)
            new, same = new + is_new, same + (not is_new)
    ranked = _rank(tx, figures.rows, None, faults) if figures and not faults.problems else 0
    faults.raise_any()
    blank = len({row.battlefield for row in by_club}) + len(by_match) - new - same
    notes += (
        [phrase("{battlefields} left blank", battlefields=counted(blank, "battlefield"))] if blank else []
    )
    return Outcome(
        max(new, ranked),
        phrase("{results} recorded, {same:,} already known", results=counted(new, "result"), same=same),
        tuple(notes),
    )


def parted(rows: Sequence[ResultInput | MatchInput]) -> tuple[list[ResultInput], list[MatchInput]]:
    return [r for r in rows if not isinstance(r, MatchInput)], [r for r in rows if isinstance(r, MatchInput)]


def record(
    tx: Writing,
    fixture: Fixture,
    lines: tuple[Line, ...],
    source: Source,
    banned: Collection[str],
    notes: list[str],
    file: str | None = None,
) -> bool:
    """Whether the result is new."""
    try:
        fixture.report(lines, source, tx.now, file)
    except BattleNotStarted as early:
        raise BattleNotStarted(
            "{early}, at {time}; it is {limit}",
            early=early.phrase,
            time=tx.show(fixture.starts),
            limit=tx.show(tx.now),
        ) from None
    is_new = bool(fixture.pending)
    left_out = (
        barring.leave_out(place_of(tx, fixture)[0], fixture, banned, tx.now) if banned and is_new else []
    )
    tx.save(fixture)
    if left_out:
        notes.append(
            phrase(
                "{battlefield}: banned, and so without a place: {left_out}",
                battlefield=fixture.name,
                left_out=", ".join(left_out),
            )
        )
    elif fixture.lines != lines:
        notes.append(
            phrase(
                "{battlefield} has been corrected since; to go back, use `season amend`",
                battlefield=fixture.name,
            )
        )
    return is_new


def _in_order(
    tx: Writing, rows: Sequence[MatchInput], faults: Faults, notes: list[str]
) -> Iterator[tuple[Fixture, Located, tuple[Line, ...]]]:
    """Each row's match and result. The caller records one before it asks for the next, which may follow from it."""
    if not (told := matches.read(tx, rows, faults) if rows else []):
        return
    playing, before = matches.seasons_meant(tx)
    # A file that closed its season must not go on to play the next.
    again = bool(before) and _all_known(Matches(tx, before, told), told)
    if again:
        notes.append(
            phrase(
                "these are results of season {before}; for season {playing}, use `season report`",
                before=before[0],
                playing=playing[-1],
            )
        )
    among, known = Matches(tx, before if again else playing, told), []
    fresh = among.are_all_new(told, rows)
    for one in tx.track("Reading matches", told):
        lines, fixture = None, None if fresh and among.waiting(one) else among.known(one)
        known += [(one, fixture)] if fixture else []
        fixture = fixture or among.opened(one)
        # After a fault, a match may be missing only because that row did not count.
        if fixture or among.all_of(one) or not faults.problems:
            with faults.at(one.row):
                among.claim(fixture := fixture or among.lacking(one))
                lines = reports.lines_of(tx, fixture, one.reports)
        if fixture and lines:
            yield fixture, one.row, lines
    for one, fixture in known:
        if waiting := among.waiting(one):
            among.claim(waiting)
            notes.append(
                phrase(
                    "{result}, so that row is not new; if {waiting} ended the same way, use `season report`, "
                    "or name it in a battlefield column",
                    result=matches.described(fixture),
                    waiting=waiting.name,
                )
            )


def _all_known(among: Matches, told: Sequence[Told]) -> bool:
    for one in told:
        if one.row.battlefield or not (fixture := among.known(one)):
            return False
        among.claim(fixture)
    return True


def _by_battlefield(tx: Writing, rows: Sequence[R], faults: Faults) -> Iterator[tuple[Fixture, list[R]]]:
    groups: dict[str, list[R]] = defaultdict(list)
    for row in rows:
        groups[row.battlefield].append(row)
    tx.load_many(Fixture, map(printable, groups))
    for name, group in tx.track("Reading battlefields", list(groups.items())):
        fixture = None
        with faults.at(group[0]):
            fixture = find_fixture(tx, name, suggest=len(faults.problems) < 10)
        if fixture:
            yield fixture, group


def scored(
    tx: Writing, rows: Sequence[ResultInput], directory: Directory, faults: Faults
) -> Iterator[tuple[Fixture, ResultInput, tuple[Line, ...]]]:
    """Each battlefield's result, with its first row. One whose rows are all blank is not filled in yet."""
    unreadable = bool(faults.problems)
    for fixture, group in _by_battlefield(tx, rows, faults):
        if all(row.score is None and row.place is None and row.status is None for row in group):
            continue
        given, before, drawn = dict[str, Report](), len(faults.problems), set(fixture.draw.clubs)
        rows_of: dict[str, Located] = {}
        for row in group:
            with faults.at(row):
                club = row.club if row.club in drawn else directory.find(row.club, drawn).club
                if club not in drawn:
                    raise scoring.not_drawn(club, fixture)
                if club in given:
                    raise BadResult(
                        phrase("{club!r} is in {battlefield} twice", club=club, battlefield=fixture.name)
                    )
                given[club], rows_of[club] = reports.of_line(row), row
        # A row that could not be read has its own message, and is not also "left out".
        if len(faults.problems) == before and not (unreadable and len(given) < len(drawn)):
            lines = None
            with faults.at(group[0], rows_of):
                lines = reports.lines_of(tx, fixture, given)
            if lines:
                yield fixture, group[0], lines


def import_figures(
    tx: Writing, sheet: Sheet[FigureInput], reason: str | None, version: str | None = None
) -> Correction:
    def do() -> Correction:
        faults = Faults(sheet)
        changed = _rank(tx, sheet.rows, reason and checked(reason, "the reason"), faults)
        faults.raise_any()
        return Correction(
            changed,
            phrase(
                "personal rankings recorded for {battlefields}", battlefields=counted(changed, "battlefield")
            ),
        )

    return promised(tx, (), Terms("figures", version=version), do)


def _rank(tx: Writing, rows: Sequence[FigureInput], reason: str | None, faults: Faults) -> int:
    directory, changed = Directory(tx, {row.club for row in rows if row.club}), []
    for fixture, group in _by_battlefield(tx, rows, faults):
        locked = entries.of_clubs(tx.db, [fixture.draw.round], fixture.draw.clubs)
        rosters = roster_members(tx.db, [(entry.club, entry.roster) for entry in locked])
        club_of = {member: club for (club, _), roster in rosters.items() for member in roster}
        untracked = {club for (club, _), roster in rosters.items() if not roster}
        figures = dict[str, Figure]()
        for row in group:
            with faults.at(row):
                given = row.club and directory.find(row.club, fixture.draw.clubs).club
                member = spelt_as_in(club_of, checked(row.member, "member"))
                row = row if member is row.member else replace(row, member=member)
                club = club_of.get(member, given if given in untracked else None)
                if not club or given not in (None, club):
                    whose = phrase("{club}'s", club=given) if given else phrase("a")
                    hint = did_you_mean(row.member, club_of) if not club and len(faults.problems) < 20 else ""
                    raise BadResult(
                        phrase(
                            "{member!r} is not on {whose} locked roster in {battlefield}{hint}",
                            member=row.member,
                            whose=whose,
                            battlefield=fixture.name,
                            hint=hint,
                        )
                    )
                if row.member in figures:
                    raise BadResult(
                        phrase(
                            "{member!r} is in {battlefield} twice",
                            member=row.member,
                            battlefield=fixture.name,
                        )
                    )
                figures[row.member] = _figure(league_of(tx).rules(fixture.draw.season).battle, row, club)
        with faults.at(group[0]):
            admitted = barring.admitted(fixture, figures.values(), _barred(tx, fixture, figures))
            fixture.rank_members(scoring.rank_members(admitted), reason, tx.now)
            changed += [fixture] if tx.save(fixture) else []
    for season, round_ in (find_round(tx, name) for name in dict.fromkeys(f.draw.round for f in changed)):
        if round_.phase == Phase.SETTLED:
            payouts.for_round(tx, season, round_)
    return len(changed)


def _barred(tx: Writing, fixture: Fixture, named: Collection[str]) -> Receivers:
    """Those who are banned, or have forfeited the round."""
    members, clubs = bans.forfeited(tx.db, fixture.draw.round)
    return Receivers(
        members.union(bans.of_members(tx.db, named)), clubs.union(bans.of_clubs(tx.db, fixture.draw.clubs))
    )


def _figure(rules: BattleRules, row: FigureInput, club: str) -> Figure:
    counts = {name: getattr(row, name) for name in ("kills", "deaths", "sieges", "revivals")}
    for name, count in counts.items():
        if type(count) is not int or not 0 <= count <= _MOST_OF_A_FIGURE:
            raise BadResult(
                phrase(
                    "{name} {count!r} is not a whole number from 0 to {most:,}",
                    name=name,
                    count=count,
                    most=_MOST_OF_A_FIGURE,
                )
            )
    worked_out = Decimal(rules.personal_score(row.kills, row.deaths, row.sieges))
    score = worked_out if row.score is None else amount(row.score, "score")
    return Figure(rank=0, member=row.member, club=club, score=score, **counts)
