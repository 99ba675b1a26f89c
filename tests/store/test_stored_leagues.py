"""Every later version opens the leagues in fixtures/leagues, whose facts come from the programs there."""

import re
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from sqlalchemy import BigInteger, Integer, MetaData, select

import season
from domain.events import TOPICS
from fixtures.leagues.incidents import CLOCK
from season.api.wiring import WIRING
from season.engine.store.database import Database
from season.engine.store.format import FORMAT, migrate, stored_format
from tests.league.builders import play_season

FOLDER = Path(__file__).parents[2] / "fixtures" / "leagues"
STORED = sorted(path.name for path in FOLDER.glob("format-*"))


def plays_season_8_out(league):
    play_season(league)
    assert league.about().season == 9


def holds_what_was_put_in(league):
    assert league.about().format == FORMAT
    assert [(row.season, row.month) for row in league.seasons()] == [
        (7, "2027-03"), (8, "2027-04"), (9, "2027-05"),
    ]  # fmt: skip
    assert (league.about().season, league.about().now.isoformat()) == (8, "2027-04-10T12:00:00+08:00")
    assert (league.club("anchor").name, league.club("anchor").region) == ("铁锚 ⚓", "East")
    assert {row.member: row.power for row in league.members("dory")} == {"dory-1": 100, "dory-2": 200}
    first = league.fixtures(season=7, island="grey")[0].battlefield
    assert [(row.club, row.place, row.score, row.points) for row in league.results(battlefield=first)] == [
        ("anchor", 1, 100, 20), ("buoy", 2, 90, 19), ("compass", 3, 80, 18), ("dory", 4, 70, 17),
    ]  # fmt: skip
    best = league.rankings(first)[0]
    assert (best.member, best.kills, best.deaths, best.sieges) == ("anchor-1", 7, 2, 3)
    assert {move.club: move.to for move in league.moves(season=7)}.items() >= {
        "anchor": "bronze", "xebec": "blue", "yawl": "blue", "zulu": "blue",
    }.items()  # fmt: skip

    # The amendment turned the order round, and yawl was fined 3 of its 19 points, once.
    league.acting(actor="referee", retry_key="fine-1").adjust("yawl", -3, reason="a late roster")
    assert [(row.club, row.points) for row in league.standings(season=8, island="blue")] == [
        ("zulu", 20), ("xebec", 18), ("yawl", 16),
    ]  # fmt: skip
    assert any(grant.reverses for grant in league.rewards(season=8))
    assert league.collect("mail") == league.rewards(season=8)
    postponed = next(row for row in league.calendar() if row.round == "S8-blue-weekly-3")
    assert postponed.starts.isoformat() == "2027-04-18T20:00:00+08:00"
    assert league.battles.feed(league.fixtures(season=8, island="bronze")[0].battlefield)
    assert sorted(row.player for row in league.runs.find()) == ["anchor-1", "buoy-1"]
    plays_season_8_out(league)


def goes_on_as_it_would_have(league):
    """The figures are those that release 55be288 gets from format-1-under-way.db."""
    battlefield = league.fixtures(season=8, island="bronze")[0].battlefield
    assert (league.battles.state(battlefield).phase, len(league.battles.feed(battlefield))) == (
        "fighting",
        91,
    )
    league.battles.simulate(battlefield, seed=1, pace=120)
    assert {row.club: row.score for row in league.results(battlefield=battlefield)} == {
        "anchor": 330, "buoy": 330, "compass": 330,
    }  # fmt: skip
    view = league.runs.show("R1")
    assert view.outcome is None
    while view.moves:
        view = league.runs.move("R1", view.moves[0].step, view.moves[0].target)
    assert (view.outcome, view.version, view.summary.battles, view.summary.gold) == ("fell", 66, 8, 220)
    plays_season_8_out(league)


def remembers_its_incidents(league):
    def net(**whose):
        totals = Counter()
        for row in league.rewards(**whose):
            totals[row.source, row.item] += row.amount
        return +totals

    # The core's 500, and 150 a minute for 50; the city's 300, and 20 a minute for 45.
    first = league.results(battlefield="S7-grey-weekly-1-001")[0]
    assert (first.club, first.score, league.club("anchor").name) == ("anchor", 9200, "Anchor 19")
    assert [amount for (_, item), amount in net(club="buoy").items() if item == "pearl"] == [50]
    # The first week paid double, and gale's was clawed back.
    assert net(club="eddy")["S7-blue-weekly-1", "salt-coin"] == 2 * 300
    assert "S7-blue-weekly-1" not in {source for source, _ in net(club="gale")}
    assert [row.member[:7] for row in league.members("dory")] == ["dory-1", "erased-"]
    assert [row.club for row in league.results(battlefield="S7-blue-monthly-5-001")] == [
        "gale", "fathom", "eddy", "dory",
    ]  # fmt: skip
    assert {row.member for row in league.members("fathom")} == {"fathom-1", "fathom-2", "gale-1", "gale-2"}

    # A march is under way, in a battle that a scheduler has been driving. Now none runs until it is over.
    again = league.status("fathom").battlefield
    CLOCK.turn("2027-08-08T21:00")
    league.advance()
    assert [event.type for event in league.battles.feed(again)][-2:] == ["battle.arrived", "battle.ended"]
    assert league.fixture(again).state == "interrupted"


def has_its_scores(league):
    # The third's 9,000 was taken back after the close, and its move with it. Then bo was idle for a week.
    assert [(row.club[:7], row.score) for row in league.standings(season=1, island="low", group="C1")] == [
        ("ada", 400), ("bo", 300), ("erased-", 200), ("crew", 100),
    ]  # fmt: skip
    assert [(row.season, row.to) for row in league.moves(club="bo")] == [(1, "high"), (2, "low")]
    assert [row.score for row in league.standings(season=2, island="high", group="C1")] == [70]
    assert [league.submit_score("ada", 9, key=f"match-{n}").counted for n in (1, 3, 4)] == [
        False,
        False,
        True,
    ]
    league.advance("2027-03-22")
    assert (league.about().season, league.club("ada").island, league.club("crew").island) == (
        4,
        "high",
        "high",
    )


def needs_no_plug_in_to_be_read(league):
    def table(number):
        return [row.club for row in league.standings(season=number)]

    # By points, then the longer name, then the lots that put eve above ada.
    assert table(1) == ["eve", "ada", "cy", "dee", "flo", "bo"]
    assert (table(2)[:4], table(3)[:2]) == (["ada", "bo", "cy", "eve"], ["ada", "bo"])
    # Five shared the 3, 2 and 1 points of each race, and one of the two races is dropped.
    assert [row.points for row in league.standings(season=5)] == [Decimal("1.2")] * 5 + [0, 0]
    assert league.runs.show("R1").outcome == "won"
    assert league.runs.show("R2").site.altar == "0-2"
    assert league.runs.move("R2", "extract").outcome == "extracted"
    (match,) = league.fixtures(open=True)
    assert match.starts.isoformat() == "2027-03-20T19:45:00+00:00"
    league.advance(match.ends)
    league.report("bo", 3, "ada", 0)
    assert table(6)[:2] == ["bo", "ada"]


def place(name, location):
    """Put a stored database there in its own format, every table as it is."""
    if "://" not in location:
        shutil.copy(FOLDER / name, location)
        return
    with (
        TemporaryDirectory() as scratch,
        closing(Database(shutil.copy(FOLDER / name, scratch))) as file,
        closing(Database(location)) as server,
        file.reading() as source,
        server.writing() as target,
    ):
        migrate(target, stored_format(source, name))
        (everything := MetaData()).reflect(source, only=lambda table, _: table != "league_format")
        for column in (column for table in everything.tables.values() for column in table.c):
            # SQLite's INTEGER has 64 bits.
            column.type = BigInteger() if isinstance(column.type, Integer) else column.type.as_generic()
        everything.create_all(target)
        for table in everything.tables.values():
            if rows := source.execute(select(table)).mappings().all():
                target.execute(table.insert(), rows)
        target.commit()


FACTS = {
    "": holds_what_was_put_in,
    "-under-way": goes_on_as_it_would_have,
    "-incidents": remembers_its_incidents,
    "-live": has_its_scores,
    "-studio": needs_no_plug_in_to_be_read,
}


@pytest.mark.parametrize("name", STORED)
def test_a_stored_league_opens_replays_and_plays_on(name, location):
    if name.endswith(".db"):
        place(name, location)
    else:
        season.import_log(location, FOLDER / name).close()
    CLOCK.turn("2027-08-08T20:00")
    with season.open(location, clock=CLOCK) as league:
        assert league.check_replay() == []
        FACTS[re.match(r"format-\d+([^.]*)", name)[1]](league)
        assert league.check_replay() == []


def test_todays_format_has_stored_every_kind_of_event_and_a_row_of_every_table(tmp_path):
    WIRING.features()
    topics, filled = set(), set()
    for path in FOLDER.glob(f"format-{FORMAT}*.db"):
        with closing(sqlite3.connect(shutil.copy(path, tmp_path))) as db:
            topics |= {topic for (topic,) in db.execute("SELECT topic FROM events")}
            tables = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
            filled |= {name for name in tables if db.execute(f"SELECT 1 FROM {name}").fetchone()}
    ours = {kind.topic for kind in TOPICS.values() if not kind.__module__.startswith("tests.")}
    assert (ours - topics, set(tables) - filled) == (set(), set()), "add them in fixtures/leagues"
