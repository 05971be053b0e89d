"""The command line. The first argument is the simulated Mac's folder."""

import json
import os
import resource
import sys
from pathlib import Path

from . import export, record
from .config import BANNERS, Config, Refusal

TOOLS_ONLY = (
    "xcode-select: error: tool 'xctrace' requires Xcode, but active developer directory "
    "'/Library/Developer/CommandLineTools' is a command line tools instance"
)
NO_LICENCE = "You have not agreed to the Xcode license agreements."
NOISE = "CoreSimulator detected a version change. Framework version does not match.\n"


def dispatch(home: Path, config: Config, arguments: list[str]) -> None:
    if "tools-only" in config.faults:
        raise Refusal(TOOLS_ONLY, 1)
    if "no-licence" in config.faults:
        raise Refusal(NO_LICENCE, 69)
    if "noisy" in config.faults:
        print(NOISE * 60_000, file=sys.stderr, flush=True)
    match arguments:
        case ["version"]:
            print(f"xctrace version {BANNERS[config.xcode]}")
        case ["record", *rest]:
            record.main(home, config, rest)
        case ["export", *rest]:
            export.main(home, config, rest)
        case _:
            raise Refusal(f"This simulator does not know {arguments}", 1)


def main() -> int:
    home, arguments = Path(sys.argv[1]), sys.argv[2:]
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with (home / "calls.jsonl").open("a") as log:
        print(json.dumps({"pid": os.getpid(), "arguments": arguments}), file=log)
    try:
        dispatch(home, Config.load(home), arguments)
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
        return refusal.status
    return 0


if __name__ == "__main__":
    sys.exit(main())
