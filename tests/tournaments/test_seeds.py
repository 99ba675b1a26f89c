"""Seeds and groups that the organiser gives."""

import pytest

import season
from season import BadInput, ClubInput, Refusal, Upload
from season.api.doors import access
from season.league.stored import open_islands
from tests.league.builders import BEFORE, MONTH, play_season, rules, to_week
from tests.pages.sites import serving


def sheet(*lines):
    return Upload("clubs.csv", "\n".join(lines).encode())


@pytest.fixture
def cup(tmp_path):
    with season.create(
        tmp_path / "cup.db", rules="double-elimination", seed=1, manual_clock=BEFORE
    ) as league:
        yield league


def seeds(league):
    return [(row.club, row.seed) for row in league.standings()]


def opened(league, *lines):
    league.import_clubs(sheet(*lines))
    league.schedule(MONTH, months=2)
    league.advance("2027-03-01T12:00")


def test_of_twelve_the_best_four_seeds_have_the_byes(cup):
    opened(cup, "player,seed", *(f"p{20 - seed:02},{seed}" for seed in range(1, 13)))
    to_week(cup, 1)
    matches = {
        tuple(20 - int(club[1:]) for club in f.clubs) for f in cup.fixtures(week=1) if len(f.clubs) == 2
    }
    assert matches == {(5, 12), (6, 11), (7, 10), (8, 9)}


def test_seeds_may_have_gaps_and_clubs_without_one_follow(cup):
    opened(cup, "club,seed", "a,", "b,40", "c,7")
    assert seeds(cup) == [("c", 7), ("b", 40), ("a", None)]
    assert [row.seed for row in cup.clubs()] == [None, 40, 7]


def test_until_the_start_a_file_may_swap_or_clear_seeds(cup):
    opened(cup, "club,seed", "a,1", "b,2", "c,3")
    assert cup.import_clubs(sheet("club,seed", "a,2", "b,1", "c,")).notes == ()
    assert seeds(cup) == [("b", 1), ("a", 2), ("c", 3)]
    cup.import_clubs(sheet("club,seed", "b,-"))
    cup.update_club("c", seed=1)
    assert seeds(cup) == [("c", 1), ("a", 2), ("b", None)]
    assert cup.check_replay() == []


def test_a_repeated_seed_names_both_clubs_and_nothing_is_written(cup):
    with pytest.raises(BadInput, match=r"line 4: seed 1 is given to 'a' and 'c' \(clubs.csv.* line 2\)"):
        cup.import_clubs(sheet("club,seed", "c,1", "b,2", "a,1"))
    assert cup.clubs() == []
    cup.import_clubs([ClubInput("a", seed=1), ClubInput("b")])
    with pytest.raises(Refusal, match="seed 1 is given to 'b' and 'a'"):
        cup.update_club("b", seed=1)
    cup.disband("a")
    assert cup.update_club("b", seed=1).changed


@pytest.mark.parametrize("seed", [-1, 1.5, "1", True, 10**12])
def test_a_seed_is_a_small_whole_number(cup, seed):
    with pytest.raises(Refusal, match="a seed is a whole number"):
        cup.import_clubs([ClubInput("a", seed=seed)])


def test_after_the_start_a_seed_waits_for_the_next_season_and_outranks_the_champion(cup):
    opened(cup, "club", "a", "b", "c", "d")
    to_week(cup, 1)
    assert "counts from season 2" in cup.update_club("d", seed=2).notes[0]
    cup.import_clubs([ClubInput("late", seed=1)])
    assert {club: seed for club, seed in seeds(cup) if seed} == {"late": 1}
    cup.disband("late")
    play_season(cup)
    assert [row.club for row in cup.standings(season=2)] == ["d", "a", "b", "c"]


def test_a_seed_column_without_numbers_is_ignored_but_a_slip_among_numbers_is_a_fault(cup):
    done = cup.import_clubs(sheet("club,seed,speed", "a,yes,3", "b,no,4"))
    assert done.changed == 2
    assert "the column is ignored" in done.notes[0]
    with pytest.raises(BadInput, match="line 3: seed '1O' is not a whole number"):
        cup.import_clubs(sheet("club,seed", "a,1", "b,1O"))


def test_a_player_column_is_the_club_only_where_there_is_no_other(cup):
    cup.import_clubs(sheet("player,team", "Ann,reds"))
    cup.import_clubs(sheet("player", "Bo"))
    assert [row.club for row in cup.clubs()] == ["Bo", "reds"]


def test_where_no_stage_has_groups_any_is_stored(cup):
    cup.import_clubs(sheet("club,group", "a,Tuesday lot"))
    assert cup.club("a").group == "Tuesday lot"
    cup.update_club("a", group="")
    assert cup.club("a").group is None


def test_a_group_is_one_of_the_rulebooks_and_holds_from_the_start(tmp_path):
    book = rules(
        "double-elimination",
        groups=('format = "double-elimination"\nreset = true', 'format = "round-robin"\ngroups = ["A", "B"]'),
    )
    with season.create(tmp_path / "cup.db", rules=book, manual_clock=BEFORE) as league:
        with pytest.raises(BadInput, match="line 2: there is no group 'C' on 'cup'; groups: A, B"):
            league.import_clubs(sheet("club,group", "a,C"))
        opened(league, "club,group", "a,a", "b,Group B", "c,A组", "d,")
        assert league.import_clubs(sheet("club,group", "b,group b")).changed == 0
        to_week(league, 1)
        league.update_club("a", group="B")
        given = league._handle.read(lambda tx: open_islands(tx)[0].given_groups("abd"))
        assert (given, league.club("a").group) == ({"a": "A", "b": "B"}, "B")


def test_over_http_staff_give_seeds_and_a_clubs_own_key_cannot(cup):
    cup.import_clubs([ClubInput("a")])
    own = access.add_key(cup, "own", "club", club="a")
    with serving(cup) as site:
        staff, club = ({"Authorization": f"Bearer {key}"} for key in (site.key, own))
        assert site.http.post(
            "/api/clubs", json={"items": [{"club": "b", "seed": 2}]}, headers=staff
        ).is_success
        assert site.http.patch("/api/clubs/a", json={"seed": 1}, headers=club).status_code == 403
        assert site.http.patch("/api/clubs/a", json={"seed": 2}, headers=staff).json()["code"] == "bad-seed"
        assert site.http.patch("/api/clubs/a", json={"seed": 1, "group": "A"}, headers=staff).is_success
        listed = site.http.get("/api/clubs").json()["items"]
    assert [(row["seed"], row["group"]) for row in listed] == [(1, "A"), (2, None)]
