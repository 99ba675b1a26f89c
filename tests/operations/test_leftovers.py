"""A command that is killed leaves no process, and no file that the next does not clear."""

import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import loky
import psutil
import pytest

import season
from season.operations.new_file import new_file
from tests.league.builders import make
from tests.operations.processes import run, wait_for


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.parametrize("words", ["backup {}.db", "export log {}.jsonl", "clubs --output {}.csv"])
def test_the_next_copy_clears_the_draft_of_one_that_was_killed(tmp_path, words):
    make(tmp_path, grey=2).close()
    (folder := tmp_path / "copies").mkdir()
    words = words.format(folder / "copy").split()
    for _ in range(2):
        assert (
            run(tmp_path / "league.db", *words, before=lambda: setattr(os, "fsync", die))[0]
            == -signal.SIGKILL
        )
        assert [path.name[:14] for path in folder.iterdir()] == [".season-draft-"]
    assert run(tmp_path / "league.db", *words)[0] == 0
    assert [path.stem for path in folder.iterdir()] == ["copy"]


def test_the_next_check_clears_the_rebuild_of_one_that_was_killed(tmp_path, monkeypatch):
    make(tmp_path, grey=2).close()
    (folder := tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    check = tmp_path / "league.db", "replay", "--check"
    run(*check, before=lambda: setattr(season.engine.replay, "_compare", die))
    assert len(list(folder.glob("season-check-*"))) == 1
    assert (run(*check)[0], list(folder.iterdir())) == (0, [])


def test_a_draft_that_is_being_written_is_left_alone(tmp_path):
    make(tmp_path, grey=2).close()
    with new_file(tmp_path / "slow") as draft:
        draft.write_text("half")
        assert run(tmp_path / "league.db", "backup", tmp_path / "quick.db")[0] == 0
        with new_file(tmp_path / "in-this-process"):
            pass
    assert (tmp_path / "slow").read_text() == "half"


def living(processes):
    def lives(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return [process for process in processes if lives(process)]


@pytest.mark.skipif(loky.cpu_count() < 2, reason="one core takes no workers")
@pytest.mark.parametrize(
    ("ending", "seasons", "status"), [(signal.SIGTERM, 200, 143), (signal.SIGKILL, 200, -9), (None, 31, 0)]
)
def test_balance_ends_with_its_workers_even_without_pgrep(tmp_path, ending, seasons, status):
    words = f"-m season balance grand-line --clubs 20 --leagues 2 --seasons {seasons}".split()
    with (tmp_path / "said").open("w") as said:
        parent = psutil.Popen(
            [sys.executable, *words],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"PATH": str(tmp_path)},
            stdout=subprocess.DEVNULL,
            stderr=said,
        )
    family = []
    try:
        wait_for(lambda: sum("LokyProcess" in " ".join(child.cmdline()) for child in parent.children()) == 2)
        family = parent.children()
        if ending:
            wait_for(lambda: sum(child.num_threads() > 1 for child in family) >= 2)
            parent.send_signal(ending)
        assert parent.wait(90) == status
        wait_for(lambda: not living(family))
    finally:
        for process in living([parent, *family]):
            process.kill()
    if ending != signal.SIGKILL:
        lines = (tmp_path / "said").read_text().splitlines()
        assert [line for line in lines if not line.startswith("Playing")] == []
