import pytest

from domain.errors import BadInput
from domain.league.pairing import FORMATS, format_named
from tests.pairing.stage import Stage


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("entrants", [0, 1])
def test_a_stage_without_opponents_takes_one_date_and_has_no_match(name, entrants):
    stage = Stage(format_named(name, legs=2, rounds=3), entrants)
    assert stage.form.rounds(entrants) == 1
    assert all(len(pairing.clubs) == 1 for pairing in stage.play_date())
    assert stage.left == set(stage.seeded)


@pytest.mark.parametrize("name", FORMATS)
def test_nothing_is_paired_after_the_end(name):
    assert Stage(format_named(name), 6).play().play_date() == []


@pytest.mark.parametrize("name", FORMATS)
def test_a_calendar_for_a_full_field_is_long_enough_for_a_smaller_one(name):
    dates = [format_named(name).rounds(entrants) for entrants in range(70)]
    assert dates == sorted(dates)


def test_every_fault_in_the_options_is_named():
    with pytest.raises(BadInput) as refusal:
        format_named("swis", legs=0, rounds=-1)
    assert str(refusal.value).splitlines() == [
        "legs: must be at least 1, not 0",
        "rounds: must be at least 1, not -1",
        "format: there is no format 'swis' (did you mean 'swiss'?)",
    ]
