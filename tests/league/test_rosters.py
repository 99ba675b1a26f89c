import pytest

import season
from season import MemberInput
from tests.league.builders import make, play, rules, to_week

PAIRS = {"rules": rules(size=("size = 30", "size = 2"))}


def join(league, club, **powers):
    league.import_members(MemberInput(club, member, power=power) for member, power in powers.items())


def roster(league, club, round_=None):
    return "".join(sorted(row.member for row in league.roster(club, locked_for=round_ and f"S7-{round_}")))


def test_a_roster_is_the_30_strongest_unless_the_club_picks(tmp_path):
    league = make(tmp_path, bronze=1)
    join(league, "bronze001", **{f"m{n}": n for n in range(35)})
    assert {row.power for row in league.roster("bronze001")} == set(range(5, 35))
    league.pick_roster("bronze001", ["m0", "m1"])
    assert roster(league, "bronze001") == "m0m1"
    with pytest.raises(season.Refusal, match="up to 30"):
        league.pick_roster("bronze001", [f"m{n}" for n in range(31)])
    with pytest.raises(season.NotFound, match="'stranger' is not a member"):
        league.pick_roster("bronze001", ["stranger"])
    league.pick_roster("bronze001", [])
    assert len(league.roster("bronze001")) == 30


def test_joining_or_leaving_after_the_lock_counts_from_the_next_weekly(tmp_path):
    league = make(tmp_path, options=PAIRS, bronze=2)
    join(league, "bronze001", a=1, b=2)
    to_week(league, 1, "locks")
    league.remove_members("a")
    join(league, "bronze001", c=9)
    play(league, 1, 2)
    assert [roster(league, "bronze001", f"bronze-weekly-{week}") for week in (1, 2)] == ["ab", "bc"]


def test_the_monthly_uses_the_last_locked_roster(tmp_path):
    league = make(tmp_path, options=PAIRS, bronze=2)
    join(league, "bronze001", a=1, b=2)
    play(league, 1, 2, 3, 4)
    join(league, "bronze001", c=9)
    to_week(league, 5)
    assert roster(league, "bronze001", "bronze-monthly-5") == "ab"


def test_the_first_advancement_roster_serves_to_the_end_and_no_other_club_locks_its_members(tmp_path):
    league = make(tmp_path, options=PAIRS, grey=2, bronze=2)
    join(league, "grey001", a=1, b=2)
    join(league, "bronze001", x=1, y=2)
    play(league, 1)
    join(league, "grey001", c=9)
    play(league, 2)
    join(league, "grey001", d=99)
    join(league, "bronze001", c=9)
    play(league, 3, 4)
    to_week(league, 5)
    rounds = ("weekly-1", "advancement-2", "advancement-4", "monthly-5")
    assert [roster(league, "grey001", f"grey-{name}") for name in rounds] == ["ab", "bc", "bc", "bc"]
    assert (roster(league, "bronze001"), roster(league, "bronze001", "bronze-weekly-3")) == ("cy", "xy")


def test_the_golden_palace_freezes_in_week_1(tmp_path):
    league = make(tmp_path, options=PAIRS, golden=2)
    join(league, "golden002", a=1, b=2)
    play(league, 1)
    join(league, "golden002", c=9)
    play(league, 2, 3, 4, 5)
    assert roster(league, "golden002", "golden-final-5") == "ab"


def test_a_member_who_changed_clubs_is_on_one_monthly_roster(tmp_path):
    league = make(tmp_path, options=PAIRS, bronze=2, moon=2)
    join(league, "bronze001", a=1, b=2)
    play(league, 1, 2, 3)
    league.update_club("bronze001", auto_signup=False)
    join(league, "moon001", b=2)
    play(league, 4)
    to_week(league, 5)
    assert (roster(league, "bronze001", "bronze-monthly-5"), roster(league, "moon001", "moon-monthly-5")) == (
        "a",
        "b",
    )


def test_a_member_is_locked_once_in_a_week_even_when_the_locks_differ(tmp_path):
    league = make(tmp_path, options=PAIRS, bronze=2, moon=2)
    join(league, "bronze001", a=1)
    league.postpone("S7-moon-weekly-1", "2027-03-08T20:00", reason="maintenance")
    league.advance("2027-03-06")
    join(league, "moon001", a=1, z=1)
    league.advance("2027-03-08")
    assert roster(league, "moon001", "moon-weekly-1") == "z"


def test_a_new_rulebooks_roster_size_holds_from_its_season(tmp_path):
    league = make(tmp_path, months=2, bronze=1)
    join(league, "bronze001", a=1, b=2, c=3)
    league.use_rules(PAIRS["rules"])
    assert roster(league, "bronze001") == "abc"
    league.advance("2027-04-01")
    assert roster(league, "bronze001") == "bc"
