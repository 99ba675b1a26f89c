"""Faults in a story's shape, and in what its conditions let happen."""

from collections.abc import Iterator

from season.reach.evaluator import STEPS, Evaluator
from season.reach.exact import Solution
from season.reach.rows import Fault
from season.reach.walks import Sample


def structural_faults(evaluator: Evaluator) -> Iterator[Fault]:
    """What is wrong whatever the variables hold."""
    nodes = evaluator.story.nodes
    ahead = evaluator.ahead_of_start()
    can_stop = evaluator.leading_to(
        number for number, transitions in enumerate(evaluator.outgoing) if not transitions
    )
    for number, node in enumerate(nodes):
        if number not in ahead:
            leads = "no path from the start leads" if evaluator.incoming[number] else "nothing leads"
            yield Fault("orphan", node.id, f"{leads} to {node.id!r}")
        if not node.ending and not node.choices:
            yield Fault("dead-end", node.id, f"{node.id!r} has no way on and is not an ending")
        elif number not in can_stop:
            yield Fault("dead-end", node.id, f"every way on from {node.id!r} goes round for ever")
        elif node.ending and node.choices:
            yield Fault("locked", node.id, f"{node.id!r} is an ending, so its choices are never offered")


def walking_faults(evaluator: Evaluator, found: Sample, solution: Solution | None) -> Iterator[Fault]:
    """What the walks ran into, and what the solver shows that one could."""
    stops = {
        *found.stopped,
        *(state.node for state in (solution.states if solution else ()) if not state.transitions),
    }
    for number in sorted(stops):
        if evaluator.outgoing[number]:
            name = evaluator.ids[number]
            yield Fault("dead-end", name, f"a walk can come to {name!r} with no choice open")
    if found.out_of_steps:
        name = evaluator.ids[found.out_of_steps.most_common(1)[0][0]]
        lost = f"{found.out_of_steps.total():,} of the walks found no ending in {STEPS} steps"
        yield Fault("dead-end", name, f"{lost}, most often stopping at {name!r}")
    if solution and not solution.cut_short:
        yield from _locked(evaluator, solution)


def _locked(evaluator: Evaluator, solution: Solution) -> Iterator[Fault]:
    entered, taken = {state.node for state in solution.states}, solution.transitions()
    for number in sorted(evaluator.ahead_of_start()):
        name = evaluator.ids[number]
        if number not in entered:
            yield Fault("locked", name, f"no choice that leads to {name!r} is ever open")
            continue
        for transition in evaluator.outgoing[number]:
            if transition not in taken and transition.target in entered:
                choice = transition.choice
                which = f"choice {choice.id!r}" if choice.id else f"choices[{transition.option}]"
                yield Fault("locked", name, f"{which} of {name!r}, to {choice.to!r}, is never open")
