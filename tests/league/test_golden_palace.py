import pytest

import season
from season import ResultInput
from tests.league.builders import by_id, entrants, ids, make, play, play_season, table, to_week


@pytest.mark.parametrize(
    ("count", "winners", "losers", "final"),
    [
        (80, [80, 40, 20], [40, 40, 30], 20),
        (40, [40, 20, 10], [20, 20, 15], 10),
        (20, [20, 10, 5], [10, 10, 7], 6),
        (2, [2, 1, 1], [1, 1, 1], 2),
        (1, [1, 1, 1], [0, 0, 0], 1),
        (0, [0, 0, 0], [0, 0, 0], 0),
        (200, [200, 100, 50], [100, 100, 90], 20),
    ],
)
def test_the_sizes_are_those_in_the_rules(tmp_path, count, winners, losers, final):
    league = make(tmp_path, golden=count)
    play_season(league)
    assert [len(entrants(league, "winners", week)) for week in (1, 2, 3)] == winners
    assert [len(entrants(league, "losers", week)) for week in (2, 3, 4)] == losers
    assert [len(f.clubs) for f in league.fixtures(week=5)] == ([final] if final else [])
    assert [(move.club, move.to) for move in league.moves()][:1] == [("golden001", "blue")][:count]
    assert {row.points for row in league.standings()} <= {0}


def test_a_club_gets_its_rank_when_it_is_out_and_those_still_in_stand_first_by_seed(tmp_path):
    league, g = make(tmp_path, golden=8), ids("golden", 8)

    def backwards(fixture):
        return [ResultInput(fixture.battlefield, club, int(club[-1])) for club in fixture.clubs]

    play(league, 1, 2, result=backwards)
    assert table(league) == [*g[2:], g[1], g[0]]
    play(league, 3, 4, 5, result=backwards)
    assert table(league) == g[::-1]
    assert [(row.club, row.next) for row in league.bracket() if row.week == 5] == [
        (g[7], "champion"),
        (g[6], "out"),
    ]


def test_not_showing_is_one_defeat_and_comes_last_in_its_round(tmp_path):
    league, g = make(tmp_path, golden=8), ids("golden", 8)

    def first_is_absent(fixture):
        return [
            ResultInput(r.battlefield, r.club, status="no-show") if r.club == g[0] else r
            for r in by_id(fixture)
        ]

    play(league, 1, 2, result=first_is_absent)
    assert entrants(league, "losers", 2) == [g[0], *g[5:]]
    assert table(league)[-2:] == [g[7], g[0]]


def test_a_club_that_disbands_while_still_in_goes_out_behind_that_round(tmp_path):
    league, g = make(tmp_path, golden=4), ids("golden", 4)
    play(league, 1, 2)
    league.disband(g[0])
    play_season(league)
    assert table(league)[-2:] == [g[0], g[3]]


def test_its_battlefields_cannot_be_void(tmp_path):
    league = make(tmp_path, golden=2)
    to_week(league, 1)
    with pytest.raises(season.Refusal, match=r"give it a result .*, or a new date"):
        league.void("S7-golden-winners-1-001", reason="outage")


def test_the_champion_is_told_that_it_won_while_other_islands_finish(tmp_path):
    league = make(tmp_path, golden=2, bronze=2)
    play(league, 1, 2, 3, 4)
    to_week(league, 5)
    league.import_results(by_id(league.fixture("S7-golden-final-5-001")))
    assert "it won S7-golden-final-5" in league.status("golden001").reason
    assert "it went out in S7-golden-final-5" in league.status("golden002").reason
