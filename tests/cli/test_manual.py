"""The commands in the manual, word for word."""

import re
import subprocess
import sys
from importlib import import_module

import season as api
from domain.events import TOPICS
from tests.cli.shell import ROOT


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def follow(season, name):
    commands = re.findall(r"^\$ season (.*)$", page(name), re.MULTILINE)
    return {command: season(command) for command in commands}


def test_an_organisers_month(season, tmp_path):
    printed = follow(season, "month.md")
    assert "herons: Promoted from grey to bronze" in printed["history --club herons"]
    assert re.search(r"1 +herons-1 +Captain +herons +7 +2 +40 +112", printed["rankings S7-grey-weekly-1-001"])
    moves = {row["club"]: row["to"] for row in season.json("moves")}
    # Seven clubs took a place in Grey's monthly, so five go up. Dragons and the other three leave the Palace.
    assert {club for club, to in moves.items() if to == "bronze"} == {
        "herons",
        "canghai",
        "otters",
        "kites",
        "changfeng",
    }
    # After the amendment: 80 + 57, 76 + 54, and 54 + 60 for the club that missed a week.
    bronze = [(row["club"], row["points"], row["to"]) for row in season.json("standings --island bronze")]
    assert bronze == [("lanterns", 137, "blue"), ("beichen", 130, "blue"), ("cranes", 114, "grey")]
    assert (tmp_path / "rewards.xlsx").stat().st_size > 0


def test_lists_a_split_and_two_seasons_of_a_pyramid_from_a_workbook(season):
    follow(season, "other-leagues.md")
    waiting = season.json("--db autumn.db fixtures --open")
    assert (len(waiting), waiting[-1]["starts"]) == (6, "2026-10-13T19:45:00+01:00")
    assert "waits for its matches" in season("--db autumn.db health") + season.err
    assert [row["club"] for row in season.json("--db tiers.db moves")] == [
        "Elmstead",
        "Fenwick",
        "Garrow",
        "Kestrel",
    ]
    last = [row for row in season.json("--db split.db calendar") if row["week"] == 38]
    assert ([row["stage"] for row in last], last[0]["starts"]) == (["top", "bottom"], last[1]["starts"])
    # The earlier name always wins, but for the first season's play-offs, where the later does.
    assert [(row["season"], row["club"], row["to"]) for row in season.json("moves")] == [
        (1, "Elmstead", "second"),
        (1, "Fenwick", "second"),
        (1, "Garrow", "first"),
        (1, "Kestrel", "first"),
        (2, "Garrow", "second"),
        (2, "Kestrel", "second"),
        (2, "Elmstead", "first"),
        (2, "Fenwick", "first"),
    ]
    assert {row["played"] for row in season.json("standings")} == {5}


def test_a_live_league(season, tmp_path):
    printed = follow(season, "live.md")
    assert re.search(
        r"bo +rank 1, 9000 points +not in", printed[next(c for c in printed if "--dry-run" in c)]
    )
    # 7 from each of three full cohorts, and 7 × 9 ÷ 30 rounded up from the last.
    assert len(season.json("moves")) == 24
    assert [row["item"] for row in season.json("collect mail")].count("chest") == 24
    (code,) = re.findall(r"```python\n(.*?)```", page("live.md"), re.DOTALL)
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).splitlines()
    assert printed[:2] == ["120 1 promotion", "S1-bronze-C1.rank/ada//gems/1 30"]


def test_the_python_example(tmp_path):
    (code,) = re.findall(r"```python\n(.*?)```", page("python.md"), re.DOTALL)
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).splitlines()
    assert printed[2:] == [
        "[(1, 'otters', 20), (2, 'herons', 19), (3, 'kites', 0)]",
        "S7-grey-weekly-1/herons//salt-coin/1 60",
        "S7-grey-weekly-1/otters//salt-coin/1 100",
        "signup-closed",
    ]


def test_every_method_and_league_event_is_in_the_manual():
    import_module("season.api.wiring").WIRING.features()
    assert [name for name in dir(api.League) if name[0] != "_" and f"`{name}`" not in page("python.md")] == [
        "close"
    ]
    own = [
        name
        for name in TOPICS
        if name.split(".")[0] in ("league", "season", "club", "island", "round", "battlefield")
    ]
    assert own
    assert [name for name in own if f"`{name}`" not in page("events.md")] == []


def prose(path):
    return re.sub(r"```.*?```", "", path.read_text("utf-8"), flags=re.DOTALL)


def anchors(path):
    headings = re.findall(r"^#+ (.*)$", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_the_index_has_every_page():
    readme, pages = ROOT / "README.md", sorted((ROOT / "docs").glob("*.md"))
    for path in (readme, *pages):
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(path)):
            target = path.parent / name if name else path
            assert target.exists(), f"{path.name}: {name}"
            assert not anchor or anchor in anchors(target), f"{path.name}: {name}#{anchor}"
    index = prose(readme).split("\n## Manual\n")[1]
    assert [path.name for path in pages if f"(docs/{path.name})" not in index] == []


def test_every_public_name_exists():
    assert all(getattr(api, name) for name in api.__all__)
