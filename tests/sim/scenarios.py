"""Kinds of work, for the tests of accuracy and for the table that the benchmark prints."""

from typing import Any

from .model import Phase

# With a 1 ms timer, slices of this length lose 30 % on average.
BURST_MS = 1 / 0.6

SCENARIOS: dict[str, dict[str, Any]] = {
    "hot loop": {"phases": [Phase()]},
    "bursts": {"phases": [Phase(slice_ms=BURST_MS)]},
    "bursts, a phase change and a gap": {
        "phases": [Phase(slice_ms=8), Phase(1, ipc=1.2, density=3, slice_ms=1.2)],
        "gap_cpu_s": [0.4, 0.62],
    },
}
