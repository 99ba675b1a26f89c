"""The rows of a published list: its matches in the order in which they are played, and its clubs' islands."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime, time, timedelta

from domain.league.club import Club
from domain.league.joining import find_island
from domain.league.listing import Item, ListDoesNotFit
from domain.league.rulebook import IslandRules
from domain.phrases import phrase
from domain.text import checked
from schedulers.calendar import YEARS, to_utc
from season.engine.transaction import Writing
from season.league.commands import reports
from season.league.commands.faults import Faults
from season.league.commands.history_rows import club_finder
from season.league.inputs import FixtureInput, MatchInput
from season.league.queries.lookup import Directory

Rows = dict[Item, MatchInput]
_UNKNOWN = re.compile(
    r"(?i:tb[acd]|\?+|(winner|loser|runner-up)s? .+)|[WL]\d{2,3}|[1-4][A-L](/[A-L])*|待定", re.ASCII
)


def read(tx: Writing, rows: Sequence[MatchInput], length: timedelta, faults: Faults) -> Rows:
    """Without the rows that name a side only as TBD, W49 or the like. One with no date keeps its place in the file."""
    known = Directory(tx, (word for row in rows for word in (row.home, row.away)))
    named = {word for row in rows if not row.blank for word in (row.home, row.away)}
    rows = [
        row
        for row in rows
        if not any(
            _UNKNOWN.fullmatch(w) and w not in named and not known.knows(w) for w in (row.home, row.away)
        )
    ]
    club_of, found, seen = club_finder(tx, rows), Rows(), dict[object, MatchInput]()
    order, last = dict[Item, float](), float("-inf")
    for row in rows:
        with faults.at(row):
            home, away = club_of(row.home), club_of(row.away)
            if home == away:
                raise ListDoesNotFit("{home!r} cannot play itself", home=home)
            name = checked(row.round, "round") if isinstance(row, FixtureInput) and row.round else None
            told = None if row.blank else reports.of_match(row, home, away)
            item = Item((home, away), _times(tx, row, length), name, told)
            key = item.clubs, item.times, name, row.home_score, row.away_score
            if item.times and key in seen:
                raise ListDoesNotFit(
                    "{home} v {away} is in the list twice ({where})",
                    home=home,
                    away=away,
                    where=seen[key].where or phrase("earlier"),
                )
            last = order[item] = item.times[0].timestamp() if item.times else last
            found[item] = seen[key] = row
    return {item: found[item] for item in sorted(found, key=order.__getitem__)}


def _times(tx: Writing, row: MatchInput, length: timedelta) -> tuple[datetime, datetime] | None:
    """A match with a date and no time is from noon until the day is over."""
    if row.date is None:
        return None
    if row.date.year not in YEARS:
        raise ListDoesNotFit(
            "{date} is outside the years {first} to {last}", date=row.date, first=YEARS[0], last=YEARS[-1]
        )
    given = row.time if isinstance(row, FixtureInput) else None
    wall = datetime.combine(row.date, time(12) if given is None else given)
    starts = wall.astimezone(UTC) if wall.tzinfo else to_utc(wall, tx.zone)
    ends = starts + (timedelta(hours=12) if given is None else length)
    if not row.blank and not tx.about.manual_clock and starts > tx.now:
        if given is not None or row.date != tx.local(tx.now).date():
            raise ListDoesNotFit("it has a result, but is not played until {time}", time=tx.show(starts))
        starts = to_utc(datetime.combine(row.date, time()), tx.zone)
    return starts, ends


def homes(
    tx: Writing, rows: Rows, islands: Sequence[IslandRules], word: str | None, faults: Faults
) -> dict[str, str]:
    """Each club's island: that of most of its rows, since a play-off may be on another; else the one that it is on."""
    votes = defaultdict[str, Counter[str]](Counter)
    given, spelt = word and find_island(islands, word).id, dict[str, str]()
    if len(islands) == 1 and len(names := {row.island for row in rows.values() if row.island}) > 1:
        raise ListDoesNotFit(
            "it has matches of {count} islands, and the league has one; import only those of one",
            count=len(names),
        )
    for item, row in rows.items():
        if row.island and row.island not in spelt and len(islands) > 1:
            spelt[row.island] = ""
            with faults.at(row):
                spelt[row.island] = find_island(islands, row.island).id
        for side in item.clubs:
            votes[side].update(filter(None, [spelt.get(row.island or "") or given]))
    faults.raise_any()
    found = {}
    for club in tx.load_many(Club, votes):
        said = votes[club.name].most_common(1)
        guest = club.exists and said and 4 * said[0][1] <= max(map(Counter.total, votes.values()))
        island = said[0][0] if said and not guest else club.island
        if not island and len(islands) > 1:
            raise ListDoesNotFit(
                "nothing says which island {club!r} is on: give the file an island column, or import the "
                "clubs first. A list also takes --island",
                club=club.name,
            )
        found[club.name] = island or islands[0].id
    return found
