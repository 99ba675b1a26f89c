from functools import partialmethod

import pytest

from season import League
from tests.pages.sites import battle_night, serving


@pytest.fixture(autouse=True)
def few_futures(monkeypatch):
    """Every table that is opened sets its odds going, which would take all the cores for seconds."""
    monkeypatch.setattr(League, "odds", partialmethod(League.odds, futures=20))


@pytest.fixture
def night(tmp_path):
    """Four clubs in one overdue battlefield, S7-bronze-weekly-1-001."""
    with serving(battle_night(tmp_path, bronze=4)) as site:
        yield site
