from decimal import Decimal

import pytest

import season
from season import FigureInput, MemberInput, ResultInput
from tests.league.builders import by_id, ids, make, play, rules, table, to_week

FIELD = "S7-bronze-weekly-1-001"
A, B, C = ids("bronze", 3)


@pytest.fixture
def league(tmp_path):
    league = make(tmp_path, bronze=3, grey=1)
    league.import_members([MemberInput(A, "a1"), MemberInput(A, "a2"), MemberInput(B, "b1")])
    to_week(league, 1, "starts")
    return league


def sheet(*lines):
    return season.Upload("week1.csv", "\n".join(["battlefield,club,score,place,status", *lines]).encode())


def lines(league):
    return [(row.club, row.place, row.score, row.points) for row in league.results(battlefield=FIELD)]


def test_the_higher_score_wins_equal_scores_go_by_seed_and_place_p_earns_21_minus_p(league):
    league.import_results([ResultInput(FIELD, C, 7), ResultInput(FIELD, B, 7), ResultInput(FIELD, A, 0.5)])
    assert lines(league) == [(B, 1, 7, 20), (C, 2, 7, 19), (A, 3, Decimal("0.5"), 18)]


def test_a_result_may_state_its_places_and_a_no_show_has_no_place_score_or_points(league):
    league.import_results(sheet(f"{FIELD},{A},9,,no-show", f"{FIELD},{B},9,2,", f"{FIELD},{C},1,1,"))
    assert lines(league) == [(C, 1, 1, 20), (B, 2, 9, 19), (A, None, None, 0)]


@pytest.mark.parametrize(
    ("third", "message"),
    [
        (f"{FIELD},bronze03,1,,", "line 4: there is no club 'bronze03' .did you mean 'bronze003'"),
        (f"{FIELD},grey001,1,,", "line 4: 'grey001' was not drawn in"),
        (f"{FIELD},{A},1,,", "line 4: 'bronze001' is in .* twice"),
        (f"S7-bronze-weekly-1-01,{C},1,,", "line 4: there is no battlefield .*did you mean"),
        ("", "line 2: .*leaves out 'bronze003'"),
        (f"{FIELD},{C},,,", "'bronze003' has no score"),
        (f"{FIELD},{C},NaN,,", "line 4: .*NaN"),
        (f"{FIELD},{C},inf,,", "line 4: .*inf"),
        (f"{FIELD},{C},1e20,,", "line 4: .*too large"),
        (f"{FIELD},{C},1,1,", "places must be 1 to 3.*'bronze001' has none"),
        (f"{FIELD},{C},1,1,no-show", "line 4: .*both a place and the status"),
    ],
)
def test_a_bad_result_names_file_line_and_cause_and_changes_nothing(league, third, message):
    events = league.about().events
    with pytest.raises(season.BadInput, match=message) as refused:
        league.import_results(sheet(f"{FIELD},{A},3,,", f"{FIELD},{B},2,,", third))
    assert all(problem.where.startswith("week1.csv, line ") for problem in refused.value.problems)
    assert league.about().events == events


def test_one_bad_battlefield_keeps_the_good_ones_out_too(tmp_path):
    league = make(tmp_path, bronze=2, moon=2)
    to_week(league, 1)
    good, bad = (by_id(fixture) for fixture in league.fixtures())
    with pytest.raises(season.Refusal, match="leaves out"):
        league.import_results(good + bad[:1])
    assert league.results() == []
    assert league.import_results(good + bad).changed == 2


def test_a_result_is_not_taken_before_its_battle(tmp_path):
    league = make(tmp_path, bronze=3)
    league.advance("2027-03-06T19:59:59")
    with pytest.raises(season.Refusal, match="before its battle starts, at 2027-03-06T20:00"):
        league.import_results(by_id(league.fixture(FIELD)))


def test_the_same_result_again_changes_nothing_and_a_different_one_is_refused(league):
    league.import_results(sheet(f"{FIELD},{A},3,,", f"{FIELD},{B},2,,", f"{FIELD},{C},1,,"))
    assert (
        league.import_results(sheet(f"{FIELD},{C},1.0,,", f"{FIELD},{A},3,,", f"{FIELD},{B},2,,")).changed
        == 0
    )
    with pytest.raises(season.BadInput, match=r"line 2: .*already has a different result.*season amend"):
        league.import_results(sheet(f"{FIELD},{A},3,,", f"{FIELD},{B},2,,", f"{FIELD},{C},4,,"))


def test_a_battlefield_left_blank_on_the_sheet_stays_open(league):
    outcome = league.import_results(ResultInput(row.battlefield, row.club) for row in league.result_sheet())
    assert (outcome.changed, outcome.notes) == (0, ("1 battlefield left blank",))


def test_members_figures_give_personal_rankings_and_their_rewards_even_after_settling(league):
    play(league, 1)
    figures = [FigureInput(FIELD, "a1", kills=1, deaths=3), FigureInput(FIELD, "b1", kills=2, sieges=5)]
    league.import_figures(figures)
    assert league.import_figures(figures).changed == 0
    assert [(r.rank, r.member, r.club, r.score) for r in league.rankings(FIELD)] == [
        (1, "b1", B, 25),
        (2, "a1", A, 13),
    ]
    assert [(r.member, r.amount) for r in league.rewards() if r.item == "medal"] == [("b1", 6), ("a1", 2)]
    with pytest.raises(season.Refusal, match="not on a locked roster"):
        league.import_figures([FigureInput(FIELD, "nobody")])
    with pytest.raises(season.Refusal, match="--reason"):
        league.import_figures(figures[:1])
    league.import_figures(figures[:1], reason="b1 cheated", dry_run=True)
    assert len(league.rankings(FIELD)) == 2
    league.import_figures(figures[:1], reason="b1 cheated")
    assert sum(r.amount for r in league.rewards(club=B) if r.item == "medal") == 0
    league.void(FIELD, reason="outage")
    assert league.rankings(FIELD) == []


def test_the_table_goes_by_points_score_countback_and_seed_and_says_which(tmp_path):
    league = make(tmp_path, bronze=5)
    a, b, c, d, e = ids("bronze", 5)
    # Every club's places add up to 6, so all have 36 points.
    weeks = {1: {e: (1, 1), d: (2, 1), c: (3, 9), b: (4, 1), a: (5, 1)}}
    weeks[2] = {club: (6 - place, 0) for club, (place, _) in weeks[1].items()}
    play(
        league,
        1,
        2,
        result=lambda f: [ResultInput(f.battlefield, k, s, p) for k, (p, s) in weeks[f.week].items()],
    )
    assert [(row.club, row.points, row.behind_on) for row in league.standings()] == [
        (c, 36, None),
        (a, 36, "score"),
        (e, 36, "seed"),
        (b, 36, "countback"),
        (d, 36, "seed"),
    ]
    assert league.standings(offset=3, limit=1) == league.standings()[3:4]
    assert league.standings(around=e, limit=3) == league.standings()[1:4]


def test_points_are_exact(tmp_path):
    league = make(tmp_path, options={"rules": rules(tenths=("places = [20,", "places = [0.1,"))}, bronze=1)
    to_week(league, 3)
    assert str(league.standings()[0].points) == "0.3"


def test_clubs_without_a_seed_follow_by_id_in_code_point_order(tmp_path):
    league = make(tmp_path)
    league.import_clubs(season.ClubInput(club) for club in ["é", "a", "Z", "10", "9", "海", "𠀀", "ｚ"])
    assert table(league) == ["10", "9", "Z", "a", "é", "海", "ｚ", "𠀀"]


def test_the_table_as_of_a_time_is_the_table_after_the_last_event_at_or_before_it(league):
    play(league, 1, 2)

    def points(when):
        return [row.points for row in league.standings(island="bronze", as_of=when)]

    assert points("2027-03-06T20:59:59") == [0, 0, 0]
    assert points("2027-03-06T21:00") == points("2027-03-13T12:59Z") == [20, 19, 18]
    assert points("2027-03-13T13:00Z") == [40, 38, 36]
    assert points("2020-01-01") == []
