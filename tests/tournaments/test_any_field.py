"""Every format ends and ranks everyone, with byes, forfeits, late entries and corrections at random."""

from collections import Counter
from contextlib import suppress
from datetime import timedelta
from random import Random

import pytest

from domain.league import island_table
from domain.league.in_memory import SeasonInMemory
from domain.league.rounds import Phase
from domain.league.scoring import Report, score
from domain.league.tally import Tally
from season import ClubInput, MatchInput, Refusal
from season.files.rulebook import load_rulebook
from tests.conftest import SWEEP
from tests.tournaments import books
from tests.tournaments.books import DAILY, KNOCKOUT, LEAGUE, OPEN, one

TO_THE_KNOCKOUT = KNOCKOUT | {"enter": "table", "cut": {"of": "league", "top": "1/2"}}
FORMATS = {
    "cup": "cup",
    "double-cup": "double-cup",
    "swiss": "swiss",
    "round robin": one(LEAGUE),
    "two legs": one(
        OPEN | {"legs": 2, "third_place": True, "late_entry": True, "ties": {"final": {"legs": 1}}}
    ),
    "groups": one(LEAGUE | {"groups": 3, "draw": "snake"}, TO_THE_KNOCKOUT),
    "swiss groups": one(
        LEAGUE | {"groups": 2, "format": "swiss"}, TO_THE_KNOCKOUT | {"format": "double-elimination"}
    ),
    "world-cup": "world-cup",
    "dated": one(OPEN | {"format": "double-elimination", "late_entry": True}, calendar=DAILY),
}
LARGE = [("cup", 33), ("double-cup", 13), ("swiss", 13), ("swiss groups", 14)]


class Evening:
    def __init__(self, where, name, size, seed):
        self.dice, self.clubs = Random(f"{name} {size} {seed}"), [f"p{n:03}" for n in range(size)]
        self.league, self.seen = books.started(where, FORMATS[name], self.clubs), {}
        self.mishaps = 6

    def play(self):
        league = self.league
        for _ in range(20_000):
            waiting, now = league.fixtures(open=True), league.about().now
            if not waiting and not league.about().season:
                return
            self.check(waiting)
            waiting = [row for row in waiting if not row.starts or row.starts <= now]
            if not waiting:
                self.go_on()
                continue
            some = self.dice.sample(waiting, self.dice.randint(1, -(-len(waiting) // 2)))
            league.import_results(self.result(row) for row in some)
            if self.mishaps and self.dice.random() < 0.5:
                self.mishaps -= 1
                table = books.ranks(league)
                self.seen[books.tick(league)] = table
                others = [self.enter_late, self.leave] if league.about().season else []
                self.dice.choice([self.amend, self.amend, *others])()
        raise AssertionError("it does not end")

    def go_on(self):
        health = self.league.health()
        if late := [item.subject for item in health.waiting if item.state == "late"]:
            self.league.postpone(late[0], health.now + timedelta(hours=2), reason="redone", with_later=True)
        else:
            assert health.next_due, health
            self.league.advance(health.next_due)

    def check(self, waiting):
        in_brackets = Counter(club for row in waiting if row.label for club in row.clubs)
        assert max(in_brackets.values(), default=1) == 1

    def result(self, row):
        sides = {"battlefield": row.battlefield}
        for side in self.dice.choice([*[()] * 12, ("home",), ("away",), ("home", "away")]):
            sides[f"{side}_status"] = "no-show"
        if len(sides) > 1:
            return MatchInput(*row.clubs, None, None, **sides)
        scores = self.dice.sample(range(4), 2)
        if row.round.endswith("leg2"):
            first = self.league.results(battlefield=None, week=row.week - 1)
            before = {line.club: line.score or 0 for line in first}
            scores[0] += 4 * (scores[0] + before[row.clubs[0]] == scores[1] + before[row.clubs[1]])
        return MatchInput(*row.clubs, *scores, **sides)

    def amend(self):
        played = [row for row in self.league.fixtures() if row.state == "finished"]
        row, choice = (
            self.result(self.dice.choice(played)),
            self.dice.choice(["keep", "redo", "redo-unplayed"]),
        )
        try:
            promised = self.league.amend([row], reason="wrong", published=choice, dry_run=True)
        except Refusal as refusal:
            assert refusal.code == "too-late-to-redo"
        else:
            assert self.league.amend([row], reason="wrong", published=choice) == promised

    def enter_late(self):
        self.clubs.append(f"late{len(self.clubs)}")
        self.league.import_clubs([ClubInput(self.clubs[-1])])

    def leave(self):
        club = self.dice.choice(self.clubs)
        with suppress(Refusal):
            (self.league.withdraw if self.dice.random() < 0.5 else self.league.disband)(club)


def evening(where, name, size, seed=0):
    played = Evening(where, name, size, seed)
    played.play()
    league = played.league
    table = league.standings()
    assert sorted(row.club for row in table) == sorted(played.clubs)
    assert all(row.rank in (at, table[at - 2].rank) for at, row in enumerate(table, 1))
    champions = [row.club for row in league.bracket() if row.next == "champion"]
    assert champions in ([], [row.club for row in table if row.rank == 1])
    assert {then: books.ranks(league, as_of=then) for then in played.seen} == played.seen
    assert not league.check_replay()
    league.close()


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("size", [2, 3, 6, 13] if SWEEP else [2, 3, 6])
def test_a_stored_tournament_ends_whatever_happens(tmp_path, name, size):
    evening(
        tmp_path, name, {"world-cup": size + 9, "groups": size + 2, "swiss groups": size + 1}.get(name, size)
    )


@pytest.mark.parametrize(
    ("name", "size"), [("cup", 130), ("double-cup", 65), ("swiss", 129)] if SWEEP else LARGE
)
def test_so_does_a_large_one(tmp_path, name, size):
    evening(tmp_path, name, size)


def test_so_does_one_on_postgresql(postgres_url):
    evening(postgres_url, "swiss groups", 11)


def in_memory(name, size):
    """With no forfeits and no corrections, and how often each club lost in a bracket."""
    book, dice, losses = load_rulebook(FORMATS[name]), Random(size), Counter()
    clubs = {f"p{n:03}": Tally(f"p{n:03}", "cup", n + 1) for n in range(size)}
    season = SeasonInMemory(1, book.islands[0], book.scoring, clubs, dated=book.calendar.dated)
    while round_ := next((r for r in season.island.rounds.values() if r.phase < Phase.SETTLED), None):
        season.lock(round_)
        for number, match in enumerate(season.draw(round_)):
            reports = {
                club: Report(made) for club, made in zip(match.clubs, dice.sample(range(9), 2), strict=False)
            }
            lines = score(match.clubs, reports, season.stage(round_), season.scoring)
            season.report(round_, {number: lines})
            losses[lines[-1].club] += match.label not in ("", "third")
        season.settle(round_)
    return island_table.of_island(season), losses


@pytest.mark.parametrize(("name", "lives"), [("cup", 1), ("double-cup", 2)])
def test_in_any_field_all_but_the_champion_lose_all_their_lives(name, lives):
    for size in (*range(2, 35), 65, *(63, 64, 100, 127, 128, 129, 130) * SWEEP):
        table, losses = in_memory(name, size)
        assert [row.rank for row in table[:2]] == [1, 2]
        assert losses[table[0].tally.club] < lives
        assert [losses[row.tally.club] for row in table[1:]] == [lives] * (size - 1)
