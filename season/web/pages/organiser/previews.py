"""A dry run, as the page that is confirmed."""

import secrets
from collections.abc import Callable

from fastapi import Response

from season import Correction, Outcome
from season.api.doors.foresight import Foreseen
from season.web.pages.viewer import Viewer

CHANGES_SHOWN = 200


def show(
    viewer: Viewer, tried: Callable[[str | None], Outcome], asked: str, problems: list[str], **values: object
) -> Response:
    """`tried` is the dry run of a choice about what is published. Only one that can be made is tried."""
    answer, choice = tried(None), None
    if isinstance(answer, Correction) and answer.choices:
        choices = answer.choices
        choice = choices[0] if len(choices) == 1 else asked if asked in choices else None
        answer = tried(choice) if choice else answer
    found = (
        answer if isinstance(answer, Correction) else Correction(answer.changed, answer.summary, answer.notes)
    )
    lists = {"results": found.results, "published": found.published, "table": found.moves + found.table}
    shown = {name: rows[:CHANGES_SHOWN] for name, rows in lists.items()}
    ledger = found.ledger[:CHANGES_SHOWN]
    clubs = [*(change.club for rows in shown.values() for change in rows), *(line.club for line in ledger)]
    rounds = dict[str, list[str]]()
    for row in found.rounds:
        rounds.setdefault(row.round, []).append(row.change)
    # The page lists the rounds that are done again, and the changes that a summary would count.
    counted = (found.results or found.table) and not isinstance(found, Foreseen)
    notes = found.notes if counted else (found.summary, *found.notes)
    return viewer.page(
        "organiser/preview",
        409 if problems else 200,
        correction=found,
        changes=shown,
        counts={name: len(rows) for name, rows in lists.items()},
        ledger=ledger,
        rounds=rounds,
        notes=viewer.messages.sentences(note for note in notes if not note.endswith("is done again")),
        names=viewer.league.names(clubs),
        choice=choice,
        side=viewer.messages.side,
        confirm=secrets.token_hex(16),
        problems=problems,
        **values,
    )
