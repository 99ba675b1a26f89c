"""Players' actions, and the way from a battle's end to its round."""

from collections.abc import Sequence

from domain.battle.actions import Action
from domain.battle.battlefield import Battlefield
from domain.battle.refusals import BattleOver, Walkover
from domain.battle.resolver import Resolver
from domain.errors import Refusal
from domain.league.fixture import Fixture
from domain.league.withholding import Receivers
from domain.phrases import phrase
from season.battles.answers import Acted, Refused, feed_row
from season.battles.terms import terms_of
from season.battles.watching import watch_of
from season.engine.transaction import Reading, Writing
from season.league.commands.results import import_results, known_of
from season.league.inputs import FigureInput, ResultInput, Sheet
from season.league.queries.bans import must_be_free
from season.league.queries.lookup import find_fixture
from season.league.stored import place_of

MOST_ACTIONS = 10_000

_GONE = {
    "finished": phrase("already has its result"),
    "void": phrase("is void"),
    "replaced": phrase("was replaced by a redraw"),
}


class TooManyActions(Refusal):
    pass


def act(tx: Writing, name: str, action: Action, resolver: Resolver) -> Acted:
    """A refusal leaves even the aggregates in memory untouched, so actions can share a commit."""
    fixture = open_fixture(tx, name)
    field = tx.load(Battlefield, fixture.name)
    current = field.is_set_for(fixture.times)
    if not current or action.member not in field.rostered:
        # A ban takes a member off the rosters of a battle that is open, so its players need no look-up.
        must_be_free(tx, action.member)
    if not current:
        _open(tx, field, fixture, action)
    field.act(action, tx.now, resolver)
    events = tuple(feed_row(tx, recorded) for recorded in field.pending)
    tx.save(field)
    if field.players and fixture.source is None:
        fixture.take(tx.now)
        tx.save(fixture)
    if field.result:
        conclude(tx, field)
    return Acted(events)


def act_all(tx: Writing, actions: Sequence[tuple[str, Action]], resolver: Resolver) -> list[Acted | Refused]:
    if len(actions) > MOST_ACTIONS:
        raise TooManyActions(
            "send at most {most:,} actions at a time, not {count:,}", most=MOST_ACTIONS, count=len(actions)
        )
    answers: list[Acted | Refused] = []
    for name, action in actions:
        head = tx.head
        try:
            answers.append(act(tx, name, action, resolver))
        except Refusal as refusal:
            if tx.head != head:
                raise
            answers.append(Refused(refusal.code, str(refusal)))
    return answers


def put_out(tx: Writing, names: Sequence[str], banned: Receivers) -> list[str]:
    """Those of these battlefields from whose battle somebody had to go."""
    fields = tx.load_many(Battlefield, dict.fromkeys(names))
    for field in fields:
        field.eject(banned.members, banned.clubs, tx.now)
    return [field.name for field in fields if tx.save(field)]


def open_fixture(tx: Reading, name: str) -> Fixture:
    fixture = find_fixture(tx, name, suggest=False)
    if len(fixture.draw.clubs) == 1:
        raise Walkover("{name} is a walkover: its one club needs no battle", name=name)
    if fixture.state != "open":
        raise BattleOver("{name} {gone}", name=name, gone=_GONE[fixture.state])
    return fixture


def _open(tx: Writing, field: Battlefield, fixture: Fixture, action: Action) -> None:
    """A battle opens with its first entry, so those that are fought elsewhere cost nothing here."""
    terms, trial = terms_of(tx, fixture), Battlefield(field.name)
    trial.open(terms, tx.now)
    trial.act(action, tx.now)
    field.call_off("postponed", tx.now)
    field.open(terms, tx.now)
    tx.save(field)


def conclude(tx: Writing, field: Battlefield) -> bool:
    """A battle has just ended. Its result goes to its round, unless it was interrupted."""
    if outage := watch_of(tx).outage(field.terms, tx.now):
        fixture = find_fixture(tx, field.name)
        fixture.interrupt(outage, tx.now)
        tx.save(fixture)
    else:
        hand_in(tx, field)
    return not outage


def hand_in(tx: Writing, field: Battlefield) -> None:
    name, result, fixture = field.name, field.result, find_fixture(tx, field.name)
    assert result is not None
    # Without places, a match goes by its scores, and equal ones are a draw as in an imported result.
    may_draw = place_of(tx, fixture)[1].may_draw and result.reason == "time"
    lines = [
        ResultInput(name, line.club, line.score, None if may_draw else line.place)
        if line.place
        else ResultInput(name, line.club, status="no-show")
        for line in result.clubs
    ]
    figures = [
        FigureInput(name, m.member, m.club, m.kills, m.deaths, m.sieges, m.revival_items, m.score)
        for m in result.members
    ]
    import_results(tx, Sheet([*lines]), Sheet(figures), known_of(tx, lines), "battle")
