"""What a league can be asked. Reading writes nothing. A club may be given by its id, or by its name if unique."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from datetime import timedelta
from typing import TYPE_CHECKING

from domain.league.rulebook import Rulebook
from season.engine import replay
from season.engine.answers import Health
from season.engine.handle import Handle, Time, check_range
from season.league import queries, rows
from season.odds.rows import Odds

if TYPE_CHECKING:
    from season.files.source import Source
    from season.odds.balance.answer import Balance


class Queries:
    def __init__(self, handle: Handle) -> None:
        self._handle = handle

    def about(self) -> rows.About:
        return self._handle.read(queries.calendar.about)

    def rulebook(self, season: int | None = None) -> Rulebook:
        """A season's rulebook; by default the newest."""
        return self._handle.read(
            lambda tx: queries.lookup.rulebook(
                tx, None if season is None else queries.lookup.find_seasons(tx, season)[0].rulebook
            )
        )

    def seasons(self) -> list[rows.SeasonRow]:
        return self._handle.read(queries.calendar.seasons)

    def islands(self, *, season: int | None = None) -> list[rows.IslandRow]:
        """Highest first; by default those of the open season, else of the next."""
        return self._handle.read(queries.calendar.islands, season)

    def calendar(self, *, season: int | None = None, island: str | None = None) -> list[rows.RoundRow]:
        return self._handle.read(queries.calendar.calendar, season, island)

    def club(self, club: str) -> rows.ClubRow:
        return self._handle.read(queries.clubs.one, club)

    def clubs(
        self,
        *,
        island: str | None = None,
        region: str | None = None,
        search: str | None = None,
        disbanded: bool = False,
        after: str | None = None,
        limit: int | None = None,
    ) -> list[rows.ClubRow]:
        """By id, starting `after` one. `search` is a part of an id or name; `disbanded` adds those clubs."""
        check_range(1, limit=limit)
        return self._handle.read(queries.clubs.listing, island, region, search, disbanded, after, limit)

    def names(self, ids: Iterable[str]) -> dict[str, str]:
        """The names of clubs, by id."""
        return self._handle.read(queries.clubs.names, ids)

    def members(self, club: str | None = None) -> list[rows.MemberRow]:
        return self._handle.read(queries.clubs.members_of, club)

    def roster(self, club: str, *, locked_for: str | None = None) -> list[rows.MemberRow]:
        """Today's roster, or the one that was locked for a round or battlefield."""
        return self._handle.read(queries.clubs.roster, club, locked_for)

    def status(self, club: str) -> rows.Status:
        """When does this club play? Its unfinished battlefield, else its next round, else why it has none."""
        return self._handle.read(queries.status.status, club)

    def fixture(self, battlefield: str) -> rows.FixtureRow:
        return self._handle.read(queries.battlefields.fixture, battlefield)

    def fixtures(
        self,
        *,
        season: int | None = None,
        island: str | None = None,
        week: int | None = None,
        club: str | None = None,
        open: bool = False,
    ) -> list[rows.FixtureRow]:
        """With `open`, those that are drawn and still need a result."""
        return self._handle.read(queries.battlefields.fixtures, season, island, week, club, open)

    def result_sheet(self, *, island: str | None = None, week: int | None = None) -> list[rows.SheetRow]:
        """A blank line for each club of each open battlefield."""
        return self._handle.read(queries.battlefields.result_sheet, None, island, week)

    def results(
        self,
        *,
        season: int | None = None,
        island: str | None = None,
        week: int | None = None,
        club: str | None = None,
        battlefield: str | None = None,
    ) -> list[rows.ResultRow]:
        return self._handle.read(queries.battlefields.results, season, island, week, club, battlefield)

    def rankings(self, battlefield: str) -> list[rows.Ranking]:
        return self._handle.read(queries.battlefields.rankings, battlefield)

    def bracket(self, *, season: int | None = None, island: str | None = None) -> list[rows.BracketRow]:
        """The rounds that put clubs out; by default in the season that `standings` shows."""
        return self._handle.read(queries.battlefields.bracket, season, island)

    def standings(
        self,
        *,
        island: str | None = None,
        season: int | None = None,
        as_of: Time | None = None,
        around: str | None = None,
        offset: int = 0,
        limit: int | None = None,
        stage: str | None = None,
        group: str | None = None,
    ) -> list[rows.Standing]:
        """By default every island of the latest season that has a result, else of the current one.

        `offset` and `limit` count within each island. `around` gives the rows on either side of one club.
        `stage` gives that stage's own tables, and `group` one of them.
        """
        check_range(0, offset=offset)
        check_range(1, limit=limit)
        then = None if as_of is None else self._handle.moment(as_of)
        return self._handle.read(
            queries.standings.listing, island, season, then, around, offset, limit, stage, group
        )

    def ratings(
        self, *, island: str | None = None, club: str | None = None, offset: int = 0, limit: int | None = None
    ) -> list[rows.RatingRow]:
        """Today's clubs by their ratings, the highest first. Ranks count within `island`, if one is named."""
        check_range(0, offset=offset)
        check_range(1, limit=limit)
        memory = self._handle.kept(queries.ratings.Remembered)
        return self._handle.read(queries.ratings.listing, memory, island, club, offset, limit)

    def odds(
        self,
        *,
        island: str | None = None,
        futures: int | None = None,
        seed: int = 1,
        executor: Executor | str | None = None,
    ) -> list[Odds]:
        """Each club's chances in the open season, in the order of `standings`; none if no season is open.

        By default an island gets 20,000 futures, or as many as take a few seconds, on every core.
        The same state and `seed` give the same odds with any `executor`.
        """
        from season.odds import reading, report

        check_range(1, 10**7, futures=futures)
        islands, progress = self._handle.read(reading.open_season, island), self._handle.progress
        return [row for today in islands for row in report.odds_of(today, futures, seed, executor, progress)]

    def balance(
        self,
        rules: "Source | Rulebook | None" = None,
        *,
        moves: Mapping[str, str] | None = None,
        seasons: int = 12,
        leagues: int = 4,
        joining: float | None = None,
        leaving: float | None = None,
        drift: float = 0.05,
        seed: int = 1,
        seconds: float | None = None,
        executor: Executor | str | None = None,
    ) -> "list[Balance]":
        """What the league's rulebook would do to its real clubs from the next season on, and then what `rules` would.

        `moves` are as for `use_rules`. By default clubs join and leave at the rates seen: `joining` is a number of
        clubs a season, and `leaving` a share. What is reckoned to take more CPU than `seconds` is refused.
        """
        from season.odds.balance.what_if import what_if

        rates = {
            name: rate for name, rate in (("joining", joining), ("leaving", leaving)) if rate is not None
        }
        return what_if(
            self._handle, rules, moves or {}, rates, seasons, leagues, drift, seed, seconds, executor
        )

    def moves(
        self, *, season: int | None = None, club: str | None = None, offset: int = 0, limit: int | None = None
    ) -> list[rows.MoveRow]:
        check_range(0, offset=offset)
        check_range(1, limit=limit)
        return self._handle.read(queries.standings.moves, season, club, offset, limit)

    def rewards(
        self,
        *,
        season: int | None = None,
        club: str | None = None,
        member: str | None = None,
        after: str | None = None,
        limit: int | None = None,
    ) -> list[rows.RewardRow]:
        """The ledger in the order of granting, starting `after` a row's cursor."""
        check_range(1, limit=limit)
        return self._handle.read(queries.ledger.rewards, season, club, after, limit, member)

    def collect(self, consumer: str, *, limit: int = 1_000) -> list[rows.RewardRow]:
        """The first grants that `consumer` has not acknowledged. They come again until it does."""
        check_range(1, limit=limit)
        return self._handle.read(queries.ledger.uncollected, consumer, limit)

    def history(
        self,
        *,
        club: str | None = None,
        season: int | None = None,
        types: Iterable[str] = (),
        start: int = 1,
        before: int | None = None,
        limit: int | None = None,
        public: bool = False,
    ) -> list[rows.HistoryRow]:
        """Events from position `start`. `public` leaves out what players must not see, such as seeds.

        With the position `before`, they end there, and `limit` keeps the last ones and not the first.
        `types` are whole types, such as `club.moved`, or families, such as `club`.
        """
        check_range(0, start=start)
        check_range(1, limit=limit, before=before)
        kinds = (types,) if isinstance(types, str) else tuple(types)
        return self._handle.read(queries.history.history, club, season, start, before, limit, public, kinds)

    def steps_due(self) -> bool:
        """Whether the calendar is ahead of what has been done, so that answers may be behind it."""
        return self._handle.read(lambda tx: tx.steps_due)

    def health(self, *, patience: timedelta = timedelta(minutes=1)) -> Health:
        """What is next, overdue or late. A step counts as waiting once it has been due for `patience`."""
        from season.league.queries.health import health

        return self._handle.read(health, patience)

    def check_replay(self) -> list[str]:
        """How the tables differ from a rebuild out of the events; empty if they are the same."""
        return self._handle.read(replay.differences)
