"""`xctrace record --attach`. The bundle holds what was seen; `export` turns it into rows."""

import argparse
import fcntl
import json
import os
import plistlib
import signal
import sys
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, NoReturn

from . import watch
from .chip import Chip, ChipError
from .config import Config, Refusal, use_up
from .template import OPTIONS_OF_27, Request, TemplateError, decode_options, decode_template

READY = "Ctrl-C to stop the recording"
RUN_ISSUES = "Run issues were detected (trace is still ready to be viewed):\n* [Error] "
LOCK_ERROR = (
    "Failed to start the recording: _lockKPerf: could not lock kperf. "
    "Likely another session just started."
)
POLL_S = 0.002
EARLY_STOP_S = 1.0


def say(line: str) -> None:
    print(line, flush=True)


def hang() -> NoReturn:
    while True:
        time.sleep(1)


def parse(arguments: list[str], config: Config) -> argparse.Namespace:
    parser = argparse.ArgumentParser("xctrace record", allow_abbrev=False)
    for option in ("--template", "--instrument", "--output"):
        parser.add_argument(option)
    parser.add_argument("--attach", type=int)
    if config.xcode >= 27:
        parser.add_argument("--recording-options")
        parser.add_argument("--show-recording-options", action="store_true")
    return parser.parse_args(arguments)


def read_request(options: argparse.Namespace, config: Config) -> Request:
    try:
        if options.instrument == "CPU Counters" and getattr(options, "recording_options", None):
            given = json.loads(Path(options.recording_options).read_text())
            return decode_options(given["CPU Counters"], "options")
        if options.template == "Time Profiler" and "no-stock" not in config.faults:
            return Request("time-profiler")
        if not options.template or not Path(options.template).is_file():
            raise Refusal(f"Cannot find template matching name: {options.template}", 33)
        if "no-generated" in config.faults:
            raise TemplateError("it does not load")
        return decode_template(Path(options.template).read_bytes(), config.xcode)
    except (TemplateError, KeyError, ValueError, plistlib.InvalidFileException) as error:
        raise Refusal(f"The template could not be opened: {error!r}", 33) from error


def yields_table(request: Request, chip: Chip, config: Config) -> bool:
    """xctrace reports none of these failures."""
    if request.shape == "time-profiler":
        return True
    is_configurable = any(not chip.is_fixed(chip.resolve(name)) for name in request.events)
    return not (
        request.shape == "guided"
        or {"no-developer-mode", f"no-{request.shape}"} & set(config.faults)
        or ("no-configurable" in config.faults and is_configurable)
        or ("eight-events" in config.faults and len(request.events) > 8)
    )


class Recording:
    def __init__(self, home: Path, config: Config, pid: int, request: Request) -> None:
        self.home, self.config, self.pid, self.request = home, config, pid, request
        self.is_interrupted = False
        self.seen: dict[str, Any] = {"pid": pid, "request": asdict(request), "addresses": []}

    def interrupt(self, *_: object) -> None:
        self.is_interrupted = True

    def take_lock(self) -> None:
        lock = os.open(self.home / "kperf.lock", os.O_CREAT | os.O_RDWR)
        with suppress(BlockingIOError):
            if not use_up(self.home, "lock-tries", self.config.busy_tries):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return
        if "late-lock-error" in self.config.faults:
            say(READY)
            time.sleep(0.4)
        raise Refusal(RUN_ISSUES + LOCK_ERROR)

    def attach(self) -> None:
        state = watch.process_state(self.pid)
        if state == "Z":
            raise Refusal(f"Cannot find process for provided pid: {self.pid}", 21)
        if state == "T" and "no-held-attach" in self.config.faults:
            raise Refusal("Failed to attach to target: Failed to attach to target process.")
        self.seen["was_held"] = state == "T"
        self.seen["name"] = watch.process_name(self.pid)
        self.seen["zero"] = time.monotonic()
        self.seen["date"] = time.time() + self.config.start_date_skew_s

    def leak(self) -> None:
        """The file stays open while it records, and is never removed."""
        own = "ignores-tmpdir" not in self.config.faults
        folder = Path(os.environ.get("TMPDIR", "/tmp")) if own else self.home / "tmp"
        os.open(folder / f"instruments{os.getpid()}.ktrace", os.O_CREAT | os.O_WRONLY)

    def observe(self) -> None:
        readings: list[tuple[float, int]] = []
        self.seen["readings"] = readings
        while not self.is_interrupted:
            used = watch.cpu_ns(self.pid)
            if used is not None:
                readings.append((time.monotonic(), used))
                self.seen["name"] = watch.process_name(self.pid) or self.seen["name"]
            if watch.process_state(self.pid) == "Z" and "needs-sigint" not in self.config.faults:
                say("Target app exited, ending recording...")
                return
            span = readings[-1][0] - readings[0][0] if readings else 0
            if "stops-early" in self.config.faults and span > EARLY_STOP_S:
                say("Reached specified time limit, ending recording...")
                return
            time.sleep(POLL_S)
        say("Stopping recording...")

    def run(self) -> None:
        self.take_lock()
        self.attach()
        self.leak()
        # A real xctrace that is killed leaves its service recording. Tests look for this file.
        (self.home / "recording").touch()
        perf = None
        if self.config.real_addresses:
            perf = watch.Perf(self.pid, self.request.period_us, self.home / "addresses.data")
        signal.signal(signal.SIGINT, self.interrupt)
        say(READY)
        time.sleep(self.config.ready_lag_s)
        self.observe()
        (self.home / "recording").unlink()
        if "hang-stop" in self.config.faults:
            hang()
        if perf:
            self.seen["addresses"] = perf.finish()

    def save(self, bundle: Path) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # one now would spoil the bundle
        say("Recording completed. Saving output file...")
        bundle.mkdir()
        time.sleep(self.config.save_s)
        if "crash-saving" in self.config.faults:
            os.kill(os.getpid(), signal.SIGSEGV)
        if "disk-full" in self.config.faults:
            raise Refusal(RUN_ISSUES + "Failed to save: No space left on device")
        (bundle / "seen.json").write_text(json.dumps(self.seen))
        say(f"Output file saved as: {bundle.name}")


def main(home: Path, config: Config, arguments: list[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # one before tracing starts is lost
    options = parse(arguments, config)
    if getattr(options, "show_recording_options", False):
        say(json.dumps({options.instrument: OPTIONS_OF_27}, indent=2, separators=(",", " : ")))
        return
    if not options.attach or not str(options.output).endswith(".trace"):
        raise Refusal("This simulator needs --attach PID and --output FILE.trace", 1)
    if Path(options.output).exists():
        raise Refusal(f"Trace file already exists at path: {options.output}.", 1)
    if sys.stdin.read(1) or os.getpgrp() != os.getpid():
        raise Refusal("This simulator needs an empty stdin and a process group of its own", 1)
    request = read_request(options, config)
    chip = Chip(home / "chip.plist")
    try:
        chip.allocate(request.events, request.trigger)
    except ChipError as error:
        raise Refusal(RUN_ISSUES + str(error)) from error
    with (home / "requests.jsonl").open("a") as log:
        print(json.dumps(asdict(request)), file=log)
    say(f"Starting recording with the simulated template. Attaching to: {options.attach}. ")
    time.sleep(config.start_s)
    if "hang-start" in config.faults:
        hang()
    recording = Recording(home, config, options.attach, request)
    recording.seen["has_table"] = yields_table(request, chip, config)
    recording.run()
    recording.save(Path(options.output))
