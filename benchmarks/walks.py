"""20,000 walks through a story, beside a plain loop written from the rules.

    python benchmarks/walks.py [STORY.json ...]

Exits 1 if the counts differ, or if the sample story's walks are not 3 times as fast.
"""

import json
import runpy
import sys
from pathlib import Path
from random import Random
from statistics import median
from time import process_time

from season.reach.evaluator import Evaluator
from season.reach.story_file import story_of
from season.reach.walks import sample

ROOT = Path(__file__).parent.parent
PLAIN = runpy.run_path(str(ROOT / "tests" / "reach" / "plain.py"))
WALKS, SEED, ROUNDS, TARGET = 20_000, 20261016, 5, 3


def made_up(gating):
    """40 layers of 5 nodes and 8 variables, of which the first `gating` are read by conditions."""
    dice, names = Random(1), [f"v{number}" for number in range(8)]

    def choice(layer, gated):
        when = {dice.choice(names[:gating]): {"min": dice.randint(10, 60)}} if gated else {}
        effects = {name: dice.randint(-9, 12) for name in dice.sample(names, 2)}
        return {"to": f"{layer + 1}-{dice.randrange(5)}", "when": when, "effects": effects}

    nodes = [
        {"id": f"{layer}-{row}", "choices": [choice(layer, option == 2) for option in range(3)]}
        for layer in range(39)
        for row in range(5)
    ]
    return {
        "start": "0-0",
        "variables": {name: {"initial": 30, "min": 0, "max": 100, "thresholds": [60]} for name in names},
        "nodes": nodes + [{"id": f"39-{row}", "ending": True} for row in range(5)],
    }


def compare(name, document):
    story = story_of(document, name)
    goals = {
        (list(story.variables).index(it), value): (it, value) for it, value in PLAIN["thresholds"](document)
    }
    plain_times, our_times = [], []
    for _ in range(ROUNDS):
        began = process_time()
        plain = PLAIN["plain_loop"](document, WALKS, SEED)
        between = process_time()
        ours = sample(Evaluator(story), WALKS, SEED, list(goals), lambda _: None)
        plain_times.append(between - began)
        our_times.append(process_time() - between)
    if +ours.taken != plain["taken"] or any(ours.met[goal] != plain["met"][goals[goal]] for goal in goals):
        sys.exit(f"{name}: the counts differ")
    slow, fast = median(plain_times), median(our_times)
    print(f"{name:<36}{plain['taken'].total():>10,}{slow:>9.2f} s{fast:>9.2f} s{slow / fast:>7.1f}×")
    return slow / fast


def main():
    print(f"{'story':<36}{'steps':>10}{'plain loop':>11}{'reach':>11}   (CPU time, median of {ROUNDS})")
    path = ROOT / "fixtures" / "stories" / "lighthouse.json"
    ratio = compare(path.name, json.loads(path.read_bytes()))
    compare("200 nodes, 1 of 8 variables gates", made_up(1))
    compare("200 nodes, all 8 variables gate", made_up(8))
    for path in map(Path, sys.argv[1:]):
        compare(path.name, json.loads(path.read_bytes()))
    return ratio < TARGET


if __name__ == "__main__":
    sys.exit(main())
