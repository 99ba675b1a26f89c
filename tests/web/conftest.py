import pytest

from tests.web.servers import make_league, serving


@pytest.fixture
def site(tmp_path):
    with serving(make_league(tmp_path)) as served:
        yield served
