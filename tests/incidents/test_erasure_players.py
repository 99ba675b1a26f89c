"""Erasing a person who is a club of their own: a player of a cohort league, or of a cup."""

from dataclasses import astuple
from importlib.resources import files

import pytest

import season
from season import ClubInput, FixtureInput, MemberInput, ResultInput, ScoreInput
from season.api.doors import access
from tests.incidents.erased import files_of, left_in

# The id sorts last, and a stand-in among the first.
ZED, NAME = "zed/ö-77", "Zed Quillon"
WORDS = (ZED, "zed/o-77", "zed%2F", "Quillon", "own-key")
DATA = files("season") / "data" / "rulebooks"


def everything(league, renamed=None, as_of=None):
    numbers = [row.season for row in league.seasons()]
    rows = [
        *(row for number in numbers for row in league.standings(season=number)),
        *(league.standings(as_of=as_of) if as_of else ()),
        *(*league.results(), *league.fixtures()),
    ]
    ledger = [(r.cursor, r.club, r.item, r.amount) for r in league.rewards()]
    # These two are listed by id where all else is equal.
    rated = [(r.club, r.rating, r.uncertainty) for r in league.ratings()]
    moved = [astuple(row) for row in league.moves()]

    def new(cell):
        return tuple(map(new, cell)) if isinstance(cell, tuple) else (renamed or {}).get(str(cell), cell)

    return [*map(new, [*map(astuple, rows), *ledger]), sorted(map(new, rated)), sorted(map(new, moved))]


def erased_without_a_trace(league, location, tmp_path, as_of=None, who=ZED):
    league.backup(tmp_path / "old.db")
    with season.open(tmp_path / "old.db") as old:
        stand_in = league.erase_member(who).stand_in
        assert everything(league, as_of=as_of) == everything(old, {who: stand_in, NAME: stand_in}, as_of)
        assert old.erase_again(league.erasures()).changed == 1
        assert everything(old) == everything(league)
        assert (league.check_replay(), old.check_replay()) == ([], [])
    league.export_log(tmp_path / "log.jsonl")
    league.backup(tmp_path / "new.db")
    copies = (tmp_path / name for name in ("log.jsonl", "old.db", "new.db"))
    assert left_in(*copies, *files_of(location), words=WORDS) == []
    return stand_in


def cohorts(location, who=ZED):
    league = season.create(location, rules="weekly-cohorts", manual_clock="2027-03-03")
    league.start()
    league.acting(retry_key="first").submit_score(who, 500, key="own-key-1")
    league.submit_scores([ScoreInput(f"p{n}", 500 - n, key=f"k{n}") for n in range(40)])
    league.submit_scores([ScoreInput(who, 9000, key="own-key-2"), ScoreInput("p1", 1, key=f"p1-v-{who}")])
    league.update_club(who, name=NAME)
    league.take_back_scores("own-key-2", reason=f"{NAME} ({who}) cheated")
    league.advance("2027-03-09")
    league.submit_score(who, 5, key="own-key-3")
    league.acting(retry_key="gift").grant("gem", 7, club=who, reason=f"sorry, {NAME}")
    league.ban_club(who, reason="rude", until="2027-03-10")
    league.advance("2027-03-11")
    return league


def test_a_player_of_a_cohort_is_gone_and_all_else_stands(location, tmp_path):
    with cohorts(location) as league, season.open(location) as other:
        access.add_key(league, "phone", "club", ZED)
        ledger = league.rewards()
        assert ledger[0].club == ZED
        league.acknowledge("paid", ledger[-1].cursor)
        other.update_club(ZED, region="north")

        stand_in = erased_without_a_trace(league, location, tmp_path, "2027-03-04")
        assert league.collect("paid") == []
        assert league.collect("new") == [row for row in ledger if row.club != ZED]
        again = other.submit_scores(
            [ScoreInput(ZED, 5, key="own-key-3"), ScoreInput("p1", 1, key=f"p1-v-{ZED}")]
        )
        assert [(one.club, one.counted) for one in again] == [(stand_in, False), ("p1", False)]
        assert league.acting(retry_key="first").submit_score(ZED, 500, key="own-key-1").club == stand_in
        gift = league.acting(retry_key="gift").grant("gem", 7, club=ZED, reason=f"sorry, {NAME}")
        assert not left_in(gift, league.scores(), league.member(stand_in), words=WORDS)
        assert [row.key for row in league.scores(club=stand_in)] == [None] * 3

        other.update_club(stand_in, region="south")
        league.take_back_scores("own-key-1", reason="a bug", published="keep")
        assert league.collect("paid") and stand_in not in {row.club for row in league.collect("paid")}
        assert league.check_replay() == []


@pytest.mark.parametrize("who", ["bo", "500", "player", "bronze"])
def test_an_id_that_is_also_a_word_or_a_score_goes_only_where_it_is_the_player(tmp_path, who):
    with cohorts(tmp_path / "league.db", who) as league:
        before = [(row.rank, row.points) for row in league.standings(season=1)]
        stand_in = league.erase_member(who).stand_in
        assert [(row.rank, row.points) for row in league.standings(season=1)] == before
        assert league.standings(season=1)[0].club == stand_in
        assert league.check_replay() == []


def test_all_that_is_held_about_a_player_is_shown(tmp_path):
    with cohorts(tmp_path / "league.db") as league:
        held = league.member(ZED)
    assert (held.name, held.entrant.island) == (NAME, "silver")
    assert [(row.score, row.key) for row in held.scores] == [
        (500, "own-key-1"),
        (9000, "own-key-2"),
        (5, "own-key-3"),
    ]
    assert [(row.season, row.rank, row.points) for row in held.standings] == [(1, 1, 500), (2, 1, 5)]
    assert [(row.from_, row.to) for row in held.moves] == [("bronze", "silver")]
    assert [row.amount for row in held.grants] == [held.rewards[-1].amount] == [7]
    assert [row.reason for row in held.bans] == ["rude"]


def play(league):
    """The first named wins, so that many are level."""
    for match in [one for one in league.fixtures() if one.state == "open"]:
        league.import_results([ResultInput(match.battlefield, c, 1 - n) for n, c in enumerate(match.clubs)])


@pytest.mark.parametrize("rules", ["cup", "swiss"])
def test_a_player_of_a_cup_keeps_the_place_that_the_id_gave(location, tmp_path, rules):
    with season.create(location, rules=rules, manual_clock="2027-03-03") as league:
        others = [ClubInput(name, name) for name in ("ada", "fay", "gus", "hal", "ivy", "jo", "kim")]
        league.import_clubs([*others, ClubInput(ZED, NAME)])
        league.start()
        league.advance("2027-03-04")
        play(league)
        assert [row.club for row in league.member(ZED).results] == [ZED]
        erased_without_a_trace(league, location, tmp_path, "2027-03-03T12:00")

        with season.open(tmp_path / "new.db") as twin:
            second = league.erase_member("kim").stand_in
            for _ in range(8):
                play(league)
                play(twin)
            assert everything(league) == everything(twin, {"kim": second})
        assert league.check_replay() == []


def test_a_player_of_a_published_list(tmp_path):
    location = str(tmp_path / "league.db")
    with season.create(location, rules="swiss", manual_clock="2027-03-03") as league:
        league.import_clubs([ClubInput(ZED, NAME), ClubInput("fay"), ClubInput("gus"), ClubInput("hal")])
        played = [FixtureInput(ZED, "fay", 1, 1, round="1"), FixtureInput("gus", "hal", 1, 1, round="1")]
        league.import_fixtures(
            [*played, FixtureInput("gus", ZED, round="2"), FixtureInput("fay", "hal", round="2")]
        )
        erased_without_a_trace(league, location, tmp_path)


def test_a_player_who_is_their_own_member_and_has_changed_island(tmp_path):
    rules, location = tmp_path / "rules.toml", str(tmp_path / "league.db")
    rules.write_text(f'{DATA.joinpath("grand-line.toml").read_text()}\n[words]\nclub = "player"\n')
    with season.create(location, rules=rules, manual_clock="2027-03-31") as league:
        names = {ZED: NAME, "fay": "Fay", "gus": "Gus"}
        league.import_clubs([ClubInput(club, name) for club, name in names.items()])
        league.import_members([MemberInput(club, club, name, 1) for club, name in names.items()])
        league.schedule("2027-04")
        league.advance("2027-04-01T12:00")
        for club in (ZED, "fay"):
            league.place_club(club, "blue", reason=f"{NAME} asked")
        stand_in = erased_without_a_trace(league, location, tmp_path)
        assert league.member(stand_in).club == stand_in


def test_a_club_that_is_no_person_is_refused(tmp_path):
    with season.create(tmp_path / "teams.db", rules="world-cup", manual_clock="2027-03-03") as league:
        league.import_clubs([ClubInput("peru", "Peru")])
        for ask in (league.member, league.erase_member):
            with pytest.raises(season.NotFound, match="the id of a team, not of a person"):
                ask("peru")
    with cohorts(tmp_path / "guilds.db") as league:
        league.import_members([MemberInput("p1", "p2", power=1)])
        with pytest.raises(season.NotFound, match="members of other ids"):
            league.erase_member("p1")
        league.erase_member("p2")
        assert league.member("p2").entrant.club == "p2"
