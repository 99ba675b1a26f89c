"""Taking submissions back, before the close or after it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from sqlalchemy import select

from domain.league import cohort_ends, rulings
from domain.league.cohort_ends import CohortFinished
from domain.league.cohorts import Cohort
from domain.league.redo import Choice, TooLateToRedo
from domain.league.submissions import ScoresTakenBack, UnknownSubmission
from domain.phrases import phrase
from domain.text import counted
from season.engine.store.query import Record
from season.engine.transaction import Writing
from season.league.answers import AlreadyPublished, Change, Correction
from season.league.commands import cohorts, payouts, seasons
from season.league.commands.previews import promised
from season.league.inputs import Terms
from season.league.projections import cohorts as stored
from season.league.queries import scores
from season.league.queries.cohorts import seats_of
from season.league.queries.lookup import find_club
from season.league.stored import StoredSeason, league_of, season_of


def take_back(
    tx: Writing, submissions: tuple[str, ...], club: str | None, season: int | None, terms: Terms
) -> Correction:
    """Those named, and all of a club's in a season: by default the open one, else the latest."""
    if not submissions and club is None:
        raise UnknownSubmission(phrase("name a score by its id or key, or give a club"))
    rows = [scores.find(tx, word) for word in submissions]
    if club is not None:
        league, owner = league_of(tx), find_club(tx, club).club
        number = league.next_to_open - 1 if season is None else league.season(season).number
        rows += (
            row for cohort in seats_of(tx, number, owner) for row in _standing(tx, number, cohort, owner)
        )
    numbers: dict[tuple[int, int], dict[str, set[int]]] = {}
    for row in (row for row in rows if not row.taken_back):
        numbers.setdefault((row.season, row.cohort), {}).setdefault(row.club, set()).add(row.number)

    def do() -> Correction:
        consequences = _Consequences(tx, terms)
        for (number, cohort), of_clubs in sorted(numbers.items()):
            consequences.take_back(stored.numbered(tx.db, number, [cohort])[cohort], of_clubs)
        return consequences.finish(
            sum(len(own) for of_clubs in numbers.values() for own in of_clubs.values())
        )

    return promised(tx, (), terms, do)


def leave(tx: Writing, season: StoredSeason, club: str, reason: str) -> list[Change]:
    """A player who is placed on another island leaves their cohort, and their total."""
    for _, number in stored.SEATED.rows(tx.db, season=season.number, clubs=[club]):
        cohort = stored.numbered(tx.db, season.number, [number])[number]
        own = [row.number for row in _standing(tx, season.number, number, club)]
        return _changes(cohort, _record(tx, season, cohort, {club: own}, reason, leaves=True))
    return []


def _standing(tx: Writing, season: int, cohort: int, club: str) -> list[Record]:
    return [row for row in scores.of_cohort(tx, season, cohort, club) if not row.taken_back]


def _record(
    tx: Writing,
    season: StoredSeason,
    cohort: Cohort,
    numbers: Mapping[str, Iterable[int]],
    reason: str,
    *,
    leaves: bool = False,
) -> Cohort:
    """Gives the cohort as it then is."""
    for club, own in sorted(numbers.items()):
        event = ScoresTakenBack(
            season=cohort.season,
            island=cohort.island,
            cohort=cohort.number,
            club=club,
            numbers=tuple(sorted(own)),
            reason=reason,
            leaves=leaves,
        )
        season.island.record_of_cohorts(event, tx.now)
    tx.save(season.island)
    return stored.numbered(tx.db, cohort.season, [cohort.number])[cohort.number]


def _changes(before: Cohort, after: Cohort) -> list[Change]:
    was, now = (
        {
            club: phrase("rank {rank}, {points} points", rank=at + 1, points=one.totals[at])
            for at, club in enumerate(one.clubs)
        }
        for one in (before, after)
    )
    return [
        Change(f"{before.id} table", club, was[club], now.get(club, phrase("not in")))
        for club in now | was
        if was[club] != now.get(club)
    ]


class _Consequences:
    """What comes of a correction to cohorts."""

    def __init__(self, tx: Writing, terms: Terms) -> None:
        self._tx, self._terms = tx, terms
        self._table: list[Change] = []
        self._published: list[Change] = []
        self._obstacles: list[str] = []

    def take_back(self, before: Cohort, numbers: Mapping[str, Iterable[int]]) -> None:
        season = season_of(self._tx, before.season, before.island)
        after = _record(self._tx, season, before, numbers, self._terms.reason)
        self._table += _changes(before, after)
        if season.closed:
            self._finish_again(season, before, after)

    def _finish_again(self, season: StoredSeason, before: Cohort, after: Cohort) -> None:
        tx, terms = self._tx, self._terms
        gone = (season.inactive() | season.missed(None)) - season.merged()
        banned = season.banned() | season.banned_at_close()
        end = cohort_ends.Revision(season.rules, _last_finish(tx, after), before, after, gone, banned)
        published, differing = end.published, end.differing
        self._published += (Change(f"{after.id} moves", c, published[c], to) for c, to in differing.items())
        moving = self._landings(season, published, differing)
        stuck = {club: why for club in moving if (why := self._obstacle(season, club))}
        self._obstacles += stuck.values()
        redone = (
            [c for c in differing if c not in stuck] if terms.published in ("redo", "redo-unplayed") else []
        )
        event = end.finished(redone, terms.reason)
        season.island.record_of_cohorts(event, tx.now)
        tx.save(season.island)
        book = league_of(tx).rules(season.number + 1)
        seasons.move_clubs(
            tx, season.number, {c: moving[c] for c in redone if c in moving}, book, terms.reason
        )
        payouts.pay(tx, season, cohorts.owed_by(season, after, event), ())

    def _landings(
        self, season: StoredSeason, was: Mapping[str, str], now: Mapping[str, str]
    ) -> dict[str, str]:
        """Those who would begin the next season elsewhere. A placing since the close stands."""
        old, new = (
            rulings.landings(league_of(self._tx), season.number + 1, ways, season.rulings())
            for ways in (was, {**was, **now})
        )
        return {club: new[club] for club in now if club in new and new[club] != old.get(club)}

    def _obstacle(self, season: StoredSeason, club: str) -> str | None:
        league, following = league_of(self._tx), season.number + 1
        if league.current_number > following:
            return phrase("season {season} has closed", season=following)
        if league.open_season and not league.open_season.ends:
            return phrase("season {season} has opened under another kind of rulebook", season=following)
        return (
            phrase("{club} has scored in season {season}", club=club, season=following)
            if seats_of(self._tx, following, club)
            else None
        )

    def finish(self, changed: int) -> Correction:
        if not changed:
            return Correction(0, phrase("no score is left to take back"))
        terms, published, notes = self._terms, tuple(self._published), list[str]()
        choices: tuple[Choice, ...] = ("keep", "redo") if published else ()
        if self._obstacles:
            choices = ("keep", "redo-unplayed") if len(self._obstacles) < len(published) else ("keep",)
            if terms.published == "redo":
                raise TooLateToRedo(
                    "the moves cannot be redone: {obstacle}. Use --keep, or --redo-unplayed to redo only "
                    "what still can be",
                    obstacle=self._obstacles[0],
                )
            if terms.published == "redo-unplayed":
                notes += (
                    phrase("a move stays as published: {why}", why=why)
                    for why in dict.fromkeys(self._obstacles)
                )
        if published and not terms.published:
            if not terms.dry_run:
                raise AlreadyPublished(published, choices)
            notes.append(
                phrase(
                    "it changes what is published, so it needs {needs}",
                    needs=" or ".join(f"--{c}" for c in choices),
                )
            )
        done = Correction(
            changed, phrase("{scores} taken back", scores=counted(changed, "score")), tuple(notes)
        )
        return replace(done, table=tuple(self._table), published=published, choices=choices)


def _last_finish(tx: Writing, cohort: Cohort) -> CohortFinished:
    place = select(stored.cohorts).filter_by(season=cohort.season, cohort=cohort.number)
    row = tx.db.execute(place).one()
    (notice,) = tx.log.recorder.select_notifications(row.revised or row.finished, 1)
    event = tx.log.mapper.to_domain_event(notice).event
    assert isinstance(event, CohortFinished)
    return event
