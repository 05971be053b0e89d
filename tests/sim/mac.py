"""Sets up a simulated Mac in a folder: an Xcode, a chip, and the kernel for tests/darwin/."""

import json
import shlex
import sys
from pathlib import Path
from typing import Any

from . import model
from .chip import M1_EVENTS, invent_database
from .config import Config

KPEP_NAME = "cpu_100000c_2_f76c5b1a.plist"  # a family with its top bit set
SYSCTLS: dict[str, int | str] = {
    "hw.cputype": 0x100000C,
    "hw.cpusubtype": 2,
    "hw.cpufamily": 0xF76C5B1A,
    "kern.argmax": 1 << 20,
    "kern.hv_vmm_present": 0,
    "kern.osversion": "0SIM0",
    "machdep.cpu.brand_string": "Simulated chip",
    "kern.monotonic.supported": 1,
}


def write_script(path: Path, line: str) -> None:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{line}\n")
        path.chmod(0o755)


class Mac:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.xctrace = home / "Xcode.app/Contents/Developer/usr/bin/xctrace"
        self.kpep = home / "chip.plist"
        self.tmp = home / "tmp"
        self.config = Config()
        self.sysctls = dict(SYSCTLS)
        self.tmp.mkdir(parents=True)
        python = f"PYTHONPATH={shlex.quote(str(Path(__file__).resolve().parents[1]))} exec "
        command = shlex.join([sys.executable, "-S", "-B", "-m", "sim.xctrace", str(home)])
        write_script(self.xctrace, f'{python}{command} "$@"')
        write_script(home / "bin/xcode-select", "echo /Library/Developer/CommandLineTools")
        write_script(home / "bin/DevToolsSecurity", "echo Developer mode is currently enabled.")
        self.kpep.write_bytes(invent_database(M1_EVENTS))
        (home / KPEP_NAME).symlink_to(self.kpep.name)
        self.configure()

    def configure(self, sysctls: dict[str, int | str] | None = None, **changes: Any) -> None:
        self.config = Config(**vars(self.config) | changes)
        self.config.save(self.home)
        self.sysctls |= sysctls or {}
        lines = [f"{name} {value}" for name, value in self.sysctls.items()]
        lines += [f"phase {p.start_s * 1e9} {p.ghz} {p.ipc}" for p in self.config.phases]
        (self.home / "kernel.txt").write_text("\n".join([*lines, f"temp {self.tmp}", ""]))

    def environment(self, path: str) -> dict[str, str]:
        """For the Darwin test build, which finds everything as it would on a Mac."""
        return {
            "SIMULATED_KERNEL": str(self.home / "kernel.txt"),
            "DEVELOPER_DIR": str(self.home / "Xcode.app"),
            "KPEP_DB_PATH": str(self.home),
            "XPERF_CACHE": str(self.home / "cache"),
            "TMPDIR": str(self.tmp),
            "PATH": f"{self.home / 'bin'}:{path}",
        }

    def truth(self, event: str, end_ns: float, start_ns: float = 0) -> float:
        """What a process really counted between two amounts of its CPU time."""
        return model.count(self.config.phases, event, start_ns, end_ns)

    def read_log(self, name: str) -> list[dict[str, Any]]:
        """Every run of xctrace for "calls"; every template that it accepted for "requests"."""
        log = self.home / f"{name}.jsonl"
        return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []


def main() -> None:
    """Makes a Mac in the given folder, and prints shell commands that move into it."""
    mac = Mac(Path(sys.argv[1]))
    mac.configure(real_addresses="--real-addresses" in sys.argv)
    for name, value in mac.environment("").items():
        print(f"export {name}={shlex.quote(value)}" + ('"$PATH"' if name == "PATH" else ""))


if __name__ == "__main__":
    main()
