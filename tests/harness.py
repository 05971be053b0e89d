"""Runs the built program, and reads what it prints."""

import os
import subprocess
import time
from dataclasses import dataclass, replace
from pathlib import Path

TOP = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("XPERF_TEST_BUILD", TOP / "build/test"))
CORPUS = Path(os.environ.get("XPERF_TEST_CORPUS", TOP.parent / "shared/corpus"))
SPIN = BUILD / "tests/spin"

LOCALES = ["en_US", "en_AU", "de_DE", "fr_FR", "sv_SE"]
UNSUPPORTED, UNCOUNTED = "<not supported>", "<not counted>"


@dataclass
class Row:
    time: float | None
    name: str
    value: float | str
    percent: float


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str

    @property
    def rows(self):
        """Of `stat -x,`."""
        rows = []
        for line in self.stderr.splitlines():
            fields = line.split(",")
            if len(fields) in (7, 8) and fields[-5] and "xperf-shim:" not in line:
                value, _, name, _, percent = fields[-7:-2]
                when = float(fields[0]) if len(fields) == 8 else None
                value = value if value.startswith("<") else float(value)
                rows.append(Row(when, name, value, float(percent)))
        return rows

    @property
    def counts(self):
        return {row.name: row.value for row in self.rows}

    @property
    def percents(self):
        return {row.name: row.percent for row in self.rows}

    @property
    def notes(self):
        return [line for line in self.stderr.splitlines() if "xperf-shim: " in line]

    @property
    def cpu_ns(self):
        """As the workload itself measured it."""
        return sum(map(int, self.stdout.split()))

    def fails(self, status, *words):
        """Exactly one message, with these words."""
        assert self.status == status, self
        assert len(self.notes) == 1, self
        assert all(word in self.notes[0] for word in words), self


@dataclass
class Shim:
    program: Path
    folder: Path
    settings: dict

    def but(self, **settings):
        return replace(self, settings=self.settings | {k: str(v) for k, v in settings.items()})

    @property
    def environment(self):
        kept = ("PATH", "HOME", "JAVA_HOME")
        return {name: os.environ[name] for name in kept if name in os.environ} | self.settings

    def start(self, *arguments, **options):
        defaults = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "encoding": "utf-8",
            "errors": "replace",
            "start_new_session": True,
        }
        command = [self.program, *map(str, arguments)]
        return subprocess.Popen(
            command, cwd=self.folder, env=self.environment, **defaults | options
        )

    def __call__(self, *arguments, given=None, **options):
        if given is not None:
            options["stdin"] = subprocess.PIPE
        return finish(self.start(*arguments, **options), given)

    def ok(self, *arguments, **options):
        result = self(*arguments, **options)
        assert result.status == 0, result
        return result

    def count(self, events, *arguments):
        return self.ok("stat", "-x,", "-e", events, *arguments)


def finish(process, given=None):
    """Also fails if anything that is left behind still holds the pipes."""
    try:
        stdout, stderr = process.communicate(given, timeout=120)
    finally:
        process.kill()
    assert "Sanitizer" not in (stderr or "") and "runtime error" not in (stderr or ""), stderr
    return Result(process.returncode, stdout, stderr)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def processes_in(folder):
    """Those whose working folder it is: all that a test has started."""
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        try:
            if link.readlink() == folder:
                found.append((link.parent / "cmdline").read_text())
        except OSError:
            continue
    return found


def assert_clean(mac):
    """No process, no scratch file, no running recording."""
    assert processes_in(mac.home.parent) == []
    assert list(mac.tmp.iterdir()) == []
    assert not (mac.home / "recording").exists()
