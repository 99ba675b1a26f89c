"""An installed copy, outside the checkout, in a game that has a `domain` and `schedulers` of its own."""

import ast
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import season

ROOT = Path(__file__).parents[1]
GAME = """
import shlex, sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import domain, schedulers, season
from season.cli.main import main

if __name__ == "__main__":
    assert domain.OWNER == schedulers.OWNER == "the game"
    assert season.__file__.startswith(sys.argv[1]), season.__file__
    for command in sys.argv[2:]:
        try:
            main(shlex.split(command))
        except SystemExit as stopped:
            assert not stopped.code, command
    with season.open("stored.db") as league, ProcessPoolExecutor(1, get_context("spawn")) as workers:
        assert league.odds(futures=2, executor=workers)
        assert league.check_replay() == []
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def starts(folder):
    """Has a shell write the files of the README's three starts, and list their commands for one process to run."""
    section = (ROOT / "README.md").read_text("utf-8").split("\n## Three ways to start\n")[1].split("\n## ")[0]
    blocks = re.findall(r"```sh\n(.*?)```", section, re.DOTALL)
    return run("sh", "-ec", 'season() { echo "$*"; }\n' + "".join(blocks), cwd=folder).splitlines()


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """`build` makes the wheel out of the source archive, so this tries both."""
    built, site = tmp_path_factory.mktemp("built"), tmp_path_factory.mktemp("site")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", built, ROOT)
    alone = ("--no-deps", "--no-index", "--no-compile", "--target", site)
    run(sys.executable, "-m", "pip", "install", *alone, *built.glob("*.whl"))
    return site


def test_it_takes_one_name_and_has_every_file(installed):
    assert {path.name for path in installed.iterdir() if path.suffix != ".dist-info"} == {"season", "bin"}
    for package, home in (("season", ""), ("domain", "_domain"), ("schedulers", "_schedulers")):
        for path in (ROOT / package).rglob("*.*"):
            if "__pycache__" not in path.parts and path.relative_to(ROOT / package) != Path("py.typed"):
                assert (installed / "season" / home / path.relative_to(ROOT / package)).exists()
    assert (installed / "season" / "py.typed").exists()


def test_nothing_in_it_names_a_module_by_its_place_in_the_checkout(installed):
    def modules(node):
        if isinstance(node, ast.Import):
            return [alias.name for alias in node.names]
        if isinstance(node, ast.ImportFrom):
            return [] if node.level else [node.module]
        return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []

    assert [
        f"{path.relative_to(installed)}, line {node.lineno}"
        for path in installed.rglob("*.py*")
        if path.suffix != ".pyc"
        for node in ast.walk(ast.parse(path.read_bytes()))
        if any(re.fullmatch(r"(domain|schedulers)([.:]\w*)*", name) for name in modules(node))
    ] == []


def test_the_demo_the_three_starts_and_a_month_run_beside_a_games_own_packages(installed, tmp_path):
    for package in ("domain", "schedulers"):
        (tmp_path / package).mkdir()
        (tmp_path / package / "__init__.py").write_text('OWNER = "the game"')
    (tmp_path / "game.py").write_text(GAME)
    shutil.copytree(ROOT / "fixtures" / "month", tmp_path / "fixtures" / "month")
    shutil.copy(ROOT / "fixtures" / "leagues" / "format-1.db", tmp_path / "stored.db")
    environment = {name: value for name, value in os.environ.items() if name != "SEASON_DB"}
    there = {"cwd": tmp_path, "env": environment | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{installed}"}}

    demo = run(
        installed / "bin" / "season", "--db", "demo.db", "demo", "--clubs", "5", "--seasons", "1", **there
    )
    assert "Grey Salt Island" in demo
    month = re.findall(r"^\$ season (.*)$", (ROOT / "docs" / "month.md").read_text("utf-8"), re.MULTILINE)
    printed = run(sys.executable, "game.py", installed, *starts(tmp_path), *month, **there)
    assert re.search(r"1 +ada +1 +700 +▲ silver", printed)
    assert re.search(r"Ada +2–1 +Dee +Ada to ", printed)
    assert re.search(r"1 +Ash +1 +1 +0 +0 +2 +0 +3 .*%", printed)
    assert "herons: Promoted from grey to bronze" in printed

    # Nothing that it stored may depend on where its modules lie.
    with season.open(tmp_path / "season.db") as league:
        league.advance("2027-04-03T12:00")
        assert league.status("herons").island == "bronze"
        assert league.check_replay() == []
