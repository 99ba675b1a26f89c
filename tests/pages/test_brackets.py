"""A bracket's page says what `season bracket` says, and its lines lead where the clubs go."""

import os
import re
from collections import defaultdict
from html import unescape
from itertools import pairwise

import pytest

from domain.league.pairing.bracket import bracket
from season import MatchInput
from season.api.doors.competitions import Tie
from season.web.pages.layout import lay_out
from tests.league import builders
from tests.pages.sites import serving
from tests.tournaments.books import DAILY, OPEN, one, started, win
from tests.tournaments.test_any_field import Evening

PAGE = "/islands/cup/bracket"
DEPTH = int(os.environ.get("SEASON_BRACKET_DEPTH", 1))


def ties(site, query=""):
    """By label and then by club: whether it is marked as the winner, and what it made in each leg."""
    found = {}
    for label, tie in re.findall(r'data-tie="(.+?)"(.+?)</ol>', site.http.get(PAGE + query).text, re.S):
        found[label] = {
            unescape(club): (mark == "won", re.findall(r'class="goals[^>]*>([^<]+?) ?<', side))
            for mark, club, side in re.findall(r'<li class="(\w*)" data-club="(.+?)"(.+?)</li>', tie, re.S)
        }
    return found


def agree(site):
    shown, listed = ties(site), defaultdict(lambda: defaultdict(list))
    rows = [row for row in site.league.bracket() if row.label and row.battlefield]
    for row in rows:
        listed[row.label][row.club].append(row)
    walkovers = {row.battlefield for row in rows if row.status}
    label_of = {(row.round, row.club): row.label for row in rows}
    for label, sides in listed.items():
        assert set(shown[label]) == set(sides), label
        assert sum(won for won, _ in shown[label].values()) <= 1, label
        for club, legs in sides.items():
            (won, made), last = shown[label][club], legs[-1]
            assert made == [
                "No-show" if leg.status else str(leg.score)
                for leg in legs
                if leg.status or (leg.place and (leg.score or leg.battlefield not in walkovers))
            ], (label, club)
            onward = label_of.get((last.next, club), label)
            if last.next == "champion" or (label[0] == "W" and onward[0] == "W" and onward != label):
                assert won, (label, club)
            if label != "third" and (last.next == "out" or onward == "third" or label[0] + onward[0] == "WL"):
                assert not won, (label, club)
    assert not [label for label in shown.keys() - listed for _, made in shown[label].values() if made]


@pytest.mark.parametrize("seed", range(DEPTH))
@pytest.mark.parametrize(("name", "size"), [("cup", 6), ("double-cup", 5), ("two legs", 5), ("dated", 5)])
def test_it_agrees_through_no_shows_late_entries_and_corrections(tmp_path, name, size, seed):
    evening = Evening(tmp_path, name, size + seed, seed)
    with serving(evening.league) as site:
        evening.check = lambda waiting: agree(site)
        evening.play()
        agree(site)


def play(league, *results):
    """Each is a match's two sides with what they made. With dates, it first waits for the matches."""
    while not (waiting := league.fixtures(open=True)) or (waiting[0].starts and waiting[0].state == "open"):
        league.advance(league.health().next_due)
    for result in results:
        league.report(*result)


@pytest.mark.parametrize("rules", [one(OPEN), one(OPEN, calendar=DAILY)], ids=["when ready", "dated"])
def test_a_kept_correction_changes_the_score_and_not_who_went_on(tmp_path, rules):
    with serving(league := started(tmp_path, rules, "abcd")) as site:
        play(league, ("a", 2, "d", 0), ("b", 1, "c", 0))
        play(league)
        league.amend([MatchInput("a", "d", 2, 3)], reason="a typo", published="keep")
        assert ties(site) == {
            "W1-1": {"a": (True, ["2"]), "d": (False, ["3"])},
            "W1-2": {"b": (True, ["1"]), "c": (False, ["0"])},
            "final": {"a": (False, []), "b": (False, [])},
        }
        assert site.read(PAGE).text.count("corrected") == 1


@pytest.mark.parametrize("rules", [one(OPEN), one(OPEN, calendar=DAILY)], ids=["when ready", "dated"])
def test_neither_of_two_no_shows_goes_on(tmp_path, rules):
    with serving(league := started(tmp_path, rules, "abcd")) as site:
        play(league, ("a", "no-show", "d", "no-show"), ("b", 1, "c", 0))
        assert ties(site)["W1-1"] == {"a": (False, ["No-show"]), "d": (False, ["No-show"])}
        assert list(ties(site)["final"]) == ["b"]


def test_every_bye_of_a_large_bracket_is_shown(tmp_path):
    clubs = builders.ids("p", 70)
    with serving(started(tmp_path, "cup", clubs)) as site:
        page = site.read(PAGE)
        byes = [p["data-club"] for p in page.all("p") if p.get("class") == "tie bye"]
        assert sorted(byes) == clubs[: 128 - 70]
        assert len(ties(site)) == 69 + 1
        assert sorted(ties(site, "?first=6")) == ["W6-1", "W6-2", "final", "third"]


def test_a_large_bracket_opens_at_the_round_being_played(tmp_path):
    with serving(league := started(tmp_path, "cup", builders.ids("p", 32))) as site:
        last, *others = (MatchInput(*row.clubs, 1, 0) for row in league.fixtures())
        league.import_results(others)
        assert "W1-1" in ties(site)
        league.import_results([last])
        assert {label[:2] for label in ties(site)} == {"W2", "W3", "W4", "fi", "th"}
        assert "W1-1" in ties(site, "?first=1")


def test_namesakes_have_their_ids_beside_them(tmp_path):
    with serving(league := started(tmp_path, "cup", ["x1", "x2", "x3", "x4"])) as site:
        for club, name in (("x1", "Kit"), ("x2", "Kit"), ("x3", "Lou")):
            league.update_club(club, name=name)
        for path in (PAGE, "/islands/cup", "/islands/cup/matches"):
            text = site.read(path).text
            assert "Kit x1" in text and "Kit x2" in text and "x3" not in text


def test_the_halves_are_apart_and_an_organiser_taps_a_match_for_its_form(location):
    with serving(league := started(str(location), "double-cup", "abcd")) as site:
        win(league, "ad", "bc")
        halves = site.http.get(PAGE).text.split('<section class="half')[1:]
        assert [re.findall('data-tie="(.+?)"', half) for half in halves] == [
            ["W1-1", "W1-2", "W2-1"],
            ["L1-1", "L2-1"],
            ["final", "reset"],
        ]

        def taps(address):
            return [a["href"] for a in site.read(address).all("a") if a.get("class") == "tap"]

        assert taps(PAGE) == []
        site.sign_in()
        assert taps(f"/embed{PAGE}") == []
        upper, _ = taps(PAGE)
        form, _, _ = upper.partition("?")
        saved = site.send(form, **site.read(upper).hidden, **{"score-0": "1", "score-1": "2"})
        assert saved.headers["location"].startswith(PAGE)
        assert ties(site)["W2-1"] == {"a": (False, ["1"]), "b": (True, ["2"])}


@pytest.mark.parametrize("double", [False, True])
def test_every_tie_has_one_cell_and_its_line_leads_where_its_winner_goes(double):
    for size in [*range(2, 70), 128, 129, 300]:
        shape = [tie for date in bracket(size, double).dates for tie in date]
        entered_at = {place: tie.label for tie in shape for place in (tie.first, tie.second)}
        onward = {tie.label: entered_at.get(tie.winner) for tie in shape}
        blank = [Tie(label, ("bye", "bye"), (), (), False, None, None) for label in onward]
        parts = lay_out(blank, double).parts
        views = [lay_out(blank, double, part=part + 1) for part in range(parts)]
        found = set()
        for layout in [*views, lay_out(blank, double, first=parts.bit_length())]:
            for columns in layout.halves.values():
                for at, column in enumerate(columns):
                    for row, cell in enumerate(column.cells):
                        if cell.tie:
                            found.add(cell.tie.label)
                            reached = follow(columns[at:], row)
                            assert reached == onward[cell.tie.label] or column is columns[-1], size
        assert found == set(onward), size


def follow(columns, row):
    for column, following in pairwise(columns):
        row = {"on": row, "down": row // 2, "up": row // 2}[column.cells[row].exit]
        assert following.cells[row].entered
        if tie := following.cells[row].tie:
            return tie.label
    return None


def test_battlefields_of_many_keep_their_published_ways_after_a_correction(tmp_path):
    league = builders.make(tmp_path, golden=4)
    builders.play(league, 1)
    builders.to_week(league, 2, "draw")
    first = league.fixtures(week=1)[0]
    league.amend(
        builders.in_order(first.battlefield, sorted(first.clubs)[::-1]),
        reason="upside down",
        published="keep",
    )
    with serving(league) as site:
        text = site.read("/islands/golden/bracket").text
        assert "1golden004 Losers 2golden003 Losers 3golden002 → 4golden001 →" in text
        assert [row.next for row in league.bracket() if row.week == 1] == [
            *["S7-golden-losers-2"] * 2,
            *["S7-golden-winners-2"] * 2,
        ]
