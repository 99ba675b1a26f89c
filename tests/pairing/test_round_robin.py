from itertools import chain, permutations

import pytest

from domain.league.pairing import PastRound, format_named
from tests.conftest import SWEEP
from tests.pairing.stage import SIZES, Stage


def fixtures(entrants, legs):
    """The clubs of each date's pairings, given the empty past that an independent format is promised."""
    form = format_named("round-robin", legs=legs)
    stage = Stage(form, entrants)
    table, blank = stage.table, PastRound(frozenset(), ())
    for date in range(form.rounds(entrants)):
        yield [pairing.clubs for pairing in form.pair(stage.seeded, [blank] * date, table)]


def test_each_pair_meets_once_in_the_fewest_dates():
    for entrants in [*SIZES, 1024] if SWEEP else SIZES:
        met, dates = set(), 0
        for date in fixtures(entrants, legs=1):
            assert 2 * len(date) == len(set().union(*date)) == entrants - entrants % 2
            met.update([f"{home} {away}" if home < away else f"{away} {home}" for home, away in date])
            dates += 1
        assert len(met) == entrants * (entrants - 1) // 2
        assert dates == (entrants if entrants % 2 else entrants - 1)


@pytest.mark.parametrize("entrants", range(2, 25))
def test_the_second_leg_swaps_home_and_away(entrants):
    dates = list(fixtures(entrants, legs=2))
    half = len(dates) // 2
    assert dates[half:] == [[clubs[::-1] for clubs in date] for date in dates[:half]]
    assert sorted(chain(*dates)) == sorted(permutations(map(str, range(1, entrants + 1)), 2))


def venues(entrants, legs):
    lines = dict.fromkeys(map(str, range(1, entrants + 1)), "")
    for date in fixtures(entrants, legs):
        for home, away in date:
            lines[home] += "H"
            lines[away] += "A"
    return lines.values()


@pytest.mark.parametrize("entrants", range(2, 25))
def test_home_and_away_alternate_as_far_as_they_can(entrants):
    lines = venues(entrants, legs=1)
    assert all(abs(line.count("H") - line.count("A")) <= 1 for line in lines)
    # Only two clubs of an even field can alternate throughout: two with one pattern would never meet.
    breaks = sum(line.count("HH") + line.count("AA") for line in lines)
    assert breaks == (0 if entrants % 2 else entrants - 2)


@pytest.mark.parametrize("entrants", range(5, 25))
def test_nobody_is_at_home_or_away_three_times_running(entrants):
    assert not any("HHH" in line or "AAA" in line for line in venues(entrants, legs=3))


def test_a_disbanded_club_leaves_the_other_fixtures_as_they_were():
    whole = Stage(format_named("round-robin"), 6).play()
    stage = Stage(format_named("round-robin"), 6)
    stage.play_date()
    stage.left.remove("2")
    stage.play()
    for date, planned in zip(stage.past[1:], whole.past[1:], strict=True):
        assert list(date.matches) == [match for match in planned.matches if "2" not in match.clubs]
