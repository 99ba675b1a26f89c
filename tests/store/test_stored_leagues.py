"""Every later version opens the leagues in fixtures/leagues, whose facts come from make.py there."""

import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from sqlalchemy import MetaData, select

import season
from season.engine.store.database import Database
from season.engine.store.format import FORMAT, migrate, stored_format
from tests.league.builders import play_season

FOLDER = Path(__file__).parents[2] / "fixtures" / "leagues"
STORED = sorted(path.name for path in FOLDER.glob("format-*"))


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
            column.type = column.type.as_generic()
        everything.create_all(target)
        for table in everything.tables.values():
            if rows := source.execute(select(table)).mappings().all():
                target.execute(table.insert(), rows)
        target.commit()


@pytest.mark.parametrize("name", STORED)
def test_a_stored_league_opens_replays_and_plays_on(name, location):
    if name.endswith(".db"):
        place(name, location)
    else:
        season.import_log(location, FOLDER / name).close()
    with season.open(location) as league:
        assert league.check_replay() == []
        (goes_on_as_it_would_have if "under-way" in name else holds_what_was_put_in)(league)
        play_season(league)
        assert league.about().season == 9
        assert league.check_replay() == []
