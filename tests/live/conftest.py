import pytest

from tests.live.builders import started


@pytest.fixture
def make(tmp_path):
    """Makes started leagues, and checks in the end that a replay agrees with each."""
    made = []

    def make(book=None, location=None, **more):
        made.append(started(location or tmp_path / f"{len(made)}.db", book, **more))
        return made[-1]

    yield make
    for league in made:
        with league:
            assert league.check_replay() == []


@pytest.fixture
def league(make):
    return make()


@pytest.fixture
def on_either(location, make):
    return make(location=location)
