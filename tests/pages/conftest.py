import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from season.odds import futures
from tests.pages.sites import battle_night, serving

expect.set_options(timeout=30_000)


@pytest.fixture(autouse=True)
def few_futures(monkeypatch):
    """Every table that is opened sets its odds going, which would take all the cores for seconds."""
    monkeypatch.setattr(futures, "usual_futures", lambda *_: 20)


@pytest.fixture
def night(tmp_path):
    """Four clubs in one overdue battlefield, S7-bronze-weekly-1-001."""
    with serving(battle_night(tmp_path, bronze=4)) as site:
        yield site


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("needs Chromium on PATH: apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser):
    """A phone. A script's error, or anything that the security policy stops, fails the test."""
    context, faults = browser.new_context(viewport={"width": 360, "height": 740}, locale="en-GB"), []
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    yield page
    context.close()
    assert faults == []
