"""A double elimination beside two bracket libraries."""

import math
from statistics import median

import season
from benchmarks.leagues import create
from benchmarks.report import Figure, not_measured, seconds, size, times, verdict
from benchmarks.surroundings import Absent, ask_node, ask_python, named
from benchmarks.timing import Stopwatch, apart, require

ROUNDS = 3
RIVAL = "brackets-manager"
PEERS = {RIVAL: (ask_node, "bracket.js"), "double-elimination": (ask_python, "bracket")}


def play(path, entrants):
    """Seconds from no file to a champion, the results stored, and the file's bytes."""
    clubs, watch = [season.ClubInput(f"c{number:04}") for number in range(entrants)], Stopwatch()
    with watch, create(path, "double-elimination") as league:
        league.import_clubs(clubs)
        league.schedule("2026-01")
        # The bracket has its rounds once the first is locked and the entrants are known.
        league.advance(league.calendar()[0].locks)
        for ends in sorted({row.ends for row in league.calendar()}):
            league.advance(ends)
            if waiting := league.fixtures(open=True):
                league.import_results(
                    season.ResultInput(match.battlefield, club, int(club == min(match.clubs)))
                    for match in waiting
                    for club in match.clubs
                )
    with season.open(path) as league:
        require(league.seasons()[0].state == "closed", "the bracket did not end")
        matches = len(league.results()) // 2
    stored = path.stat().st_size
    path.unlink()
    return watch.seconds, matches, stored


def warmed(path, entrants):
    play(path, entrants)
    return play(path, entrants)


def measure(bench):
    entrants = 2 ** round(math.log2(bench.scaled(1_024, 8)))
    matches, work = 2 * entrants - 2, f"double elimination of {entrants:,}"
    runs, absent = {name: [] for name in ("ours", *PEERS)}, {}
    for _ in range(ROUNDS):
        runs["ours"].append(apart(warmed, bench.folder / "bracket.db", entrants)[0])
        for peer in (peer for peer in PEERS if peer not in absent):
            ask, program = PEERS[peer]
            try:
                runs[peer].append(ask(peer, program, entrants))
            except Absent as why:
                absent[peer] = why
    for name, own in runs.items():
        require(all(run[1] == matches for run in own), f"{name} did not play {matches:,} matches: {own}")
    ours = median(run[0] for run in runs["ours"])
    measured = f"{seconds(ours)}, {matches:,} results in {size(runs['ours'][0][2])}"
    for peer in PEERS:
        if peer in absent:
            yield not_measured(f"{work}, beside {named(peer)}", absent[peer])
            continue
        theirs = median(run[0] for run in runs[peer])
        judged = ("under 1×", verdict(ours < theirs)) if peer == RIVAL else ()
        yield Figure(
            work, measured, f"{named(peer)} in memory: {seconds(theirs)}", times(ours / theirs), *judged
        )
