"""What the simulated Mac is like, and what is wrong with it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from .model import Phase

# The version number does not order releases; the build does.
BANNERS = {16: "16.0 (16C5032a)", 26: "16.0 (17E192)", 27: "27.0 (27A266a)"}

FAULTS = {
    "tools-only": "only the Command Line Tools are installed",
    "no-licence": "Xcode's licence is not accepted",
    "no-developer-mode": "CPU Counters yields no table, and xctrace exits 0",
    "no-classic": "the same for a classic template",
    "no-modern": "the same for a modern template",
    "no-options": "the same for --recording-options",
    "no-configurable": "the same for any configurable event",
    "eight-events": "the same for more than eight events",
    "no-generated": "templates given by path do not load",
    "no-stock": "Time Profiler is not found by name",
    "no-held-attach": "attaching to a stopped process fails",
    "no-held-symbols": "attaching to a stopped process yields no symbols",
    "late-lock-error": "the busy lock is reported after the ready line",
    "other-events": "the last event is swapped for another",
    "reordered": "the events are listed, and recorded, in reverse",
    "doubled": "every row's values are printed twice",
    "short-array": "every row lacks its last value",
    "hang-start": "it never starts recording, and ignores SIGINT",
    "hang-stop": "it never finishes stopping",
    "hang-export": "export never ends",
    "needs-sigint": "it does not notice the target's exit",
    "stops-early": "it stops, and saves, in mid-run",
    "crash-saving": "it crashes while saving",
    "disk-full": "the disk fills while it saves",
    "disk-full-export": "the disk fills while it exports",
    "cut-export": "the exported table is cut short, and it exits 0",
    "no-rows": "the table is empty",
    "noisy": "it prints megabytes to stderr",
    "ignores-tmpdir": "its .ktrace file goes to the user's temporary folder",
}


@dataclass
class Config:
    xcode: int = 26
    phases: list[Phase] = field(default_factory=lambda: [Phase()])
    faults: list[str] = field(default_factory=list)
    start_s: float = 0
    ready_lag_s: float = 0.6  # from the ready line to the first sample
    save_s: float = 0
    export_s: float = 0
    busy_tries: int = 0  # recordings that find the kperf lock taken
    export_crashes: int = 0
    gap_cpu_s: list[float] = field(default_factory=list)  # no rows between these CPU times
    start_date_skew_s: float = 0
    real_addresses: bool = False  # from Linux perf

    def __post_init__(self) -> None:
        unknown = set(self.faults) - set(FAULTS)
        if unknown:
            raise ValueError(f"unknown faults: {unknown}")

    def save(self, home: Path) -> None:
        (home / "config.json").write_text(json.dumps(asdict(self)))

    @classmethod
    def load(cls, home: Path) -> Self:
        values = json.loads((home / "config.json").read_text())
        return cls(**values | {"phases": [Phase(**phase) for phase in values["phases"]]})


class Refusal(Exception):
    """xctrace prints the message and exits with the status."""

    def __init__(self, message: str, status: int = 2) -> None:
        super().__init__(message)
        self.status = status


def use_up(home: Path, name: str, budget: int) -> bool:
    """True for the first `budget` calls on this Mac."""
    with (home / name).open("a") as marks:
        marks.write("x")
        return marks.tell() <= budget
