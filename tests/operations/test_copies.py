"""Backups, and the exported log."""

import gzip
import json
import os
import sqlite3
from contextlib import closing
from hashlib import sha256

import pytest

import season
from season.engine.store import tables
from season.engine.store.errors import LeagueExists
from season.operations import copies, log_file
from season.operations.new_file import FileExists
from tests.league.builders import make, play
from tests.operations.processes import rows_of, run


def everything(location):
    return {name: rows_of(location, table) for name, table in copies.KEPT.items()}


def fine(league):
    return league.acting(actor="referee", retry_key="fine-1").adjust("grey001", -2, reason='"data": 迟到\\')


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A league that has paid some of its rewards, with its export beside it."""
    folder = tmp_path_factory.mktemp("original")
    with make(folder, grey=4) as league:
        play(league, 1)
        fine(league)
        league.acknowledge("mail", league.rewards()[1].cursor)
        league.export_log(folder / "log.jsonl")
    return folder


def test_an_export_has_every_table_that_no_replay_brings_back():
    assert {*copies.KEPT.values(), tables.snapshots} == set(tables.metadata.tables.values())


def test_a_league_moves_there_and_back_and_pays_nothing_twice(original, location, tmp_path):
    assert run(location, "import", "log", original / "log.jsonl")[0] == 0
    assert run(location, "export", "log", tmp_path / "back.jsonl.gz")[0] == 0
    assert gzip.decompress((tmp_path / "back.jsonl.gz").read_bytes()) == (original / "log.jsonl").read_bytes()
    season.import_log(tmp_path / "back.db", tmp_path / "back.jsonl.gz").close()
    assert everything(tmp_path / "back.db") == everything(location) == everything(original / "league.db")
    with season.open(location) as moved, season.open(original / "league.db") as league:
        fine(moved)
        assert (moved.about(), moved.standings()) == (league.about(), league.standings())
        assert moved.collect("mail") == league.rewards()[2:] != []


def test_each_line_is_json_and_the_last_is_the_checksum_of_the_others(original):
    *lines, last = (original / "log.jsonl").read_bytes().splitlines(keepends=True)
    assert json.loads(last) == {"kind": "end", "sha256": sha256(b"".join(lines)).hexdigest()}
    fined = next(row for row in map(json.loads, lines) if row.get("retry_key") == "fine-1")
    assert (fined["actor"], fined["data"]["reason"]) == ("referee", '"data": 迟到\\')


@pytest.mark.parametrize("copy", ["backup", "export_log"])
def test_a_copy_is_of_one_moment_while_others_write(location, tmp_path, copy, monkeypatch):
    with make(location, grey=4) as league, season.open(location) as other:
        before, new_file = everything(location), copies.new_file

        def meanwhile(path):
            fine(other)
            return new_file(path)

        monkeypatch.setattr(copies, "new_file", meanwhile)
        getattr(league, copy)(tmp_path / "copy")
    assert os.stat(tmp_path / "copy").st_mode & 0o077 == 0
    if copy == "export_log":
        season.import_log(tmp_path / "restored", tmp_path / "copy").close()
    restored = tmp_path / ("copy" if copy == "backup" else "restored")
    assert everything(restored) == before != everything(location)
    with season.open(restored) as league:
        assert league.check_replay() == []
    with closing(sqlite3.connect(restored)) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)


@pytest.mark.parametrize("copy", ["backup", "export_log"])
def test_a_copy_overwrites_nothing_and_needs_its_folder(original, tmp_path, copy):
    (tmp_path / "old.db-wal").touch()
    with season.open(original / "league.db") as league:
        for taken in (original / "league.db", tmp_path, tmp_path / "old.db", "-"):
            with pytest.raises(FileExists):
                getattr(league, copy)(taken)
        with pytest.raises(season.Refusal, match=r"nowhere.copy was not written \(No such file"):
            getattr(league, copy)(tmp_path / "nowhere" / "copy")


def test_an_import_never_overwrites_a_league(original, location):
    make(location, golden=2).close()
    before = everything(location)
    with pytest.raises(LeagueExists):
        season.import_log(location, original / "log.jsonl")
    assert everything(location) == before


def test_a_log_with_a_hole_is_not_exported(tmp_path):
    with make(tmp_path, grey=4) as league, closing(sqlite3.connect(tmp_path / "league.db")) as db:
        db.executescript("DELETE FROM events WHERE position = 4")
        with pytest.raises(season.StorageFailure, match="event 4 is missing"):
            league.export_log(tmp_path / "log.jsonl")
    assert not (tmp_path / "log.jsonl").exists()


def without(data, index):
    lines = data.splitlines(keepends=True)
    del lines[index]
    return b"".join(lines)


DAMAGE = {
    "cut at a line": (lambda data: without(data, -1), "cut off after this line"),
    "cut in a line": (lambda data: data[:-200], r"line \d+: the line is damaged or cut off"),
    "cut when compressed": (lambda data: gzip.compress(data)[:-9], "compressed file is damaged or cut off"),
    "an event lost": (lambda data: without(data, 3), "line 4: event 4 stands where 3 should"),
    "a receipt lost": (lambda data: without(data, -2), "checksum is wrong"),
    "a score changed": (lambda data: data.replace(b"999", b"998"), "checksum is wrong"),
    "a byte flipped": (lambda data: data.replace(b"referee", b"refer\xffe"), "checksum is wrong"),
    "two in one": (lambda data: data + data, "more follows"),
    "nested": (
        lambda data: data.replace(b'"data":{', b'"data":' + b"[" * 10**5, 1),
        "line 2: the line is dam",
    ),
    "one endless line": (lambda data: data[:60] + b"x" * 300_000, "line 2: the line is longer than"),
    "empty": (lambda data: b"", "does not begin like an exported log"),
    "a table": (lambda data: b"club,name\na,Anchor\n", "does not begin like an exported log"),
    "a backup": (lambda data: b"SQLite format 3\0", "it is a database"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_export_is_refused_and_leaves_nothing(original, tmp_path, damage, monkeypatch):
    monkeypatch.setattr(log_file, "LONGEST_LINE", 200_000)
    spoil, message = DAMAGE[damage]
    (path := tmp_path / "log.jsonl").write_bytes(spoil((original / "log.jsonl").read_bytes()))
    with pytest.raises(season.BadInput, match=message):
        season.import_log(tmp_path / "new.db", path)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    "edit",
    [
        lambda data: data.replace(b'"auto_signup":true', b'"auto_signup":[]', 1),
        lambda data: data.replace(b'"stream":"club/grey002"', b'"stream":"club/grey001"', 1),
        lambda data: data.replace(b'"club":"grey002"', b'"club":"grey001"', 1),
    ],
)
def test_an_edited_export_with_a_new_checksum_is_refused_if_it_makes_no_league(original, tmp_path, edit):
    data = edit(without((original / "log.jsonl").read_bytes(), -1))
    end = json.dumps({"kind": "end", "sha256": sha256(data).hexdigest()})
    (tmp_path / "log.jsonl").write_bytes(data + end.encode())
    with pytest.raises(season.BadInput, match="its events make no league"):
        season.import_log(tmp_path / "new.db", tmp_path / "log.jsonl")
    with pytest.raises(season.Refusal, match="there is no league"):
        season.open(tmp_path / "new.db")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_export_that_windows_has_saved_again_is_the_same(original, tmp_path, encoding):
    text = (original / "log.jsonl").read_text("utf-8")
    (tmp_path / "log.jsonl").write_text(text + "\n", encoding, newline="\r\n")
    season.import_log(tmp_path / "new.db", tmp_path / "log.jsonl").close()
    assert everything(tmp_path / "new.db") == everything(original / "league.db")
