from collections import Counter

import pytest

import season
from season import MemberInput
from tests.league.builders import by_id, entrants, ids, in_order, make, play, play_season, table, to_week


def net(league, **which):
    """What the ledger comes to. No key comes twice, and a reversal takes back exactly one earlier grant."""
    totals, standing, rows = Counter(), {}, league.rewards(**which)
    for row in rows:
        if row.reverses:
            assert standing.pop(row.reverses) == -row.amount
        else:
            standing[row.key] = row.amount
        totals[row.source, row.club, row.member, row.item] += row.amount
    assert len({row.key for row in rows}) == len(rows)
    assert league.check_replay() == []
    return {key: amount for key, amount in totals.items() if amount}


def coins(league, source):
    return {club: n for (of, club, _, item), n in net(league).items() if of == source and item == "salt-coin"}


def swapped(fixture, a, b):
    order = sorted(fixture.clubs)
    order[a - 1], order[b - 1] = order[b - 1], order[a - 1]
    return in_order(fixture.battlefield, order)


class TestAfterTheNextDraw:
    G = ids("grey", 10)

    @pytest.fixture
    def league(self, tmp_path):
        league = make(tmp_path, grey=10)
        league.import_members(MemberInput(club, f"{club}-a") for club in self.G)
        play(league, 1)
        league.advance("2027-03-13T10:00")
        return league

    def amend(self, league, **terms):
        return league.amend(swapped(league.fixture("S7-grey-weekly-1-001"), 4, 5), reason="misread", **terms)

    def test_it_lists_what_would_differ_and_stops(self, league):
        events = league.about().events
        with pytest.raises(season.AlreadyPublished) as refused:
            self.amend(league)
        assert [(c.club, c.after) for c in refused.value.published] == [
            ("grey004", "no further"),
            ("grey005", "on to S7-grey-advancement-2"),
        ]
        for published in (None, "keep", "redo"):
            assert self.amend(league, dry_run=True, published=published).published == refused.value.published
        assert league.about().events == events

    def test_keep_changes_the_table_and_the_rewards_only(self, league):
        self.amend(league, published="keep")
        assert table(league)[3:5] == ["grey005", "grey004"]
        assert table(league, as_of="2027-03-13T09:59")[3:5] == ["grey004", "grey005"]
        assert entrants(league, "advancement", 2) == self.G[:4]
        assert [coins(league, "S7-grey-weekly-1")[club] for club in self.G[3:5]] == [20, 60]
        assert {member for (_, _, member, _) in net(league) if member} == {
            f"grey00{n}-a" for n in (1, 2, 3, 5)
        }

    def test_what_was_kept_is_not_asked_again(self, league):
        self.amend(league, published="keep")
        order = [*self.G[:3], "grey005", "grey004", *self.G[:4:-1]]
        assert league.amend(in_order("S7-grey-weekly-1-001", order), reason="again").published == ()

    def test_what_was_kept_can_be_redone_by_undoing_the_correction_first(self, league):
        self.amend(league, published="keep")
        assert "nothing is redone" in self.amend(league, published="redo").notes[0]
        league.amend(by_id(league.fixture("S7-grey-weekly-1-001")), reason="undo")
        self.amend(league, published="redo")
        assert entrants(league, "advancement", 2) == [*self.G[:3], "grey005"]

    def test_redo_draws_again_under_new_ids_and_the_old_ones_refuse_results(self, league):
        old = league.fixture("S7-grey-advancement-2-001")
        league.update_club("grey004", auto_signup=False)
        league.import_members([MemberInput("grey001", "late")])
        league.import_clubs([season.ClubInput("late", auto_signup=True)])
        self.amend(league, published="redo")
        assert [(f.battlefield, sorted(f.clubs)) for f in league.fixtures(open=True)] == [
            ("S7-grey-weekly-2-r2-001", ["grey004", *self.G[5:]]),
            ("S7-grey-advancement-2-r2-001", [*self.G[:3], "grey005"]),
        ]
        assert [row.member for row in league.roster("grey001", locked_for=old.round)] == ["grey001-a"]
        to_week(league, 2)
        with pytest.raises(season.Refusal, match="replaced by a redraw"):
            league.import_results(by_id(old))
        assert table(league, as_of="2027-03-13T09:59")[3] == "grey004"
        assert coins(league, "S7-grey-weekly-1")["grey005"] == 60

    def test_redo_is_refused_once_a_battlefield_that_depends_on_it_has_a_result(self, league):
        play(league, 2)
        with pytest.raises(season.Refusal, match="has a player or a result"):
            self.amend(league, published="redo")

    def test_an_amendment_that_changes_nothing_published_needs_no_choice_and_can_be_repeated(self, league):
        first = league.fixture("S7-grey-weekly-1-001")
        assert [league.amend(swapped(first, 9, 10), reason="typo").changed for _ in range(2)] == [1, 0]
        again = league.import_results(by_id(first))
        assert (again.changed, "corrected since" in again.notes[0]) == (0, True)
        assert table(league)[-2:] == ["grey010", "grey009"]


@pytest.mark.parametrize(
    ("published", "winners", "losers"), [("keep", [1, 2], [3, 4, 5, 6]), ("redo", [1, 3], [2, 4, 5, 6])]
)
def test_in_the_middle_of_the_golden_palace(tmp_path, published, winners, losers):
    league = make(tmp_path, golden=8)
    play(league, 1, 2)
    league.advance("2027-03-20T10:00")
    league.amend(
        swapped(league.fixture("S7-golden-winners-2-001"), 2, 3), reason="protest", published=published
    )
    assert entrants(league, "winners", 3) == [f"golden00{n}" for n in winners]
    assert entrants(league, "losers", 3) == [f"golden00{n}" for n in losers]
    league.amend(swapped(league.fixture("S7-golden-losers-2-001"), 3, 4), reason="typo")
    assert table(league)[-2:] == ["golden008", "golden007"]
    assert table(league, as_of="2027-03-20T09:00")[-2:] == ["golden007", "golden008"]
    play_season(league)
    assert [row.rank for row in league.standings()] == list(range(1, 9))
    assert coins(league, "S7-golden-winners-2") == dict(
        zip(ids("golden", 4), [600, 360, 360, 360], strict=True)
    )


def test_a_changed_winner_of_the_final_takes_the_trophy(tmp_path):
    league = make(tmp_path, golden=4)
    play_season(league)
    league.amend(swapped(league.fixture("S7-golden-final-5-001"), 1, 2), reason="protest")
    assert [club for (_, club, _, item) in net(league) if item == "golden-trophy"] == ["golden002"]


class TestAfterTheClose:
    A, B, C = ids("bronze", 3)

    @pytest.fixture
    def league(self, tmp_path):
        league = make(tmp_path, months=2, bronze=3)
        play_season(league)
        league.advance("2027-04-03T10:00")
        return league

    def disqualify(self, league, **terms):
        return league.disqualify(self.B, "S7-bronze-monthly-5-001", reason="cheating", **terms)

    def test_keep_leaves_the_moves_and_their_rewards(self, league):
        with pytest.raises(season.AlreadyPublished, match="bronze002: blue -> grey"):
            self.disqualify(league)
        self.disqualify(league, published="keep")
        assert table(league, season=7) == [self.A, self.C, self.B]
        assert table(league, "blue", season=8) == [self.A, self.B]
        assert coins(league, "S7-bronze.move") == {self.A: 600, self.B: 600}
        assert coins(league, "S7-bronze-monthly-5") == {self.A: 600, self.C: 360}

    @pytest.mark.parametrize("amended", [False, True])
    def test_redo_moves_the_clubs_and_draws_the_next_season_again(self, league, amended):
        if amended:
            field = "S7-bronze-monthly-5-001"
            lines = [*in_order(field, [self.A, self.C]), season.ResultInput(field, self.B, status="no-show")]
            league.amend(lines, reason="it was not there", published="redo")
        else:
            self.disqualify(league, published="redo")
        assert {move.club: move.to for move in league.moves()} == {
            self.A: "blue",
            self.C: "blue",
            self.B: "grey",
        }
        assert {f.battlefield: f.clubs for f in league.fixtures(season=8)} == {
            "S8-grey-weekly-1-r2-001": (self.B,),
            "S8-blue-weekly-1-r2-001": (self.A, self.C),
        }
        assert coins(league, "S7-bronze.move") == {self.A: 600, self.C: 600}
        then = league.standings(season=7, as_of="2027-04-03T09:00")
        assert [(row.club, row.to) for row in then] == [(self.A, "blue"), (self.B, "blue"), (self.C, "grey")]
        assert table(league, "blue", season=8, as_of="2027-04-03T09:00") == [self.A, self.B]

    def test_redo_is_refused_once_the_next_season_is_played(self, league):
        play(league, 1)
        with pytest.raises(season.Refusal, match="S8-blue-weekly-1-001, which depends on it"):
            self.disqualify(league, published="redo")

    def test_a_deduction_can_redo_the_moves_though_the_monthly_was_played(self, league):
        league.adjust(self.A, -100, reason="unpaid fees", season=7, published="redo")
        assert table(league, "grey", season=8) == [self.A]
        assert [club for (_, club, _, item) in net(league) if item == "bronze-trophy"] == [self.B]


def test_redo_unplayed_keeps_what_was_played_and_redoes_the_rest(tmp_path):
    league = make(tmp_path, bronze=22)
    play_season(league)
    best = table(league)[0]
    with pytest.raises(season.Refusal, match="--redo-unplayed"):
        league.disqualify(best, reason="cheating", published="redo")
    done = league.disqualify(best, reason="cheating", published="redo-unplayed")
    assert "stays as published" in done.notes[0]
    assert (league.club(best).island, sum(move.to == "blue" for move in league.moves())) == ("grey", 14)
    assert best not in {club for (_, club, _, _) in net(league)}


def test_a_void_battlefield_counts_for_nobody_and_can_be_given_a_result_after_all(tmp_path):
    league = make(tmp_path, bronze=2)
    play(league, 1)
    (fixture,), before = league.fixtures(), net(league)
    assert [league.void(fixture.battlefield, reason="outage").changed for _ in range(2)] == [1, 0]
    assert ([(r.points, r.played) for r in league.standings()], league.results(), net(league)) == (
        [(0, 0)] * 2,
        [],
        {},
    )
    league.amend(by_id(fixture), reason="the logs were found")
    assert net(league) == before


def test_voiding_an_overdue_battlefield_settles_its_round(tmp_path):
    league = make(tmp_path, grey=4)
    league.advance("2027-03-09")
    league.void("S7-grey-weekly-1-001", reason="outage")
    assert (league.health().ok, league.status("grey001").round) == (True, "S7-grey-weekly-2")


def test_an_adjustment_counts_each_time_unless_it_has_a_retry_key(tmp_path):
    league = make(tmp_path, bronze=2)
    for _ in range(2):
        league.adjust("bronze002", 0.5, reason="fair play")
    answers = [league.acting(retry_key="k1").adjust("bronze002", -3, reason="late") for _ in range(2)]
    assert answers[0] == answers[1]
    assert [(row.club, row.points) for row in league.standings()] == [("bronze001", 0), ("bronze002", -2)]
    with pytest.raises(season.Refusal, match="used for another request"):
        league.acting(retry_key="k1").adjust("bronze002", -4, reason="late")


def test_a_correction_needs_a_reason_and_records_who_made_it(tmp_path):
    league = make(tmp_path, bronze=2)
    with pytest.raises(season.Refusal, match="the reason is empty"):
        league.adjust("bronze001", 1, reason=" ")
    league.acting(actor="referee").adjust("bronze001", 1, reason="fair play")
    last = league.history(club="bronze001")[-1]
    assert (last.actor, last.text) == ("referee", "bronze001: Its points were adjusted by +1: fair play")
