"""A battle night over HTTP on both databases: each kind of request alone, then all at once."""

from collections import defaultdict
from datetime import datetime, timedelta
from itertools import count, cycle, islice

import season
from benchmarks.leagues import SEED
from benchmarks.load import drive, request
from benchmarks.report import Figure, not_measured, seconds, times, verdict
from benchmarks.server import Clock, serving
from benchmarks.surroundings import DATABASES, Absent, described, empty_database
from benchmarks.timing import require
from season.api.demo import made_up
from season.api.doors.access import add_key

START = datetime.fromisoformat("2027-03-06T20:00+08:00")
# Everyone reaches the core within a minute, and it does not fall, so that no action is refused.
RULES = "\n[battle]\nstep_seconds = 1\n[battle.core]\nhit_points = 1000000\n"
FIGHTING, REPORTING, SIGNING = "blue", "grey", "bronze"
PLAYERS, HEROES = 10, ("a", "b", "c", "d", "e")
CONNECTIONS = {"battle actions": 32, "sign-ups": 4, "results": 2, "reads": 8}
ALONE_SECONDS, TOGETHER_SECONDS = 3, 15


def found(location, clock, bench):
    """One island fights, one waits for results, and one, whose round is two days late, still signs up."""
    clock.set(START - timedelta(days=6))
    rules = season.Upload("rules.toml", (season.rulebook_text("grand-line") + RULES).encode())
    league = season.create(location, rules=rules, seed=SEED, clock=clock)
    sizes = {FIGHTING: 20 * bench.scaled(100, 4), REPORTING: 20 * bench.scaled(600, 30), SIGNING: 1_000}
    league.import_clubs(
        season.ClubInput(f"{island}{n}", island=island, auto_signup=island != SIGNING)
        for island, clubs in sizes.items()
        for n in range(clubs)
    )
    league.import_members(
        season.MemberInput(f"{FIGHTING}{n}", f"{FIGHTING}{n}-{m}", None, 1_000 + 20 * m)
        for n in range(sizes[FIGHTING])
        for m in range(PLAYERS)
    )
    league.schedule(f"{START:%Y-%m}")
    late = league.calendar(island=SIGNING)[0].round
    league.postpone(late, START + timedelta(days=2), reason="so that sign-ups meet the battles")
    # A round whose draw nobody could have seen would wait for a new date.
    for moment in (START - timedelta(hours=19), START):
        clock.set(moment)
        league.advance()
    return league


def muster(league, clock):
    """Each battlefield's players, once they all stand at the core. Neighbours in a list are enemies."""
    fields = {
        fixture.battlefield: [f"{club}-{m}" for m in range(PLAYERS) for club in fixture.clubs]
        for fixture in league.fixtures(island=FIGHTING)
    }
    require(fields, "no battlefield was drawn")
    for name, players in fields.items():
        league.battles.act_all(
            (name, action)
            for player in players
            for action in (
                season.Enter(member=player),
                season.SetTeam(member=player, heroes=HEROES),
                season.March(member=player, to="core"),
            )
        )
    clock.set(clock() + timedelta(minutes=1))
    league.advance()
    return fields


def actions(fields):
    """Of seven players, four besiege, one marches, and one attacks the seventh. Nobody acts twice."""
    for first in range(0, 20 * PLAYERS - 6, 7):
        for turn in range(6):
            for name, players in fields.items():
                march = {"action": "march", "to": "L12"}
                attack = {"action": "attack", "target": players[first + 6]}
                action = {4: march, 5: attack}.get(turn, {"action": "besiege"})
                yield "POST", f"/api/battlefields/{name}/actions", {"member": players[first + turn], **action}


def results(league):
    # The last of a round would settle it, which is a step of the season and not one result.
    for fixture in league.fixtures(island=REPORTING, open=True)[1:]:
        lines = made_up(fixture, defaultdict(lambda: 1), SEED)
        items = [{k: getattr(line, k) for k in ("battlefield", "club", "score", "status")} for line in lines]
        yield "POST", "/api/results", {"items": items}


def scripts(league, fields):
    """The requests of each kind: a list where they run out, else an endless iterator."""
    key, numbers = add_key(league, "game", "game", None), count()

    def keyed(method, path, body=None):
        return request(
            method, path, body, (f"Authorization: Bearer {key}", f"Idempotency-Key: {next(numbers)}")
        )

    clubs = [row.club for row in league.clubs(island=SIGNING)]
    signups = [(method, f"/api/clubs/{club}/signup") for method in ("POST", "DELETE") for club in clubs]
    reads = [
        request("GET", path)
        for name, club in zip(cycle(fields), clubs)
        for path in (
            f"/api/standings?island={REPORTING}",
            f"/api/clubs/{club}/status",
            f"/api/battlefields/{name}/events",
        )
    ]
    return {
        "battle actions": [keyed(*action) for action in actions(fields)],
        "sign-ups": (keyed(*signup) for signup in cycle(signups)),
        "results": [keyed(*result) for result in results(league)],
        "reads": cycle(reads),
    }


def night(location, bench):
    clock = Clock()
    with found(location, clock, bench) as league:
        planned = scripts(league, muster(league, clock))
    left, alone = {kind: iter(script) for kind, script in planned.items()}, {}
    with serving(location, bench.folder, clock.offset) as port:
        for kind, script in planned.items():
            share = islice(left[kind], len(script) // 4 if isinstance(script, list) else None)
            (alone[kind],) = drive(port, ALONE_SECONDS, (CONNECTIONS[kind], share))
        tallies = drive(port, TOGETHER_SECONDS, *((CONNECTIONS[kind], left[kind]) for kind in planned))
    together = dict(zip(planned, tallies, strict=True))
    with season.open(location, clock=clock) as league:
        stored = sum(fixture.state == "finished" for fixture in league.fixtures(island=REPORTING))
    acknowledged = len(alone["results"].waits) + len(together["results"].waits)
    require(stored >= acknowledged, f"{acknowledged} results were acknowledged, and {stored} stored")
    return alone, together


def summary(tally):
    return (
        f"{tally.rate:,.1f} a second, p99 {seconds(tally.p99)}, "
        f"{tally.errors:,} errors in {len(tally.waits) + tally.errors:,}"
    )


def measure(bench):
    for database in DATABASES:
        try:
            with empty_database(database, bench.folder) as location:
                alone, together = night(location, bench)
        except Absent as absent:
            yield not_measured(f"a battle night on {database}", absent)
            continue
        for kind, busy in together.items():
            yield Figure(
                f"a battle night on {described(database)}, {busy.seconds:.0f} s: {kind}",
                summary(busy),
                f"alone: {summary(alone[kind])}",
                times(busy.rate / alone[kind].rate) if alone[kind].waits else "",
                "no errors",
                verdict(busy.waits and not busy.errors and not alone[kind].errors),
            )
