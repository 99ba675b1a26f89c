"""A finished battlefield is fought again. The measure is a league in which the new result came first."""

from collections import Counter
from datetime import timedelta

import pytest

import season
from tests.league.builders import by_id, in_order, make, play, play_season, table, to_week
from tests.operations.processes import command


def net(league):
    held = Counter()
    for grant in league.rewards():
        held[grant.season, grant.club, grant.member, grant.item] += grant.amount
    return {key: amount for key, amount in held.items() if amount}


def outcome(league):
    assert league.check_replay() == []
    first = league.seasons()[0].season
    rows = [(row.island, row.rank, row.club, row.points) for row in league.standings(season=first)]
    return rows, net(league), {row.club: row.island for row in league.clubs()}


def upset(fixture):
    return in_order(fixture.battlefield, sorted(fixture.clubs, reverse=True))


def upset_in(name):
    return lambda fixture: upset(fixture) if fixture.battlefield == name else by_id(fixture)


def refight(league, name, hours=1, **terms):
    return league.refight(name, league.about().now + timedelta(hours=hours), reason="a bug", **terms)


def fight(league, name, result=upset):
    league.advance(league.fixture(name).ends)
    league.import_results(result(league.fixture(name)))


@pytest.mark.parametrize(
    ("island", "name"),
    [
        ("grey", "S7-grey-weekly-1-001"),
        ("bronze", "S7-bronze-weekly-1-002"),
        ("golden", "S7-golden-winners-1-001"),
    ],
)
def test_a_settled_round_ends_as_if_the_new_result_had_come_first(location, tmp_path, island, name):
    with make(tmp_path / "first.db", **{island: 24}) as measure, make(location, **{island: 24}) as league:
        play_season(measure, upset_in(name))
        play(league, 1)
        clubs, others = league.fixture(name).clubs, net(league)
        preview = refight(league, name, published="redo", dry_run=True)
        assert refight(league, name, published="redo", version=preview.version) == preview
        assert net(league) == {key: amount for key, amount in others.items() if key[1] not in clubs}
        assert league.results(battlefield=name) == []
        fight(league, name)
        play_season(league)
        assert outcome(league) == outcome(measure)


def test_it_asks_about_what_is_published_and_a_draw_that_is_redone_waits(tmp_path):
    name = "S7-golden-winners-1-001"
    with make(tmp_path / "first.db", golden=24) as measure, make(tmp_path, golden=24) as league:
        play_season(measure, upset_in(name))
        play(league, 1)
        to_week(league, 2, "draw")
        with pytest.raises(season.AlreadyPublished, match="S7-golden-winners-2 draw") as asked:
            refight(league, name)
        assert asked.value.choices == ("keep", "redo")
        done = refight(league, name, published="redo")
        assert {(r.round, r.change) for r in done.rounds} == {
            ("S7-golden-winners-2", "withdrawn"),
            ("S7-golden-losers-2", "withdrawn"),
            ("S7-golden-winners-1", "reopened"),
        }
        assert [row.battlefield for row in league.fixtures(open=True)] == [name]
        fight(league, name)
        play_season(league)
        assert outcome(league) == outcome(measure)


def test_once_the_next_round_is_played_who_went_on_is_kept(tmp_path):
    name = "S7-golden-winners-1-001"
    with make(tmp_path, golden=24) as league:
        play(league, 1, 2)
        ways = {(row.week, row.club, row.next) for row in league.bracket()}
        with pytest.raises(season.Refusal, match="cannot be redone"):
            refight(league, name, published="redo")
        assert refight(league, name, dry_run=True).choices == ("keep",)
        refight(league, name, published="keep")
        fight(league, name)
        assert {(row.week, row.club, row.next) for row in league.bracket()} == ways
        winner = max(league.fixture(name).clubs)
        assert 600 in [
            g.amount for g in league.rewards(club=winner) if g.key.startswith("S7-golden-winners-1/")
        ]
        play_season(league)
        assert league.check_replay() == []


@pytest.mark.parametrize("months", [1, 2])
def test_a_closed_seasons_ranks_moves_and_rewards_follow(location, tmp_path, months):
    with (
        make(tmp_path / "first.db", months=months, golden=24) as measure,
        make(location, months=months, golden=24) as league,
    ):
        name = "S7-golden-final-5-001"
        play_season(measure, upset_in(name))
        play_season(league)
        champion = table(league, "golden", season=7)[0]
        refight(league, name, published="redo")
        assert (league.status(champion).battlefield, league.seasons()[0].state) == (name, "closed")
        league.advance(league.fixture(name).ends)
        assert [(item.subject, item.state) for item in league.health().waiting] == [(name[:-4], "overdue")]
        fight(league, name)
        assert table(league, "golden", season=7)[0] != champion
        assert outcome(league) == outcome(measure)


@pytest.mark.parametrize("published", ["keep", "redo"])
def test_moves_are_kept_or_redone(tmp_path, published):
    name = "S7-grey-monthly-5-001"

    def without_the_leader(fixture):
        clubs = sorted(fixture.clubs)
        return [*in_order(name, clubs[1:]), season.ResultInput(name, clubs[0], status="no-show")]

    with make(tmp_path, months=2, grey=8) as league:
        play_season(league)
        refight(league, name, published=published)
        league.adjust("grey008", -1, season=7, reason="meanwhile")
        fight(league, name, without_the_leader)
        # Two thirds of the seven go up, or of the six who took a place.
        moved = {f"grey00{n}" for n in ((1, 2, 3, 4, 5) if published == "keep" else (2, 3, 4, 5))}
        assert (
            {move.club for move in league.moves()}
            == {row.club for row in league.clubs(island="bronze")}
            == moved
        )
        assert league.check_replay() == []


def test_a_grand_final_that_is_fought_again_can_bring_its_reset(tmp_path):
    with make(tmp_path, options={"rules": "double-elimination"}, cup=4) as league:
        play_season(league)
        final = league.fixtures()[-1].battlefield
        refight(league, final, published="redo")
        fight(league, final)
        reset = league.calendar()[-1]
        league.advance(reset.draw)
        fight(league, league.fixtures(open=True)[0].battlefield)
        assert (table(league)[:2], league.health().ok, league.check_replay()) == (
            ["cup002", "cup001"],
            True,
            [],
        )


def test_a_void_battlefield_on_the_command_line(tmp_path, capsys):
    name = "S7-bronze-weekly-1-001"
    with make(tmp_path, bronze=4) as league:
        play(league, 1)
        league.void(name, reason="a storm")
        words = tmp_path / "league.db", "refight", name, "--reason", "fair weather"
        assert command(*words, "--to", "2027-03-06T20:30") == 1
        assert "give a time after 2027-03-06T21:00" in capsys.readouterr().err
        assert command(*words, "--to", "2027-03-13T20:30") == 1
        assert "at the same time" in capsys.readouterr().err
        assert command(*words, "--to", "2027-03-07") == 0
        fight(league, name)
        assert [row.points for row in league.standings(island="bronze")] == [20, 19, 18, 17]


def test_corrections_go_on_in_a_round_that_waits_again(tmp_path):
    first, second = "S7-bronze-weekly-1-001", "S7-bronze-weekly-1-002"
    with make(tmp_path, bronze=24) as league:
        play(league, 1)
        refight(league, first)
        league.void(second, reason="a storm")
        assert net(league) == {}
        with pytest.raises(season.Refusal, match="has settled and is paid"):
            league.multiply_rewards(first[:-4], 2, reason="a gift")
        league.void(first, reason="no time for another")
        assert (league.calendar(island="bronze")[0].state, league.check_replay()) == ("settled", [])


@pytest.mark.parametrize("rules", ["football", "grand-prix"])
def test_under_other_rulebooks(tmp_path, rules):
    def made(name):
        league = make(tmp_path / name, months=0, options={"rules": rules})
        league.import_clubs(season.ClubInput(club, auto_signup=True) for club in "abcd")
        league.schedule("2027-03")
        return league

    with made("first.db") as measure, made("league.db") as league:
        play_season(league)
        name = league.fixtures()[0].battlefield
        play_season(measure, upset_in(name))
        refight(league, name)
        fight(league, name)
        assert outcome(league) == outcome(measure)
