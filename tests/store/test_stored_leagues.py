"""Every later version opens the leagues in fixtures/leagues, whose facts come from make.py there."""

import shutil
from pathlib import Path

import pytest

import season
from season.engine.store.format import FORMAT
from tests.league.builders import play_season

FOLDER = Path(__file__).parents[2] / "fixtures" / "leagues"
FORMATS = sorted(int(path.stem.removeprefix("format-")) for path in FOLDER.glob("format-*.db"))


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


@pytest.mark.parametrize("format_", FORMATS)
def test_a_stored_league_opens_replays_and_plays_on(format_, tmp_path):
    with season.open(shutil.copy(FOLDER / f"format-{format_}.db", tmp_path)) as league:
        holds_what_was_put_in(league)
        assert league.check_replay() == []
        league.replay()
        holds_what_was_put_in(league)
        play_season(league)
        assert league.about().season == 9
        assert league.check_replay() == []


@pytest.mark.parametrize("format_", FORMATS)
def test_a_stored_export_imports(format_, location):
    with season.import_log(location, FOLDER / f"format-{format_}.jsonl.gz") as league:
        holds_what_was_put_in(league)
