import pytest

from tests.pages.sites import battle_night, serving


@pytest.fixture
def night(tmp_path):
    """Four clubs in one overdue battlefield, S7-bronze-weekly-1-001."""
    with serving(battle_night(tmp_path, bronze=4)) as site:
        yield site
