"""Sampled walks through a story, the same on every machine.

One stream runs through all walks, so they are taken one after another, over remembered states.
What they did to the variables is then added up for a whole batch at once.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from domain.errors import BadInput, Problem
from season.reach.evaluator import STEPS, Evaluator, Transition, after, drawn, tickets_of
from season.reach.states import States

MULTIPLIER = 48271
MODULUS = 2147483647
BATCH = 2_500
# Past this many, states seldom come twice, and remembering one costs more than working it out.
STATES_REMEMBERED = 20_000

T = TypeVar("T")
Numbers = NDArray[np.int64]
Goal = tuple[int, int]
"""A variable's number, and a value for it to reach."""


@dataclass(slots=True)
class Sample:
    peaks: list[int]
    met: Counter[Goal] = field(default_factory=Counter)
    first_to_meet: dict[Goal, list[Transition]] = field(default_factory=dict)
    stopped: Counter[int] = field(default_factory=Counter)
    """By node: walks that came to an ending, or to no open choice."""
    out_of_steps: Counter[int] = field(default_factory=Counter)
    taken: Counter[tuple[str, str]] = field(default_factory=Counter)
    walks_taking: Counter[tuple[str, str]] = field(default_factory=Counter)
    chosen: Counter[Transition] = field(default_factory=Counter)
    walks_choosing: Counter[Transition] = field(default_factory=Counter)
    """Like the two before, for the choices that have an id."""


def minstd(seed: int) -> Iterator[int]:
    """The states after `seed`. A block of them is one multiplication by the multiplier's powers."""
    if seed % MODULUS == 0:
        raise BadInput(Problem("seed", f"{seed} would give a stream of zeros; use 1 to {MODULUS - 1}"))
    powers = np.array([MULTIPLIER], dtype=np.int64)
    while len(powers) < 8192:
        powers = np.concatenate([powers, powers * powers[-1] % MODULUS])

    def blocks(state: int) -> Iterator[list[int]]:
        while True:
            block = (powers * state % MODULUS).tolist()
            state = block[-1]
            yield block

    return chain.from_iterable(blocks(seed % MODULUS))


def sample(
    evaluator: Evaluator, walks: int, seed: int, goals: Sequence[Goal], done: Callable[[int], None]
) -> Sample:
    found = Sample(list(evaluator.initial))
    states, draws, tally = States(evaluator), minstd(seed), _Tally(evaluator, list(dict.fromkeys(goals)))
    for first in range(0, walks, BATCH):
        count = min(BATCH, walks - first)
        tally.add(*_walk(evaluator, states, draws, count, found), found)
        done(first + count)
    return found


def _walk(
    evaluator: Evaluator, states: States, draws: Iterator[int], walks: int, found: Sample
) -> tuple[Numbers, Numbers]:
    """The choices that some walks took, end to end, and where in that list each walk stops."""
    taken: list[int] = []
    stops = []
    open_at, weighted = evaluator.open, evaluator.weighted
    for _ in range(walks):
        state = states.start
        node, transitions = state.node, state.transitions
        steps = islice(draws, STEPS if transitions else 0)
        for draw in steps:
            pick = drawn(state.tickets, draw) if state.tickets else draw % len(transitions)
            transition = transitions[pick]
            taken.append(transition.number)
            node, onward = transition.target, state.onward[pick]
            if onward is None and states.size > STATES_REMEMBERED:
                values = after(state.values, transition.effects)
                while (transitions := open_at(node, values)) and (draw := next(steps, 0)):
                    pick = drawn(tickets_of(transitions), draw) if weighted else draw % len(transitions)
                    transition = transitions[pick]
                    taken.append(transition.number)
                    node, values = transition.target, after(values, transition.effects)
                break
            state = onward or states.follow(state, pick)
            transitions = state.transitions
            if not transitions:
                break
        stops.append(len(taken))
        (found.out_of_steps if transitions else found.stopped)[node] += 1
    return np.fromiter(taken, np.int64, len(taken)), np.array(stops, dtype=np.int64)


class _Tally:
    """The evaluator's effects as arrays, applied to many walks a step at a time."""

    def __init__(self, evaluator: Evaluator, goals: Sequence[Goal]) -> None:
        self._evaluator = evaluator
        self._goals = goals
        effects = [effect for transition in evaluator.transitions for effect in transition.effects]
        self._effects = np.array(effects, dtype=np.int64).reshape(-1, 4).T.copy()
        self._effect_count = np.array(
            [len(transition.effects) for transition in evaluator.transitions], dtype=np.int64
        )
        self._effect_stop = self._effect_count.cumsum()
        self._pairs = evaluator.story.pairs()
        numbers = {pair: number for number, pair in enumerate(self._pairs)}
        self._edge = np.array(
            [numbers[evaluator.pair(transition)] for transition in evaluator.transitions], dtype=np.int64
        )
        self._named = np.array([bool(transition.choice.id) for transition in evaluator.transitions])

    def add(self, taken: Numbers, stops: Numbers, found: Sample) -> None:
        lengths = np.diff(stops, prepend=0)
        starts = stops - lengths
        peaks = self._peaks(taken, starts, lengths)
        found.peaks = list(map(max, found.peaks, peaks.max(axis=0).tolist()))
        for goal in self._goals:
            meeting = np.flatnonzero(peaks[:, goal[0]] >= goal[1])
            found.met[goal] += len(meeting)
            if len(meeting) and goal not in found.first_to_meet:
                numbers = taken[starts[meeting[0]] : stops[meeting[0]]]
                found.first_to_meet[goal] = [self._evaluator.transitions[number] for number in numbers]
        walks = np.repeat(np.arange(len(stops)), lengths)
        _count(self._pairs, self._edge[taken], walks, found.taken, found.walks_taking)
        if self._named.any():
            named, choices = self._named[taken], self._evaluator.transitions
            _count(choices, taken[named], walks[named], found.chosen, found.walks_choosing)

    def _peaks(self, taken: Numbers, starts: Numbers, lengths: Numbers) -> Numbers:
        """A row for each walk, a column for each variable."""
        variable, amount, low, high = self._effects
        width = len(self._evaluator.initial)
        values = np.tile(np.array(self._evaluator.initial, dtype=np.int64), len(starts))
        peaks = values.copy()
        for step in range(lengths.max()):
            walks = np.flatnonzero(lengths > step)
            transitions = taken[starts[walks] + step]
            counts = self._effect_count[transitions]
            effects = np.repeat(self._effect_stop[transitions] - counts.cumsum(), counts) + np.arange(
                counts.sum()
            )
            cells = np.repeat(walks * width, counts) + variable[effects]
            values[cells] = now = np.clip(values[cells] + amount[effects], low[effects], high[effects])
            peaks[cells] = np.maximum(peaks[cells], now)
        return peaks.reshape(len(starts), width)


def _count(things: Sequence[T], seen: Numbers, walks: Numbers, times: Counter[T], by: Counter[T]) -> None:
    """How many `times` each thing was seen, and `by` how many of the walks."""
    by_walk = np.sort(seen * BATCH + walks)
    once_a_walk = by_walk[np.diff(by_walk, prepend=-1) != 0] // BATCH
    for counter, numbers in ((times, seen), (by, once_a_walk)):
        counter.update(dict(zip(things, np.bincount(numbers).tolist(), strict=False)))
