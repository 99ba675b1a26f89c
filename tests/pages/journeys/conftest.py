import os
from itertools import product

import pytest

from tests.pages.journeys.steps import Server
from tests.pages.journeys.visitor import SCREENS, Visitor


def pytest_generate_tests(metafunc):
    """A journey names its `WAYS`. With SEASON_JOURNEYS=all it is made on each screen in each language."""
    ways = (
        product(SCREENS, ("en", "zh")) if os.environ.get("SEASON_JOURNEYS") == "all" else metafunc.module.WAYS
    )
    metafunc.parametrize("way", list(ways), ids="-".join)


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "league.db", tmp_path / "serve.log") as server:
        yield server


@pytest.fixture
def visitor(browser, way):
    """Makes people, each with a browser's profile of their own."""
    people = []

    def arrive(kind=Visitor):
        people.append(kind(browser, *way))
        return people[-1]

    yield arrive
    for person in people:
        person.page.context.close()
    assert not (faults := [fault for person in people for fault in person.faults]), "\n".join(faults)
