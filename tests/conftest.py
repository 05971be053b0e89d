"""Fixtures for the tests that run the built program."""

import os
import subprocess
import sys

import pytest

from harness import BUILD, CORPUS, LOCALES, Shim
from sim.mac import Mac


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("XPERF_TEST_STRICT"):
        report.outcome = "failed"
        report.longrepr = f"XPERF_TEST_STRICT allows no skipping: {report.longrepr}"
    return report


def require_linux():
    if sys.platform != "linux":
        pytest.skip("this needs Linux, as the simulator does")


@pytest.fixture
def corpus():
    if not CORPUS.is_dir():
        pytest.skip(f"there is no corpus of real files at {CORPUS}; set XPERF_TEST_CORPUS")
    return CORPUS


@pytest.fixture
def shim(tmp_path):
    """The program as it is installed."""
    return Shim(BUILD / "xperf-shim", tmp_path, {"XPERF_CACHE": str(tmp_path / "cache")})


@pytest.fixture
def bare(shim):
    """The same, where it has no xctrace."""
    require_linux()
    return shim


@pytest.fixture
def mac(tmp_path):
    require_linux()
    return Mac(tmp_path / "mac")


@pytest.fixture
def fresh(mac, tmp_path):
    """The Darwin test build, on a simulated Mac that it has never seen."""
    program = BUILD / "tests/xperf-shim-darwin"
    return Shim(program, tmp_path, mac.environment(os.environ["PATH"]))


@pytest.fixture
def darwin(fresh):
    """The same, without the seconds that a self-check takes."""
    return fresh.but(XPERF_TEMPLATE="classic")


@pytest.fixture
def linux(shim, mac):
    """The installed program, driving the simulator. Its kernel counts no cycles."""
    return shim.but(XPERF_XCTRACE=mac.xctrace, XPERF_KPEP=mac.kpep, TMPDIR=mac.tmp)


@pytest.fixture(scope="session")
def locales(tmp_path_factory):
    """A value for LOCPATH."""
    require_linux()
    folder = tmp_path_factory.mktemp("locales")
    for name in LOCALES:
        command = ["localedef", "-i", name, "-f", "UTF-8", folder / f"{name}.UTF-8"]
        subprocess.run(command, check=True)
    return folder
