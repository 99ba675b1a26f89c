"""What bans keep from the ledger. Club `a` has `m` and `x` on its first roster, and `m` is the one banned."""

from collections import Counter
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from domain.league.club import Club
from domain.league.club_events import Member
from domain.league.ledger import Claim, Granted, Owed, grant_key, reconcile
from domain.league.rulebook import Move
from domain.league.tally import Tally
from domain.league.withholding import Receivers, take_back, withhold
from domain.league.zones import make_moves
from tests.rules.given import at

ROSTERS = {("a", 1): ["m", "x"]}
NOBODY, M = Receivers(), Receivers(members={"m"}, homes={"a"})


class Source:
    def __init__(self):
        self.granted, self.keys = [], []

    def owes(self, gems, barred=NOBODY):
        owed = +Owed({Claim("a", None, 1, "gem"): gems})
        return self._enter(withhold(owed, self.granted, barred, lambda _: ROSTERS))

    def claws(self, whose):
        return self._enter(take_back(self.granted, whose, lambda _: ROSTERS))

    def _enter(self, account):
        revision, due = reconcile(account.owed, account.granted)
        self.granted += [
            Granted(Claim(g.club, g.member, g.roster, g.item), g.amount, revision, g.reverses) for g in due
        ]
        rows = [(m, g) for g in due for m in (ROSTERS[g.club, g.roster] if g.roster else [g.member])]
        self.keys += [(grant_key("s", g.reverses or revision, "a", m, "gem"), g.amount) for m, g in rows]
        return [(member, grant.amount) for member, grant in rows]


def test_a_roster_is_paid_without_its_banned_member():
    assert Source().owes(5, M) == [("x", 5)]


def test_a_grant_from_before_the_ban_stands():
    source = Source()
    source.owes(5)
    assert source.owes(5, M) == source.owes(5) == []


def test_a_correction_takes_from_the_banned_and_gives_them_nothing():
    source = Source()
    source.owes(5)
    assert source.owes(7, M) == [("m", -5), ("x", -5), ("x", 7)]


def test_what_was_clawed_back_is_not_reversed_again():
    source = Source()
    source.owes(5)
    assert (source.claws(M), source.claws(M), source.owes(0)) == ([("m", -5)], [], [("x", -5)])


def test_a_banned_club_takes_its_members_with_it():
    assert Source().owes(5, Receivers(clubs={"a"})) == []


@given(st.lists(st.tuples(st.sampled_from([0, 5, 7, "claw"]), st.sampled_from([NOBODY, M])), max_size=12))
def test_a_teammates_ledger_is_as_if_there_were_no_bans(steps):
    source, plain = Source(), Source()
    for gems, barred in steps:
        rows = source.claws(barred) if gems == "claw" else source.owes(gems, barred)
        expected = [] if gems == "claw" else plain.owes(gems)
        assert [row for row in rows if row[0] == "x"] == [row for row in expected if row[0] == "x"]
        assert not [amount for member, amount in rows if member in barred.members and amount > 0]
    assert set(Counter(source.keys).values()) <= {1}
    assert all((key, -amount) in source.keys for key, amount in source.keys if amount < 0)


def test_the_next_strongest_fills_in_for_one_who_was_picked():
    club = Club("a")
    club.change_members([Member(m, m, Decimal(-n)) for n, m in enumerate("wxym")], (), 3, at(0))
    club.pick(["y", "m"], 3, at(0))
    club.bench("m", True, 3, at(1))
    assert club.roster == ("w", "y")
    club.bench("m", False, 3, at(2))
    assert club.roster == ("m", "y")


def test_a_banned_club_goes_down_but_not_up():
    table = [Tally(club, "i", places={1: 1}) for club in "abcd"]
    moves = [Move(to="up", top=1), Move(to="down", bottom=1)]
    assert make_moves(moves, table, {}, {}, gone="ad", banned="ad") == {"b": 0, "d": 1}
