"""Schemathesis against the description. SEASON_FUZZ=50 makes it a long run, with every phase."""

import os
import subprocess
import sys

import pytest

from tests.league import builders
from tests.web.servers import draw, make_league, ok, serving

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance"
DEEP = os.environ.get("SEASON_FUZZ")


def lively_league(where):
    """A season behind it, a battle and runs under way: every answer has something in it."""
    league = make_league(where, grey=4, golden=4, months=2, auto=True)
    builders.play_season(league)
    field = draw(league, "entry")[0]
    member = f"{field.clubs[0]}-1"
    league.battles.enter(field.battlefield, member)
    league.battles.set_team(field.battlefield, member, ["a"])
    league.runs.enter(member)
    return league, {
        "battlefield": field.battlefield,
        "club": field.clubs[0],
        "run": league.runs.start(member).run,
    }


def fuzz(site, folder, *options, known=None):
    # A stream that follows would never end. This server sends no webhooks, whatever URL it is given.
    pinned = {"query.follow": "false"} | {f"path.{name}": value for name, value in (known or {}).items()}
    config = "[parameters]\n" + "".join(f'"{name}" = "{value}"\n' for name, value in pinned.items())
    (folder / "schemathesis.toml").write_text(config)
    done = subprocess.run(
        [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{site.url}/openapi.json", "--seed=1"),
            *("--header", f"Authorization: Bearer {site.keys['admin']}", "--generation-database=none"),
            *(f"--checks={CHECKS},response_schema_conformance", "--suppress-health-check=all", *options),
        ],
        cwd=folder,
        capture_output=True,
        text=True,
        env=os.environ | {"no_proxy": "*"},
    )
    assert done.returncode == 0, done.stdout[-20_000:] + done.stderr
    return done.stdout


@pytest.mark.parametrize("location", ["sqlite", "postgresql"] if DEEP else ["sqlite"], indirect=True)
def test_schemathesis_finds_no_500_and_no_answer_outside_the_description(location, tmp_path):
    league, known = lively_league(location)
    with serving(league, rate_limit=0) as site:
        operations = sum(map(len, ok(site.anyone.get("/openapi.json"))["paths"].values()))
        options = [f"--max-examples={DEEP}"] if DEEP else ["--max-examples=3", "--phases=fuzzing"]
        assert f"Tested: {operations}" in fuzz(site, tmp_path, *options, known=known)
        if DEEP:
            fuzz(site, tmp_path, *options)
