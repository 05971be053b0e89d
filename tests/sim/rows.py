"""Samples the model as the kernel would, losing the end of each time slice."""

import bisect
import platform
import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from . import model
from .config import Config
from .template import Request

LOOP_ADDRESS = 0x100003F00  # the leaves are the eight instructions from here on
CALLER_ADDRESS = 0x100003A48
LOAD_ADDRESS = 0x100000000


@dataclass(frozen=True)
class Frame:
    address: int  # the true one
    symbol: str | None
    library: str | None
    arch: str


@dataclass(frozen=True)
class Row:
    time_s: float  # on the monotonic clock
    pid: int
    tid: int
    stack: tuple[Frame, ...]
    values: tuple[int, ...] | None
    state: str = "Running"


def interpolate(xs: list[float], ys: list[float], x: float) -> float:
    after = min(max(bisect.bisect_right(xs, x), 1), len(xs) - 1)
    width = xs[after] - xs[after - 1]
    part = min(max((x - xs[after - 1]) / width, 0), 1) if width else 0
    return ys[after - 1] + part * (ys[after] - ys[after - 1])


class Sampler:
    def __init__(self, seen: dict[str, Any], config: Config, events: list[str], arch: str) -> None:
        self.seen, self.config, self.events, self.arch = seen, config, events, arch
        self.request = Request(**seen["request"])
        self.times = [float(reading[0]) for reading in seen["readings"]]
        self.cpu = [float(reading[1]) for reading in seen["readings"]]
        self.random = random.Random(1)

    def period_ns(self, phase: model.Phase, trigger: str | None) -> float:
        if trigger:
            return self.request.threshold / phase.rate(trigger)
        return self.request.period_us * 1000

    def spans(self, trigger: str | None) -> Iterator[tuple[float, float]]:
        """The CPU time that each row stands for. A slice begins anywhere in the period."""
        start = self.cpu[0]
        while start < self.cpu[-1]:
            phase = model.phase_at(self.config.phases, start)
            period = self.period_ns(phase, trigger)
            end = min(start + phase.slice_ms * 1e6, self.cpu[-1])
            due = start + self.random.random() * period
            while due <= end:
                yield start, due
                start, due = due, due + period
            start = end

    def values(self, start: float, end: float) -> tuple[int, ...]:
        return tuple(round(model.count(self.config.phases, e, start, end)) for e in self.events)

    def invented_stack(self, trigger: str | None) -> tuple[Frame, ...]:
        if trigger and trigger not in self.events:
            return ()
        is_named = not (self.seen["was_held"] and "no-held-symbols" in self.config.faults)
        library = f"/Users/user/bin/{self.seen['name']}"
        leaf = LOOP_ADDRESS + 4 * self.random.randrange(8)
        return (
            Frame(leaf, "simulated_loop" if is_named else None, library, self.arch),
            Frame(CALLER_ADDRESS, "main" if is_named else None, library, self.arch),
        )

    def invented_rows(self, trigger: str | None) -> Iterator[Row]:
        pid, gap = self.seen["pid"], self.config.gap_cpu_s
        for start, end in self.spans(trigger):
            if not gap or not gap[0] <= end / 1e9 <= gap[1]:
                time_s = interpolate(self.cpu, self.times, end)
                yield Row(time_s, pid, pid, self.invented_stack(trigger), self.values(start, end))

    def real_rows(self) -> Iterator[Row]:
        """One row for each of perf's samples. A JIT's code has no name and no library."""
        arch = "x86_64" if platform.machine() == "x86_64" else "arm64"
        for time_s, tid, address, symbol, library in self.seen["addresses"]:
            end = interpolate(self.times, self.cpu, time_s)
            is_jit = library.startswith("[") or "perf-" in library or "anon" in library
            name = None if is_jit or symbol == "[unknown]" else symbol
            frame = Frame(address, name, None if is_jit else library, arch)
            values = self.values(max(end - self.request.period_us * 1000, 0), end)
            yield Row(time_s, self.seen["pid"], tid, (frame,), values)

    def foreign_rows(self, own: list[Row]) -> Iterator[Row]:
        """Xcode 26 adds rows of whatever ran before the target, with that process's counts."""
        for index, row in enumerate(own[::25]):
            pid = 0 if index % 2 else 4242
            yield Row(row.time_s - 1e-5, pid, pid + 99, (), self.values(0, 1e7 if index else 0))

    def rows(self, trigger: str | None) -> list[Row]:
        if len(self.cpu) < 2 or "no-rows" in self.config.faults:
            return []
        is_real = self.config.real_addresses and not trigger
        rows = list(self.real_rows() if is_real else self.invented_rows(trigger))
        if self.config.xcode >= 26 and self.events:
            rows += list(self.foreign_rows(rows))
        if self.config.xcode >= 27:
            pid = self.seen["pid"]
            rows.append(Row(self.times[0], pid, pid, self.invented_stack(None), None, "Blocked"))
        return sorted(rows, key=lambda row: row.time_s)
