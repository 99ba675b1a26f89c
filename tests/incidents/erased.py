"""The stored league of format 1, in which Zoë has done all that a person can do, and the search for what is left."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import astuple
from pathlib import Path
from urllib.parse import quote

import season
from season import FigureInput, MemberInput

STORED = Path(__file__).parents[2] / "fixtures/leagues/format-1"
ZOE, NAMES = "anchor-1", ("Zoë Quillfeather", "林晓雨")
WORDS = (ZOE, *NAMES, "Quillfeather", quote(NAMES[1]))
FIRST, LIVE = "S7-grey-weekly-1-001", "S8-bronze-weekly-2-001"


def stored(location):
    if "://" in str(location):
        return season.import_log(location, f"{STORED}.jsonl.gz")
    shutil.copy(f"{STORED}.db", location)
    with closing(sqlite3.connect(location, isolation_level=None)) as db:
        # As most builds of SQLite do, an earlier version has left what it deleted in the file.
        db.execute("PRAGMA secure_delete = OFF")
        db.execute("CREATE TABLE freed AS SELECT data FROM events")
        db.execute("DROP TABLE freed")
    return season.open(location)


def rename(league, name):
    as_her = league.acting(actor=f"player:{ZOE}", retry_key=f"rename{ZOE}to{name}")
    return as_her.import_members([MemberInput("anchor", ZOE, name)])


def eventful(location):
    """She is in a battle and a run that are under way, and is mentioned wherever text is kept."""
    league = stored(location)
    for name in NAMES:
        rename(league, name)
    league.acting(retry_key="fine").adjust("buoy", -1, reason="insulted ZOË QUILLFEATHER, 即林晓雨本人")
    league.acting(retry_key="figures").import_figures(
        [FigureInput(FIRST, ZOE, kills=5), FigureInput(FIRST, "buoy-1", kills=5)], reason=f"{ZOE} had five"
    )
    league.acting(retry_key="gift").grant("gem", 7, member=ZOE, reason=f"sorry, {NAMES[0]}")
    league.ban_member(ZOE, reason=f"{NAMES[1]} was rude")
    league.unban_member(ZOE)
    league.advance("2027-04-10T20:00")
    for member in (ZOE, "buoy-1"):
        league.acting(retry_key=f"enter-{len(member)}").battles.enter(LIVE, member)
        league.battles.set_team(LIVE, member, ["a"])
        league.battles.march(LIVE, member, "core")
    return league


def left_in(*texts, words=WORDS):
    """The words that are in any of these texts or files, in either case."""
    found = [t.read_bytes().decode(errors="replace") if isinstance(t, Path) else str(t) for t in texts]
    return [word for word in words if any(word.lower() in text.lower() for text in found)]


def files_of(location):
    return [] if "://" in location else list(Path(location).parent.glob(f"{Path(location).name}*"))


def tables(league, **renamed):
    """Every table, rank and total, with the stand-in for what is `renamed`."""
    ranks = (row for fixture in league.fixtures() for row in league.rankings(fixture.battlefield))
    rows = [
        *(row for number in (7, 8) for row in league.standings(season=number)),
        *(*league.clubs(), *league.members(), *league.results(), *league.moves(), *ranks),
        *(*league.runs.find(), *league.runs.table()),
    ]
    ledger = [(r.cursor, r.club, r.member, r.item, r.amount) for r in league.rewards()]
    return [
        [repr(c) if isinstance(c, dict) else renamed.get(c, c) for c in row]
        for row in [*map(astuple, rows), *ledger]
    ]
