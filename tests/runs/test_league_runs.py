"""Runs in a league, on SQLite and PostgreSQL."""

import json
import multiprocessing
import time
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

import season
from domain.chance import Dice
from domain.runs import errors
from season import BattleResult, MemberInput
from tests.league.builders import make
from tests.runs.builders import INNER, OUTER, chart

START = datetime(2027, 3, 1, tzinfo=UTC)


@pytest.fixture
def league(location):
    with make(location, grey=2, months=0) as made:
        clubs = {"ann": "grey001", "bo": "grey001", "cy": "grey002"}
        made.import_members(MemberInput(club, member) for member, club in clubs.items())
        yield made


class Champion:
    def fight(self, battle):
        return BattleResult(won=True, health=battle.hero.health, gold=5)

    def clear_inventory(self, level):
        pass


def win(runs, view):
    while view.moves:
        move = next((m for m in view.moves if m.step == "extract"), view.moves[0])
        runs.move(view.run, move.step, move.target)
        view = runs.serve(view.run, Champion())
    return view


def kinds(league):
    return [row.type for row in league.history() if row.type.startswith(("run.", "dungeon."))]


@pytest.mark.parametrize("begin", ["start", "enter"])
def test_the_rebuilt_map_equals_the_live_one_at_every_point(league, begin):
    runs, dice = league.runs, Dice(5)
    view, lived = getattr(runs, begin)("ann", seed=3), []
    while view.moves and len(lived) < 30:
        lived.append((view.version, view.map, runs.show(view.run, whole=True).map))
        move = view.moves[dice.below(len(view.moves))]
        view = runs.move(view.run, move.step, move.target)
    view = runs.move(view.run, "leave") if view.moves else view
    assert len(lived) > 10
    assert league.check_replay() == []
    league.replay()
    for version, fogged, whole in lived:
        assert runs.map(view.run, version=version) == fogged
        assert runs.map(view.run, version=version, whole=True) == whole
    assert runs.map(view.run) == view.map


def test_a_map_can_be_asked_for_by_level_and_by_time(league):
    runs = league.runs
    run = runs.start("ann", levels=[chart("h z"), chart("b z")], combat="game").run
    league.advance("2027-02-28T01:00")
    win(runs, runs.show(run))
    assert runs.map(run, as_of="2027-02-28T00:30").path == ()
    assert (runs.map(run, level=1).path, runs.map(run).path) == (("h", "z"), ("b", "z"))
    with pytest.raises(errors.UnknownLevel):
        runs.map(run, level=2, version=3)
    with pytest.raises(errors.UnknownRun):
        runs.map("R\0")


def test_a_refusal_writes_nothing_and_a_retry_is_not_done_twice(league):
    first = league.acting(retry_key="k").runs.start("ann")
    assert league.acting(retry_key="k").runs.start("ann") == first
    for refused, refusal in (
        (lambda: league.runs.move(first.run, "choose", "9-9"), errors.NoSuchEdge),
        (lambda: league.runs.move(first.run, "choose", "0-0", version=1), errors.OutOfTurn),
        (lambda: league.runs.start("ann", club="grey002"), errors.NotOfClub),
        (lambda: league.runs.start("ann", levels=[chart("b1 b2")]), season.BadInput),
        (lambda: league.runs.enter("ann", stage=INNER), errors.StageLocked),
    ):
        with pytest.raises(refusal):
            refused()
    assert kinds(league) == ["run.started", "run.level_started"]


def test_no_feed_holds_the_seed_or_a_hidden_type(league):
    run = league.runs.start("ann", levels=[chart("b1 b2 b3 h s z")], seed=987654321).run
    for feed in (league.history(public=True)[-2:], league.runs.events(run)):
        text = json.dumps([row.data for row in feed], default=str)
        assert [row.data["run"] for row in feed] == [run, run]
        assert not any(secret in text for secret in ("987654321", "recovery", "shop", "stock"))
    assert league.history(club="grey001")[-1].text == "ann set out on run R1"


def test_stages_unlock_for_the_player_who_extracted(league):
    runs = league.runs
    view = runs.enter("ann", combat="game")
    with pytest.raises(errors.AlreadyInside):
        runs.enter("ann")
    assert [(row.state, row.free_groups) for row in runs.stages("ann")] == [("open", 2), ("locked", 2)]
    assert win(runs, view).outcome == "extracted"
    assert [(row.state, row.free_groups) for row in runs.stages("ann")] == [("complete", 3), ("open", 3)]
    assert (runs.enter("ann").site.stage, runs.enter("bo").site.stage) == (INNER, OUTER)


def test_the_seasons_table_by_member_and_by_club(league):
    runs = league.runs
    for player, level in (("ann", "z"), ("bo", "z"), ("cy", "b z"), ("guest", "z")):
        win(runs, runs.start(player, levels=[chart(level)], combat="game"))
    runs.move(runs.start("bo").run, "leave")
    runs.start("ann")
    assert [(r.rank, r.member, r.club, r.runs, r.won, r.battles, r.gold) for r in runs.table()] == [
        (1, "cy", "grey002", 1, 1, 2, 30),
        (2, "ann", "grey001", 1, 1, 1, 25),
        (2, "bo", "grey001", 2, 1, 1, 45),
        (2, "guest", None, 1, 1, 1, 25),
    ]
    by_club = [(r.season, r.rank, r.club, r.runs, r.won) for r in runs.table(by="club")]
    assert by_club == [(7, 1, "grey001", 3, 2), (7, 2, "grey002", 1, 1)]
    assert [row.run for row in runs.find(club="grey001", under_way=True)] == ["R6"]
    assert runs.table(season=8) == []


def test_the_time_limit_comes_before_a_late_move(league):
    run = league.runs.enter("ann").run
    assert [done.action for done in league.advance("2027-02-28T00:29").done] == ["time-warning"]
    league.advance("2027-02-28T00:30")
    with pytest.raises(errors.RunOver, match=r"is over \(timed-out\)"):
        league.runs.move(run, "choose", "0-1")
    assert league.runs.show(run).summary.seconds == 1800


def test_the_scheduler_warns_and_settles_by_itself(tmp_path):
    now = START
    with season.create(tmp_path / "league.db", clock=lambda: now) as league, league.scheduler():
        run = league.runs.enter("ann").run
        for minutes, expected in ((26, "dungeon.time_warned"), (31, "run.ended")):
            now, patience = START + timedelta(minutes=minutes), time.monotonic() + 30
            while league.runs.events(run)[-1].type != expected and time.monotonic() < patience:
                time.sleep(0.05)
            assert league.runs.events(run)[-1].type == expected


def together(count, work):
    """Run `work(number)` in real processes that start at one moment."""
    context = multiprocessing.get_context("fork")
    gate = context.Barrier(count)

    def main(number):
        gate.wait(30)
        work(number)

    processes = [context.Process(target=main, args=(number,), daemon=True) for number in range(count)]
    for process in processes:
        process.start()
    for process in processes:
        process.join(60)
    assert [process.exitcode for process in processes] == [0] * count


def test_processes_racing_for_three_room_groups_never_share_or_leak_one(location):
    season.create(location, seed=1, clock=lambda: START).close()

    def race(number, rounds):
        with season.open(location, clock=lambda: START) as league:
            for _ in range(rounds):
                for mine in league.runs.find(player=f"p{number}", under_way=True):
                    league.runs.move(mine.run, "disconnect" if number % 2 else "leave")
                try:
                    league.runs.enter(f"p{number}")
                except errors.DimensionFull:
                    continue

    together(6, lambda number: race(number, 1))
    with season.open(location, clock=lambda: START) as league:
        assert len(league.runs.find()) == 3
    together(6, lambda number: race(number, 6))

    with season.open(location, clock=lambda: START) as league:
        holders = {}
        for row in league.history():
            if row.type == "dungeon.entered":
                assert holders.setdefault(row.data["group"], row.data["run"]) == row.data["run"]
            elif row.type == "dungeon.group_freed":
                assert holders.pop(row.data["group"]) == row.data["run"]
        assert sorted(holders) == [0, 1, 2]
        assert set(holders.values()) == {row.run for row in league.runs.find(under_way=True)}
        assert len(league.runs.find()) >= 9
        for run in holders.values():
            league.runs.move(run, "leave")
        assert league.runs.stages("p0")[0].free_groups == 3
        assert league.check_replay() == []


def test_a_time_limit_that_passes_while_everything_is_stopped_is_settled_once(location):
    with season.create(location, seed=1, clock=lambda: START) as league:
        for player in "abc":
            league.runs.enter(player)

    def later():
        return START + timedelta(days=2)

    def wake(number):
        with season.open(location, clock=later) as league:
            league.advance() if number else league.runs.enter("d")

    together(4, wake)
    with season.open(location, clock=later) as league:
        counts = Counter(kinds(league))
        assert [counts[kind] for kind in ("dungeon.time_warned", "dungeon.group_freed", "run.ended")] == [
            3
        ] * 3
        ends = [(row.outcome, row.ended) for row in league.runs.find()]
        assert ends == [(None, None)] + [("timed-out", START + timedelta(minutes=30))] * 3
        assert league.check_replay() == []
