"""The states of a story, each worked out once, when it is first met.

A state holds only the variables that a condition may read before they are set anew, and one that is watched.
Walks that differ in nothing else have the same future, so a story has far fewer states than values.
"""

from dataclasses import dataclass

from season.reach.evaluator import Effect, Evaluator, Transition, Values, after, tickets_of

# So many variables and choices take about the memory and the time of one more state.
BULK_OF_A_STATE = 32


@dataclass(slots=True, eq=False)
class State:
    node: int
    values: Values
    transitions: list[Transition]
    """The open choices."""
    onward: list["State | None"]
    """Where each leads, once it has been followed."""
    tickets: list[int] | None
    """For `drawn`, in a story that has weights."""


class States:
    def __init__(self, evaluator: Evaluator, watched: int | None = None) -> None:
        self._evaluator = evaluator
        self._kept = _still_read(evaluator, 0 if watched is None else 1 << watched)
        self._effects: dict[Transition, list[Effect]] = {}
        self._known: dict[tuple[int, Values], State] = {}
        self.size = 0
        kept = self._kept[evaluator.start]
        values = tuple(value * (kept >> number & 1) for number, value in enumerate(evaluator.initial))
        self.start = self._state(evaluator.start, values)

    def follow(self, state: State, pick: int) -> State:
        transition = state.transitions[pick]
        effects = self._effects.get(transition)
        if effects is None:
            effects = self._effects[transition] = self._effects_that_matter(transition)
        onward = state.onward[pick] = self._state(transition.target, after(state.values, effects))
        return onward

    def _state(self, node: int, values: Values) -> State:
        key = node, values
        state = self._known.get(key)
        if state is None:
            transitions = self._evaluator.open(node, values)
            tickets = tickets_of(transitions) if self._evaluator.weighted else None
            state = self._known[key] = State(node, values, transitions, [None] * len(transitions), tickets)
            self.size += 1 + (len(values) + len(self._evaluator.outgoing[node])) // BULK_OF_A_STATE
        return state

    def _effects_that_matter(self, transition: Transition) -> list[Effect]:
        kept = self._kept[transition.target]
        dropped = self._kept[transition.source] & ~kept
        # To clamp a variable to 0 is to forget it.
        forgetting = [(number, 0, 0, 0) for number in range(dropped.bit_length()) if dropped >> number & 1]
        return [effect for effect in transition.effects if kept >> effect[0] & 1] + forgetting


def _still_read(evaluator: Evaluator, always: int) -> list[int]:
    """For each node, a bit for each variable whose value there may yet be read."""
    kept = [always] * len(evaluator.ids)
    overwritten = []
    for transition in evaluator.transitions:
        for variable in transition.reads():
            kept[transition.source] |= 1 << variable
        fixed = (it[0] for it in transition.effects if evaluator.names[it[0]] in transition.choice.set)
        overwritten.append(sum(1 << variable for variable in fixed))
    waiting = list(range(len(kept)))
    while waiting:
        node = waiting.pop()
        for transition in evaluator.incoming[node]:
            if more := kept[node] & ~overwritten[transition.number] & ~kept[transition.source]:
                kept[transition.source] |= more
                waiting.append(transition.source)
    return kept
