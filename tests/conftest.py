"""Fixtures for the tests that run the program, and their verdict for ctest."""

import pytest
from support import Program

CTEST_SKIPPED = 77


@pytest.fixture
def fftcheck(tmp_path):
    return Program(tmp_path)


def pytest_sessionfinish(session, exitstatus):
    """A file in which nothing could run is reported as skipped, never as passed."""
    stats = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if exitstatus == 0 and not stats.get("passed"):
        session.exitstatus = CTEST_SKIPPED
