"""However an aggregate is loaded, it is what its committed events make of it."""

import pytest
from sqlalchemy import select

import season
from domain.league.club import Club
from season.engine.store.tables import snapshots
from season.league.commands import clubs
from tests.league.builders import make


def title(league, club="grey001"):
    """As the writer sees it, which is through its cache."""
    return league._handle.write(lambda tx: tx.load(Club, club).title)


def test_a_snapshot_and_the_events_after_it_make_the_same_club_alone_and_in_bulk(location):
    names = ["grey001", "grey002", "nobody"]
    with make(location, grey=2) as league:
        for number in range(Club.snapshot_every + 3):
            league.update_club("grey001", name=f"Anchor {number}")
        read = league._handle.read
        kept = read(lambda tx: tx.db.execute(select(snapshots.c.stream, snapshots.c.version)).all())
        assert ("club/grey001", Club.snapshot_every) in kept
        alone = read(lambda tx: [tx.load(Club, name) for name in names])
        in_bulk = read(lambda tx: tx.load_many(Club, names))
        league.replay()
        assert alone == in_bulk == read(lambda tx: tx.load_many(Club, names))
        assert [club.title for club in alone] == [f"Anchor {number}", "grey002", ""]


def test_what_another_process_wrote_reaches_a_cached_aggregate(location):
    with make(location, grey=2) as league, season.open(location) as other:
        assert title(league) == "grey001"
        other.update_club("grey001", name="Anchor")
        # A transaction that does not load the club must not make it count as up to date.
        league.update_club("grey002", name="Buoy")
        assert title(league) == "Anchor"


def test_a_change_that_was_written_and_rolled_back_is_not_cached(location):
    def failing(tx):
        clubs.update_club(tx, "grey001", "Anchor", None, None)
        tx.flush()
        raise ZeroDivisionError

    with make(location, grey=1) as league:
        assert title(league) == "grey001"
        with pytest.raises(ZeroDivisionError):
            league._handle.write(failing)
        assert title(league) == "grey001"
