"""The course that a club has taken, round by round, as a picture."""

from collections.abc import Iterator
from datetime import tzinfo
from itertools import groupby

from sqlalchemy import and_, select

from domain.league.rulebook import IslandRules, Rulebook
from season.engine.transaction import Reading
from season.league.projections.entries import entries
from season.league.projections.rounds import plan_of, rounds
from season.league.projections.standings import STILL, finishes, former, standings
from season.league.queries.lookup import Record, find_club, find_seasons, rulebook
from season.svg.voyage import Leg, Port, voyage_picture
from season.text.rounds import RoundNames
from season.text.translator import Translator


def voyage(tx: Reading, word: str, season: int | None, last: int | None, language: str) -> str:
    club, log = find_club(tx, word), _Legs(Translator(language), tx.zone)
    legs: list[Leg] = []
    seasons = {row.season: row for row in find_seasons(tx, season)}
    seated = (standings.c.season.in_(seasons), standings.c.club == club.club, standings.c.until == STILL)
    sailed = select(standings.c.season).where(*seated).order_by(standings.c.season.desc()).limit(last)
    for row in (seasons[number] for number in tx.db.scalars(sailed).all()[::-1]):
        if row.ends:
            continue
        seat = (standings.c.season == row.season, standings.c.club == club.club, standings.c.until == STILL)
        if island_id := tx.db.scalar(select(standings.c.island).where(*seat)):
            rules = rulebook(tx, row.rulebook)
            island = rules.island(island_id)
            elsewhere = 0
            left = select(former.c.island).where(former.c.season == row.season, former.c.club == club.club)
            for name in tx.db.scalars(left.where(former.c.until == STILL).order_by(former.c.position)).all():
                there = _rounds(tx, row.season, name, club.club)
                if played := [r for r in there if r.club and not r.seeding]:
                    legs = legs or [log.start(rules.island(name))]
                    legs += log.weeks(played, there, rules, rules.island(name))
                    elsewhere = max(elsewhere, played[-1].week)
            legs = legs or [log.start(island)]
            own = _rounds(tx, row.season, island_id, club.club)
            legs += log.weeks([r for r in own if r.club or r.week > elsewhere], own, rules, island)
            ended = (finishes.c.season == row.season, finishes.c.club == club.club, finishes.c.until == STILL)
            if finish := tx.db.execute(select(finishes).where(*ended)).first():
                legs.append(log.end(finish, island, rules))
    home = next((island for island in rulebook(tx).islands if island.id == club.island), None)
    return voyage_picture(club.name, legs or [log.start(home)], language)


def _rounds(tx: Reading, season: int, island: str, club: str) -> list[Record]:
    """The island's rounds, each with the club's entry if it has one."""
    query = (
        select(rounds, entries.c.club, entries.c.place, entries.c.status)
        .outerjoin(entries, and_(entries.c.round == rounds.c.round, entries.c.club == club))
        .where(rounds.c.season == season, rounds.c.island == island)
        .order_by(rounds.c.week, rounds.c.round)
    )
    return list(tx.db.execute(query))


class _Legs:
    def __init__(self, words: Translator, zone: tzinfo) -> None:
        self._words, self._zone = words, zone

    def start(self, island: IslandRules | None) -> Leg:
        return Leg(
            self._say("start"), Port("start", self._words.name(island) if island else self._say("none"))
        )

    def weeks(
        self, wanted: list[Record], every: list[Record], book: Rulebook, island: IslandRules
    ) -> Iterator[Leg]:
        last: Record | None = None
        names = RoundNames(self._words, book.calendar, island, every, self._zone)
        fixed = (
            row for row in wanted if row.entrants and not row.seeding and (row.club or not names.by_days)
        )
        for week, group in groupby(fixed, key=lambda row: row.week):
            rows = list(group)
            missed = [
                self._port(row, island, names)
                for row in rows
                if not row.club and _within_reach(row, last, island)
            ]
            played = [row for row in rows if row.club]
            for last in played:
                yield Leg(self._heading(last, names), self._port(last, island, names), missed)
                missed = []
            # In a bracket, a club that has no tie on a date has missed nothing.
            if missed and not any(row.tie for row in rows):
                port = Port(f"S{rows[0].season}-out-{week}", self._say("sat-out"))
                yield Leg(self._heading(rows[0], names), port, missed)

    def _heading(self, row: Record, names: RoundNames) -> str:
        if row.tie or names.by_days:
            return self._say("named", season=row.season, name=names.turn(row))
        return self._say(names.unit(row), season=row.season, week=names.number(row))

    def end(self, finish: Record, island: IslandRules, rules: Rulebook) -> Leg:
        def port(to: str, note: str = "") -> Port:
            known = (self._words.name(other) for other in rules.islands if other.id == to)
            return Port(f"S{finish.season}-to-{to}", next(known, to), note, final=True)

        may_stay = all(move.top or move.bottom for move in island.moves)
        ways = dict.fromkeys([move.to for move in island.moves] + [island.id] * may_stay)
        taken = port(finish.to, self._say("rank", rank=finish.rank))
        return Leg(
            self._say("end", season=finish.season), taken, [port(to) for to in ways if to != finish.to]
        )

    def _port(self, row: Record, island: IslandRules, names: RoundNames) -> Port:
        result = row.status or ("place" if row.place else "no-result" if row.settled else "entered")
        note = self._say(result, place=row.place) if row.club else ""
        stage = island.stage(row.stage)
        if row.tie:
            return Port(row.round, names.tie(stage.id, row.tie, plan_of(row.plan).leg), note)
        name = self._words.say("common.group", group=row.group) if row.group else self._words.name(stage)
        return Port(row.round, name, note)

    def _say(self, key: str, **values: object) -> str:
        return self._words.say(f"picture.voyage.{key}", **values)


def _within_reach(round_: Record, last: Record | None, island: IslandRules) -> bool:
    """Whether another result in its last round, or a sign-up, could have brought the club to a round."""
    if round_.fed_by:
        return last is not None and last.round in round_.fed_by
    if plan_of(round_.plan).listed:
        return False
    if round_.tie or round_.group:
        return (
            last is not None and (last.stage, last.group) == (round_.stage, round_.group) and not round_.tie
        )
    if last is None or island.stage(round_.stage).enter == "table":
        return True
    routes = island.stage(last.stage).routes_in(last.week)
    return all(route.top or route.limit or route.limit_like for route in routes)
