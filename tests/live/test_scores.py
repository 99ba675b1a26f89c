from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from functools import partial

import pytest

import season
from season import BadInput, ClubInput, MemberInput, Refusal, ScoreInput, Upload
from tests.live.builders import MONDAY, NEXT_MONDAY, held, islands, on_high, rules, score, table


def test_100_new_players_make_four_cohorts_and_24_go_up(location, make):
    league = make("weekly-cohorts", location)
    league.submit_scores(ScoreInput(f"p{n}", n) for n in range(100))
    rows = league.standings()
    assert Counter(row.group for row in rows) == {"C1": 30, "C2": 30, "C3": 30, "C4": 10}
    rising = {row.club for row in rows if row.zone == "promotion"}
    assert rising == {f"p{n}" for n in (*range(23, 30), *range(53, 60), *range(83, 90), 97, 98, 99)}
    league.advance(NEXT_MONDAY)
    assert {row.club for row in league.moves()} == rising
    assert {club for club, island in islands(league).items() if island == "silver"} == rising
    assert league.standings(season=1) == rows
    assert league.moves(offset=20, limit=3) == league.moves()[20:23]
    assert Counter(row.item for row in league.rewards()) == {"gems": 12, "chest": 24}
    assert (league.submit_score("p99", 1).island, league.submit_score("p0", 1).season) == ("silver", 2)


@pytest.mark.parametrize(("players", "up", "down"), [(1, 1, 0), (5, 2, 0), (6, 2, 1), (13, 4, 2), (30, 7, 5)])
def test_a_cohort_that_is_not_full_rounds_up_its_top_and_down_its_bottom(make, players, up, down):
    league = make("weekly-cohorts")
    league.import_clubs(ClubInput(f"p{n}", island="gold") for n in range(40))
    league.submit_scores(ScoreInput(f"p{n}", n) for n in range(players))
    league.advance(NEXT_MONDAY)
    assert Counter(islands(league).values()) == +Counter(platinum=up, silver=down, gold=40 - up - down)


@pytest.mark.parametrize(("combine", "expected"), [("sum", "a9 b6"), ("best", "a7 b6"), ("latest", "b6 a2")])
def test_submissions_combine_as_the_stage_says(make, combine, expected):
    league = make(rules(f'combine = "{combine}"'))
    score(league, "a7 b6 a2")
    assert table(league) == expected


def test_a_submission_counts_for_no_more_than_the_cap(make):
    league = make(rules("cap = 10"))
    assert [(one.score, one.total) for one in score(league, "a99 a4")] == [(10, 10), (4, 14)]


def test_fractions_are_exact(league):
    totals = [league.submit_score("a", part).total for part in (0.1, 0.2, Decimal("0.7"), -3)]
    assert list(map(str, totals)) == ["0.1", "0.3", "1", "-2"]


def test_equal_totals_go_by_who_reached_the_total_first(league):
    answers = score(league, "a2 b5 c5 a3 b0")
    assert [(one.rank, one.zone) for one in answers] == [
        *[(1, "promotion")] * 2,
        (2, "promotion"),
        (3, None),
        (1, "promotion"),
    ]
    assert table(league) == "b5 c5 a5"


def test_a_key_counts_once_in_the_life_of_the_league(on_either):
    league = on_either
    first, again = league.submit_scores([ScoreInput("a", 5, "k"), ScoreInput("b", 9, "k")])
    assert (first.counted, again.counted, again.club, again.total) == (True, False, "a", 5)
    league.advance(NEXT_MONDAY)
    late = league.submit_score("a", 5, key="k", at=MONDAY)
    assert (late.counted, late.season, late.submission, late.to) == (False, 1, first.submission, "high")
    assert (table(league, season=2), list(islands(league))) == ("", ["a"])


def test_a_refused_row_refuses_only_itself_and_leaves_its_key_unused(league):
    league.advance(NEXT_MONDAY)
    rows = [
        ScoreInput("a", 1, "k", "2027-03-07T23:59"),
        ScoreInput(" ", 1),
        ScoreInput("b", "x"),
        ScoreInput("c", 1, "k"),
    ]
    answers = league.submit_scores(rows)
    assert [one.code for one in answers] == ["score-too-late", "bad-text", "not-an-amount", None]
    assert list(islands(league)) == ["c"]
    with pytest.raises(Refusal, match="before season 2 began"):
        league.submit_score("a", 1, at="2027-03-07T23:59")


def test_a_file_is_all_or_nothing_and_counts_once_in_a_season(league):
    with pytest.raises(BadInput, match=r"s\.csv, line 3"):
        league.import_scores(Upload("s.csv", b"player,score,at\na,1,\nb,2,2027-02-01 10:00\n"))
    assert islands(league) == {}
    file = Upload("s.csv", b"player,score\na,1\na,1\n")
    assert [league.import_scores(file).changed for _ in "12"] == [2, 0]
    league.advance(NEXT_MONDAY)
    assert (league.import_scores(file).changed, table(league)) == (2, "a2")


def test_a_members_score_counts_for_their_club_and_outlasts_their_erasure(league):
    league.import_clubs([ClubInput("g"), ClubInput("h")])
    league.import_members([MemberInput("g", "marten"), MemberInput("g", "nell")])
    rows = [
        ScoreInput(member="marten", score=2, key="marten-1"),
        ScoreInput("nell", 3),
        ScoreInput("h", 1, member="nell"),
    ]
    assert [one.code or one.total for one in league.submit_scores(rows)] == [2, 5, "unknown-member"]
    league.ban_member("nell", reason="cheat")
    assert league.submit_scores(rows[1:2])[0].code == "banned"
    league.erase_member("marten")
    assert "marten" not in repr((league.history(), league.scores()))
    assert (league.submit_score("g", 2, key="marten-1").counted, table(league)) == (False, "g5")


def test_any_cohort_as_of_any_moment(on_either):
    league = on_either
    score(league, "a1 b2 c3 d4 e5")
    league.advance("2027-03-02")
    wrong, _ = score(league, "a9 f6")
    league.advance("2027-03-03")
    league.take_back_scores(wrong.submission, reason="a bug")
    assert table(league, as_of="2027-03-01T12:00") == "d4 c3 b2 a1 e5"
    assert table(league, as_of="2027-03-02T12:00", around="b") == "a10 d4 c3 b2"
    assert table(league, group="C2") == "f6 e5"
    for as_of in (None, "2027-03-04"):
        whole = league.standings(as_of=as_of)
        assert all(league.standings(offset=n, limit=3, as_of=as_of) == whole[n : n + 3] for n in range(7))
    status = league.status("c")
    assert (status.state, status.group, status.rank, status.total, status.zone) == (
        "scoring",
        "C1",
        2,
        3,
        "promotion",
    )
    assert [(row.score, row.reason) for row in league.scores(club="a")] == [(1, None), (9, "a bug")]


def test_cohorts_may_fill_by_region(make):
    league = make(rules('draw = "region"'))
    rows = [ScoreInput(str(n), 1, region="eu" if n % 2 else "us") for n in range(9)]
    assert [one.group for one in league.submit_scores(rows)] == [*["C1", "C2"] * 4, "C3"]


def test_cohorts_may_fill_by_rating(make):
    league = make(rules('draw = "rating", rating_band = 25'))
    score(league, "a4 b3 c2 d1")
    league.advance(NEXT_MONDAY)
    # A newcomer is rated 25, and those of the bottom half have fallen below that.
    assert [one.group for one in score(league, "d1 n1 c1")] == ["C1", "C2", "C1"]
    assert [row.club for row in league.ratings()] == list("abncd")


def test_the_idle_stay_unless_the_rulebook_drops_them(make):
    league = make(rules(high='{ to = "low", idle = 2 }'))
    score(league, "a4 b3 c2 d1")
    league.advance("2027-03-15")
    assert on_high(league) == "ab"
    score(league, "a1")
    league.advance("2027-03-22")
    assert on_high(league) == "a"
    league.advance("2027-03-29")
    assert on_high(league) == "a"
    league.advance("2027-04-05")
    assert [(row.season, row.club) for row in league.moves() if row.to == "low"] == [(3, "b"), (5, "a")]
    assert [(row.season, row.club) for row in league.moves(offset=1, limit=2)] == [(1, "b"), (3, "b")]


def test_a_banned_player_is_refused_passes_on_their_place_and_is_paid_nothing(league):
    score(league, "a4 b3 c2 d1")
    league.ban_member("a", reason="cheat")
    assert [one.code or one.zone for one in score(league, "a1 c0")] == ["banned", "promotion"]
    league.advance(NEXT_MONDAY)
    assert league.unban_member("a", reason="served").changed
    league.take_back_scores(club="d", season=1, reason="a bug", published="keep")
    assert (on_high(league), held(league)) == ("bc", {"b chest": 1, "c chest": 1})


def test_a_claw_back_reverses_what_cohorts_paid_for_good(league):
    score(league, "a4 b3 c2 d1")
    league.advance(NEXT_MONDAY)
    league.ban_club("a", reason="cheat", claw_back=True, season=1)
    league.unban_club("a", reason="served")
    league.take_back_scores(club="d", season=1, reason="a bug", published="keep")
    assert held(league) == {"b chest": 1}


def test_a_members_claw_back_outlasts_a_ban_that_ends_before_the_close(make):
    text = rules().data.replace(b'ranks = "1",', b'ranks = "1", to = "members",')
    league = make(Upload("small.toml", text))
    score(league, "a4")
    league.import_members([MemberInput("a", "marten"), MemberInput("a", "nell")])
    league.ban_member("nell", reason="cheat", claw_back=True, until="2027-03-02")
    league.advance(NEXT_MONDAY)
    assert held(league) == {"marten gems": 10, "a chest": 1}


def test_a_key_that_looks_like_an_id_finds_its_own_score(league):
    league.submit_scores([ScoreInput("a", 1), ScoreInput("b", 2, "S1-1")])
    assert [row.submission for row in league.scores(key="S1-1")] == ["S1-2"]


def test_a_player_is_a_club_to_every_other_command(on_either):
    league = on_either
    score(league, "a4 b3 c2 d1")
    league.update_club("a", name="Anne")
    league.disband("b")
    assert score(league, "b1")[0].code == "disbanded"
    league.place_club("d", "high", reason="support")
    assert (table(league), score(league, "d2")[0].island) == ("a4 b3 c2", "high")
    league.advance(NEXT_MONDAY)
    assert on_high(league) == "acd"
    league.place_club("Anne", "low", reason="asked")
    league.restore_club("b", reason="came back")
    assert league.import_clubs([ClubInput("c")]).changed == 0
    assert on_high(league) == "cd"
    assert [row.type for row in league.history(club="a")] == [
        *("clubs.registered", "scores.taken", "club.updated", "cohort.finished"),
        *("rewards.granted", "rewards.granted", "club.reassigned"),
    ]


def test_a_preview_of_taking_back_is_what_then_happens(league):
    score(league, "a4 b3 c2 d1")
    preview = league.take_back_scores("S1-1", reason="a bug", dry_run=True)
    assert (table(league), [change.club for change in preview.table]) == ("a4 b3 c2 d1", list("bcda"))
    assert league.take_back_scores("S1-1", reason="a bug", version=preview.version) == preview
    assert (table(league), league.take_back_scores("S1-1", reason="again").changed) == ("b3 c2 d1", 0)
    assert score(league, "a9")[0].group == "C1"


@pytest.mark.parametrize(("choice", "up"), [("keep", "ab"), ("redo", "bc")])
def test_after_the_close_rewards_by_rank_follow_and_moves_are_kept_or_redone(on_either, choice, up):
    league = on_either
    score(league, "a4 b3 c2 d1")
    league.advance("2027-03-09")
    with pytest.raises(season.AlreadyPublished) as asked:
        league.take_back_scores(club="a", season=1, reason="cheat")
    assert [(change.club, change.after) for change in asked.value.published] == [("a", "low"), ("c", "high")]
    league.take_back_scores(club="a", season=1, reason="cheat", published=choice)
    assert (on_high(league), sorted(row.club for row in league.moves())) == (up, list(up))
    assert held(league) == {"b gems": 10} | {f"{club} chest": 1 for club in up}
    assert [row.club for row in league.standings(as_of="2027-03-08T12:00") if row.to] == ["a", "b"]


def test_a_move_is_not_redone_for_a_player_who_has_scored_since(league):
    score(league, "a4 b3 c2 d1")
    league.advance(NEXT_MONDAY)
    score(league, "a1")
    with pytest.raises(Refusal, match="a has scored in season 2"):
        league.take_back_scores("S1-1", reason="cheat", published="redo")
    league.take_back_scores("S1-1", reason="cheat", published="redo-unplayed")
    assert on_high(league) == "abc"


def test_threads_share_events_and_each_gets_its_own_answer(league):
    def send(n):
        try:
            return league.submit_score("a", "x" if n % 10 == 9 else 1, key=str(n)).total
        except Refusal:
            return 0

    with ThreadPoolExecutor(16) as threads:
        assert sorted(threads.map(send, range(200))) == [*[0] * 20, *range(1, 181)]
    assert len(league.history(types=["scores"])) < 180


def test_zones_pass_over_the_gone_also_where_they_outnumber_the_cohort(league):
    league.import_clubs(ClubInput(f"x{n}") for n in range(12))
    league.disband(*(f"x{n}" for n in range(12)))
    score(league, "a4 b3 c2 d1")
    league.disband("a")
    league.ban_club("b", reason="cheat")
    assert [row.zone for row in league.standings()] == ["disbanded", None, "promotion", "promotion"]
    assert [one.code or one.zone for one in score(league, "a1 b1 d0")] == ["disbanded", "banned", "promotion"]


def test_rewards_for_members_go_to_the_roster_at_the_close_but_for_the_banned(make):
    league = make(rules('rewards = [{ ranks = "1", to = "members", items = { pin = 1 } }]'))
    league.import_clubs(map(ClubInput, "gh"))
    league.import_members([MemberInput("g", "m"), MemberInput("g", "n"), MemberInput("h", "o")])
    score(league, "m5 o3")
    league.ban_member("n", reason="cheat")
    league.advance(NEXT_MONDAY)
    assert [who for who in held(league) if "pin" in who] == ["m pin"]
    league.import_members([MemberInput("h", "late")])
    league.take_back_scores("S1-1", reason="a bug", published="redo")
    assert held(league) == {"o pin": 1, "h gems": 10, "h chest": 1}


def test_a_list_in_place_of_several_names_is_refused(league):
    score(league, "a1")
    correct = league.take_back_scores, league.void, league.draw_lots, league.accept
    others = league.disband, league.remove_members, league.sign_up, league.withdraw, league.battles.simulate
    for method in (
        *others,
        *(partial(one, reason="why") for one in (*correct, partial(league.disqualify, "a"))),
    ):
        with pytest.raises(season.Refusal, match="must be text, not list; unpack"):
            method(["a"])
