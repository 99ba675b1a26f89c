"""A tie-break is one entry of `TIE_BREAKS`. Rulebooks, tables, odds and their verdicts follow from it."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

from domain.league.tie_breaks import TIE_BREAKS, ByMeetings, ByTally, most

# A, B and C beat each other in turn and all beat D, so they are level on points. In all A concedes 5, B 4
# and C 1. A's best score is 9, B's 5 and C's 1.
SCORES = [
    {"a": 4, "b": 3},
    {"b": 1, "c": 0},
    {"c": 1, "a": 0},
    {"a": 9, "d": 1},
    {"b": 5, "d": 0},
    {"c": 1, "d": 0},
]
NEW = {
    "fewest-conceded": ByTally(lambda tally: most(-tally.against)),
    "best-score": ByMeetings(lambda meetings, _: most(max((m.score for m in meetings), default=0))),
}


def play(word, order, path):
    """The odds before the last day, and the final table. A rulebook takes its words when it is first imported."""
    TIE_BREAKS[word] = NEW[word]
    import season

    text = season.rulebook_text("football").replace("legs = 2", "legs = 1")
    text = text.replace('["points", "difference", "score", "head-to-head", "shared"]', str(order))
    rules = season.Upload("rules.toml", text.encode())
    with season.create(path, rules=rules, seed=1, manual_clock="2027-02-28") as league:
        league.import_clubs([season.ClubInput(club) for club in "abcd"])
        league.schedule("2027-03")
        for week in (1, 2, 3):
            league.advance(league.calendar()[week - 1].ends)
            odds = league.odds(futures=100)
            league.import_results(
                season.ResultInput(match.battlefield, club, score)
                for match in league.fixtures(week=week)
                for club, score in next(one for one in SCORES if set(one) == set(match.clubs)).items()
            )
        return odds, league.standings()


def in_a_new_process(*arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(play, *arguments).result()


@pytest.mark.parametrize(("word", "clubs"), [("fewest-conceded", "cbad"), ("best-score", "abcd")])
def test_it_parts_clubs_that_are_level_and_the_odds_play_by_it(word, clubs, tmp_path):
    odds, table = in_a_new_process(word, ["points", word, "shared"], tmp_path / "league.db")
    assert [(row.club, row.behind_on) for row in table] == list(
        zip(clubs, [None, word, word, "points"], strict=True)
    )
    assert {row.fallback for row in odds} == {f"its table breaks ties by {word}"}
    assert sum(row.first for row in odds) >= 1
    # With no point from two matches, D cannot reach the club that has six.
    assert [row.club for row in odds if row.first_verdict] == ["d"]


def test_as_the_first_rule_it_leaves_nothing_certain_while_matches_remain(tmp_path):
    odds, table = in_a_new_process("fewest-conceded", ["fewest-conceded", "seed"], tmp_path / "league.db")
    assert [row.club for row in table] == list("cbad")
    assert [row.first_verdict for row in odds] == [None] * 4
    assert sum(row.first for row in odds) == pytest.approx(1)
