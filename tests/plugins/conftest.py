import pytest

from tests.plugins.studio import forget


@pytest.fixture(autouse=True)
def alone(tmp_path, monkeypatch):
    """Each test has a folder and plug-ins of its own."""
    monkeypatch.chdir(tmp_path)
    yield
    forget()
