"""The rules of a walk, written as plainly as can be, on the JSON itself. Shares nothing with the product."""

from collections import Counter
from fractions import Fraction
from math import inf


def holds(when, values):
    for name, it in when.items():
        low, high = it.get("min", -inf), it.get("max", inf)
        if not values.get(low, low) <= values[name] <= values.get(high, high):
            return False
    return True


def open_choices(node, values):
    """Each as many times as its weight."""
    choices = []
    for choice in node.get("choices", []):
        if holds(choice.get("when", {}), values) and (
            "when_any" not in choice or any(holds(when, values) for when in choice["when_any"])
        ):
            choices += [choice] * choice.get("weight", 1)
    return choices


def take(story, choice, values, peaks):
    values.update(choice.get("set", ()))
    for name, amount in choice.get("effects", {}).items():
        variable = story["variables"][name]
        values[name] = max(variable["min"], min(variable["max"], values[name] + amount))
        peaks[name] = max(peaks[name], values[name])
    for name in choice.get("set", ()):
        peaks[name] = max(peaks[name], values[name])


def initial(story):
    return {name: variable["initial"] for name, variable in story["variables"].items()}


def thresholds(story):
    return [
        (name, it["value"] if isinstance(it, dict) else it)
        for name, variable in story["variables"].items()
        for it in variable.get("thresholds", [])
    ]


def plain_loop(story, walks=20_000, state=20261016):
    nodes, goals = {node["id"]: node for node in story["nodes"]}, set(thresholds(story))
    endings, deaths, met, taken = Counter(), Counter(), Counter(), Counter()
    highest = initial(story)
    for _ in range(walks):
        node, values, peaks = nodes[story["start"]], initial(story), initial(story)
        for _ in range(200):
            if node.get("ending") or not (choices := open_choices(node, values)):
                break
            state = state * 48271 % 2147483647
            choice = choices[state % len(choices)]
            take(story, choice, values, peaks)
            taken[node["id"], choice["to"]] += 1
            node = nodes[choice["to"]]
        (endings if node.get("ending") else deaths)[node["id"]] += 1
        for name, value in goals:
            if peaks[name] >= value:
                met[name, value] += 1
        for name, peak in peaks.items():
            highest[name] = max(highest[name], peak)
    return {"endings": endings, "deaths": deaths, "met": met, "taken": taken, "peaks": highest}


def brute_force(story):
    """Every walk with its chance, in fractions. Walks alike in node, values and peaks are carried as one."""
    nodes, goals = {node["id"]: node for node in story["nodes"]}, set(thresholds(story))
    chances = Counter()
    start = tuple(initial(story).items())
    walking = {(story["start"], start, start): Fraction(1)}
    for step in range(201):
        onward = Counter()
        for (name, values, peaks), chance in walking.items():
            node = nodes[name]
            choices = [] if node.get("ending") or step == 200 else open_choices(node, dict(values))
            if not choices:
                chances[name if node.get("ending") else None] += chance
                chances.update({goal: chance for goal in goals if dict(peaks)[goal[0]] >= goal[1]})
            for choice in choices:
                now, best = dict(values), dict(peaks)
                take(story, choice, now, best)
                onward[choice["to"], tuple(now.items()), tuple(best.items())] += chance / len(choices)
        walking = onward
    return chances
