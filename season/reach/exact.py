"""Exact probabilities of the walk that the sampler takes, for a story with few enough states.

What is possible is read from the states, never from a probability, which may be too small for a float.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from season.reach.evaluator import STEPS, Evaluator, Transition
from season.reach.states import State, States


class TooManyStates(Exception):
    pass


class Solution:
    """Every state within 200 steps of the start, and the chance of passing from one to the next."""

    def __init__(self, evaluator: Evaluator, limit: int, watched: int | None = None) -> None:
        self._space = States(evaluator, watched)
        self._watched = watched
        self._limit = limit
        self._came_by = self._search(lambda _: True)
        self.states = list(self._came_by)
        numbers = {state: number for number, state in enumerate(self.states)}
        moves = [
            (numbers[state], numbers[onward], transition.choice.weight)
            for state in self.states
            for transition, onward in zip(state.transitions, state.onward, strict=True)
            if onward
        ]
        self._sources, self._targets, weights = np.array(moves, dtype=np.int64).reshape(-1, 3).T.copy()
        # A state's choices are all followed or none is, so these are all that are open there.
        self._among = np.bincount(self._sources, weights)[self._sources] / weights
        self.cut_short = any(None in state.onward for state in self.states)
        """Whether more steps might lead to more states."""

    def transitions(self) -> set[Transition]:
        """The choices that some walk takes."""
        return {
            transition
            for state in self.states
            if None not in state.onward
            for transition in state.transitions
        }

    def stops(self) -> tuple[dict[int, float], float]:
        """The chance of stopping at each node where a walk can, and that of running out of steps."""
        stopping = np.array([not state.transitions for state in self.states])
        stopped, walking = self._absorbed(stopping)
        chances: dict[int, float] = {}
        for number in np.flatnonzero(stopping):
            node = self.states[number].node
            chances[node] = chances.get(node, 0) + float(stopped[number])
        return chances, walking

    def chance(self, value: int) -> float:
        """That the watched variable's peak is at least `value`."""
        meeting = np.array([self._meets(state, value) for state in self.states])
        return float(self._absorbed(meeting)[0].sum()) if meeting.any() else 0.0

    def shortest_walk(self, value: int) -> list[Transition] | None:
        state = next((state for state in self.states if self._meets(state, value)), None)
        return None if state is None else list(self._way_back(state))[::-1]

    def can_meet(self, value: int, allowed: Callable[[Transition], bool]) -> bool:
        return any(self._meets(state, value) for state in self._search(allowed))

    def _meets(self, state: State, value: int) -> bool:
        return self._watched is not None and state.values[self._watched] >= value

    def _way_back(self, state: State) -> Iterator[Transition]:
        while step := self._came_by[state]:
            state, transition = step
            yield transition

    def _search(self, allowed: Callable[[Transition], bool]) -> dict[State, tuple[State, Transition] | None]:
        """The states, nearest first, each with the step that first led to it."""
        came_by: dict[State, tuple[State, Transition] | None] = {self._space.start: None}
        frontier = [self._space.start]
        for _ in range(STEPS):
            reached, frontier = frontier, []
            for state in reached:
                for pick, transition in enumerate(state.transitions):
                    if self._space.size > self._limit:
                        raise TooManyStates
                    onward = state.onward[pick] or self._space.follow(state, pick)
                    if onward not in came_by and allowed(transition):
                        came_by[onward] = state, transition
                        frontier.append(onward)
        if self._space.size > self._limit:
            raise TooManyStates
        return came_by

    def _absorbed(self, absorbing: NDArray[np.bool_]) -> tuple[NDArray[np.float64], float]:
        """Each marked state's chance of being the first of them met, and the chance of meeting none."""
        absorbed, mass = np.zeros(len(absorbing)), np.zeros(len(absorbing))
        mass[0] = 1
        for step in range(STEPS + 1):
            if step:
                flow = mass[self._sources] / self._among
                mass[:] = np.bincount(self._targets, flow, len(mass))
            absorbed += mass * absorbing
            mass[absorbing] = 0
            if not mass.any():
                break
        return absorbed, float(mass.sum())
