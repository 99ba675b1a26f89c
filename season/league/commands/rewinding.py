"""Taking published decisions back. The ordinary steps then take them again."""

from collections.abc import Mapping

from domain.league import decisions, island_table
from domain.league.decisions import Decision
from domain.league.entries import Destination
from domain.league.fixture import Fixture
from domain.league.redo import Redo, played_in
from domain.league.rounds import Rewind, Round
from domain.phrases import phrase
from season.engine.transaction import Writing
from season.league.commands import payouts, seasons
from season.league.stored import StoredSeason, league_of, open_islands


def redo_round(
    tx: Writing, redo: Redo[StoredSeason], season: StoredSeason, decision: Decision, reason: str
) -> None:
    island, resting = season.island, redo.resting_on(season, decision)
    round_ = island.rounds[decision.subject]
    played = {other.id for there, other in resting if played_in(there, other)}
    for there, other in reversed(resting):
        rewind(tx, there, other, "draw" if other is round_ and decision.kind == "draw" else "lock", reason)
    if decision.kind == "routes":
        ways, sent_back = decisions.rerouted(season, round_, redo=True)
        island.route(round_, season.stage(round_), ways, tx.now)
        island.let_in(sent_back, round_.week, tx.now)
        tx.save(island)
    redo.notes += [
        phrase("{round} is done again", round=r.id)
        + (phrase(", and its results are withdrawn") if r.id in played else "")
        for _, r in resting
    ]


def redo_moves(
    tx: Writing,
    season: StoredSeason,
    moving: Mapping[str, str],
    resting: list[tuple[StoredSeason, Round]],
    reason: str,
) -> None:
    for other, round_ in reversed(resting):
        rewind(tx, other, round_, "lock", reason)
    if not moving:
        return
    league, islands = league_of(tx), open_islands(tx)
    seasons.move_clubs(tx, season.number, moving, league.rules(season.number + 1), reason)
    gone = season.inactive() - season.banned() - season.merged()
    landings = {club: island for club, island in moving.items() if club not in gone}
    answers = (other.answers(name, landings) for other in islands for name in other.island.rounds)
    signed = {club for said in answers for club, coming in said.items() if coming}
    seeds = seasons.seeds(tx, league.current_number)
    for other in islands:
        if arriving := [club for club, island in landings.items() if island == other.rules.id]:
            reseeded = [t.club for _, t, *_ in island_table.of_island(other) if t.seed != seeds.get(t.club)]
            seasons.seat(tx, other, arriving + reseeded, seeds)
            other.island.let_in(arriving, 0, tx.now, signed)
            tx.save(other.island)


def rewind(tx: Writing, season: StoredSeason, round_: Round, back: Rewind, reason: str) -> None:
    island = season.island
    for fixture in tx.each(
        Fixture, [f.battlefield for f in season.battlefields(round_.id)], "Taking back the draw"
    ):
        fixture.replace(reason, tx.now)
    if round_.has_paid:
        take_back_routes(tx, season, round_)
        payouts.for_round(tx, season, round_)
    island.rewind(round_, back, reason, tx.now)
    tx.save(island)


def take_back_routes(tx: Writing, season: StoredSeason, round_: Round) -> None:
    routed = [entry.club for entry in season.entries(round_.id) if entry.onward or entry.won or entry.out]
    season.island.route(round_, season.stage(round_), [Destination(club=club) for club in routed], tx.now)
    if round_.signup_opens:
        season.island.let_in(routed, round_.week, tx.now)
