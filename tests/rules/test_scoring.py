"""From what is reported of one battlefield to places, points and tallies."""

from decimal import Decimal

import pytest

from domain.league import scoring
from domain.league.fixture import Fixture
from domain.league.pairing import Pairing
from domain.league.rulebook import Scoring, Stage
from domain.league.scoring import BadResult, Report
from domain.league.tally import Tally, as_drawn, meetings_in
from tests.rules.given import at, island_with_a_round

LEAGUE = Stage(id="s", format="round-robin")
CUP = Stage(id="s", format="single-elimination")
LEG = Stage(id="s", format="single-elimination", legs=2)
RACE = Stage(id="s")
FOOTBALL = Scoring()
HOCKEY = Scoring(extra_time_win=2, extra_time_loss=1, shoot_out_win=2, shoot_out_loss=1)
SHARING = Scoring(places=(10, 6, 4, 1), share_places=True)


def match(stage, h, a, penalties=(None, None), pay=FOOTBALL, **facts):
    sides = zip("ha", (h, a), penalties, strict=True)
    reports = {club: Report(Decimal(made), penalties=kicks, **facts) for club, made, kicks in sides}
    return scoring.score("ha", reports, stage, pay)


def race(pay=SHARING, **scores):
    return scoring.score(list(scores), {c: Report(Decimal(s)) for c, s in scores.items()}, RACE, pay)


def brief(lines):
    return [(line.club, line.place, line.points) for line in lines]


def counted(lines):
    tallies = {club: Tally(club, "i") for club in "ha"}
    for line in lines:
        tallies[line.club].count(line, as_drawn(lines, "ha"), True)
    return tallies["h"], tallies["a"]


def without(club, lines, stage, pay):
    fixture = Fixture("f")
    clubs = tuple(line.club for line in lines)
    fixture.set_up(1, "i", island_with_a_round()[1], stage, Pairing("", clubs), at(3))
    fixture.report(lines, "reported", at(6))
    return scoring.without(club, fixture, stage, pay)


def test_a_shoot_out_decides_who_goes_on_and_leaves_the_match_drawn():
    lines = match(CUP, 1, 1, (2, 4))
    assert brief(lines) == [("a", 1, 1), ("h", 2, 1)]
    for tally in counted(lines):
        assert (tally.wins, tally.draws, tally.losses, tally.score, tally.against) == (0, 1, 0, 1, 1)
    assert [(m.points, m.score) for m in meetings_in(lines, 1)] == [(1, 1), (1, 1)]


def test_the_places_of_a_leg_go_by_its_own_score():
    lines = match(LEG, 2, 1, (3, 5), HOCKEY)
    assert (brief(lines), [line.penalties for line in lines]) == ([("h", 1, 3), ("a", 2, 0)], [3, 5])
    assert [(t.wins, t.draws, t.losses) for t in counted(lines)] == [(1, 0, 0), (0, 0, 1)]
    assert brief(match(LEG, 0, 0, (3, 5), HOCKEY)) == [("h", 1, 1), ("a", 1, 1)]


def test_three_two_one_nought():
    assert brief(match(LEAGUE, 3, 2, pay=HOCKEY)) == [("h", 1, 3), ("a", 2, 0)]
    assert brief(match(LEAGUE, 3, 2, pay=HOCKEY, extra_time=True)) == [("h", 1, 2), ("a", 2, 1)]
    assert brief(match(LEAGUE, 2, 2, (0, 1), HOCKEY, extra_time=True)) == [("h", 1, 1), ("a", 1, 2)]
    assert brief(match(LEAGUE, 3, 2, extra_time=True)) == [("h", 1, 3), ("a", 2, 0)]


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        ((1, 1), "needs a winner"),
        ((1, 1, (4, 4)), "cannot end 4–4"),
        ((1, 1, (4, None)), "both sides"),
        ((5, 3, (4, 2)), "leave its goals out"),
    ],
)
def test_a_knockout_match_that_cannot_have_happened_is_refused(result, cause):
    with pytest.raises(BadResult, match=cause):
        match(CUP, *result)


@pytest.mark.parametrize(
    ("games", "ends"),
    [(1, "10"), (2, "20 11"), (3, "20 21"), (4, "30 31 22"), (5, "30 31 32")],
)
def test_a_best_of_takes_only_the_scores_that_it_can_produce(games, ends):
    stage, taken = LEAGUE.model_copy(update={"best_of": games}), set()
    for won, lost in ((a, b) for a in range(8) for b in range(a + 1)):
        try:
            assert match(stage, lost, won)
            taken.add(f"{won}{lost}")
        except BadResult as refusal:
            assert f"best of {games} cannot end {won}–{lost}" in str(refusal)
    assert taken == set(ends.split())


@pytest.mark.parametrize("stage", [LEAGUE, CUP])
@pytest.mark.parametrize("result", [(3, 2), (2, 2, (5, 4))])
@pytest.mark.parametrize(("out", "left"), ["ha", "ah"])
def test_against_a_disqualified_club_a_match_is_won_outright(stage, result, out, left):
    played = match(stage, *result, pay=HOCKEY, extra_time=True, fair_play=Decimal(-2))
    lines = without(out, played, stage, HOCKEY)
    assert brief(lines) == [(left, 1, 3), (out, None, 0)]
    assert [(line.penalties, line.fair_play) for line in lines] == [(None, -2)] * 2


def test_only_the_away_side_adds_to_its_away_score():
    assert [tally.away_score for tally in counted(match(LEAGUE, 1, 3))] == [0, 3]
    assert [tally.away_score for tally in counted(match(LEAGUE, 3, 1))] == [0, 1]


def test_equal_scores_share_a_place_and_the_mean_of_its_points():
    assert brief(race(a=9, b=7, c=7, d=1)) == [("a", 1, 10), ("b", 2, 5), ("c", 2, 5), ("d", 4, 1)]
    assert brief(race(a=9, b=8, c=7, d=1, e=1))[3:] == [("d", 4, 0.5), ("e", 4, 0.5)]
    assert brief(race(Scoring(places=(10, 6)), a=7, b=7)) == [("a", 1, 10), ("b", 2, 6)]


def test_shared_places_stay_shared_when_a_club_is_disqualified():
    lines = race(a=9, b=7, c=7, d=1)
    assert brief(without("a", lines, RACE, SHARING))[:3] == [("b", 1, 8), ("c", 1, 8), ("d", 3, 4)]
    assert brief(without("b", lines, RACE, SHARING))[:3] == [("a", 1, 10), ("c", 2, 6), ("d", 3, 4)]


def test_stated_places_skip_those_that_a_shared_one_takes():
    with pytest.raises(BadResult, match="'c' has place 3"):
        scoring.score(
            "abc", {"a": Report(place=1), "b": Report(place=1), "c": Report(place=2)}, RACE, SHARING
        )
