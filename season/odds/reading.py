"""Today's position of each island, read in one transaction that is over before any future is played."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select

from domain.errors import Refusal
from domain.league.decisions import published_ways
from domain.league.entries import Destination
from domain.league.in_memory import Record
from domain.league.joining import find_island
from domain.league.pairing import Pairing
from domain.league.ratings import Measures
from domain.league.rounds import Phase, Round
from domain.league.rulebook import Rulebook
from domain.league.table import Tally, by_seed
from season.engine.store.batches import among
from season.engine.transaction import Reading
from season.league.commands.seasons import seeds
from season.league.projections import entries
from season.league.projections.clubs import clubs, members, powers
from season.league.projections.entries import signups
from season.league.projections.standings import STILL, finishes
from season.league.stored import (
    StoredSeason,
    islands_of,
    league_of,
)
from season.odds.position import Position, copied
from season.odds.strengths import Background


class NoOdds(Refusal):
    pass


class Today(NamedTuple):
    book: Rulebook
    position: Position
    background: Background
    names: dict[str, str]
    linked: dict[str, Background]
    """Of each of its position's `linked` islands."""


def open_season(tx: Reading, island: str | None) -> list[Today]:
    """The islands that have clubs, highest first. A first season that waits only for `start` counts as open."""
    league = league_of(tx)
    if league.rules(league.current_number).calendar.live:
        raise NoOdds("running scores have no odds; `season standings` shows each player's zone as it stands")
    seasons = wanted = islands_of(tx, league.current_number)[::-1]
    if island is not None:
        rules = find_island((season.rules for season in seasons), island, league.current_number)
        wanted = [season for season in seasons if season.rules is rules]
    if not league.open_season and (league.seasons or league.rules(league.current_number).calendar.dated):
        return []
    found: dict[str, Today] = {}
    for season in (season for season in wanted if season.rules.id not in found):
        near = {season.rules.id, *(rules.id for rules in season.book.linked(season.number, season.rules))}
        together = {one.rules.id: _today(one) for one in seasons if one.rules.id in near}
        for today in together.values() if len(together) > 1 else ():
            today.position.linked = {name: one.position for name, one in together.items()}
            today.linked.update((name, one.background) for name, one in together.items())
        found |= together
    asked = (found[season.rules.id] for season in wanted)
    return [today for today in asked if len(today.position.tallies) > len(today.position.left)]


def _tallies(season: StoredSeason) -> Sequence[Tally]:
    if season.island.rounds:
        return season.tallies()
    seeded = seeds(season.tx, season.number)
    return [Tally(row.club, season.rules.id, seeded.get(row.club)) for row in season.applicants()]


def _today(season: StoredSeason) -> Today:
    db, rounds = season.tx.db, season.island.rounds
    former = season.former()
    tallies, left = sorted([*_tallies(season), *former], key=by_seed), frozenset(t.club for t in former)
    about = {row.club: row for row in among(db, select(clubs), clubs.c.club, (t.club for t in tallies))}
    locked = [round_ for round_ in rounds.values() if round_.phase >= Phase.LOCKED]
    position = Position(
        season.number,
        season.rules,
        season.book.scoring,
        tallies,
        regions={club: row.region for club, row in about.items()},
        gone=frozenset(about.keys() & season.gone()),
        banned=frozenset(about.keys() & season.banned()),
        records={round_.id: _record(season, round_) for round_ in locked},
        lengths=season.island.fields,
        left=left,
        merged=frozenset(season.merged() & about.keys()),
        grouped=season.given_groups(about),
        dated=season.dated,
        listed=season.listed,
        late=season.island.late_seats,
        adjusted=season.adjustments() if season.rules.by_stages else (),
        stored=copied(season.island) if rounds else None,
    )
    position.measures = _measures(season, position)
    answers: dict[str, dict[str, bool]] = defaultdict(dict)
    to_come = [name for name in rounds if name not in position.records]
    # A later round of a Swiss goes by the answers for its first.
    to_come += {plan.follows for name in to_come if (plan := rounds[name].plan).until_lock and plan.follows}
    for row in db.execute(select(signups).where(signups.c.round.in_(to_come))):
        if row.club in about:
            answers[row.round][row.club] = row.entered
    own_powers: dict[str, list[float]] = defaultdict(list)
    for club, power in among(db, select(members.c.club, members.c.power), members.c.club, about):
        own_powers[club].append(float(power))
    last = select(finishes.c.club, finishes.c.island).where(
        finishes.c.season == season.number - 1, finishes.c.until == STILL
    )
    roster = season.book.rosters
    background = Background(
        {club: sum(sorted(own, reverse=True)[: roster.size]) for club, own in own_powers.items()},
        dict(among(db, last, finishes.c.club, about)),
        frozenset(club for club, row in about.items() if row.auto_signup),
        frozenset(club for club, row in about.items() if row.roster_size < roster.least),
        dict(answers),
        season.ratings_before(0, position.clubs) if season.book.needs_ratings else {},
    )
    return Today(season.book, position, background, {club: row.name for club, row in about.items()}, {})


def _measures(season: StoredSeason, position: Position) -> Measures:
    rules, rounds = season.rules, season.island.rounds.values()
    week = min((round_.week for round_ in rounds if round_.phase < Phase.SETTLED), default=1)
    rated = season.ratings_before(week, position.clubs) if rules.draws_read("ratings") else {}
    return Measures(season.tx.once(powers) if rules.draws_read("powers") else {}, rated, week)


def _record(season: StoredSeason, round_: Round) -> Record:
    db = season.tx.db
    rows = entries.of_round(db, round_.id)
    record = Record([row.club for row in rows], late_seats=round_.late_seats)
    record.kept = published_ways(season, round_) if round_.routes_kept else None
    if round_.phase >= Phase.DRAWN:
        fields, results = entries.fields_of(db, round_.id), entries.results_of(db, round_.id)
        record.fields = [Pairing(field.label, tuple(field.clubs)) for field in fields]
        record.results = {
            number: tuple(results.get(field.battlefield, ()))
            for number, field in enumerate(fields)
            if field.state != "open"
        }
    if round_.phase == Phase.SETTLED:
        record.ways = {
            row.club: Destination(club=row.club, onward=row.onward, won=bool(row.won), out=row.out)
            for row in rows
            if row.onward or row.out
        }
    return record
