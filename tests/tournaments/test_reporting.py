"""Results that name two clubs: one at a time, or a file of them."""

import pytest

import season
from season import BadInput, ClubInput, MatchInput, Refusal, Upload
from tests.cli.conftest import season as shell  # noqa: F401
from tests.league import builders
from tests.web.servers import serving

# A round a day, which takes its results from 19:00 and settles at 21:00.
CUP = builders.rules(
    "double-elimination",
    single=('format = "double-elimination"\nreset = true', 'format = "single-elimination"'),
)
HEAD = "home,away,home_score,away_score"


def begun(where, rules="football", clubs="ab", months=1):
    league = season.create(where / "season.db", rules=rules, seed=1, manual_clock=builders.BEFORE)
    league.import_clubs(ClubInput(club, name=f"{club.upper()} Town") for club in clubs)
    league.schedule(builders.MONTH, months=months)
    builders.to_week(league, 1, number=1)
    return league


def both_legs(where, **options):
    """Two clubs whose two matches are both open, and who is at home in the first."""
    league = begun(where, **options)
    builders.to_week(league, 2)
    return league, *league.fixtures()[0].clubs


def sheet(*rows, head=HEAD):
    return Upload("r.csv", "\n".join([head, *rows]).encode())


def scores(league):
    found = {}
    for row in league.results():
        found.setdefault((row.season, row.week), {})[row.club] = row.score
    return list(found.values())


def test_a_report_finds_its_match_by_id_or_name_whichever_is_first(tmp_path):
    league = begun(tmp_path)
    home, away = league.fixtures()[0].clubs
    assert league.report(f"{away.upper()} Town", 3, home, 1).changed == 1
    assert league.report(home, 1, away, 3).changed == 0
    assert scores(league) == [{away: 3, home: 1}]
    with pytest.raises(Refusal, match=f"ended {home} 1, {away} 3.*--amend"):
        league.report(home, 2, away, 3)


def test_of_two_open_matches_a_report_takes_that_of_its_home_side_and_the_last_names_the_champion(tmp_path):
    league, home, away = both_legs(tmp_path)
    assert league.report(away, 2, home, 0).champion is None
    assert [row.week for row in league.results()] == [2, 2]
    assert league.report(away, 2, home, 0).champion == away
    assert league.report(away, 2, home, 0).changed == 0


def test_a_refused_report_says_whom_each_club_plays(tmp_path):
    league = begun(tmp_path, CUP, "abcd")
    with pytest.raises(Refusal, match=r"no open match: a plays d in .*; b plays c in"):
        league.report("a", 1, "b", 0)


def test_a_report_says_which_match_it_opened(tmp_path):
    league = begun(tmp_path, CUP, "abcd")
    assert league.report("a", 1, "d", 0).opened == ()
    builders.to_week(league, 2, "draw")
    done = league.report("b", 1, "c", 1, extra_time=True, penalties=(2, 4))
    assert [set(row.clubs) for row in done.opened] == [{"a", "c"}]
    assert [(r.club, r.place, r.extra_time, r.penalties) for r in league.results()][2:] == [
        ("c", 1, True, 4),
        ("b", 2, True, 2),
    ]
    assert any("Drew 1–1 with c" in r.text and "2–4 on penalties" in r.text for r in league.history(club="b"))
    assert league.check_replay() == []


def test_a_file_is_all_or_nothing_and_blames_only_the_row_at_fault(tmp_path):
    league = begun(tmp_path, CUP, "abcd")
    with pytest.raises(BadInput) as refusal:
        league.import_results(sheet("a,d,1,0", "b,c,1,1", "a,b,1,0"))
    assert [("3" in p.where, "needs a winner" in p.cause) for p in refusal.value.problems] == [(True, True)]
    assert league.results() == []


@pytest.mark.parametrize("score", ["0-3", "0–3", "0:3", " 0 - 3 ", "０：３"])
def test_a_score_may_be_in_one_column(tmp_path, score):
    league = begun(tmp_path)
    done = league.import_results(sheet(f"a,{score},b", "b,-,a", head="Team 1,FT,Team 2"))
    assert (scores(league), done.notes) == ([{"a": 0, "b": 3}], ("1 battlefield left blank",))


def test_a_history_reads_a_score_in_one_column_and_names_one_that_it_cannot(tmp_path):
    league = season.create(tmp_path / "l.db", rules="football")
    with pytest.raises(BadInput, match="score '03-Jan' is not a score such as 2-1"):
        league.import_history(sheet("a,b,03-Jan", head="home,away,score"))
    league.import_history(sheet("a,b,0–3", head="home,away,score"))
    assert scores(league) == [{"a": 0, "b": 3}]


def test_a_return_match_that_ends_as_the_first_did_is_a_new_result(tmp_path):
    league, home, away = both_legs(tmp_path)
    first = f"{home},{away},1,1"
    assert league.import_results(sheet(first)).changed == 1
    again = league.import_results(sheet(first))
    assert again.changed == 0 and "season report" in again.notes[0]
    assert league.import_results(sheet(f"{away},{home},1,1")).changed == 1


def test_the_file_of_a_closed_season_does_not_play_the_next(tmp_path):
    league, home, away = both_legs(tmp_path, months=2)
    whole = sheet(f"{home},{away},1,0", f"{away},{home},2,0")
    assert league.import_results(whole).changed == 2
    builders.to_week(league, 2, number=2)
    assert league.import_results(whole).changed == 0
    assert league.import_results(sheet(f"{home},{away},1,0", f"{away},{home},0,0")).changed == 2


def test_amend_does_not_guess_between_two_meetings(tmp_path):
    league, home, away = both_legs(tmp_path)
    league.import_results(sheet(f"{home},{away},1,0", f"{away},{home},2,0"))
    first, second = (row.battlefield for row in league.fixtures())
    changed = sheet(f"{home},{away},1,0", f"{away},{home},5,0")
    with pytest.raises(BadInput, match="season amend"):
        league.import_results(changed)
    with pytest.raises(Refusal, match=f"{first}.*{second}"):
        league.amend([MatchInput(home, away, 0, 2)], reason="a slip")
    assert league.amend(changed, reason="a slip", published="redo").changed == 1
    league.amend([MatchInput(away, home, 0, 7, battlefield=first)], reason="a slip", published="redo")
    assert scores(league) == [{home: 7, away: 0}, {home: 0, away: 5}]


def test_at_the_command_line_a_forfeit_is_reported_and_put_right(shell, tmp_path):  # noqa: F811
    begun(tmp_path, CUP, "abcd").close()
    shell("report a - d no-show")
    assert [(r["club"], r["place"], r["status"]) for r in shell.json("results")] == [
        ("a", 1, None),
        ("d", None, "no-show"),
    ]
    shell("report a 1 d 1 --amend", code=2)
    right = "report a 1 d 1 --extra-time --penalties 2-4 --fair-play -1 -3 --amend --reason 'd was there'"
    shell(f"{right} --dry-run")
    assert shell.json("results")[0]["club"] == "a"
    shell(right)
    rows = shell.json("results")
    assert [(r["club"], r["penalties"], r["fair_play"]) for r in rows] == [("d", 4, -3), ("a", 2, -1)]


def test_over_http(tmp_path):
    with serving(begun(tmp_path, CUP, ["grey001", "x", "y", "z"])) as site:
        one = {"club": "z", "score": 0, "other": "grey001", "other_score": 0, "penalties": [5, 4]}
        assert site.club.post("/api/report", json=one).status_code == 403
        assert site.game.post("/api/report", json=one).json()["changed"] == 1
        row = {"home": "x", "away": "y", "home_score": 2, "away_score": "many"}
        refused = site.game.post("/api/results", json={"items": [row]}).json()
        assert [fault["where"] for fault in refused["errors"]] == ["items[0].away_score"]
        assert (
            site.game.post("/api/results", json={"items": [row | {"away_score": 1}]}).json()["changed"] == 1
        )
        body = {"items": [row | {"away_score": 0}], "reason": "a slip"}
        assert site.admin.post("/api/corrections/amend", json=body).json()["changed"] == 1
        assert scores(site.league) == [{"z": 0, "grey001": 0, "x": 2, "y": 0}]


def started(where, rules):
    league = season.create(where / "season.db", rules=rules, seed=1)
    league.import_clubs(ClubInput(club) for club in "abcd")
    league.start()
    return league


def test_one_file_plays_a_bracket_in_which_two_clubs_meet_twice_and_end_alike(tmp_path):
    league = started(tmp_path, "double-cup")
    rows = ["a,d,1,0", "b,c,1,0", "b,a,0,1", "c,d,1,0", "c,b,0,1", "b,a,0,1"]
    with pytest.raises(BadInput, match="line 8"):
        league.import_results(sheet(*rows, "a,c,1,0"))
    assert league.results() == []
    assert league.import_results(sheet(*rows[:5])).changed == 5
    assert "season report" in league.import_results(sheet(*rows[:5])).notes[0]
    assert league.import_results(sheet(*rows)).changed == 1
    assert (builders.table(league), league.seasons()[0].state) == (list("abcd"), "closed")
    assert league.import_results(sheet(*rows)).changed == 0


def test_reports_alone_lead_to_a_champion_and_a_slip_is_put_right(tmp_path):
    league = started(tmp_path, "cup")
    league.report("a", 1, "d", 0)
    with pytest.raises(Refusal, match="b plays c"):
        league.report("a", 1, "b", 0)
    assert {frozenset(row.clubs) for row in league.report("b", 1, "c", 0).opened} == {
        frozenset("ab"),
        frozenset("cd"),
    }
    league.amend([MatchInput("b", "c", 0, 1)], reason="a slip", published="redo")
    league.report("b", 2, "d", 0)
    assert league.report("a", 0, "c", 0, penalties=(3, 4)).champion == "c"
