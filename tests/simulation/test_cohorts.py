from bisect import bisect_left
from unittest.mock import patch

import pytest

from domain.league import cohort_ends, cohorts, submissions
from season.league.commands import cohorts as closing
from season.league.projections import cohorts as stored
from tests.simulation.cohorts.world import CohortWorld
from tests.simulation.notebook import Complaint

SEED = 678
INCIDENTS = {
    *("commits failed", "commits failed after writing", "previews confirmed", "jumps back", "jumps forward"),
    *("scores sent again", "members' scores", "scores refused: score-too-late", "idle drops", "use_rules"),
    *("take-backs after the close", "moves redone", "ban_club", "claw-backs", "erase_member", "disband"),
}


def test_a_league_of_cohorts_that_meets_every_incident_leaves_nothing_to_complain_of(location):
    world = CohortWorld(SEED, location)
    world.run()
    assert INCIDENTS - {name for name, count in world.tally.items() if count} == set()


recounted = stored.recounted
FAULTS = {
    "the last to a total is first": (cohorts, "bisect_right", bisect_left, "the answer"),
    "there is one lane": (submissions, "lane_of", lambda *_: "", "the answer"),
    "the idle stay": (closing, "_move_the_idle", lambda *_: 0, "the answer|the moves"),
    "members get nothing": (cohort_ends, "pays_members", lambda _: False, "net amounts"),
    "the past is today": (stored, "recounted", lambda db, cohort, _=None: recounted(db, cohort), "as of 20"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_in_the_engine_is_found(fault, tmp_path):
    *change, complaint = FAULTS[fault]
    with patch.object(*change), pytest.raises(Complaint, match=complaint):
        CohortWorld(SEED, f"{tmp_path}/league.db").run()
