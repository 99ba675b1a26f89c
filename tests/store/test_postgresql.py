"""PostgreSQL behaves as SQLite does."""

import threading
from decimal import Decimal

import pytest
from sqlalchemy import make_url, select

import season
from season import ClubInput, FigureInput, MemberInput
from season.engine.store import waiting
from season.engine.store.errors import LeagueBusy
from season.engine.store.query import one_of
from season.engine.store.tables import events
from tests.conftest import fresh_database
from tests.league.builders import in_order, make, play, play_season, to_week
from tests.operations.processes import log_of

AWKWARD = ["a", "B", "_x", "%", "Émile", "émile", "海贼", "⚓", "a b", "O'Neil", "back\\slash", "10", "9"]
HUGE = 2**40
LISTINGS = (
    "about seasons islands calendar clubs members fixtures results bracket standings moves rewards history "
    "health check_replay"
)


def answer(ask, league):
    try:
        return ask(league)
    except season.Refusal as refusal:
        return refusal.code, str(refusal)


def correct(league, first):
    to_week(league, 2, "draw")
    order = sorted(league.fixture(first).clubs, reverse=True)
    assert league.amend(in_order(first, order), reason="upside down", published="redo").published
    league.disqualify("O'Neil", reason="a ringer", published="keep")
    league.postpone("S7-grey-weekly-2", "2027-03-14T20:00", reason="a storm")
    league.void(league.fixtures(island="grey", open=True)[0].battlefield, reason="no pitch", published="keep")
    assert any(grant.reverses for grant in league.rewards())


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    # A collation that, unlike SQLite's, does not sort by code point.
    with fresh_database("TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'") as url:
        places = [str(tmp_path_factory.mktemp("both") / "league.db"), url]
        leagues = [make(place, months=0, golden=5) for place in places]
        for league in leagues:
            league.import_clubs(ClubInput(club, f"The {club}", auto_signup=True) for club in AWKWARD)
            league.import_members(MemberInput(c, f"{c}-1", power=Decimal("0.1") + HUGE) for c in AWKWARD)
            league.schedule("2027-03", months=2)
            play(league, 1)
            first = league.fixtures(island="grey")[0].battlefield
            league.import_figures([FigureInput(first, f"{club}-1", kills=10**9) for club in AWKWARD])
            correct(league, first)
            play_season(league)
            league.adjust("海贼", Decimal("0.25"), reason="a tie-break", season=7, published="keep")
            league.runs.move(league.runs.start("Émile-1").run, "leave")
            league.runs.enter("B-1")
            to_week(league, 1, "starts")
            league.battles.enter(league.fixtures(season=8, island="grey")[0].battlefield, "9-1")
        assert log_of(places[0]) == log_of(places[1])
        yield leagues
        for league in leagues:
            league.close()


@pytest.mark.parametrize("listing", LISTINGS.split())
def test_listings_are_the_same(both, listing):
    assert getattr(both[0], listing)() == getattr(both[1], listing)()


ODD_QUESTIONS = {
    **{
        f"search {text!a}": lambda x, t=text: x.clubs(search=t)
        for text in ["%", "_", "THE b", "É", "\\", "\0"]
    },
    "after": lambda x: x.clubs(after="a", limit=HUGE),
    "after nul": lambda x: x.clubs(after="a\0"),
    "around": lambda x: x.standings(around="%", limit=3, season=7),
    "offset": lambda x: x.standings(offset=HUGE, limit=HUGE),
    "as of": lambda x: x.standings(as_of="2027-03-14"),
    "week": lambda x: (x.fixtures(week=HUGE), x.results(week=HUGE)),
    "season": lambda x: x.rewards(season=HUGE),
    "history season": lambda x: x.history(season=HUGE),
    "history start": lambda x: x.history(start=HUGE, club="a"),
    "cursor": lambda x: x.rewards(after=f"{HUGE}-0-0"),
    "club": lambda x: x.status("a\0"),
    "names": lambda x: x.names(["a\0", "B"]),
    "battlefield": lambda x: x.rankings("\0"),
    "results": lambda x: x.results(battlefield="\0"),
    "roster": lambda x: x.roster("a", locked_for="\0"),
    "consumer": lambda x: x.collect("\0"),
    "member": lambda x: x.remove_members("\0"),
    "void": lambda x: x.void("\0", reason="none"),
    "postpone": lambda x: x.postpone("\0", "2027-06-01", reason="none"),
    "rankings": lambda x: x.rankings(x.fixtures(island="grey")[0].battlefield),
    "odds": lambda x: x.odds(island="blue", futures=5),
    "feed": lambda x: x.battles.feed(x.fixtures(season=8, island="grey")[0].battlefield),
    "every run": lambda x: (x.runs.find(), x.runs.table(), x.runs.table(by="club")),
    "battle": lambda x: x.battles.state("\0"),
    "run": lambda x: x.runs.show("\0"),
    "runs": lambda x: x.runs.find(player="\0"),
}


@pytest.mark.parametrize("question", ODD_QUESTIONS)
def test_odd_questions_get_the_same_answer(both, question):
    assert answer(ODD_QUESTIONS[question], both[1]) == answer(ODD_QUESTIONS[question], both[0])


def test_readers_never_wait_and_a_writer_waits_only_so_long(location, monkeypatch):
    monkeypatch.setattr(waiting, "LOCK_WAIT_SECONDS", 0.2)
    make(location, grey=2).close()
    holding, done = threading.Event(), threading.Event()

    def hold(*_):
        holding.set()
        done.wait(60)

    with season.open(location, progress=hold) as slow, season.open(location) as other:
        writer = threading.Thread(target=slow.replay)
        writer.start()
        try:
            assert holding.wait(60)
            assert len(other.clubs()) == 2
            with pytest.raises(LeagueBusy, match="another writer"):
                other.sign_up_all()
        finally:
            done.set()
            writer.join()


@pytest.mark.parametrize(
    ("damage", "found"),
    [("DROP TABLE grants", "the table"), ("ALTER TABLE grants DROP COLUMN item", "a column")],
)
def test_replay_mends_a_table_that_cannot_be_read(location, damage, found):
    with make(location, grey=2) as league:
        play(league, 1)
        before = league.rewards()
        with league._handle.database.writing() as db:
            db.exec_driver_sql(damage)
            db.commit()
        with pytest.raises(season.StorageFailure, match="`season replay` rebuilds"):
            league.rewards()
        assert league.check_replay() == [f"grants: {found} is missing"]
        league.replay()
        assert league.rewards() == before != []


def test_a_database_that_cannot_hold_every_name_is_refused():
    options = "TEMPLATE template0 ENCODING LATIN1 LOCALE 'C'"
    with fresh_database(options) as url, pytest.raises(season.Refusal, match="ENCODING UTF8"):
        season.create(url)


def test_a_database_that_may_only_be_read_says_so(postgres_url):
    make(postgres_url, grey=2).close()
    url = make_url(postgres_url).update_query_dict({"options": "-c default_transaction_read_only=on"})
    with season.open(url.render_as_string(hide_password=False)) as league:
        assert len(league.clubs()) == 2
        with pytest.raises(season.StorageFailure, match="check who may write"):
            league.update_club("grey001", name="Anchor")


def test_a_password_is_never_shown(postgres_url):
    url = make_url(postgres_url).set(password="open-sesame", database="season_no_such_database")
    with pytest.raises(season.StorageFailure, match=r"season_no_such_database.*createdb") as refusal:
        season.open(url.render_as_string(hide_password=False))
    assert "sesame" not in str(refusal.value)


def test_one_long_stream_does_not_make_others_be_sought_in_the_whole_log(postgres_url):
    with make(postgres_url, months=0) as league, league._handle.database.engine.connect() as db:
        db.exec_driver_sql(
            "INSERT INTO events (position, stream, version, topic, at, data, written) "
            "SELECT 100 + n, 'long', n, 't', 0, repeat('x', 200), 0 FROM generate_series(1, 5000) n"
        )
        db.exec_driver_sql("ANALYZE events")
        sought = one_of(events.c.stream, "streams")
        query = select(events).where(sought).compile(db)
        plan = db.exec_driver_sql(f"EXPLAIN {query}", {"streams": '["a", "b"]'}).scalars().all()
    assert "events_by_stream" in "".join(plan)
