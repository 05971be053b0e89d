"""Speed against peers, as ratios from one run, and accuracy against the simulator."""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from sim.jmh import JMH_EVENTS, M1_MAPPING, PERFNORM
from sim.mac import Mac
from sim.scenarios import SCENARIOS

Command = Sequence[str | Path]
ROUNDS = 9


def time_commands(commands: list[Command], environment: dict[str, str]) -> float:
    start = time.perf_counter()
    for command in commands:
        quiet = subprocess.DEVNULL
        subprocess.run(command, env=environment, stdout=quiet, stderr=quiet, check=True)
    return time.perf_counter() - start


def compare(title: str, rivals: dict[str, list[Command]], environment: dict[str, str]) -> None:
    """Medians over shuffled rounds. The first rival is the peer, if there is one."""
    times: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(ROUNDS):
        for name in random.sample(list(rivals), len(rivals)):
            times[name].append(time_commands(rivals[name], environment))
    print(f"\n{title}")
    peer = next(iter(times.values()))
    for name, own in times.items():
        ratio = statistics.median(theirs / ours for theirs, ours in zip(peer, own, strict=True))
        print(f"  {name:40} {statistics.median(own) * 1000:8.1f} ms {ratio:6.1f}x")


def probes(program: str | Path) -> list[Command]:
    """What JMH 1.37 runs each time that it constructs perfnorm."""
    options = [[], ["--interval-print", "100"]]
    options += [["--event", event] for event in JMH_EVENTS for _ in range(2)]
    return [[program, *PERFNORM, *chosen, "echo", "1"] for chosen in options]


def time_export(shim: Path, export: Path, environment: dict[str, str]) -> None:
    peer = shutil.which("inferno-collapse-xctrace")
    rivals: dict[str, list[Command]] = (
        {"inferno-collapse-xctrace": [[peer, export]]} if peer else {}
    )
    for options in (["stat", "report"], ["script", "-G"], ["script"]):
        rivals[" ".join(["xperf-shim", *options])] = [[shim, *options, "-i", export]]
    compare(f"{export.name}, {export.stat().st_size / 1e6:.1f} MB", rivals, environment)


def counts_of(stderr: str) -> dict[str, float]:
    fields = [line.split(",") for line in stderr.splitlines() if not line.startswith("#")]
    return {row[2]: float(row[0]) for row in fields if len(row) == 7}


def print_accuracy(build: Path, mac: Mac, environment: dict[str, str]) -> None:
    natives = list(M1_MAPPING.values())[2:10]
    kept = mac.home / "kept"
    environment = environment | {"XPERF_TEMPLATE": "classic", "XPERF_KEEP": str(kept)}
    stat = [str(build / "tests/xperf-shim-darwin"), "stat"]

    def run(*words: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [*stat, *words], env=environment, capture_output=True, text=True, check=True
        )

    print("\nSIMULATED: the worst error of eight events in three runs of 2 s")
    print(f"  {'work':40} {'plain sum':>10} {'xperf-shim':>11}")
    for name, scenario in SCENARIOS.items():
        mac.configure(**scenario)
        plain: list[float] = []
        ours: list[float] = []
        for _ in range(3):
            result = run("-x,", "-e", ",".join(natives), build / "tests/spin", "2000")
            truths = {native: mac.truth(native, int(result.stdout)) for native in natives}
            summed = run("report", "-x,", "-i", next(kept.iterdir())).stderr
            shutil.rmtree(kept)
            for errors, text in ((ours, result.stderr), (plain, summed)):
                errors += [counts_of(text)[native] / truths[native] - 1 for native in natives]
        print(f"  {name:40} {max(plain, key=abs):+10.1%} {max(ours, key=abs):+11.2%}")


def main() -> None:
    build, *exports = map(Path, sys.argv[1:])
    shim = build / "xperf-shim"
    with tempfile.TemporaryDirectory() as folder:
        mac = Mac(Path(folder))
        environment = mac.environment(os.environ["PATH"])
        environment |= {"XPERF_XCTRACE": str(mac.xctrace)}
        environment |= {"XPERF_KPEP": os.environ.get("XPERF_KPEP", str(mac.kpep))}
        rivals = {"Linux perf": probes("perf"), "xperf-shim": probes(shim)}
        compare("JMH's 46 perfnorm probes", rivals, environment)
        for export in exports:
            time_export(shim, export, environment)
        print_accuracy(build, mac, environment | {"XPERF_KPEP": str(mac.kpep)})


if __name__ == "__main__":
    main()
