"""One changed byte of a stored event is noticed by whatever reads the event."""

import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

import season
from season.engine.store.checksums import sealed
from tests.league.builders import make
from tests.operations.processes import run
from tests.store.test_formats import sql

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "leagues" / "format-1.db"
CHANGES = [
    "data = replace(data, 'grey002', 'grey003')",
    "data = replace(data, '{', '[')",
    "topic = replace(topic, 'v1', 'v9')",
    "stream = 'club/grey00X'",
    "version = 65",
    "at = at + 1",
    "at = at + 9000000000000000000",
    "written = written + 256",
    "actor = 'x'",
    "retry_key = 'x'",
    "checksum = checksum / 2",
]


def registration(location, club="grey002"):
    return sql(location, f"SELECT position FROM events WHERE stream = 'club/{club}' AND version = 1")[0][0]


def everything_refuses(location, position, folder):
    (folder := folder / "copies").mkdir(exist_ok=True)
    with season.open(location) as league:
        for read in (
            league.history,
            league.check_replay,
            league.replay,
            lambda: league.backup(folder / "backup.db"),
            lambda: league.export_log(folder / "log.jsonl"),
        ):
            with pytest.raises(season.StorageFailure, match=rf"damaged at event {position} \("):
                read()
    assert not list(folder.iterdir())


def test_a_change_to_any_column_is_damage(location, tmp_path):
    make(location, grey=4).close()
    position = registration(location)
    sql(location, f"CREATE TABLE sound AS SELECT * FROM events WHERE position = {position}")
    for change in CHANGES:
        sql(location, f"UPDATE events SET {change} WHERE position = {position}")
        everything_refuses(location, position, tmp_path)
        sql(
            location,
            f"DELETE FROM events WHERE position = {position}",
            "INSERT INTO events SELECT * FROM sound",
        )
    with season.open(location) as league:
        assert league.check_replay() == []


@pytest.mark.parametrize("byte", [b"X", b"\xff", b"\0", b'"'])
def test_one_byte_of_the_file_is_damage(tmp_path, byte):
    with make(tmp_path, grey=4) as league:
        league.import_clubs([season.ClubInput("late", "Latecomers"), season.ClubInput("later")])
    position = registration(path := tmp_path / "league.db", "late")
    path.write_bytes(path.read_bytes().replace(b'"Latecomers"', b'"Late' + byte + b'omers"'))
    everything_refuses(path, position, tmp_path)
    for command in (["replay", "--check"], ["history"], ["club", "update", "late", "--region", "x"]):
        status, *said = run(path, *command)
        assert status == 1
        assert f"damaged at event {position}" in "".join(said)


def test_a_last_event_from_the_future_does_not_move_the_clock(location):
    make(location, grey=4).close()
    sql(
        location,
        "UPDATE events SET at = at + 1099511627776 WHERE position = (SELECT max(position) FROM events)",
    )
    before = sql(location, "SELECT count(*) FROM events")
    with season.open(location) as league, pytest.raises(season.StorageFailure, match="damaged at event"):
        league.import_clubs([season.ClubInput("new")])
    assert sql(location, "SELECT count(*) FROM events") == before


@pytest.mark.parametrize("data", ["'[' || substr(data, 2)", "data || x'ff'"])
def test_an_unreadable_event_of_format_1_is_named_and_stops_the_upgrade(tmp_path, data):
    path = shutil.copy(FORMAT_1, tmp_path)
    with closing(sqlite3.connect(path)) as db:
        db.executescript(f"UPDATE events SET data = {data} WHERE position = 7")
    with pytest.raises(season.StorageFailure, match="damaged at event 7 "):
        season.open(path)
    assert sql(path, "SELECT version_num FROM league_format") == [("1",)]


def test_a_damaged_snapshot_is_not_believed_and_a_replay_mends_it(location):
    with make(location, grey=2) as league:
        for n in range(20):
            league.update_club("grey001", region=f"region {n}")
    sql(location, "UPDATE snapshots SET data = replace(data, 'region 1', 'region 7')")
    with season.open(location) as league:
        with pytest.raises(season.StorageFailure, match="snapshot of 'club/grey001' is damaged"):
            league.update_club("grey001", name="Anchor")
        assert "is damaged" in league.check_replay()[0]
        league.replay()
        league.update_club("grey001", name="Anchor")
        assert (league.club("grey001").region, league.check_replay()) == ("region 19", [])


def test_an_index_that_hides_an_event_is_damage(tmp_path):
    make(tmp_path, grey=4).close()
    path = tmp_path / "league.db"
    ((page, size),) = sql(
        path,
        "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name LIKE '%index_events_1'",
    )
    data = bytearray(path.read_bytes())
    data[data.index(b"club/grey002", (page - 1) * size, page * size)] = ord("C")
    path.write_bytes(data)
    with season.open(path) as league:
        assert "the log is damaged" in league.check_replay()[0]
        with pytest.raises(season.StorageFailure, match="damaged"):
            league.backup(tmp_path / "backup.db")


def test_a_missing_event_is_named(location, tmp_path):
    make(location, grey=4).close()
    sql(location, "DELETE FROM events WHERE position = 4")
    with season.open(location) as league:
        assert "damaged at event 4;" in league.check_replay()[0]
        for read in (
            league.history,
            lambda: league.history(start=4),
            league.replay,
            lambda: league.backup(tmp_path / "backup.db"),
        ):
            with pytest.raises(season.StorageFailure, match="damaged: event 4 is missing"):
                read()


def test_the_checksum_is_the_crc_32_of_the_columns():
    second = datetime(1970, 1, 1, 0, 0, 1, tzinfo=UTC)
    event = {"position": 1, "stream": "s", "version": 2, "topic": "t", "at": second, "data": "{}"}
    # printf '%s\0' 1 s 2 t 1000000 1000000 é '' | cat - <(printf '{}') | gzip | tail -c8 | od -An -tu4 -N4
    assert (
        sealed(event | {"written": second, "actor": "é", "retry_key": None})["checksum"] == 1241301390 - 2**31
    )
