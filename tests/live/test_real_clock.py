from copy import deepcopy
from datetime import timedelta

import pytest

import season
from tests.live.real_clock.check import check
from tests.live.real_clock.play import play
from tests.simulation.notebook import Complaint


def counted(record):
    return [one for one in record.scores if one.answers[0].get("counted")]


def lose_a_score(record):
    record.lists["scores"].pop()


def count_a_retry(record):
    answers = counted(record)[0].answers
    answers.append(answers[0])


def credit_the_next_season(record):
    one = counted(record)[0]
    one.sent = one.answered = record.starts - timedelta(seconds=1)


def land_on_another_island(record):
    counted(record)[-1].answers[0]["island"] = "nowhere"


def grant_twice(record):
    record.paid.append(record.paid[0] | {"key": "another"})


def kill_after_the_commit(record):
    record.kill["log ended"] += 1


FAULTS = {
    lose_a_score: "the scores",
    count_a_retry: "counted twice",
    credit_the_next_season: "wrong season",
    land_on_another_island: "nowhere",
    grant_twice: "the grants",
    kill_after_the_commit: "the end of the log",
}


def test_three_seasons_with_a_kill_in_a_close_count_every_score_and_grant_once(location, tmp_path):
    record = play(location, tmp_path, seconds=2)
    check(record)
    with season.open(location) as league:
        assert league.check_replay() == []
    for fault, complaint in FAULTS.items():
        fault(faulty := deepcopy(record))
        with pytest.raises(Complaint, match=complaint):
            check(faulty)
