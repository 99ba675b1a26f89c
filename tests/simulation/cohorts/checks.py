"""A league of cohorts, against the model of it."""

from collections import Counter
from datetime import datetime

from season import League
from tests.simulation.checks import ledger, log
from tests.simulation.checks.evidence import Evidence
from tests.simulation.cohorts.model import Model
from tests.simulation.cohorts.setups import Setup
from tests.simulation.notebook import same

SHARED = (
    log.nothing_is_rewritten,
    log.positions_and_time_only_rise,
    log.commands_count_once,
    ledger.keys_are_unique,
    ledger.nobody_is_granted_anything_while_banned,
    ledger.the_game_paid_each_grant_once,
    log.the_rebuild_is_equal,
)


def seasons_follow_the_calendar(league: League, model: Model, setup: Setup) -> None:
    # Two times of one zone would be compared as the wall shows them.
    found = {
        r.season: (r.starts.timestamp(), r.ends.timestamp(), r.state == "closed") for r in league.seasons()
    }
    wanted = {
        n: (setup.end_of(n - 1).timestamp(), setup.end_of(n).timestamp(), n < model.season)
        for n in range(1, model.season + 1)
    }
    same(found, wanted, "the seasons")


def tables_equal_a_recount(league: League, model: Model, number: int, as_of: datetime | None = None) -> None:
    rows = league.standings(season=number, as_of=as_of)
    wanted = {
        (cohort.island, cohort.name, rank): row
        for cohort in model.of_season(number)
        for rank, row in enumerate(cohort.table(as_of).items(), 1)
    }
    found = {(row.island, row.group, row.rank): (row.club, row.score) for row in rows}
    same((found, len(rows)), (wanted, len(wanted)), f"the tables of season {number} as of {as_of}")


def zones_are_the_moves(evidence: Evidence, model: Model, number: int, now: datetime) -> None:
    """As they stand, or as they were published."""
    notes, wanted = evidence.notes, {}
    for cohort in model.of_season(number):
        ways = cohort.moves if number < model.season else cohort.ways(notes.disbanded, notes.banned(now))
        wanted |= {club: ways.get(club) for club in cohort.table()}
    same({row.club: row.to for row in evidence.league.standings(season=number)}, wanted, "the zones")


def scores_are_as_acknowledged(evidence: Evidence, model: Model) -> None:
    same(
        {r.submission: (r.group, r.club, r.score, bool(r.taken_back)) for r in evidence.league.scores()},
        {s.id: (c.name, s.club, s.points, bool(s.taken_back)) for c in model.cohorts for s in c.scores},
        "the scores",
    )


def moves_follow_the_rules(evidence: Evidence, model: Model) -> None:
    league, gone = evidence.league, evidence.notes.disbanded
    same({(row.season, row.club): (row.from_, row.to) for row in league.moves()}, model.moves(), "the moves")
    here = {club: island for club, island in model.islands.items() if club not in gone}
    same({row.club: row.island for row in league.clubs()}, here, "the islands")


def the_ledger_nets_to_what_is_owed(evidence: Evidence, model: Model) -> None:
    granted = Counter()
    for row in evidence.ledger:
        granted[row.source, row.club, row.member, row.item] += row.amount
    same(
        {who: amount for who, amount in granted.items() if amount}, model.grants(), "the ledger's net amounts"
    )


OWN = (scores_are_as_acknowledged, moves_follow_the_rules, the_ledger_nets_to_what_is_owed)
