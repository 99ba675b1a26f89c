"""The recorder, held to eventsourcing's own tests. Subscriptions and the library's timings do not apply."""

import pytest
from eventsourcing.persistence import StoredEvent
from eventsourcing.tests import persistence as library

import season
from season.engine.store.database import Database
from season.engine.store.format import migrate
from season.engine.store.recorder import Recorder
from tests.league.builders import make


class InTransactions:
    """Gives each call the transaction that a runner would."""

    def __init__(self, database):
        self._database = database

    def insert_events(self, stored_events):
        with self._database.writing() as db:
            positions = Recorder(db).insert_events(stored_events)
            db.commit()
        return list(positions)

    def __getattr__(self, name):
        def read(*args, **kwargs):
            with self._database.reading() as db:
                return getattr(Recorder(db), name)(*args, **kwargs)

        return read


class WithoutPositions(InTransactions):
    """The library expects an aggregate recorder to know of no positions."""

    def insert_events(self, stored_events):
        super().insert_events(stored_events)

    def select_events(self, *args, **kwargs):
        found = self.__getattr__("select_events")(*args, **kwargs)
        return [StoredEvent(e.originator_id, e.originator_version, e.topic, e.state) for e in found]


@pytest.mark.parametrize(
    ("case", "test", "recorder"),
    [
        ("AggregateRecorderTestCase", "test_insert_and_select", WithoutPositions),
        ("ApplicationRecorderTestCase", "test_insert_select", InTransactions),
        ("NonInterleavingNotificationIDsBaseCase", "test", InTransactions),
    ],
)
def test_the_library_s_recorder_tests(location, case, test, recorder):
    database = Database(location, create=True)

    class Case(getattr(library, case)):
        def create_recorder(self):
            return recorder(database)

        def new_originator_id(self):
            return str(super().new_originator_id())

    try:
        database.prepare()
        with database.writing() as db:
            migrate(db)
            db.commit()
        getattr(Case(test), test)()
    finally:
        database.close()


def test_another_application_s_environment_does_no_harm(tmp_path, monkeypatch):
    for prefix in ("", "LOG_"):
        monkeypatch.setenv(f"{prefix}PERSISTENCE_MODULE", "eventsourcing.postgres")
        monkeypatch.setenv(f"{prefix}CIPHER_KEY", "not a key")
        monkeypatch.setenv(f"{prefix}MAPPER_TOPIC", "no.such:Mapper")
    make(tmp_path, grey=2).close()
    with season.open(tmp_path / "league.db") as league:
        assert [row.club for row in league.clubs()] == ["grey001", "grey002"]
        assert league.check_replay() == []
