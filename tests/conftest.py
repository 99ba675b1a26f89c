import gc
import os
import secrets
from contextlib import contextmanager

import pytest
from hypothesis import HealthCheck, settings

SWEEP = bool(os.environ.get("SEASON_TEST_SWEEP"))

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# As `season serve` does. At the default, the collector walks every imported library again and again.
gc.set_threshold(50_000, 10, 100)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail the run if any test is skipped.")


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a disk, a server or the real clock."""
    return (yield) + 1


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nFailed: --no-skips is given, and tests were skipped.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@contextmanager
def fresh_database(options=""):
    """The URL of a new database on the server that SEASON_TEST_POSTGRES names. It is dropped afterwards."""
    server = os.environ.get("SEASON_TEST_POSTGRES")
    if not server:
        pytest.skip("needs PostgreSQL: set SEASON_TEST_POSTGRES=postgresql://user@host/postgres")
    import psycopg
    from sqlalchemy import make_url

    name = f"season_test_{secrets.token_hex(6)}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} {options}")
        try:
            yield make_url(server).set(database=name).render_as_string(hide_password=False)
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgres_url():
    """An empty PostgreSQL database."""
    with fresh_database() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    """A place with no league yet, as a string: the test runs once on each database."""
    if request.param == "sqlite":
        return str(tmp_path / "league.db")
    return request.getfixturevalue("postgres_url")
