import sqlite3
from contextlib import closing

import pytest

import season
from season import ClubInput, FigureInput, MemberInput
from season.api.doors import access, sessions
from season.battles import queries as battle_queries
from season.operations.erasure import sweeping
from tests.incidents import paid
from tests.incidents.erased import (
    FIRST,
    LIVE,
    NAMES,
    ZOE,
    eventful,
    files_of,
    left_in,
    rename,
    stored,
    tables,
)


@pytest.fixture
def league(tmp_path):
    with stored(tmp_path / "league.db") as opened:
        yield opened


def reasons(league):
    return [row.data["reason"] for row in league.history() if row.data.get("reason")]


def test_the_person_is_gone_and_all_else_stands(location, tmp_path):
    with eventful(location) as league, season.open(location) as other:
        league.export_log(tmp_path / "before.jsonl")
        assert len(left_in(tmp_path / "before.jsonl")) >= 4
        before = tables(other)
        asked = league.acting(actor=NAMES[0], retry_key=f"erase-{ZOE}")
        erased = asked.erase_member(ZOE, reason=f"ticket 12 from {NAMES[0]} ({ZOE})")
        assert asked.erase_member(ZOE, reason=f"ticket 12 from {NAMES[0]} ({ZOE})") == erased

        league.export_log(tmp_path / "after.jsonl")
        league.backup(tmp_path / "backup.db")
        assert left_in(erased, tmp_path / "after.jsonl", tmp_path / "backup.db", *files_of(location)) == []
        new = dict.fromkeys((ZOE, *NAMES), erased.stand_in)
        assert tables(other) == [[new.get(cell, cell) for cell in row] for row in before]
        assert league.check_replay() == []
        last = league.history()[-1]
        assert (last.type, last.data["reason"]) == (
            "member.erased",
            "ticket 12 from {0} ({0})".format(new[ZOE]),
        )
        assert league.history(public=True)[-1].data == {"stand_in": erased.stand_in}
        assert "insulted {0}, 即{0}本人".format(new[ZOE]) in reasons(league)
    with season.import_log(tmp_path / "moved.db", tmp_path / "after.jsonl") as moved:
        assert moved.erasures()[0].stand_in == erased.stand_in


def test_a_battle_and_a_run_go_on_in_a_process_that_had_them_in_memory(location, tmp_path, monkeypatch):
    monkeypatch.setattr(battle_queries, "_STRIDE", 2)
    with eventful(location) as league, season.open(location) as other:
        move = league.runs.show("R1").moves[0]
        move = league.runs.move("R1", move.step, move.target).moves[0]
        league.advance("2027-04-10T20:00:02")
        league.battles.enter(LIVE, "buoy-2")
        assert left_in(league.battles.state(LIVE, at="2027-04-10T20:00:01"))

        stand_in = other.erase_member(ZOE).stand_in
        assert not left_in(league.battles.state(LIVE, at="2027-04-10T20:00:01"))
        assert league.runs.move("R1", move.step, move.target).player == stand_in
        league.runs.move("R1", "leave")
        league.import_members([MemberInput("anchor", "newcomer", power=1)])
        league.advance("2027-04-10T22:00")
        assert {row.member for row in league.rankings(LIVE)} == {stand_in, "buoy-1"}
        league.export_log(tmp_path / "after.jsonl")
        assert left_in(tmp_path / "after.jsonl", *files_of(location)) == []
        assert league.check_replay() == []


def test_a_retry_gets_its_answer_without_the_name_and_is_not_done_again(location):
    with eventful(location) as league:
        stand_in, events = league.erase_member(ZOE).stand_in, league.about().events
        assert rename(league, NAMES[0]).changed == 1
        entered = league.acting(retry_key=f"enter-{len(ZOE)}").battles.enter(LIVE, ZOE)
        assert entered.events[0].data == {"member": stand_in}
        gift = league.acting(retry_key="gift").grant("gem", 7, member=ZOE, reason=f"sorry, {NAMES[0]}")
        assert not left_in(gift)
        assert [line.key for line in gift.ledger] == [f"{gift.grant}/anchor/{stand_in}/gem/1"]
        assert league.about().events == events


def test_a_consumer_is_offered_what_it_had_not_paid_but_for_the_persons_grants(league):
    ledger = league.rewards()
    theirs = [n for n, row in enumerate(ledger) if row.member == ZOE]
    # In the middle of a roster, in which a stand-in that was sorted would change places with anchor-2.
    stops = {"all": len(ledger) - 1, "hers": theirs[0], "next": theirs[0] + 1}
    for consumer, stop in stops.items():
        league.acknowledge(consumer, ledger[stop].cursor)
    league.erase_member(ZOE)
    for consumer, stop in (stops | {"new": -1}).items():
        assert league.collect(consumer) == [row for row in ledger[stop + 1 :] if row.member != ZOE]
    assert league.collect("new", limit=3) == [row for row in ledger if row.member != ZOE][:3]
    assert league.acknowledge("slow", ledger[theirs[-1]].cursor).changed == 1


def test_a_later_correction_pays_nobody_twice(tmp_path):
    with paid.make(tmp_path) as league:
        paid.play(league, 1, best="a1 b1")
        league.acknowledge("mail", league.rewards()[-1].cursor)
        league.erase_member("a1")
        paid.amend(league, 1, "bca")
        offered = [(row.member, row.item, row.amount) for row in league.collect("mail") if row.member]
        assert sorted(offered) == [("a2", "gem", -10), ("c1", "gem", 10), ("c2", "gem", 10)]
        assert paid.net(league, "gem") == dict.fromkeys(("b1", "b2", "c1", "c2"), 10)


@pytest.mark.parametrize(
    ("member", "name"),
    [("7", "7"), ("m1", "Ann"), ("b", "Sam"), ("gem", "bronze"), ("calendar", "open"), ('a"%_\\/ é', "%")],
)
def test_an_id_or_name_that_means_something_else_too_harms_nothing(location, member, name):
    said = ["7 minutes late in week 7", "m10 and Ann Lee planned it", "Sam of b took a gem on bronze, 100%"]
    with paid.make(location) as league:
        league.import_clubs([ClubInput("7", "Seven")])
        rows = [("a", member, name, 700), ("b", "m10", "Ann Lee", 7), ("c", "17", "Sam", 7)]
        league.import_members(MemberInput(*row) for row in rows)
        paid.play(league, 1)
        league.import_figures([FigureInput(paid.FIELD.format(1), member, kills=7)])
        fines = [
            league.acting(retry_key=f"7-{n}").adjust("b", -7, reason=text) for n, text in enumerate(said)
        ]
        before = league.history()
        stand_in = league.erase_member(member).stand_in

        changed = [new for old, new in zip(before, league.history(), strict=False) if old != new]
        assert [row.type for row in changed] == [
            *("club.members_changed", "club.roster_set", "battlefield.figures_recorded", "rewards.granted")
        ]
        assert all(str(row.data).count(stand_in) == 1 + ("joined" in row.data) for row in changed)
        assert league.acting(retry_key="7-0").adjust("b", -7, reason=said[0]) == fines[0]
        assert [league.member(other).name for other in ("m10", "17")] == ["Ann Lee", "Sam"]
        assert league.check_replay() == []


def test_a_namesakes_name_goes_only_from_what_is_about_the_person(tmp_path):
    with paid.make(tmp_path) as league:
        league.import_members([MemberInput("a", "a1", "Sam"), MemberInput("b", "b1", "Sam")])
        for member in ("a1", "b1"):
            league.ban_member(member, reason="Sam cheated")
        (kept,) = (row.position for row in league.history() if row.data.get("member") == "b1")
        erased = league.erase_member("a1")
        assert [ban.reason for ban in league.bans()] == [f"{erased.stand_in} cheated", "Sam cheated"]
        assert any(note.endswith(f"left in the reason of event {kept}") for note in erased.notes)
        assert league.check_replay() == []


def test_players_spectators_and_those_who_changed_clubs_are_found(tmp_path):
    words = ("lone-walker", "onlooker", "wanderer")
    with eventful(tmp_path / "league.db") as league:
        league.acting(retry_key="run").runs.start("lone-walker", seed=1)
        league.battles.enter(LIVE, "onlooker")
        for club in ("xebec", "yawl", "xebec"):
            league.import_members([MemberInput(club, "wanderer", power=900)])
            league.pick_roster(club, ["wanderer", f"{club}-1"])
        league.merge_club("xebec", "zulu", reason="wanderer asked")
        league.remove_members("wanderer")
        for word in words:
            assert league.erase_member(word).changed
        assert left_in(*files_of(str(tmp_path / "league.db")), words=words) == []
        assert league.check_replay() == []


def test_a_trace_counts_along_the_people_of_an_event(league):
    """Operators keep traces, so what they point at never changes."""
    first = next(row for row in league.history() if row.type == "club.members_changed")
    assert [member["member"] for member in first.data["joined"]] == [ZOE, "anchor-2"]
    assert league.erase_member("anchor-2").trace.startswith(f"{first.position}-1-")


def test_an_id_is_found_under_another_spelling(league):
    league.import_members([MemberInput("buoy", "zoë")])
    assert league.member("zoe\u0308").member == "zoë"
    assert league.erase_member("zoe\u0308").changed == 2


def test_a_stand_in_changes_no_roster(tmp_path):
    with paid.make(tmp_path) as league:
        league.erase_member("a1")
        league.import_members([MemberInput("a", "a3", power=1)])
        assert league.history()[-1].type == "club.members_changed"


def test_a_club_key_named_after_the_person_is_revoked_and_the_games_is_not(league, tmp_path):
    rename(league, "game")
    own, game = (
        access.add_key(league, f"{ZOE} phone", "club", "anchor"),
        access.add_key(league, "game", "game"),
    )
    sessions.begin(league, own)
    league.acting(actor="key:game").adjust("buoy", 1, reason="the game was down")
    league.erase_member(ZOE)
    assert access.find_caller(league, own) is None
    assert access.find_caller(league, game).name == "game"
    assert (league.history()[-2].actor, reasons(league)[-1]) == ("key:game", "the game was down")
    assert left_in(*files_of(str(tmp_path / "league.db"))) == []


def test_a_dry_run_and_a_refusal_change_nothing(league):
    before = league.history()
    tried = league.erase_member(ZOE, dry_run=True)
    with pytest.raises(season.NotFound, match="'anchor' is the id of a club, not of a person"):
        league.erase_member("anchor")
    assert (league.history(), tried.stand_in) == (before, None)
    erased = league.erase_member(ZOE)
    assert erased.changed == tried.changed
    assert league.erase_member(erased.stand_in).changed == 0


def test_an_erasure_that_a_reader_held_up_is_finished_by_asking_again(league, tmp_path, monkeypatch):
    monkeypatch.setattr(sweeping, "READERS_SECONDS", 0)
    with closing(sqlite3.connect(tmp_path / "league.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM events").fetchall()
        with pytest.raises(season.StorageFailure, match=r"is erased, but .* run this command again"):
            league.erase_member(ZOE)
    assert "cut short" in league.erase_member(ZOE).summary
    assert left_in(*files_of(str(tmp_path / "league.db"))) == []
    with pytest.raises(season.NotFound):
        league.erase_member(ZOE)


def test_a_backup_is_clean_even_if_the_process_died_before_it_swept(league, tmp_path, monkeypatch):
    monkeypatch.setattr(sweeping, "sweep", lambda handle: None)
    with closing(sqlite3.connect(tmp_path / "league.db", isolation_level=None)) as db:
        db.execute("PRAGMA secure_delete = OFF")
        db.execute("CREATE TABLE freed AS SELECT data FROM events")
        db.execute("DROP TABLE freed")
    league.erase_member(ZOE)
    league.backup(tmp_path / "backup.db")
    assert left_in(*files_of(str(tmp_path / "league.db")))
    assert left_in(tmp_path / "backup.db") == []


def test_erasures_are_made_again_in_a_restored_backup(league, tmp_path):
    league.backup(tmp_path / "backup.db")
    league.import_members([MemberInput("buoy", "latecomer")])
    for member in ("anchor-2", "latecomer", ZOE):
        league.erase_member(member)
    with season.open(tmp_path / "backup.db") as restored:
        # Another person now has the position in the log that the latecomer had.
        restored.import_members([MemberInput("buoy", "innocent")])
        done = restored.erase_again(league.erasures())
        assert done.summary == "2 erased again, 0 already erased, 1 not in this league"
        assert restored.rewards() == league.rewards()
        assert restored.member("innocent").club == "buoy"
        assert left_in(*files_of(str(tmp_path / "backup.db")), words=(ZOE, "anchor-2")) == []
        assert restored.erase_again(league.erasures()).changed == 0
        with pytest.raises(season.BadInput, match="no stand-in with its trace"):
            restored.erase_again([season.ErasureInput("buoy-1", league.erasures()[0].trace)])


def test_the_profile_has_all_that_is_held(location):
    with eventful(location) as league:
        league.runs.move("R1", "leave")
        league.import_members([MemberInput("dory", ZOE)])
        held = league.member(ZOE)
        assert (held.name, held.former_names, held.club) == (NAMES[1], (ZOE, NAMES[0]), "dory")
        moved = league.about().now
        assert [(spell.club, spell.left) for spell in held.clubs] == [("anchor", moved), ("dory", None)]
        drawn = [fixture.battlefield for fixture in league.fixtures(club="anchor")]
        assert [row.battlefield for row in held.rosters] == drawn
        assert (held.figures[0].battlefield, held.figures[0].kills, held.figures[0].rank) == (FIRST, 5, 1)
        assert [run.run for run in held.runs] == ["R1"]
        assert held.run_ranks == (next(row for row in league.runs.table() if row.member == ZOE),)
        assert list(held.rewards) == [row for row in league.rewards() if row.member == ZOE]
        assert [grant.amount for grant in held.grants] == [7]
        assert [ban.reason for ban in held.bans] == [f"{NAMES[1]} was rude"]
        league.erase_member(ZOE)
        with pytest.raises(season.NotFound):
            league.member(ZOE)
