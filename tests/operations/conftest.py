import logging

import pytest


@pytest.fixture
def said(caplog, monkeypatch):
    """What the league has logged so far, wherever an earlier command line has sent it."""
    logger = logging.getLogger("season")
    monkeypatch.setattr(logger, "handlers", [])
    monkeypatch.setattr(logger, "propagate", True)
    caplog.set_level(logging.INFO, "season")
    return lambda part="": [line for line in caplog.messages if part in line]
