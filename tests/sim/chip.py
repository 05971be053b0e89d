"""Event databases, and Apple's way of handing out counters."""

import plistlib
from pathlib import Path
from typing import Any

ANY, SCARCE, LAST = 0b1111111100, 0b0011100000, 0b0010000000

# An M1's names and constraints, for the events that perf's names need and a few more.
M1_EVENTS = {
    "CORE_ACTIVE_CYCLE": ANY,
    "INST_ALL": LAST,
    "INST_LDST": LAST,
    "INST_BRANCH": SCARCE,
    "INST_BARRIER": SCARCE,
    "BRANCH_MISPRED_NONSPEC": SCARCE,
    "L1D_CACHE_MISS_LD_NONSPEC": SCARCE,
    "L1D_CACHE_MISS_ST_NONSPEC": SCARCE,
    "L1D_CACHE_MISS_LD": ANY,
    "L1D_CACHE_MISS_ST": ANY,
    "L1D_TLB_ACCESS": ANY,
    "L1D_TLB_FILL": ANY,
    "L1I_CACHE_MISS_DEMAND": ANY,
    "L1I_TLB_FILL": ANY,
    "LD_UNIT_UOP": ANY,
    "ST_UNIT_UOP": ANY,
    "MAP_DISPATCH_BUBBLE": ANY,
    "MAP_STALL": ANY,
}


def invent_database(masks: dict[str, int]) -> bytes:
    events: dict[str, Any] = {
        name: {"number": number, "counters_mask": mask, "description": f"Simulated {name}"}
        for number, (name, mask) in enumerate(masks.items())
    }
    events["FIXED_CYCLES"] = {"fixed_counter": 0, "counters_mask": 1}
    events["FIXED_INSTRUCTIONS"] = {"fixed_counter": 1, "counters_mask": 2, "fallback": "INST_ALL"}
    cpu = {
        "architecture": "arm64",
        "marketing_name": "Simulated chip",
        "fixed_counters": 3,
        "config_counters": ANY,
        "aliases": {"Cycles": "FIXED_CYCLES", "Instructions": "FIXED_INSTRUCTIONS"},
        "events": events,
    }
    database = {"name": "simulated", "version": [1, 0], "system": {"cpu": cpu}}
    return plistlib.dumps(database, fmt=plistlib.FMT_BINARY)


class ChipError(Exception):
    pass


class Chip:
    def __init__(self, path: Path) -> None:
        self.cpu = plistlib.loads(path.read_bytes())["system"]["cpu"]
        self.is_intel = self.cpu["architecture"] == "x86_64"

    def resolve(self, name: str) -> str:
        """The event that is really counted. On Intel a fixed one always becomes its twin."""
        mnemonic: str = self.cpu["aliases"].get(name, name)
        if mnemonic not in self.cpu["events"]:
            raise ChipError(f"Event not found: {name}'")
        if self.is_intel and self.is_fixed(mnemonic):
            mnemonic = self.cpu["events"][mnemonic].get("fallback", "")
        if not mnemonic:
            raise ChipError(f"Error for event {name}: 14")
        return mnemonic

    def is_fixed(self, mnemonic: str) -> bool:
        return "fixed_counter" in self.cpu["events"][mnemonic]

    def allocate(self, names: list[str], trigger: str | None) -> None:
        """Each event gets the lowest free counter that it allows, with no backtracking."""
        events = [self.resolve(name) for name in names]
        if len(set(events)) < len(events):
            raise ChipError("An event has already been added.")
        if trigger and self.is_fixed(self.resolve(trigger)):
            raise ChipError(f"Error for event {trigger}: a fixed counter cannot be the trigger")
        if trigger and self.resolve(trigger) not in events:
            events.append(self.resolve(trigger))
        taken = 0
        for event in events:
            mask = self.cpu["events"][event].get("counters_mask", self.cpu["config_counters"])
            free = mask & ~taken
            if not free:
                raise ChipError(f"Error for event {event}: 12")
            taken |= free & -free
