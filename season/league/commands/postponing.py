"""Postponing a battlefield, a round or a whole season."""

from datetime import datetime, timedelta
from functools import partial

from domain.league import postponing
from domain.league.fixture import Fixture
from domain.league.rounds import CannotPostpone, Phase, Round
from domain.phrases import phrase
from domain.text import counted, printable
from schedulers.calendar import first_day, first_moment, to_utc
from season.engine.transaction import Writing
from season.league.answers import Correction
from season.league.commands import planning, rewinding
from season.league.commands.previews import promised
from season.league.inputs import Terms
from season.league.stored import StoredSeason, find_round, islands_in_play, islands_of, league_of


def postpone(
    tx: Writing, name: str, to: datetime, same_time: bool, with_later: bool, terms: Terms
) -> Correction:
    """`to` is the new start or, with `same_time`, its day. `with_later` moves the later rounds as much."""
    named = tx.load(Fixture, printable(name))
    fixture = named if named.exists else None
    season, round_ = find_round(tx, fixture.draw.round if fixture else name)
    if season.live:
        raise CannotPostpone(
            "{name} is as long as its season; use `season postpone --season {season}`",
            name=name,
            season=season.number,
        )
    do = partial(_postpone, tx, season, round_, fixture, to, same_time, with_later, terms.reason)
    return promised(tx, [season], terms, do)


def _postpone(
    tx: Writing,
    season: StoredSeason,
    round_: Round,
    fixture: Fixture | None,
    to: datetime,
    same_time: bool,
    with_later: bool,
    reason: str,
) -> Correction:
    name = fixture.name if fixture else round_.id
    starts = fixture.times and fixture.starts if fixture else postponing.dates_of(round_).starts
    if same_time:
        to = start_on(tx, to, starts)
    if to == starts:
        return Correction(0, phrase("{name} already starts at {time}", name=name, time=tx.show(to)))
    postponing.must_be_possible(season, round_, fixture, to, tx.now, tx.show)
    moving = postponing.later_rounds(season, round_) if with_later else []
    ends = to + postponing.length_of(round_, season.book.calendar)
    if fixture:
        fixture.postpone(to, ends, reason, tx.now)
        tx.save(fixture)
    for other in moving if fixture else [round_, *moving]:
        _shift(tx, season, other, to - (starts or to), reason)
    match = fixture if fixture and fixture.draw.match else None
    postponing.must_not_clash(season, round_, to, ends, islands_in_play(tx), match=match)
    notes = []
    for other, moments in ((other, postponing.dates_of(other)) for other in moving):
        postponing.must_not_clash(season, other, moments.starts, moments.ends, islands_in_play(tx))
        notes.append(phrase("{other} now starts at {time}", other=other.id, time=tx.show(moments.starts)))
    notes += postponing.will_be_late(postponing.made_late(season, round_, ends))
    return Correction(
        1 + len(moving), phrase("{name} now starts at {time}", name=name, time=tx.show(to)), tuple(notes)
    )


def start_on(tx: Writing, day: datetime, like: datetime | None) -> datetime:
    """The same time on another day."""
    return to_utc(datetime.combine(tx.local(day).date(), tx.local(like or day).time()), tx.zone)


def _shift(tx: Writing, season: StoredSeason, round_: Round, by: timedelta, reason: str) -> None:
    old, new = postponing.dates_of(round_), postponing.shifted(season, round_, by, tx.now, tx.show)
    season.island.postpone(round_, new, reason, tx.now)
    tx.save(season.island)
    waiting = [field.battlefield for field in season.battlefields(round_.id) if field.state == "open"]
    for fixture in tx.each(Fixture, waiting, "Postponing"):
        if postponing.goes_along(fixture, old, new):
            fixture.postpone(new.starts, new.ends, reason, tx.now)


def postpone_season(tx: Writing, number: int, month: str | datetime, terms: Terms) -> Correction:
    watched = islands_of(tx, number) if league_of(tx).season(number).state == "open" else []
    return promised(tx, watched, terms, partial(_postpone_season, tx, number, month, terms))


def _postpone_season(tx: Writing, number: int, to: str | datetime, terms: Terms) -> Correction:
    known, kind = league_of(tx).season(number), league_of(tx).rules(number).calendar.kind
    if isinstance(to, str):
        first_day(to)
        month, starts = to, first_moment(to, tx.zone) if kind in ("ready", "period") else None
    else:
        planning.must_take_a_time(tx, number)
        month, starts = planning.month_of(tx, to), to
    if to in (known.month, known.starts):
        return Correction(0, phrase("season {number} is already {time}", number=number, time=_said(tx, to)))
    islands = islands_of(tx, number)
    postponing.must_be_movable(known, month, starts, islands)
    planning.months(tx).check(number, month, starts)
    rounds = [(season, round_) for season in islands for round_ in season.island.rounds.values()]
    for season, round_ in reversed(rounds):
        if round_.phase > Phase.PLANNED:
            rewinding.rewind(tx, season, round_, "dates", terms.reason)
    planning.set_month(tx, number, month, terms.reason, starts)
    notes = planning.reschedule(tx, number + 1, terms.reason, anew=False)
    summary = phrase(
        "season {number} is now {time}, with {rounds}",
        number=number,
        time=_said(tx, to),
        rounds=counted(len(rounds), "round"),
    )
    return Correction(1 + len(notes), summary, tuple(notes))


def _said(tx: Writing, to: str | datetime) -> str:
    return phrase("in {to}", to=to) if isinstance(to, str) else phrase("to begin at {time}", time=tx.show(to))
