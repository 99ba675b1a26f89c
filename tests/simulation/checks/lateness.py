"""No club loses anything by a stop: not by a draw that it could not see, nor by a result it could not hand in."""

from datetime import timedelta
from itertools import accumulate, pairwise

from tests.simulation.checks.evidence import Evidence
from tests.simulation.notebook import expect


def draws_could_be_seen(evidence: Evidence) -> None:
    written = dict(evidence.rows("SELECT position, written / 1e6 FROM events"))
    for drawn in evidence.of_type("battlefield.drawn"):
        in_time = max(drawn.at.timestamp(), written[drawn.position]) < drawn.data["starts"].timestamp()
        expect(in_time, f"{drawn.data['battlefield']} was drawn after its battle began")


def only_a_whole_grace_makes_a_result_void(evidence: Evidence) -> None:
    """It starts at the battle's end, and again after a silence of more than half of it."""
    for island in evidence.islands:
        grace = timedelta(days=int(island.book.get("grace", "0d").removesuffix("d")))
        for void in (event for event in island.events("battlefield.voided") if event.actor == "calendar"):
            name, turns = void.data["battlefield"], pairwise(accumulate(evidence.notes.walls, max))
            dated = [
                e
                for kind in ("drawn", "postponed", "refought")
                for e in island.events(f"battlefield.{kind}", battlefield=name)
            ]
            resumed = [woke for slept, woke in turns if woke - slept > grace / 2 and slept < void.at]
            began = max(moment.timestamp() for moment in (max(e.data["ends"] for e in dated), *resumed))
            whole = grace and void.at.timestamp() - began >= grace.total_seconds()
            expect(whole, f"{name} was made void before a grace had run out")
