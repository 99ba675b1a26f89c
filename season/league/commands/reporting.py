"""The result of one match, as an organiser says it, and what comes of it."""

from sqlalchemy import select

from domain.league import island_table
from domain.league.scoring import BadResult
from domain.phrases import phrase, series
from domain.text import counted
from season.engine.transaction import Writing
from season.league.answers import Reported
from season.league.commands import matches, reports, results
from season.league.commands.faults import Faults
from season.league.commands.matches import Matches
from season.league.inputs import MatchInput, Sheet
from season.league.projections import bans
from season.league.projections.entries import battlefields
from season.league.queries.battlefields import fixture as fixture_row
from season.league.stored import place_of

_NAMED = 20


def report(tx: Writing, row: MatchInput) -> Reported:
    faults = Faults(Sheet([row]))
    told = matches.read(tx, [row], faults)
    faults.raise_any()
    if not told:
        raise BadResult(phrase("give a score for each side, or the status no-show"))
    among, before = (Matches(tx, seasons, told) for seasons in matches.seasons_meant(tx))
    one, head, notes = told[0], tx.head, list[str]()
    fixture = among.waiting(one) or among.known(one) or before.known(one) or among.lacking(one)
    lines = reports.lines_of(tx, fixture, one.reports)
    if not results.record(tx, fixture, lines, "reported", bans.clubs(tx.db), notes):
        return Reported(
            0,
            phrase("already known: {result}", result=matches.described(fixture)),
            tuple(notes),
            fixture.name,
        )
    tx.do_due_steps()
    drawn = select(battlefields).where(battlefields.c.drawn > head, battlefields.c.state == "open")
    fields = tx.db.execute(drawn.order_by(battlefields.c.drawn)).all()
    opened = tuple(fixture_row(tx, field.battlefield) for field in fields if len(field.clubs) > 1)
    notes += [
        phrase(
            "now open: {names} ({battlefield})",
            names=series(new.clubs[:2], " v "),
            battlefield=new.battlefield,
        )
        for new in opened[:_NAMED]
    ]
    if len(opened) > _NAMED:
        notes.append(
            phrase(
                "and {other}: `season fixtures --open` lists them",
                other=counted(len(opened) - _NAMED, "other"),
            )
        )
    season = place_of(tx, fixture)[0]
    round_ = season.island.rounds[fixture.draw.round]
    if round_.plan.leg == 2:
        notes[:0] = [
            phrase("{club} wins the tie", club=entry.club) for entry in season.entries(round_.id) if entry.won
        ]
    champion = island_table.champion(season, round_)
    notes += [phrase("{champion} is the champion", champion=champion)] if champion else []
    return Reported(1, matches.described(fixture), tuple(notes), fixture.name, opened, champion)
