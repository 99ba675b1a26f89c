"""A preview is a promise."""

from random import Random

import pytest

import season
from season import ClubInput, MemberInput
from tests.league import builders
from tests.league.builders import in_order, make, play, to_week


def tables(league):
    return {
        (f"S{row.season}-{row.island} table", row.club): f"rank {row.rank}, {row.points:f} points"
        for known in league.seasons()
        for row in league.standings(season=known.season)
    }


def check_the_promise(league, correct, **choice):
    """The dry run answers what the real thing does, and that is what the listings show afterwards."""
    was, paid, head = tables(league), len(league.rewards()), league.history()[-1].position
    islands = {club.club: club.island for club in league.clubs()}
    seasons = {what.partition("-")[0] for what, _ in was}
    preview = correct(reason="why", dry_run=True, **choice)
    assert league.history()[-1].position == head
    assert correct(reason="why", version=preview.version, **choice) == preview
    league.advance()
    now = {key: text for key, text in tables(league).items() if key[0].partition("-")[0] in seasons}
    assert {(c.what, c.club): (c.before, c.after) for c in preview.table} == {
        key: (was.get(key, "not in"), now.get(key, "not in"))
        for key in was | now
        if was.get(key) != now.get(key)
    }
    lines = [season.LedgerLine(r.key, r.club, r.member, r.item, r.amount) for r in league.rewards()[paid:]]
    assert (list(preview.ledger), preview.ledger_entries) == (lines, len(lines))
    moved = {c.club: c.island for c in league.clubs() if c.island != islands[c.club]}
    assert {change.club: change.after for change in preview.moves} == moved
    events = league.history(start=head + 1)
    for kind, words in {
        "rewound": ["withdrawn"],
        "drawn": ["drawn", "drawn again"],
        "late": ["late"],
    }.items():
        happened = [event.data["round"] for event in events if event.type == f"round.{kind}"]
        assert [row.round for row in preview.rounds if row.change in words] == happened
    return preview


def a_league(folder, rules, dice):
    if rules == "grand-line":
        league = make(
            folder, months=2, grey=3, bronze=5, moon=dice.choice([4, 7]), golden=dice.choice([3, 6])
        )
    else:
        league = make(folder, months=0, options={"rules": rules})
        league.import_clubs(ClubInput(club, auto_signup=True) for club in "abcde"[: dice.choice([4, 5])])
        league.schedule(builders.MONTH, months=2)
    league.import_members(MemberInput(c.club, f"{c.club}-{n}") for c in league.clubs() for n in (1, 2))
    return league


def move_on(league, dice):
    """To the next moment of a round, which is postponed if it is late; some results then come in."""
    now = league.about().now
    for late in (item for item in league.health().waiting if item.state == "late"):
        league.postpone(late.subject, now.replace(year=now.year + 1), reason="late", with_later=True)
    rounds = [row for row in league.calendar() if row.state != "settled"]
    ahead = [moment for row in rounds for moment in (row.draw, row.ends) if moment > now]
    league.advance(min(ahead, default=now))
    due = [f for f in league.fixtures(open=True) if f.state == "overdue" and dice.random() < 0.9]
    league.import_results(
        [line for f in due for line in in_order(f.battlefield, dice.sample(f.clubs, len(f.clubs)))]
    )


def a_correction(league, dice):
    finished = [f for f in league.fixtures() if f.state == "finished"][-6:]
    fixture = dice.choice(finished or league.fixtures())
    name, club = fixture.battlefield, dice.choice(fixture.clubs)
    rows, points = in_order(name, dice.sample(fixture.clubs, len(fixture.clubs))), dice.choice([-30, 7])
    later = dice.choice(league.calendar()[-25:])
    return dice.choice(
        [
            *[lambda **terms: league.amend(rows, **terms)] * 3,
            lambda **terms: league.void(name, **terms),
            lambda **terms: league.disqualify(club, name, **terms),
            lambda **terms: league.disqualify(club, season=fixture.season, **terms),
            lambda **terms: league.adjust(club, points, season=fixture.season, **terms),
            lambda **terms: league.postpone(later.round, later.ends, **terms),
        ]
    )


@pytest.mark.parametrize(
    ("rules", "seed"),
    [("grand-line", 1), ("grand-line", 2), ("double-elimination", 3), ("football", 4), ("grand-prix", 5)],
)
def test_every_correction_and_choice_does_what_its_dry_run_showed(tmp_path, rules, seed):
    dice, checked = Random(seed), 0
    league = a_league(tmp_path, rules, dice)
    for _ in range(14):
        move_on(league, dice)
        correct = a_correction(league, dice)
        try:
            offered = correct(reason="why", dry_run=True).choices
        except season.Refusal:
            continue
        # Whatever is offered can be done.
        for choice in offered:
            correct(reason="why", dry_run=True, published=choice)
        choice = {"published": dice.choice(offered)} if offered else {}
        checked += check_the_promise(league, correct, **choice).changed
    assert checked >= 5 and league.check_replay() == []


def test_the_preview_of_a_redone_cut_has_the_ranks_of_the_new_draw(tmp_path):
    league = make(tmp_path, moon=62)
    play(league, 1, 2, 3, 4)
    to_week(league, 5, "draw")
    inside = {club for f in league.fixtures(week=5) for club in f.clubs}
    outside = next(row.club for row in league.standings() if row.club not in inside)
    preview = check_the_promise(league, lambda **terms: league.adjust(outside, 30, **terms), published="redo")
    assert [row.change for row in preview.rounds] == ["withdrawn", "locked", "drawn again"]
    assert {row.club: row.rank for row in league.standings()}[outside] <= len(inside)


def test_a_preview_says_that_rounds_already_fought_are_withdrawn_and_late(tmp_path):
    league = make(tmp_path, grey=8)
    play(league, 1)
    to_week(league, 2)
    (first,) = league.fixtures(week=1)
    rows = in_order(first.battlefield, sorted(first.clubs, reverse=True))
    preview = check_the_promise(league, lambda **terms: league.amend(rows, **terms), published="redo")
    fought = sorted(row.round for row in league.calendar(island="grey") if row.week == 2)
    for change in ("withdrawn", "late"):
        assert sorted(row.round for row in preview.rounds if row.change == change) == fought


def test_a_preview_is_out_of_date_once_another_key_has_disqualified_a_club_there(location):
    league = make(location, grey=3)
    play(league, 1)
    (fixture,) = league.fixtures()
    rows = in_order(fixture.battlefield, ["grey002", "grey001", "grey003"])
    preview = league.amend(rows, reason="a typo", dry_run=True)
    with season.open(location) as other:
        other.disqualify("grey003", reason="a ringer")
    with pytest.raises(season.OutOfDate):
        league.amend(rows, reason="a typo", version=preview.version)
    assert [row.status for row in league.results(club="grey003")] == ["disqualified"]
    league.close()


def test_a_preview_outlasts_what_does_not_touch_it(tmp_path):
    league = make(tmp_path, moon=3, bronze=2)
    play(league, 1)
    preview = league.disqualify("moon001", reason="a ringer", dry_run=True)
    league.adjust("bronze001", 3, reason="elsewhere")
    to_week(league, 2, "draw")
    assert league.disqualify("moon001", reason="a ringer", version=preview.version) == preview


def test_a_redo_that_cannot_be_done_is_not_offered(tmp_path):
    league = make(tmp_path, grey=8)
    play(league, 1, 2)
    (first,) = league.fixtures(week=1)
    with pytest.raises(season.AlreadyPublished) as refused:
        league.amend(in_order(first.battlefield, sorted(first.clubs, reverse=True)), reason="upside down")
    assert refused.value.choices == ("keep",) and "--redo" not in str(refused.value)


def test_a_step_that_fails_after_a_correction_does_not_undo_it(tmp_path, monkeypatch):
    league = make(tmp_path, grey=3)
    to_week(league, 1)
    monkeypatch.setattr("domain.league.routes.destinations", lambda *_: 1 / 0)
    (fixture,) = league.fixtures()
    assert league.void(fixture.battlefield, reason="an outage").rounds == ()
    monkeypatch.undo()
    assert [step.action for step in league.advance().done] == ["settle"]


def test_a_preview_shows_the_old_and_new_lines_and_so_that_it_lifts_a_disqualification(tmp_path):
    league = make(tmp_path, grey=3)
    play(league, 1)
    league.disqualify("grey003", reason="a ringer")
    (fixture,) = league.fixtures()
    rows = in_order(fixture.battlefield, ["grey001", "grey003", "grey002"])
    assert [str(change) for change in league.amend(rows, reason="a typo", dry_run=True).results] == [
        "S7-grey-weekly-1-001 result: grey003: disqualified -> place 2, score 999, 19 points",
        "S7-grey-weekly-1-001 result: grey002: place 2, score 999, 19 points -> place 3, score 998, 18 points",
    ]
    voided = league.void(fixture.battlefield, reason="an outage", dry_run=True)
    assert [change.after for change in voided.results] == ["no result"] * 3
