"""The manual's tournaments, word for word, and real World Cups."""

import csv
import os
from pathlib import Path

import pytest

from tests.cli.conftest import season  # noqa: F401
from tests.cli.test_manual import follow


def test_the_recipes(season):  # noqa: F811
    follow(season, "tournaments.md")
    waiting = {tuple(row["clubs"]) for row in season.json("--db cup.db fixtures --open")}
    assert waiting == {("Anchor", "Inlet"), ("Driftwood", "Eddy"), ("Gale", "Jetty"), ("Fathom", "Keel")}
    assert season.json("--db swiss.db status Mooring")[0]["round"] == "S1-swiss-swiss-2"
    group = [row["club"] for row in season.json("--db open.db standings --group a")]
    assert sorted(group) == ["Anchor", "Fathom", "Gale", "Lagoon"]
    moves = {row["club"]: row["to"] for row in season.json("--db two.db moves")}
    assert moves == {"Birch": "second", "Cedar": "second", "Damson": "first", "Elm": "first"}


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


@pytest.mark.skipif("SEASON_REFERENCE_DATA" not in os.environ, reason="SEASON_REFERENCE_DATA is not set")
@pytest.mark.parametrize(
    ("year", "rules"),
    [(2018, "world-cup"), (2022, "world-cup"), (1994, "fixtures/rulebooks/world-cup-1994.toml")],
)
def test_a_world_cup_in_four_commands(season, year, rules):  # noqa: F811
    def data(part):
        return Path(os.environ["SEASON_REFERENCE_DATA"], "world-cup", f"{year}.{part}.csv")

    season(f"init --rules {rules}")
    season(f"import clubs {data('clubs')}")
    season("start")
    season(f"import results {data('results')}")
    for listing, part in (("standings --stage groups", "groups.expected"), ("standings --top 4", "expected")):
        published = rows(data(part))
        assert [{key: str(row[key]) for key in published[0]} for row in season.json(listing)] == published
    played = [
        sorted((row["home"], row["away"])) for row in rows(data("results")) if row["stage"] != "group stage"
    ]
    knockout = [sorted(row["clubs"]) for row in season.json("fixtures") if row["stage"] == "knockout"]
    assert sorted(knockout) == sorted(played)
    assert [row["state"] for row in season.json("seasons")] == ["closed"]
