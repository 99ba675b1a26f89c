"""Amending, voiding, disqualifying and adjusting. History is never edited: each is a new event with a reason."""

from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal

from sqlalchemy import select

from domain.amounts import amount
from domain.league import lots, scoring, stage_tables
from domain.league.fixture import Fixture, NoResultYet
from domain.league.fixture_events import Line
from domain.league.island import NotInSeason
from domain.phrases import phrase
from domain.text import LONGEST_REASON, checked, counted
from season.engine.transaction import Writing
from season.league.answers import Correction
from season.league.commands import matches, reports, results
from season.league.commands.consequences import correct
from season.league.commands.faults import Faults
from season.league.inputs import AdjustmentInput, MatchInput, ResultInput, Sheet, Terms
from season.league.projections import entries, standings
from season.league.projections.standings import adjustments
from season.league.queries.lookup import Directory, find_club, find_fixture
from season.league.stored import (
    StoredSeason,
    islands_of,
    league_of,
    place_of,
    rounds_of,
    season_of,
)


def _each(
    tx: Writing, fixtures: Sequence[Fixture], terms: Terms, done: str, change: Callable[[Fixture], None]
) -> Correction:
    def act() -> tuple[int, str]:
        changed = 0
        for fixture in fixtures:
            change(fixture)
            changed += tx.save(fixture)
        return changed, phrase(
            "{battlefields} {done}", battlefields=counted(changed, "battlefield"), done=done
        )

    seasons = (place_of(tx, fixture)[0] for fixture in fixtures)
    return correct(tx, seasons, terms, act, {fixture.draw.round for fixture in fixtures})


def amend(tx: Writing, sheet: Sheet[ResultInput | MatchInput], terms: Terms) -> Correction:
    faults, (by_club, by_match) = Faults(sheet), results.parted(sheet.rows)
    amended: dict[str, tuple[Line, ...]] = {}

    def take(fixture: Fixture, lines: tuple[Line, ...]) -> None:
        fixture.must_be_amendable(tx.now)
        if amended.setdefault(fixture.name, lines) != lines:
            raise scoring.BadResult(
                phrase("{battlefield} is given two results; keep one", battlefield=fixture.name)
            )

    for fixture, first, lines in results.scored(
        tx, by_club, Directory(tx, {row.club for row in by_club}), faults
    ):
        with faults.at(first):
            take(fixture, lines)
    for fixture, told in matches.to_amend(tx, by_match, faults) if by_match else ():
        with faults.at(told.row):
            take(fixture, reports.lines_of(tx, fixture, told.reports))
    faults.raise_any()
    fixtures = tx.load_many(Fixture, amended)
    return _each(
        tx, fixtures, terms, phrase("amended"), lambda f: f.amend(amended[f.name], terms.reason, tx.now)
    )


def void(tx: Writing, names: tuple[str, ...], terms: Terms) -> Correction:
    fixtures = [find_fixture(tx, name) for name in dict.fromkeys(names)]
    return _each(
        tx, fixtures, terms, phrase("void"), lambda f: f.void(place_of(tx, f)[1], terms.reason, tx.now)
    )


def disqualify(
    tx: Writing, word: str, names: tuple[str, ...], season: int | None, terms: Terms
) -> Correction:
    """In the battlefields named, else in all that the club has finished in the season."""
    club = find_club(tx, word).club
    if not names:
        number = _season(tx, season)
        rounds = rounds_of(islands_of(tx, number))
        names = tuple(e.battlefield for e in entries.of_clubs(tx.db, rounds, [club]) if e.points is not None)
        if not names:
            raise NoResultYet(
                "{club} has no result in season {number}; to take it out, use `season club disband`",
                club=club,
                number=number,
            )
    fixtures = [find_fixture(tx, name) for name in dict.fromkeys(names)]

    def change(fixture: Fixture) -> None:
        here, stage = place_of(tx, fixture)
        fixture.amend(scoring.without(club, fixture, stage, here.scoring), terms.reason, tx.now)

    return _each(tx, fixtures, terms, phrase("without {club}", club=club), change)


def _season(tx: Writing, number: int | None) -> int:
    """The season named, else the open one, else the latest."""
    begun = [season.number for season in league_of(tx).seasons.values() if season.state != "scheduled"]
    if number is not None and league_of(tx).season(number).state == "scheduled":
        raise NotInSeason("season {number} has not opened", number=number)
    if not begun:
        raise NotInSeason("no season has opened; `season schedule` or `season import history` makes one")
    return number or begun[-1]


def adjust(
    tx: Writing, sheet: Sheet[AdjustmentInput], season: int | None, repeatable: bool, terms: Terms
) -> Correction:
    """If `repeatable`, rows that the season already has are passed over."""
    number, faults = _season(tx, season), Faults(sheet)
    directory = Directory(tx, {row.club for row in sheet.rows})
    made = select(adjustments.c.club, adjustments.c.points, adjustments.c.reason).where(
        adjustments.c.season == number
    )
    known = Counter(tuple(row) for row in tx.db.execute(made) if repeatable)
    new: list[tuple[StoredSeason, str, Decimal, str]] = []
    for row in sheet.rows:
        with faults.at(row):
            club, points = directory.find(row.club).club, amount(row.points, "points")
            reason, tallies = (
                checked(row.reason, "the reason", LONGEST_REASON),
                standings.tallies(tx.db, number, [club]),
            )
            if not tallies:
                raise NotInSeason("{club} is in no table of season {number}", club=club, number=number)
            here = season_of(tx, number, tallies[0].island)
            here.island.must_go_by_points(club)
            known[club, points, reason] -= 1
            if known[club, points, reason] < 0 and points:
                new.append((here, club, points, reason))
    faults.raise_any()

    def act() -> tuple[int, str]:
        for here, club, points, reason in new:
            here.island.adjust(club, points, reason, tx.now, stage_tables.adjusted_in(here, club))
            tx.save(here.island)
        return len(new), phrase(
            "{adjustments} in season {number}", adjustments=counted(len(new), "adjustment"), number=number
        )

    return correct(tx, (here for here, *_ in new), terms, act)


def draw_lots(tx: Writing, words: tuple[str, ...], season: int | None, terms: Terms) -> Correction:
    number, directory = _season(tx, season), Directory(tx, words)
    clubs = tuple(directory.find(word).club for word in words)
    if not (tallies := standings.tallies(tx.db, number, clubs[:1])):
        raise NotInSeason("name clubs that are in a table of season {number}, the best first", number=number)
    here = season_of(tx, number, tallies[0].island)
    drawing = lots.next_drawing(here, clubs)

    def act() -> tuple[int, str]:
        if drawing is None:
            return 0, phrase("that is already their order by lot")
        here.island.draw_lots(drawing, clubs, terms.reason, tx.now)
        return tx.save(here.island), phrase("lots drawn between {clubs}", clubs=counted(len(clubs), "club"))

    return correct(tx, [here], terms, act)
