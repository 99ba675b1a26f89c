"""The log: whole, in order, and with every command and step in it once."""

from collections import Counter
from itertools import groupby, pairwise

from tests.simulation.checks.evidence import Evidence
from tests.simulation.client import LOG
from tests.simulation.disk import is_a_file
from tests.simulation.notebook import expect, same

# What lets each step of a round happen again.
_UNDONE_BY = {
    "round.rewound": ("signup_opened", "locked", "drawn", "started", "settled"),
    "round.postponed": ("started",),
    "round.reopened": ("settled",),
    "battlefield.refought": ("result_recorded",),
}


def nothing_is_rewritten(evidence: Evidence) -> None:
    stored = {row[0]: row for row in evidence.rows(LOG)}
    same(stored, {row[0]: row for row in evidence.notes.log}, "the log, against its rows as first seen")


def positions_and_time_only_rise(evidence: Evidence) -> None:
    rows = evidence.rows("SELECT position, at, stream, version FROM events ORDER BY position")
    for before, after in pairwise([(0, 0), *rows]):
        expect(after[0] == before[0] + 1, f"the log has a gap after position {before[0]}")
        expect(after[1] >= before[1], f"league time goes back at position {after[0]}")
    versions = Counter[str]()
    for position, _, stream, version in rows:
        versions[stream] += 1
        same(version, versions[stream], f"the version of {stream} at position {position}")


def commands_count_once(evidence: Evidence) -> None:
    runs = Counter(actor for actor, _ in groupby(event.actor for event in evidence.events))
    same(evidence.notes.wrote - runs.keys(), set(), "commands that were acknowledged and lost")
    same(evidence.notes.silent & runs.keys(), set(), "refusals, dry runs and repeats that wrote")
    twice = [actor for actor, count in runs.items() if count > 1 and actor not in (None, "calendar")]
    same(twice, [], "commands that were done twice")


def steps_happen_once(evidence: Evidence) -> None:
    done = set()
    for event in (event for event in evidence.events if not event.type.startswith("battle.")):
        kind = event.type.partition(".")[2]
        subject = event.data.get("battlefield") or event.data.get("round") or event.data.get("season")
        done -= {(step, subject) for step in _UNDONE_BY.get(event.type, ())}
        if kind in (*_UNDONE_BY["round.rewound"], "opened", "closed", "result_recorded"):
            expect((kind, subject) not in done, f"{event.type} happened twice to {subject}")
            done.add((kind, subject))


def every_season_closes(evidence: Evidence) -> None:
    league = evidence.league
    same([row.season for row in league.seasons() if row.state != "closed"], [], "seasons that never closed")
    same([row.round for row in league.calendar() if row.state != "settled"], [], "rounds that never settled")
    turns = [
        (e.data["season"], e.type) for e in evidence.events if e.type in ("season.opened", "season.closed")
    ]
    in_order = [(row.season, kind) for row in league.seasons() for kind in ("season.opened", "season.closed")]
    same(turns, in_order, "the openings and closings")


def the_rebuild_is_equal(evidence: Evidence) -> None:
    same(evidence.league.check_replay(), [], "the rebuild")
    if is_a_file(evidence.location):
        same(evidence.rows("PRAGMA integrity_check"), [("ok",)], "the file")
