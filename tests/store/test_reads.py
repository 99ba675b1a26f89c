from collections import Counter

from season.engine.store.query import Query
from season.league.commands import clubs
from season.league.stored import season_of
from tests.league.builders import make, play


def test_a_table_asks_nothing_twice(tmp_path, monkeypatch):
    league = make(tmp_path, moon=4)
    play(league, 1)
    league.ban_club("moon004", reason="cheats")
    league.standings(island="moon")
    asked, rows = Counter(), Query.rows

    def counting(query, db, **values):
        asked[str(query._statement), repr(values)] += 1
        return rows(query, db, **values)

    monkeypatch.setattr(Query, "rows", counting)
    assert len(league.standings(island="moon")) == 4
    assert asked and [query for query, times in asked.items() if times > 1] == []


def test_a_read_that_is_kept_follows_the_transactions_own_writes(tmp_path):

    def gone_before_and_after(tx):
        island = season_of(tx, 7, "moon")
        before = island.gone()
        clubs.disband(tx, ("moon001",))
        return before, island.gone()

    league = make(tmp_path, moon=4)
    play(league, 1)
    assert league._handle.try_out(gone_before_and_after) == (set(), {"moon001"})
