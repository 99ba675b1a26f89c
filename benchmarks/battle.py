"""What battles cost, and whether the maps are fair.

python benchmarks/battle.py full         bots play 20 clubs of 30 for an hour; an action early and late
python benchmarks/battle.py throughput   durable actions a second on 100 battlefields at once
python benchmarks/battle.py fairness     places by starting city, and by strength, over many seeds
"""

import argparse
import shutil
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import correlation, mean, median

import season
from domain.battle.battlefield import Battlefield
from domain.battle.events import Entrant, Member, Terms
from domain.battle.hexmap import grid_of
from domain.battle.rules import BattleRules
from domain.chance import Dice
from season.battles import bots, maps

START = datetime(2027, 3, 6, 12, tzinfo=UTC)
HEROES = ("a", "b", "c", "d", "e")


class Clock:
    """Runs as fast as the real one, from wherever it is set."""

    def set(self, moment):
        self.offset = moment - datetime.now(UTC)

    def __call__(self):
        return datetime.now(UTC) + self.offset


@contextmanager
def timed(what, count=0):
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    rate = f"; {count / wall:,.0f} a second ({count / cpu:,.0f} a CPU second)" if count else ""
    print(f"{what}: {wall:.1f} s, {cpu:.1f} s of CPU{rate}")


def drawn_league(path, battlefields, more_rules="", **clock):
    rules = season.Upload("rules.toml", (season.rulebook_text("grand-line") + more_rules).encode())
    league, clubs = season.create(path, rules=rules, seed=1, **clock), range(20 * battlefields)
    league.import_clubs(season.ClubInput(f"c{c}", auto_signup=True) for c in clubs)
    league.import_members(
        season.MemberInput(f"c{c}", f"c{c}-{m}", None, 1000 + 50 * (c % 20) + 20 * m)
        for c in clubs
        for m in range(30)
    )
    league.schedule("2027-03")
    return league


def full(folder, _):
    with drawn_league(folder / "early.db", 1, manual_clock="2027-02-28") as league:
        league.advance(START - timedelta(minutes=5))
        name = league.fixtures()[0].battlefield
    shutil.copy(folder / "early.db", folder / "full.db")
    with season.open(folder / "full.db") as league, timed("a full battle"):
        league.battles.simulate(name)
    with season.open(folder / "full.db") as league:
        state = league.battles.state(name)
    core = next(building for building in state.buildings if building.kind == "core")
    print(f"  {state.position:,} events; the core changed hands {core.captures} times")

    shutil.copy(folder / "early.db", folder / "late.db")
    stops = {"early.db": 15, "late.db": 3570}
    for file, second in stops.items():
        play_until(folder / file, name, second)
    warm, cold = defaultdict(list), defaultdict(list)
    leagues = {file: season.open(folder / file) for file in stops}
    standing = {
        file: [p.member for p in league.battles.state(name).players if p.cell and p.cell != "L12"]
        for file, league in leagues.items()
    }
    # Turn about, so that whatever else the machine does weighs on both alike.
    for _ in range(100):
        for file, league in leagues.items():
            warm[file].append(cost(league, name, standing[file].pop()))
    for _ in range(20):
        for file in stops:
            with season.open(folder / file) as league:
                cold[file].append(cost(league, name, standing[file].pop()))
    for what, costs in (("one action, one commit", warm), ("the first after opening the league", cold)):
        for unit, index in (("wall", 0), ("CPU", 1)):
            early, late = (median(both[index] for both in costs[file]) * 1000 for file in stops)
            print(f"{what}, {unit}: {early:.2f} ms at 0:15, {late:.2f} ms at 59:30: x{late / early:.2f}")


def play_until(path, name, second):
    class Stop(Exception):
        pass

    def stop(task, done, total):
        if task == "Playing" and total - done <= 3600 - second:
            raise Stop

    with season.open(path, progress=stop) as league:
        try:
            league.battles.simulate(name)
        except Stop:
            return


def cost(league, name, member):
    wall, cpu = time.perf_counter(), time.process_time()
    league.battles.march(name, member, "L12")
    return time.perf_counter() - wall, time.process_time() - cpu


def throughput(folder, options):
    """On a running clock, in the bots' mix: two thirds siege blows, a sixth fights and a sixth marches."""
    clock = Clock()
    clock.set(START - timedelta(days=6))
    rules = "\n[battle]\nstep_seconds = 1\nrevival_seconds = 1\n[battle.core]\nhit_points = 1000000\n"
    league = drawn_league(options.db or folder / "busy.db", 100, rules, clock=clock)
    for moment in (START - timedelta(hours=20), START):
        clock.set(moment)
        league.advance()
    fields = {
        f.battlefield: [f"{club}-{m}" for m in range(30) for club in f.clubs] for f in league.fixtures()
    }
    for name, members in fields.items():
        league.battles.act_all(
            (name, action)
            for m in members
            for action in (
                season.Enter(member=m),
                season.SetTeam(member=m, heroes=HEROES),
                season.March(member=m, to="core"),
            )
        )
    clock.set(clock() + timedelta(minutes=1))
    league.advance()

    def actions(first, count):
        mix = []
        for n in range(first, first + count):
            for name, members in fields.items():
                if n % 6 == 5:
                    mix.append((name, season.March(member=members[n], to="L12")))
                elif n % 6 == 4:
                    mix.append((name, season.Attack(member=members[n], target=members[n - 4])))
                else:
                    mix.append((name, season.Besiege(member=members[n])))
        return mix

    def in_threads(threads, mix, keyed=False):
        def send(share):
            for number in range(share, len(mix), threads):
                caller = league.acting(actor=f"game {share}", retry_key=f"key {number}") if keyed else league
                caller.battles.act(*mix[number])

        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(send, range(threads)))

    # A refusal raises, so only accepted actions are counted.
    first = 0
    for threads, each, keyed in ((1, 12, False), (40, 96, False), (200, 192, False), (200, 96, True)):
        mix, first = actions(first, each), first + each
        with timed(f"{threads} threads{', each action with a retry key' * keyed}", len(mix)):
            in_threads(threads, mix, keyed)
    mix = actions(first, 192)
    with timed("one caller, 500 actions to a call", len(mix)):
        for start in range(0, len(mix), 500):
            answers = league.battles.act_all(mix[start : start + 500])
            assert all(isinstance(answer, season.Acted) for answer in answers)


def in_memory(hexmap, powers, seed, options):
    entrants = [
        Entrant(
            club=str(club),
            name="",
            roster=[Member(member=f"{club}-{m}", name="", power=power) for m in range(options.members)],
        )
        for club, power in enumerate(powers)
    ]
    ends, field, at = START + timedelta(minutes=options.minutes), Battlefield("B"), START
    given = {"entrants": entrants, "rules": BattleRules(), "map": hexmap, "seed": seed}
    field.open(Terms(entry=START, starts=START, ends=ends, **given), at)
    for action in bots.muster(field):
        field.act(action, at)
    while field.live:
        for action in bots.turn(field, at, seed):
            field.act(action, at)
        at += bots.PACE
        field.advance(at)
    return field


def fairness(_, options):
    for name in options.maps or maps.shipped():
        hexmap, places = season.read_battle_map(name), defaultdict(list)
        clubs = len(grid_of(hexmap.rows).cities)
        for seed in range(options.seeds):
            field = in_memory(hexmap, [1000] * clubs, Dice(seed, name).below(2**32), options)
            for line in field.result.clubs:
                places[field.sides[line.club].city].append(line.place)
        means = [mean(of_city) for of_city in places.values()]
        friedman = 12 * options.seeds / (clubs * (clubs + 1)) * sum((m - mean(means)) ** 2 for m in means)
        print(
            f"{name}: mean place by city {min(means):.1f} to {max(means):.1f}; "
            f"Friedman's statistic {friedman:.1f} on {clubs - 1} degrees of freedom"
        )
        powers, follows, top = [1000 + 1000 * club // (clubs - 1) for club in range(clubs)], [], 0
        for seed in range(runs := max(1, options.seeds // 5)):
            order = [int(line.club) for line in in_memory(hexmap, powers, seed, options).result.clubs]
            follows.append(-correlation(order, range(clubs)))
            top += order[0] >= clubs * 3 / 4
        print(f"  powers 1 to 2: rank correlation {mean(follows):.2f}; top quarter won {top} of {runs}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (full, throughput, fairness)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("maps", nargs="*", help="for fairness: names or files; by default all that ship")
    parser.add_argument("--seeds", type=int, default=50)
    parser.add_argument("--members", type=int, default=10)
    parser.add_argument("--minutes", type=int, default=20)
    parser.add_argument("--db", help="for throughput: an empty PostgreSQL database in place of SQLite")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        parts[arguments.part](Path(scratch), arguments)
