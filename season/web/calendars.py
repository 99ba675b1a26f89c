"""iCalendar feeds. An entry keeps its UID when it is drawn or postponed, so subscribers see it change in place."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import NamedTuple

from icalendar import Calendar, Event, Timezone

from season import FixtureRow, League, NotFound, RoundRow
from season.api.doors import log, revisions, words
from season.text.translator import Translator
from season.web.pages.titles import Titles

_OPPONENTS_NAMED = 30
_SEASONS_KEPT = 2
_PERIODS_KEPT = 12


class _Entry(NamedTuple):
    name: str
    """The round or battlefield that its UID goes by."""
    round: RoundRow
    field: FixtureRow | None = None
    heading: str = ""
    note: str = ""
    sure: bool = True


def feed(league: League, island: str | None, club: str | None, season: int | None, language: str) -> bytes:
    """The league's rounds, an island's, or a club's battlefields and its next round."""
    # First, so that no revision is newer than the times that go out under it.
    head, book = log.head(league), league.rulebook()
    rounds = _rounds(league, island, season, _PERIODS_KEPT if book.calendar.live else _SEASONS_KEPT)
    rounds = [row for row in rounds if not row.seeding]
    writer, title, owner = _Writer(league, language), book.name, ""
    if club is not None:
        own = league.club(club)
        title, owner, entries = f"{title}: {own.name}", own.club, list(writer.of_club(own.club, rounds))
    else:
        entries = list(writer.of_all(island, rounds))
        if island is not None and rounds:
            title += f": {writer.titles.island(rounds[0].island, rounds[0].season)}"
    calendar = Calendar()
    calendar.add("prodid", "-//Grand Line//season//EN")
    calendar.add("version", "2.0")
    calendar.add("name", title)
    calendar.add("x-wr-calname", title)
    calendar.add("x-published-ttl", "PT1H")
    founded = league.history(limit=1, public=True)[0].at
    source = sha256(f"{founded.timestamp()} {book.name} {owner}".encode()).hexdigest()[:16]
    parts = [[entry.round.round, *([entry.field.battlefield] if entry.field else [])] for entry in entries]
    revised = revisions.of(league, {name for names in parts for name in names})
    for entry, names in zip(entries, parts, strict=True):
        if event := writer.event(entry):
            # A redo may have dropped it meanwhile.
            position, written = max(revised.get(name, (0, founded)) for name in names)
            event.add("uid", f"{entry.name}@{source}.grandline")
            event.add("sequence", min(position, head))
            event.add("dtstamp", _utc(written))
            calendar.add_component(event)
    if not calendar.subcomponents:
        # RFC 5545, 3.6, asks for one component at least.
        calendar.add_component(Timezone.from_tzid("UTC"))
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


class _Writer:
    def __init__(self, league: League, language: str) -> None:
        self._league, self._words = league, Translator(language, words.of(league))
        self.titles, self._say = Titles(league, self._words), self._words.say

    def of_all(self, island: str | None, rounds: list[RoundRow]) -> Iterator[_Entry]:
        """Each round that has dates, and each battlefield that has a time of its own."""
        league, by_id = self._league, {row.round: row for row in rounds}
        dated = [row.round for row in rounds if row.locks]
        yield from (_Entry(name, by_id[name]) for name in dated)
        undated = {row.round for row in rounds if row.starts and not row.locks}
        fields = list(map(league.fixture, revisions.moved(league, dated)))
        for season in sorted({by_id[name].season for name in undated}):
            fields += [one for one in league.fixtures(season=season, island=island) if one.round in undated]
        names = league.names(club for field in fields for club in field.clubs)
        for field in fields:
            sides = [names[club] for club in field.clubs]
            heading = " – ".join(sides) if len(sides) == 2 else self._title(field)
            yield _Entry(field.battlefield, by_id[field.round], field, heading, self._listed(sides))

    def of_club(self, club: str, rounds: list[RoundRow]) -> Iterator[_Entry]:
        league, seasons = self._league, {row.season for row in rounds}
        fields = {field.round: field for n in seasons for field in league.fixtures(season=n, club=club)}
        names = league.names(other for field in fields.values() for other in field.clubs)
        status = league.status(club)
        coming = {status.next_round: status.next_state, status.round: status.state}
        for row in rounds:
            if field := fields.get(row.round):
                sides = [names[one] for one in field.clubs]
                others = self._listed([names[other] for other in field.clubs if other != club])
                note = self._say("ical.against", rivals=others) if others else ""
                heading = " – ".join(sides) if len(sides) == 2 else ""
                yield _Entry(
                    row.round, row, field, heading, note if heading else f"{self._title(field)}\n{note}"
                )
            elif status.ends and row.round == status.round:
                yield _Entry(row.round, row)
            elif state := coming.get(row.round):
                yield _Entry(row.round, row, note=self._words.term("status", state), sure=False)

    def event(self, entry: _Entry) -> Event | None:
        row, field, say = entry.round, entry.field, self._say
        timed, event = field or row, Event()
        if not (timed.starts and timed.ends):
            return None
        event.add("dtstart", _utc(timed.starts))
        event.add("dtend", _utc(max(timed.ends, timed.starts + timedelta(minutes=1))))
        where = self.titles.island(row.island, row.season)
        season, live = say("common.season", season=row.season), self.titles.book(row.season).calendar.live
        summary = say("ical.summary", island=where, round=season if live else self.titles.round(row.round))
        event.add("summary", f"{entry.heading} ({summary})" if entry.heading else summary)
        moved = field and row.locks and field.starts != row.starts
        opens = revisions.entry(self._league, field.battlefield) if field and moved else row.entry
        moments = {"signup_opens": row.signup_opens, "locks": row.locks, "draw": row.draw, "entry": opens}
        times = (
            say(f"ical.{name}", at=f"{self._words.date(at, 'full')} {at:%Z}")
            for name, at in moments.items()
            if at and row.locks and not live
        )
        lines = season, entry.note.strip(), *times
        event.add("description", "\n".join(filter(None, lines)))
        sure, void = entry.sure and row.state != "late", field and field.state == "void"
        event.add("status", "CANCELLED" if void else "CONFIRMED" if sure else "TENTATIVE")
        return event

    def _title(self, field: FixtureRow) -> str:
        return self._say("common.battlefield", number=field.battlefield.rpartition("-")[2].lstrip("0"))

    def _listed(self, names: list[str]) -> str:
        more = len(names) - _OPPONENTS_NAMED
        rest = [self._say("common.more", n=more)] if more > 0 else []
        return self._words.listed(names[:_OPPONENTS_NAMED] + rest)


def _utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC)
