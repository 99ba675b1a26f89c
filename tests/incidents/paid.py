"""Three clubs of three on Bronze, with rosters of two. `a1` is the strongest of `a`, and `a` wins.

A weekly pays each member of the first two clubs 10 gems, the best member 6 medals, and the others 2.
"""

from collections import Counter

import season
from season import ClubInput, FigureInput, MemberInput
from tests.league import builders

WEEK = "S7-bronze-weekly-{}"
FIELD = "S7-bronze-weekly-{}-001"


def make(where, clubs="abc", **edits):
    book = builders.rules(
        size=("size = 30", "size = 2"),
        gems=('"1-4", to = "members", items = { gem = 10 }', '"1-2", to = "members", items = { gem = 10 }'),
        **edits,
    )
    location = where if isinstance(where, str) else where / "league.db"
    league = season.create(location, rules=book, seed=1, manual_clock=builders.BEFORE)
    league.import_clubs(ClubInput(club, island="bronze", auto_signup=True) for club in clubs)
    league.import_members(MemberInput(club, f"{club}{n}", power=100 - n) for club in clubs for n in (1, 2, 3))
    league.schedule(builders.MONTH)
    return league


def figures(week, members):
    """The first is the best."""
    return [FigureInput(FIELD.format(week), member, kills=9 - n) for n, member in enumerate(members.split())]


def result(week, order):
    return builders.in_order(FIELD.format(week), order)


def play(league, week, order="abc", best=None):
    builders.to_week(league, week)
    return league.import_results(result(week, order), figures=best and figures(week, best))


def amend(league, week, order):
    return league.amend(result(week, order), reason="misread", published="keep")


def net(league, item, source=None):
    """What each receiver holds. On the way: keys are unique, and a reversal undoes one grant that stands."""
    held, seen, sums = {}, set(), Counter()
    for row in league.rewards():
        assert row.key not in seen
        seen.add(row.key)
        if row.reverses:
            assert held.pop(row.reverses) == -row.amount
        else:
            held[row.key] = row.amount
        if row.item == item and source in (None, row.source):
            sums[row.member or row.club] += row.amount
    return {who: amount for who, amount in sums.items() if amount}


def lines(done):
    return sorted((line.member or line.club, line.item, line.amount) for line in done.ledger)


def roster(league, club, week=None):
    return [row.member for row in league.roster(club, locked_for=week and WEEK.format(week))]
