"""Measures a real process: its CPU time always, and with Linux perf its addresses."""

import re
import signal
import subprocess
import time
from pathlib import Path

# Time in seconds, thread, address, symbol, library.
Address = tuple[float, int, int, str, str]
PERF_LINE = re.compile(r"\s*(\d+)\s+([\d.]+):\s+([0-9a-f]+) (.*) \((.*)\)")


def process_state(pid: int) -> str:
    """One of the letters of ps; "Z" for a process that is gone, too."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
    except OSError:
        return "Z"


def process_name(pid: int) -> str | None:
    try:
        return Path(f"/proc/{pid}/comm").read_text(errors="replace").rstrip("\n")
    except OSError:
        return None


def cpu_ns(pid: int) -> int | None:
    try:
        return time.clock_gettime_ns(~pid << 3 | 2)  # as clock_getcpuclockid() makes it
    except OSError:
        return None


class Perf:
    def __init__(self, pid: int, period_us: int, data: Path) -> None:
        self.data = data
        command = ["perf", "record", "-q", "-N", "-B", "-e", "cpu-clock:u", "-k", "monotonic"]
        self.process = subprocess.Popen(
            [*command, "-c", str(period_us * 1000), "-p", str(pid), "-o", str(data)]
        )

    def finish(self) -> list[Address]:
        self.process.send_signal(signal.SIGINT)
        self.process.wait()
        command = ["perf", "script", "--ns", "-F", "tid,time,ip,sym,dso", "-i", str(self.data)]
        lines = subprocess.check_output(command, text=True, errors="replace").splitlines()
        self.data.unlink()
        matches = filter(None, map(PERF_LINE.fullmatch, lines))
        return [(float(m[2]), int(m[1]), int(m[3], 16), m[4], m[5]) for m in matches]
