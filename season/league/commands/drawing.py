"""Drawing a round's battlefields, and starting them."""

from collections.abc import Sequence

from sqlalchemy import bindparam, select

from domain.amounts import ZERO
from domain.chance import Dice
from domain.league import scoring
from domain.league.draws import DRAWS, battlefield_id
from domain.league.entries import Withdrew
from domain.league.fixture import BattlefieldDrawn, Fixture
from domain.league.island import Round, RoundDrawn, RoundStarted
from domain.league.pairing import Pairing, PastRound, Played
from domain.league.schedule import format_of
from domain.league.table import by_seed
from domain.text import counted
from season.engine.store.query import Query, one_of
from season.engine.transaction import Writing
from season.league.commands import locking
from season.league.commands.scope import Scope
from season.league.projections import entries, standings
from season.league.projections.clubs import clubs, disbanded
from season.league.projections.entries import battlefields

_REGIONS = Query(select(clubs.c.club, clubs.c.region).where(one_of(clubs.c.club, "clubs")))
_PAIRS = Query(
    select(battlefields.c.label, battlefields.c.clubs)
    .where(battlefields.c.round == bindparam("round"), battlefields.c.state != "replaced")
    .order_by(battlefields.c.drawn)
)
_WON = Query(
    select(entries.entries.c.club, entries.entries.c.won).where(entries.entries.c.round == bindparam("round"))
)


def draw(tx: Writing, scope: Scope, round_: Round) -> str:
    if tx.now >= round_.moments.starts:
        return locking.late(tx, scope, round_, "its battle should have started before it could be drawn")
    if not tx.about.manual_clock and tx.present >= round_.moments.starts:
        return locking.late(tx, scope, round_, "nobody could have seen its draw before its battle")
    dropped = disbanded(tx.db)
    gone = sorted(entry.club for entry in entries.of_clubs(tx.db, [round_.id], dropped))
    tx.append(
        f"round/{round_.id}", (Withdrew(**scope.place(round_), club=c, reason="disbanded") for c in gone)
    )
    locking.put_out(tx, scope, round_, gone)
    groups = groups_for(scope, round_)
    record_draw(tx, scope, round_, groups)
    return counted(len(groups), "battlefield")


def groups_for(scope: Scope, round_: Round) -> list[Pairing]:
    """The draw that the rules give for a round's entrants."""
    tx, stage = scope.tx, scope.stage(round_)
    field = [entry.club for entry in entries.of_round(tx.db, round_.id)]
    if stage.head_to_head:
        return _matches(scope, round_, field)
    snake = stage.draw == "snake"
    tallies = scope.table_before(round_, field) if snake else standings.tallies(tx.db, scope.season, field)
    regions = _REGIONS.rows(tx.db, clubs=field if stage.draw == "region" else [])
    dice = Dice(tx.league.seed, "draw", round_.id)
    groups = DRAWS[stage.draw]([tally.club for tally in tallies], stage.size, dice, dict(regions))
    seeds = {tally.club: by_seed(tally) for tally in tallies}
    return [Pairing("", tuple(sorted(group, key=seeds.__getitem__))) for group in groups]


def _matches(scope: Scope, round_: Round, field: list[str]) -> list[Pairing]:
    stage = scope.stage(round_)
    format_ = format_of(stage)
    seeded, past = stage_so_far(scope, round_)
    if len(past) >= format_.rounds(len(seeded)):
        return []
    if stage.format == "swiss":
        present = {tally.club: tally.points for tally in scope.table_before(round_, field)}
    else:
        present = dict.fromkeys(field, ZERO)
    return format_.pair(seeded, past, present)


def stage_so_far(scope: Scope, round_: Round) -> tuple[list[str], list[PastRound]]:
    """A head-to-head stage's seeding, and its rounds before this one as they were published."""
    db, stage = scope.tx.db, scope.stage(round_)
    earlier = [other for other in scope.island.of_stage(stage.id) if other.plan.week < round_.plan.week]
    seeded = [entry.club for entry in entries.of_round(db, round_.plan.follows or round_.id)]
    if format_of(stage).independent:
        return seeded, [PastRound(frozenset(), ())] * len(earlier)
    return seeded, [as_played(scope, other, dict(_WON.rows(db, round=other.id))) for other in earlier]


def as_played(scope: Scope, round_: Round, won: dict[str, bool]) -> PastRound:
    """`won` has every club that was present. A match has two clubs, or one for a bye."""
    matches = [
        Played(label, tuple(pair), pair[0] if won[pair[0]] else pair[-1] if won[pair[-1]] else None)
        for label, pair in _PAIRS.rows(scope.tx.db, round=round_.id)
    ]
    return PastRound(frozenset(won), tuple(matches))


def record_draw(tx: Writing, scope: Scope, round_: Round, groups: Sequence[Pairing]) -> list[str]:
    stage, revision = scope.stage(round_), round_.draws + 1
    scope.island.mark(RoundDrawn, round_, tx.now, revision=revision, battlefields=len(groups))
    tx.save(scope.island)
    terms = scope.place(round_)
    terms |= {"starts": round_.moments.starts, "ends": round_.moments.ends}
    terms |= {"match": stage.head_to_head, "in_table": stage.in_table, "lifts": stage.lifts}
    names = [battlefield_id(round_.id, revision, number) for number in range(1, len(groups) + 1)]
    for name, group in zip(names, tx.track(f"Drawing {round_.id}", groups), strict=True):
        fixture = Fixture(name)
        fixture.record(
            BattlefieldDrawn(**terms, battlefield=name, clubs=group.clubs, label=group.label), tx.now
        )
        tx.save(fixture)
    return names


def start(tx: Writing, scope: Scope, round_: Round) -> str:
    scope.island.mark(RoundStarted, round_, tx.now)
    tx.save(scope.island)
    fields = entries.fields_of(tx.db, round_.id)
    alone = [field.battlefield for field in fields if len(field.clubs) == 1 and field.state == "open"]
    for fixture in tx.load_many(Fixture, alone):
        club = fixture.draw.clubs
        lines = scoring.score(club, {club[0]: scoring.Report()}, scope.stage(round_), scope.book.scoring)
        fixture.report(lines, "walkover", tx.now)
        tx.save(fixture)
    return counted(len(fields), "battlefield") + (f", {counted(len(alone), 'walkover')}" if alone else "")
