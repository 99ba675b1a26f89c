"""The seeded leagues go as they went in release 55be288."""

from itertools import zip_longest

import pytest

from tests.release import leagues, pins
from tests.release.books import BOOKS
from tests.release.corrected import without_them


def first_other_event(pinned, today):
    for old, new in zip_longest(pinned, today):
        if old != new:
            yield f"The first event that differs:\n  release: {old!s:.3000}\n  today:   {new!s:.3000}"
            return


def first_other_answer(pinned, today):
    for number, (old, new) in enumerate(zip_longest(pinned, today, fillvalue={"call": "nothing"})):
        if lost := list(pins.lost(without_them(old, new), new)):
            refusal = [f"Today it is refused: {new['message']}"] if "refused" in new else []
            yield "\n".join(
                [f"The first answer that differs, call {number}, {old['call']}:", *lost[:8], *refusal]
            )
            return


@pytest.mark.parametrize("name", BOOKS)
def test_a_league_writes_the_same_events_and_gives_the_same_answers(name, tmp_path):
    pinned, today = pins.load(f"league-{name}"), leagues.play(name, tmp_path)
    differences = [
        *first_other_event(pinned["events"], today["events"]),
        *first_other_answer(pinned["calls"], today["calls"]),
    ]
    if differences:
        pytest.fail("\n\n".join(differences), pytrace=False)
