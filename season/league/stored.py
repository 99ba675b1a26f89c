"""The league as its rules see it: aggregates from the log, and the rest from the projections."""

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from datetime import datetime
from decimal import Decimal
from functools import cached_property

from domain.chance import Dice
from domain.league.club import Club
from domain.league.entries import Applicant, Finish
from domain.league.fixture import Fixture
from domain.league.fixture_events import Figure, Line
from domain.league.island import Island
from domain.league.league import League
from domain.league.plans import island_id
from domain.league.ratings import Rating
from domain.league.rounds import Phase, Round, UnknownRound
from domain.league.rulebook import IslandRules, Rulebook, Stage
from domain.league.rulings import Ruling
from domain.league.season import Adjustment, Among, Drawn, Entrant, IslandSeason
from domain.league.table import Meeting, Tally, Values
from domain.league.tally import Seeded
from season.engine.transaction import Reading, Writing
from season.league.projections import (
    bans,
    clubs,
    entries,
    ratings,
    rounds,
    rulings,
    seasons,
    standings,
    tie_values,
)


def league_of(tx: Reading) -> League:
    return tx.load(League, "")


def complete_clubs(tx: Reading, loaded: Sequence[object]) -> None:
    """A load costs a query more only in a league that has had cohorts."""
    found = {club.name: club for club in loaded if isinstance(club, Club)}
    if found and tx.about.cohorts:
        for name, row in clubs.by_id(tx.db, found).items():
            found[name].follow(row.name, row.region, row.island)


class ShownSeason(IslandSeason):
    """For a query, today or as of an earlier time. It loads no aggregate."""

    def __init__(
        self, tx: Reading, number: int, book: Rulebook, rules: IslandRules, as_of: datetime | None = None
    ) -> None:
        self.tx, self.number, self.book, self.rules = tx, number, book, rules
        self.scoring, self.rosters = book.scoring, book.rosters
        self.live = book.calendar.live
        self.as_of, self.looking_back = as_of, as_of is not None

    @property
    def listed(self) -> bool:  # type: ignore[override]
        return bool(seasons.LISTED.value(self.tx.db, season=self.number))

    @property
    def dated(self) -> bool:  # type: ignore[override]
        return self.book.calendar.dated and not self.listed

    @cached_property
    def island(self) -> Island:
        return rounds.island(self.tx.db, self.number, self.rules.id, self.as_of)

    def _neighbour(self, island: str) -> "ShownSeason":
        return type(self)(self.tx, self.number, self.book, self.book.island(island), self.as_of)

    def adjustments(self) -> Sequence[Adjustment]:
        return standings.adjustments_of(self.tx.db, self.number, self.rules.id, self.as_of)

    def tie_values(self, stage: str | None) -> Values | None:
        return self.tx.once(tie_values.of_table, self.number, self.rules.id, stage, self.as_of)

    def dice(self, round_id: str) -> Dice:
        return Dice(league_of(self.tx).seed, "draw", round_id)

    def applicants(self) -> Sequence[Applicant]:
        return clubs.ON_ISLAND.rows(self.tx.db, island=self.rules.id)

    def gone(self) -> Set[str]:
        return self.inactive() | {tally.club for tally in self.former()}

    def inactive(self) -> set[str]:
        """The clubs that play on no island."""
        return self.tx.once(clubs.disbanded, self.as_of) | self.tx.once(bans.clubs, self.as_of)

    def former(self) -> Sequence[Tally]:
        return self.tx.once(standings.former_of, self.number, self.rules.id, self.as_of)

    def merged(self) -> Set[str]:
        return self.tx.once(rulings.merged_after, self.number, self.as_of)

    def missed(self, round_: Round | None, phase: Phase = Phase.SETTLED) -> Set[str]:
        db = self.tx.db
        at = rounds.reached(db, round_.id, phase) if round_ else seasons.CLOSED.value(db, season=self.number)
        if at is None:
            return frozenset()
        away = standings.away_at(db, self.number, self.rules.id, at)
        return clubs.restored_since(db, at) | away | self.tx.once(bans.clubs, at)

    def banned_at_close(self) -> Set[str]:
        at = seasons.CLOSED.value(self.tx.db, season=self.number)
        return self.tx.once(bans.clubs, at) - self.tx.once(clubs.disbanded, at) if at else frozenset()

    def rulings(self) -> Sequence[Ruling]:
        return rulings.of_season(self.tx.db, self.number + 1)

    def banned(self) -> Set[str]:
        found = self.tx.once(bans.clubs, self.as_of)
        return found and found - self.tx.once(clubs.disbanded, self.as_of)

    def regions(self, among: Collection[str]) -> Mapping[str, str | None]:
        return dict(clubs.REGIONS.rows(self.tx.db, clubs=list(among)))

    def given_groups(self, among: Collection[str]) -> Mapping[str, str]:
        given = self.tx.once(clubs.seeded_for, self.number)
        return {club: given[club].group for club in among if club in given and given[club].group}

    def powers(self, round_id: str) -> Mapping[str, Decimal]:
        return clubs.powers(self.tx.db, ((entry.club, entry.roster) for entry in self.entries(round_id)))

    def ratings_before(self, week: int, among: Collection[str]) -> Mapping[str, Rating]:
        return ratings.of(self.tx.db, among, (self.number, week))

    def answers(self, round_id: str, among: Among = None) -> Mapping[str, bool]:
        return dict(entries.ANSWERS.rows(self.tx.db, among, round=round_id))

    def entrants(self, round_id: str) -> list[str]:
        return entries.ENTRANTS.column(self.tx.db, round=round_id)

    def struck(self, round_id: str) -> set[str]:
        return set(entries.STRUCK.column(self.tx.db, round=round_id))

    def entries(self, round_id: str) -> Sequence[Entrant]:
        return entries.of_round(self.tx.db, round_id)

    def placings(self, round_id: str) -> Iterable[Entrant]:
        return entries.PLACINGS.each(self.tx.db, round=round_id)

    def entries_of(self, round_ids: Iterable[str], among: Collection[str]) -> Sequence[Entrant]:
        return entries.of_clubs(self.tx.db, round_ids, among)

    def showings(self, round_ids: Iterable[str]) -> Sequence[Entrant]:
        return entries.SHOWINGS.rows(self.tx.db, rounds=list(round_ids))

    def entered(self, round_ids: Iterable[str], among: Among = None) -> set[str]:
        return {club for (club,) in entries.ENTERED.rows(self.tx.db, among, rounds=list(round_ids))}

    def sent_on(self, round_ids: Iterable[str], to: str | None = None, among: Among = None) -> set[str]:
        query = entries.SENT if to is None else entries.SENT_TO
        return {club for (club,) in query.rows(self.tx.db, among, rounds=list(round_ids), to=to)}

    def won(self, round_id: str) -> Mapping[str, bool]:
        return dict(entries.WON.rows(self.tx.db, round=round_id))

    def pairings(self, round_id: str) -> Sequence[tuple[str, Sequence[str]]]:
        return entries.PAIRINGS.rows(self.tx.db, round=round_id)

    def battlefields(self, round_id: str) -> Sequence[Drawn]:
        return entries.fields_of(self.tx.db, round_id)

    def results(self, round_id: str) -> Iterable[Sequence[Line]]:
        return entries.results_of(self.tx.db, round_id).values()

    def figures(self, round_id: str) -> Sequence[Figure]:
        return entries.FIGURES.rows(self.tx.db, round=round_id)

    def tallies(self, among: Among = None) -> Sequence[Tally]:
        if among is None:
            return standings.of_island(self.tx.db, self.number, self.rules.id, self.as_of)
        found = standings.tallies(self.tx.db, self.number, among)
        if all(tally.island == self.rules.id for tally in found):
            return found
        former = {tally.club: tally for tally in self.former()}
        return [former.get(tally.club, tally) for tally in found]

    def seedings(self, among: Collection[str]) -> Iterable[Seeded]:
        found = standings.SEEDINGS.rows(
            self.tx.db, season=self.number, island=self.rules.id, clubs=list(among)
        )
        return found if len(found) == len(among) else self.tallies(among)

    def meetings(self, without: Collection[str] = ()) -> Sequence[Meeting]:
        return standings.meetings_of(self.tx.db, self.number, self.rules.id, self.as_of, list(without))

    def finishes(self) -> Mapping[str, Finish]:
        rows = standings.FINISHES.rows(self.tx.db, season=self.number, island=self.rules.id)
        return {row.club: Finish(club=row.club, rank=row.rank, to=row.to, zone=row.zone) for row in rows}


class StoredSeason(ShownSeason):
    """For a command: its island is the aggregate, which decides and is saved."""

    @cached_property
    def island(self) -> Island:
        return self.tx.load(Island, self.id)

    def tie_values(self, stage: str | None) -> Values | None:
        return None if isinstance(self.tx, Writing) else super().tie_values(stage)

    @property
    def imported(self) -> bool:  # type: ignore[override]
        return league_of(self.tx).seasons[self.number].history is not None

    @property
    def listed(self) -> bool:  # type: ignore[override]
        known = league_of(self.tx).seasons.get(self.number)
        return bool(known and known.listed)

    @property
    def closed(self) -> bool:  # type: ignore[override]
        return league_of(self.tx).seasons[self.number].state == "closed"


def season_of(tx: Reading, number: int, island: str) -> StoredSeason:
    book = league_of(tx).rules(number)
    return StoredSeason(tx, number, book, book.island(island))


def islands_of(tx: Reading, number: int) -> list[StoredSeason]:
    book = league_of(tx).rules(number)
    return [StoredSeason(tx, number, book, rules) for rules in book.islands_in(number)]


def linked(season: StoredSeason) -> list[StoredSeason]:
    """The islands that share a play-off with it."""
    return [
        season_of(season.tx, season.number, i.id) for i in season.book.linked(season.number, season.rules)
    ]


def open_islands(tx: Reading) -> list[StoredSeason]:
    """Those of the open season, if there is one."""
    season = league_of(tx).open_season
    return islands_of(tx, season.number) if season else []


def islands_in_play(tx: Reading) -> list[StoredSeason]:
    """Those of the open season, and of any that was reopened."""
    reopened = league_of(tx).reopened_seasons
    return [*(island for season in reopened for island in islands_of(tx, season.number)), *open_islands(tx)]


def rounds_of(seasons: Iterable[IslandSeason]) -> dict[str, Round]:
    return {name: round_ for season in seasons for name, round_ in season.island.rounds.items()}


def find_round(tx: Reading, round_id: str) -> tuple[StoredSeason, Round]:
    for number in (number for number in league_of(tx).seasons if round_id.startswith(island_id(number, ""))):
        for season in islands_of(tx, number):
            if round_id in season.island.rounds:
                return season, season.island.rounds[round_id]
    raise UnknownRound(
        "there is no round or battlefield {round_id!r}; `season calendar` lists the rounds", round_id=round_id
    )


def place_of(tx: Reading, fixture: Fixture) -> tuple[StoredSeason, Stage]:
    season = season_of(tx, fixture.draw.season, fixture.draw.island)
    return season, season.stage(season.island.rounds[fixture.draw.round])
