import os
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, on matrices this small

pytest_plugins = ["tests.support.postgres", "tests.support.servers", "tests.support.browser"]

NO_DATA = "no human data"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    installable = report.skipped and NO_DATA not in report.longrepr[2]
    if installable and os.environ.get("COORDLAB_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"skips are not allowed: {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def _no_real_study(monkeypatch):
    """A developer's own store and studies stay out of the tests."""
    for name in ("DATABASE_URL", "COORDLAB_STORE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("COORDLAB_STUDIES", str(ROOT / "tests"))


@pytest.fixture(scope="session")
def human_data():
    """The published data, which is not ours to ship."""
    folder = ROOT / os.environ.get("COORDLAB_DATA", "../shared/data")
    if not folder.is_dir():
        pytest.skip(f"{NO_DATA} in {folder}; set COORDLAB_DATA")
    return folder.resolve()


@pytest.fixture
def cli(capsys):
    """Run `coordlab ...` in this process, and return its status, output and error output."""
    from coordlab.cli import main

    def run(*argv):
        status = main([str(argument) for argument in argv])
        return status, *capsys.readouterr()

    return run
