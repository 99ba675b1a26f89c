"""Ratings follow the results that count, and draws and seeds can go by them or by power."""

from random import Random

import pytest
from openskill.models import BradleyTerryFull

import season
from domain.league import ratings
from season import MatchInput, MemberInput, ResultInput
from season.odds import reading, strengths
from tests.league.builders import BEFORE, MONTH, by_id, ids, in_order, make, play, table, to_week

C = ids("sea", 8)


def book(draw="rating", top="", size=4):
    text = f"""
name = "rated"
{top}
[calendar]
[calendar.times]
locks = "Friday 22:00"
draw = "00:00"
starts = "20:00"
ends = "21:00"
[scoring]
places = [4, 3, 2, 1]
[[islands]]
id = "sea"
[[islands.stages]]
id = "day"
weeks = [1, 2, 3, 4]
enter = "all"
size = {size}
draw = "{draw}"
"""
    return season.Upload("rated.toml", text.encode())


def sea(where, *args, clubs=8, months=1, **keys):
    return make(where, sea=clubs, months=months, options={"rules": book(*args, **keys)})


def fields(league, week):
    return [sorted(fixture.clubs) for fixture in league.fixtures(week=week)]


def rated(league):
    return {row.club: (row.rating, row.uncertainty, row.contests) for row in league.ratings()}


def by_openskill(league):
    """Every result that the league lists, given to the library in the order of the calendar."""
    model, contests = BradleyTerryFull(tau=0.4), {}
    for row in sorted(league.results(), key=lambda row: (row.season, row.week)):
        contests.setdefault(row.battlefield, {}).update({row.club: row.place} if row.place else {})
    known = {row.club: [model.rating(), 0] for row in league.clubs()}
    for places in (places for places in contests.values() if len(places) > 1):
        after = model.rate([[known[club][0]] for club in places], ranks=list(places.values()))
        known |= {club: [new, known[club][1] + 1] for club, (new,) in zip(places, after, strict=True)}
    return {club: pytest.approx((one.mu, one.sigma, n), abs=2e-3) for club, (one, n) in known.items()}


@pytest.mark.parametrize("top", ["", "keep_ratings = true"])
def test_ratings_follow_every_kind_of_correction(location, top):
    dice = Random(1)

    def anyhow(fixture):
        return in_order(fixture.battlefield, dice.sample(fixture.clubs, len(fixture.clubs)))

    with sea(location, "random", top, clubs=12, months=2) as league:
        assert set(rated(league).values()) == {(25, 8.3333, 0)}
        play(league, 1, 2, 3, 4, 1, result=anyhow)
        first, second, third = (league.fixtures(season=1, week=week)[0] for week in (1, 2, 3))
        terms = {"reason": "checked", "published": "keep"}
        for correct in (
            lambda: league.amend(anyhow(first), **terms),
            lambda: league.void(second.battlefield, **terms),
            lambda: league.disqualify(third.clubs[0], season=1, **terms),
            lambda: league.refight(first.battlefield, to="2027-04-05T20:00", **terms),
            lambda: (league.advance("2027-04-05T22:00"), league.import_results(anyhow(first))),
        ):
            before = rated(league)
            correct()
            assert before != rated(league) == by_openskill(league)
        assert league.check_replay() == []


def test_a_rulebook_that_begins_to_keep_ratings_starts_from_all_earlier_results(location):
    with sea(location, "random") as league:
        play(league, 1, 2)
        league.use_rules(book(), reason="closer fights")
        play(league, 3)
        assert rated(league) == by_openskill(league)
        assert league.check_replay() == []


def test_a_no_show_leaves_a_rating_alone_and_a_drawn_match_between_equals_only_makes_it_surer(tmp_path):
    with sea(tmp_path, clubs=3) as league:
        absent = [(C[0], 2, None, None), (C[1], 1, None, None), (C[2], None, None, "no-show")]
        play(league, 1, result=lambda fixture: [ResultInput(fixture.battlefield, *line) for line in absent])
        assert [(row.club, row.contests) for row in league.ratings()] == [(C[0], 1), (C[2], 0), (C[1], 1)]
        assert [row.rank for row in league.ratings(club=C[1])] == [3]
        assert [row.club for row in league.ratings(island="sea", offset=1, limit=1)] == [C[2]]
    level = ratings.rate({}, {"a": 1, "b": 1})
    assert level["a"] == level["b"]
    assert level["a"].rating == 25 and level["a"].uncertainty < ratings.UNRATED.uncertainty


def test_in_a_large_contest_of_equals_no_better_place_earns_less():
    after = ratings.rate({}, {club: place for place, club in enumerate(ids("c", 300), 1)})
    gains = [after[club].rating for club in ids("c", 300)]
    assert gains == sorted(gains, reverse=True)
    assert gains[149] > 25 > gains[150]


def test_a_draw_by_rating_puts_the_upper_halves_together(location):
    with sea(location) as league:
        play(league, 1)
        to_week(league, 2, "draw")
        one, other = fields(league, 1)
        assert fields(league, 2) == [sorted(one[:2] + other[:2]), sorted(one[2:] + other[2:])]


def test_a_correction_asks_about_a_draw_by_rating_and_can_redo_it(location):
    with sea(location) as league:
        play(league, 1)
        to_week(league, 2, "draw")
        one, other = fields(league, 1)
        turned = in_order(league.fixtures(week=1)[0].battlefield, one[::-1])
        with pytest.raises(season.AlreadyPublished) as refused:
            league.amend(turned, reason="upside down")
        assert sorted(change.club for change in refused.value.published) == one
        league.amend(turned, reason="upside down", published="redo")
        assert fields(league, 2) == [sorted(one[2:] + other[:2]), sorted(one[:2] + other[2:])]
        assert league.check_replay() == []


def test_a_draw_by_power_goes_by_the_locked_rosters(location):
    with sea(location, "power") as league:
        league.import_members(MemberInput(club, f"{club}-a", None, n) for n, club in enumerate(C))
        league.import_members([MemberInput(C[0], "second", None, 100)])
        to_week(league, 1, "locks")
        league.import_members([MemberInput(C[1], "late", None, 1000)])
        to_week(league, 1, "draw")
        assert fields(league, 1) == [[C[0], *C[5:]], C[1:5]]


def test_only_the_first_season_is_seeded_by_power(location):
    with sea(location, "snake", 'first_seeding = "power"', size=8, months=0) as league:
        league.import_members(MemberInput(club, f"{club}-a", None, n) for n, club in enumerate(C))
        league.schedule(MONTH, months=2)
        assert table(league) == C[::-1]
        play(league, 1, 2, 3, 4, result=by_id)
        assert table(league, season=2) == C


def test_the_first_season_after_a_history_is_seeded_by_rating(tmp_path):
    text = 'first_seeding = "rating"\n' + season.rulebook_text("football")
    rules = season.Upload("rules.toml", text.encode())
    with season.create(tmp_path / "league.db", rules=rules, manual_clock=BEFORE) as league:
        league.import_history([MatchInput("c", "b", 1, 0), MatchInput("b", "a", 1, 0)])
        league.adjust("c", -9, reason="debts")
        league.schedule("2028-03")
        assert table(league, season=1) == ["b", "a", "c"]
        assert table(league, season=2) == ["c", "b", "a"]


def test_given_seeds_outrank_power(tmp_path):
    with sea(tmp_path, "snake", 'first_seeding = "power"', clubs=3, months=0) as league:
        league.import_members(MemberInput(club, f"{club}-a", None, n) for n, club in enumerate(C[:3]))
        league.import_clubs([season.ClubInput(C[0], seed=1)])
        league.schedule(MONTH)
        assert table(league) == [C[0], C[2], C[1]]


def test_where_like_has_met_like_the_odds_go_by_ratings_and_not_by_the_last_table(tmp_path):
    with sea(tmp_path, months=2) as league:
        play(league, 1, 2, 3, 4)
        assert table(league, season=1) != [row.club for row in league.ratings()]
        ((_, position, background, *_),) = league._handle.read(reading.open_season, None)
        believed = dict(zip(position.clubs, strengths.estimate(position, background).strength, strict=True))
        assert sorted(believed, key=believed.get, reverse=True) == [row.club for row in league.ratings()]


def test_results_count_by_their_week_in_whatever_order_they_arrive(location):
    rules = season.Upload("rules.toml", f"keep_ratings = true\n{season.rulebook_text('football')}".encode())
    with make(location, league=4, options={"rules": rules}) as league:
        to_week(league, 6)
        dice = Random(1)
        for match in dice.sample(league.fixtures(), 12):
            league.import_results(ResultInput(match.battlefield, c, dice.randrange(3)) for c in match.clubs)
        assert rated(league) == by_openskill(league)
        assert league.check_replay() == []
