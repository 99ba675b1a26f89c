import logging

import pytest

from tests.cli.shell import ROOT, Shell


@pytest.fixture
def season(tmp_path, monkeypatch, capsys):
    """Runs commands in an empty folder that has the project's fixtures."""
    (tmp_path / "fixtures").symlink_to(ROOT / "fixtures")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SEASON_DB", raising=False)
    logger = logging.getLogger("season")
    for setting in ("handlers", "propagate", "level"):
        monkeypatch.setattr(logger, setting, getattr(logger, setting))
    return Shell(capsys)
