"""iCalendar feeds. An entry keeps its UID when it is drawn or postponed, so subscribers see it change in place."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from hashlib import sha256

from icalendar import Calendar, Event

from season import FixtureRow, League, NotFound, RoundRow
from season.api.doors import words
from season.text.translator import Translator

_OPPONENTS_NAMED = 30
_SEASONS_KEPT = 2
_PERIODS_KEPT = 12
_TIMES = ("signup_opens", "locks", "draw", "entry")
_WORDS = Translator()


def feed(league: League, island: str | None, club: str | None, season: int | None) -> bytes:
    """The league's rounds, an island's, or a club's battlefields and its next round."""
    book = league.rulebook()
    rounds = _rounds(league, island, season, _PERIODS_KEPT if book.calendar.live else _SEASONS_KEPT)
    rounds = [row for row in rounds if not row.seeding]
    names = {rules.id: _WORDS.name(rules) for rules in book.islands}
    founded = league.history(limit=1, public=True)[0].at
    entries: list[tuple[RoundRow, FixtureRow | None, str]] = []
    title, owner = book.name, ""
    if club is not None:
        own = league.club(club)
        title, owner, entries = f"{title}: {own.name}", own.club, list(_of_club(league, own.club, rounds))
    else:
        entries = list(_of_all(league, island, rounds))
        title += f": {names.get(rounds[0].island, rounds[0].island)}" if island is not None and rounds else ""
    calendar = Calendar()
    calendar.add("prodid", "-//Grand Line//season//EN")
    calendar.add("version", "2.0")
    calendar.add("name", title)
    calendar.add("x-wr-calname", title)
    calendar.add("x-published-ttl", "PT1H")
    source = sha256(f"{founded.timestamp()} {book.name} {owner}".encode()).hexdigest()[:16]
    for row, field, note in entries:
        event, timed = Event(), field or row
        if not (timed.starts and timed.ends):
            continue
        event.add("uid", f"{field.battlefield if field and not owner else row.round}@{source}.grandline")
        event.add("dtstamp", _utc(founded))
        event.add("dtstart", _utc(timed.starts))
        event.add("dtend", _utc(max(timed.ends, timed.starts + timedelta(minutes=1))))
        where = names.get(row.island, row.island)
        summary = _WORDS.say("ical.summary", island=where, stage=row.stage, week=row.week)
        event.add("summary", f"{note} ({summary})" if note and not owner else summary)
        times = (
            _WORDS.say(f"ical.{name}", at=f"{at:%Y-%m-%d %H:%M %Z}")
            for name in _TIMES
            if (at := getattr(row, name)) and not book.calendar.live
        )
        heading = _WORDS.say("common.season", season=row.season)
        event.add("description", "\n".join(filter(None, [heading, note, *times])))
        unsure = row.state == "late" or (owner and not field and not book.calendar.live)
        event.add(
            "status",
            "CANCELLED" if field and field.state == "void" else "TENTATIVE" if unsure else "CONFIRMED",
        )
        calendar.add_component(event)
    text: bytes = calendar.to_ical()
    return text


def _rounds(league: League, island: str | None, season: int | None, kept: int) -> list[RoundRow]:
    """Of one season, or of the last few that are closed and all after them."""
    known = league.seasons()
    start = max(0, sum(row.state == "closed" for row in known) - kept)
    if season is not None or not start:
        return league.calendar(season=season, island=island)
    try:
        return [row for one in known[start:] for row in league.calendar(season=one.season, island=island)]
    except NotFound:
        # A rulebook has dropped the island, or it never was.
        return league.calendar(island=island)


def _of_all(
    league: League, island: str | None, rounds: list[RoundRow]
) -> Iterator[tuple[RoundRow, FixtureRow | None, str]]:
    """Where a round has no dates of its own, each of its matches is an entry."""
    yield from ((row, None, "") for row in rounds if row.locks)
    undated = {row.round: row for row in rounds if row.starts and not row.locks}
    for season in sorted({row.season for row in undated.values()}):
        fields = [field for field in league.fixtures(season=season, island=island) if field.round in undated]
        names = league.names(club for field in fields for club in field.clubs)
        for field in fields:
            sides = [names[club] for club in field.clubs]
            yield undated[field.round], field, " – ".join(sides) if len(sides) == 2 else field.battlefield


def _of_club(
    league: League, club: str, rounds: list[RoundRow]
) -> Iterator[tuple[RoundRow, FixtureRow | None, str]]:
    seasons, status = {row.season for row in rounds}, league.status(club)
    fields = {field.round: field for n in seasons for field in league.fixtures(season=n, club=club)}
    names = league.names(other for field in fields.values() for other in field.clubs)
    say = Translator(words=words.of(league)).say
    for row in rounds:
        if field := fields.get(row.round):
            others = [names[other] for other in field.clubs if other != club]
            if len(others) > _OPPONENTS_NAMED:
                others[_OPPONENTS_NAMED:] = [_WORDS.say("common.more", n=len(others) - _OPPONENTS_NAMED)]
            key = "ical.against" if others else "ical.alone"
            yield row, field, say(key, battlefield=field.battlefield, rivals=_WORDS.listed(others))
        elif row.round == status.round:
            yield row, None, "" if status.ends else _WORDS.say("ical.undrawn", state=status.state)


def _utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC)
