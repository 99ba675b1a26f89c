"""An id has one spelling at every door, and ids that were stored in another stay reachable."""

from decimal import Decimal
from urllib.parse import quote

import pytest

import season
from domain.league.club import Club
from domain.league.club_events import Member
from season import ClubInput, MemberInput
from season.web.app import create_app
from tests.battle.drawn import FIELD, after, drawn
from tests.files.builders import csv
from tests.league.builders import make, to_week
from tests.web.servers import client, ok, running

USUAL = "FC Né"
OTHERS = ["FC\xa0Né", "FC\u202fNé", "FC Ne\u0301", "\ufeffFC Né\u200b"]


def store(league, club, member=None):
    """As release 55be288 did, which took any spelling from a program."""

    def register(tx):
        aggregate = tx.load(Club, club)
        aggregate.register(club, None, "grey", True, tx.now)
        aggregate.change_members([Member(member, member, Decimal(1))] if member else [], [], 20, tx.now)
        tx.save(aggregate)

    league._handle.write(register)


def ids(league):
    return [row.club for row in league.clubs()], [row.member for row in league.members()]


@pytest.mark.parametrize("other", OTHERS)
def test_a_new_id_gets_its_one_spelling(tmp_path, other):
    with make(tmp_path, months=0) as league:
        assert league.import_clubs([ClubInput(other), ClubInput(USUAL)]).changed == 1
        assert league.import_members([MemberInput(other, other)]).changed == 1
        assert league.import_clubs(csv("club,name", f"{other},{other}")).changed == 0
        assert league.import_members(csv("club,member", f"{other},{other}")).changed == 0
        assert ids(league) == ([USUAL], [USUAL])
        assert league.pick_roster(other, [other]).changed == 1
        league.runs.start(other, club=other)
        assert [(run.player, run.club) for run in league.runs.find(player=other)] == [(USUAL, USUAL)]
        assert league.remove_members(other).changed == 1


def test_a_club_is_found_by_any_spelling_of_its_name_and_over_http(tmp_path):
    with make(tmp_path, months=0) as league:
        league.import_clubs([ClubInput("7", OTHERS[0])])
        with running(create_app(league)) as url, client(url) as anyone:
            found = [ok(anyone.get(f"/api/clubs/{quote(word)}"))["club"] for word in (USUAL, *OTHERS)]
        assert found == ["7"] * 5


@pytest.mark.parametrize("stored", [OTHERS[0], OTHERS[3]])
def test_a_stored_id_answers_to_every_spelling_and_gets_no_twin(location, stored):
    with season.create(location, manual_clock="2027-02-28") as league:
        store(league, stored, stored)
        for word in (USUAL, *OTHERS):
            assert league.club(word).club == stored
            assert league.import_clubs([ClubInput(word)]).changed == 0
            assert league.import_clubs(csv("club", word)).changed == 0
            assert league.import_members(csv("club,member", f"{word},{word}")).changed == 0
        assert ids(league) == ([stored], [stored])
        league.runs.start(USUAL)
        assert [(run.player, run.club) for run in league.runs.find(player=USUAL)] == [(stored, stored)]
        assert league.remove_members(USUAL).changed == 1


def test_stored_twins_each_get_their_own_line_of_the_sheet(tmp_path):
    with season.create(tmp_path / "l.db", manual_clock="2027-02-28") as league:
        store(league, OTHERS[0], OTHERS[2])
        store(league, USUAL, "m")
        league.schedule("2027-03")
        to_week(league, 1)
        lines = [f"{FIELD},{OTHERS[0]},9", f"{FIELD},{USUAL},5"]
        figures = csv("battlefield,member,kills", f"{FIELD},{USUAL},3")
        league.import_results(csv("battlefield,club,score", *lines), figures=figures)
        assert [(row.club, row.score) for row in league.standings()] == [(OTHERS[0], 9), (USUAL, 5)]
        assert [(row.member, row.club) for row in league.rankings(FIELD)] == [(OTHERS[2], OTHERS[0])]
        assert league.club(OTHERS[1]).club == USUAL


def test_a_history_that_spells_a_club_twice_has_it_once(tmp_path):
    file = csv("home,away,home_score,away_score", f"{OTHERS[0]},b,1,0", f"b,{OTHERS[2]},0,1")
    with season.create(tmp_path / "l.db", rules="football") as league:
        league.import_history(file)
        assert [(row.club, row.points) for row in league.standings()] == [(USUAL, 6), ("b", 0)]


def test_a_member_fights_under_any_spelling(tmp_path):
    with drawn(tmp_path / "l.db", clock=lambda: after(-7 * 86400)) as league:
        league.import_members([MemberInput("a", USUAL, power=100)])
    with season.open(tmp_path / "l.db", clock=lambda: after(-300)) as league:
        league.battles.enter(FIELD, OTHERS[0])
        league.battles.set_team(FIELD, OTHERS[2], ["hero"])
        assert [player.member for player in league.battles.state(FIELD).players] == [USUAL]
