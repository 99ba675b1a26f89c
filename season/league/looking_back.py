"""An island's season as it stood at an earlier time, from its events. The projections hold only today's rounds."""

from datetime import datetime

from sqlalchemy import Connection

from domain.events import Recorded
from domain.league.entries import ClubsRouted, Destination, RostersLocked, Withdrew
from domain.league.fixture import Fixture
from domain.league.in_memory import Record, SeasonInMemory
from domain.league.island import Island
from domain.league.pairing import Pairing
from domain.league.plans import battlefield_id
from domain.league.rounds import Phase, Round, RoundDrawn, RoundLocked
from domain.league.season import IslandSeason
from season.engine.store.log import evolve
from season.engine.transaction import Reading
from season.league.stored import ShownSeason


def exactly(shown: ShownSeason) -> IslandSeason:
    """The same season, with every round's entrants and results as they were at its time."""
    return shown if shown.as_of is None else shown.tx.once(_as_it_stood, shown, shown.as_of)


def _as_it_stood(_: Connection, shown: ShownSeason, as_of: datetime) -> SeasonInMemory:
    linked = (shown.on(other.id) for other in shown.book.linked(shown.number, shown.rules))
    seasons: dict[str, SeasonInMemory] = {}
    for one in (shown, *linked):
        history = _until(shown.tx, f"island/{one.id}", as_of)
        island = evolve(Island, one.id, None, history)
        locks = {item.event.round: item.position for item in history if isinstance(item.event, RoundLocked)}
        draws = {item.event.round: item.event for item in history if isinstance(item.event, RoundDrawn)}
        seasons[one.rules.id] = SeasonInMemory(
            *(
                one.number,
                one.rules,
                one.scoring,
                {tally.club: tally for tally in (*one.former(), *one.tallies())},
            ),
            disbanded=one.gone(),
            records={
                r.id: _record(shown.tx, r, locks[r.id], draws.get(r.id), as_of)
                for r in island.rounds.values()
                if r.phase >= Phase.LOCKED
            },
            suspended=one.banned(),
            left={tally.club for tally in one.former()},
            absorbed=one.merged(),
            adjusted=one.adjustments(),
            neighbours=seasons,
            planned=island,
            on_record=one.tie_values,
        )
    return seasons[shown.rules.id]


def _until(tx: Reading, stream: str, as_of: datetime) -> list[Recorded]:
    return [item for item in tx.log.stream(stream) if item.at <= as_of]


def _record(tx: Reading, round_: Round, locked: int, drawn: RoundDrawn | None, as_of: datetime) -> Record:
    entrants, ways, struck = list[str](), dict[str, Destination](), set()
    for event in (item.event for item in _until(tx, f"round/{round_.id}", as_of) if item.position > locked):
        if isinstance(event, RostersLocked):
            entrants += [entry.club for entry in event.entries]
        elif isinstance(event, Withdrew):
            struck.add(event.club)
        elif isinstance(event, ClubsRouted):
            ways |= {way.club: way for way in event.ways}
    record = Record(
        [club for club in entrants if club not in struck], struck=struck, late_seats=round_.late_seats
    )
    record.ways = ways if round_.has_paid else None
    if drawn and round_.phase >= Phase.DRAWN:
        names = (battlefield_id(round_.id, drawn.revision, n + 1) for n in range(drawn.battlefields))
        fixtures = [evolve(Fixture, name, None, _until(tx, f"battlefield/{name}", as_of)) for name in names]
        record.fields = [Pairing(fixture.draw.label, fixture.draw.clubs) for fixture in fixtures]
        record.results = {n: fixture.lines for n, fixture in enumerate(fixtures) if fixture.state != "open"}
    return record
