"""Processes that are killed or that race end with the league of a quiet run."""

import os
import random
import signal
import threading
from collections import Counter

import pytest
from sqlalchemy import Engine, event

import season
from season.engine.store import tables
from tests.league.builders import BEFORE, MONTH, by_id, make
from tests.operations.processes import (
    Process,
    assert_sound,
    command,
    log_of,
    on_every,
    rows_of,
    run,
    wait_for,
)

# More seeds kill at other statements: SEASON_TEST_SEEDS=50.
SEEDS = range(int(os.environ.get("SEASON_TEST_SEEDS", "1")))
INIT = ["init", "--seed", "1", "--manual-clock", BEFORE]


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def csv(path, header, rows):
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return path


@pytest.fixture(scope="module")
def quiet(tmp_path_factory):
    """Two weeks of a league as commands, each with how many statements it sends and the log that it leaves."""
    folder = tmp_path_factory.mktemp("quiet")
    location, script = folder / "league.db", []

    def do(*words):
        # In this process, which spares the others the building of every model.
        sent = []
        event.listen(Engine, "after_cursor_execute", count := lambda _db, _cursor, sql, *_: sent.append(sql))
        try:
            assert command(location, *words) == 0
        finally:
            event.remove(Engine, "after_cursor_execute", count)
        # PostgreSQL is sent at least as many, once what only SQLite's replay needs is left out.
        own = ("PRAGMA", "DROP", "CREATE") if words == ("replay",) else ()
        script.append((words, sum(not sql.strip().startswith(own) for sql in sent), log_of(location)))

    clubs = [(f"c{n:02}", ("grey", "golden")[n % 3 == 0], "yes") for n in range(36)]
    # More events than one batch, so that a kill can fall between two.
    members = [(club, f"{club}m{n}") for club, *_ in clubs for n in range(15)]
    do(*INIT)
    do("import", "clubs", csv(folder / "clubs.csv", "club,island,auto_signup", clubs))
    do("import", "members", csv(folder / "members.csv", "club,member", members))
    do("schedule", MONTH)
    do("advance", "--to", "2027-03-06T21:00")
    with season.open(location) as league:
        lines = [(r.battlefield, r.club, r.score) for f in league.fixtures(open=True) for r in by_id(f)]
    do("import", "results", csv(folder / "results.csv", "battlefield,club,score", lines))
    do("--retry-key", "fine-1", "adjust", "c01", "-2", "--reason", "a fine", "--keep")
    do("replay")
    do("advance", "--to", "2027-03-13T21:00")
    return script


def kill_at(name, count, delay=0):
    """With a delay the signal comes from another thread, and so can land inside a commit."""
    return lambda: on_every(
        name, lambda n: n == count and (threading.Timer(delay, die).start if delay else die)()
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_commands_killed_on_the_way_end_with_the_league_of_a_quiet_run(location, quiet, seed):
    dice, before, killed = random.Random(seed), [], Counter()
    for words, statements, after in quiet:
        if words[0] in ("init", "advance", "import", "replay"):
            somewhere = kill_at("after_cursor_execute", dice.randint(statements // 5, statements // 2))
            for kill in (somewhere, kill_at("commit", 1, dice.uniform(1e-5, 1e-3))):
                code, said = run(location, *words, before=kill)
                assert code in (0, -signal.SIGKILL), said
                killed[words[0]] += code != 0
                if words[0] == "init":
                    break
                log = log_of(location)
                assert len(log) >= len(before) and log == after[: len(log)]
                if words[:2] in (("import", "clubs"), ("import", "members")):
                    assert log in (before, after)
            if words[0] == "replay":
                assert_sound(location)
        code, said = run(location, *words)
        assert code == 0, said
        assert log_of(location) == (before := after)
    assert set(+killed) == {"init", "advance", "import", "replay"}
    assert_sound(location)


def test_an_import_of_the_log_that_is_killed_leaves_no_league_and_can_be_repeated(location, tmp_path):
    with make(tmp_path / "old.db", grey=4) as league:
        league.export_log(tmp_path / "log.jsonl")
    code, _ = run(location, "import", "log", tmp_path / "log.jsonl", before=kill_at("commit", 1))
    assert code == -signal.SIGKILL
    with pytest.raises(season.Refusal, match="there is no league"):
        season.open(location)
    season.import_log(location, tmp_path / "log.jsonl").close()
    assert log_of(location) == log_of(tmp_path / "old.db")


@pytest.mark.parametrize("seed", SEEDS)
def test_four_processes_racing_through_the_same_commands_make_the_league_of_a_quiet_run(
    location, quiet, seed
):
    def race():
        print(f"init: {command(location, *INIT)}")
        return max(command(location, *words) for words, *_ in quiet[1:])

    racers = [Process(race) for _ in range(4)]
    assert [racer.wait() for racer in racers] == [0] * 4, [racer.output for racer in racers]
    assert sum("init: 0" in racer.output for racer in racers) == 1
    assert sum("already holds a league" in racer.output for racer in racers) == 3
    assert log_of(location) == quiet[-1][2]
    assert_sound(location)


@pytest.mark.parametrize("seed", SEEDS)
def test_an_acknowledged_command_is_never_lost_and_one_in_doubt_is_safe_to_repeat(location, seed):
    make(location, grey=4).close()

    def award(league, key):
        league.acting(retry_key=key).adjust("grey001", 1, reason=key)

    def write(name):
        league = season.open(location)
        for number in range(10**6):
            award(league, f"{name}{number}")
            print("acknowledged")

    writers = {name: Process(lambda name=name: write(name)) for name in "wxyz"}
    try:
        enough = random.Random(seed).randint(12, 24)
        wait_for(lambda: sum(len(writer.output.split()) for writer in writers.values()) >= enough)
    finally:
        for writer in writers.values():
            writer.kill()
    counts = {name: writer.output.count("acknowledged") for name, writer in writers.items()}
    assert [writer.wait() for writer in writers.values()] == [-signal.SIGKILL] * 4
    stored = {row.retry_key for row in rows_of(location, tables.events)}
    assert stored >= {f"{name}{number}" for name, count in counts.items() for number in range(count)}
    with season.open(location) as league:
        for name, count in counts.items():
            award(league, f"{name}{count}")
        assert league.standings(island="grey")[0].points == sum(counts.values()) + 4
    assert_sound(location)
