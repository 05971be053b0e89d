"""Counter values as a stated function of a process's CPU time, so the right answer is known."""

import math
import zlib
from dataclasses import dataclass

CYCLES = {"FIXED_CYCLES", "CPU_CLK_UNHALTED.THREAD"}
INSTRUCTIONS = {"FIXED_INSTRUCTIONS", "INST_RETIRED.ANY"}
USER_CYCLES = {"CORE_ACTIVE_CYCLE", "CPU_CLK_UNHALTED.THREAD_P"}
USER_INSTRUCTIONS = {"INST_ALL", "INST_RETIRED.ANY_P"}
PER_CYCLE = {"MAP_DISPATCH_BUBBLE": 0.07, "MAP_STALL": 0.21}
PER_INSTRUCTION = {
    "INST_BRANCH": 0.2,
    "BR_INST_RETIRED.ALL_BRANCHES": 0.2,
    "BRANCH_MISPRED_NONSPEC": 0.002,
    "LD_UNIT_UOP": 0.3,
    "ST_UNIT_UOP": 0.11,
    "L1D_TLB_ACCESS": 0.4,
}
# Events other than cycles and instructions swell and ebb, so that no two rows have one ratio.
RIPPLE = 0.3
RIPPLE_NS = 7.3e6 / math.tau


@dataclass(frozen=True)
class Phase:
    """How a process behaves once it has used `start_s` seconds of CPU time."""

    start_s: float = 0
    ghz: float = 3.2
    ipc: float = 2.5
    kernel_share: float = 0.05
    density: float = 1  # scales every event but cycles and instructions
    slice_ms: float = 50  # whatever follows a slice's last sample is lost

    def rate(self, event: str) -> float:
        """Mean events per nanosecond. Only the fixed counters see kernel mode."""
        user_cycles = self.ghz * (1 - self.kernel_share)
        user_instructions = self.ghz * self.ipc * (1 - self.kernel_share / 2)
        if event in CYCLES:
            return self.ghz
        if event in INSTRUCTIONS:
            return self.ghz * self.ipc
        if event in USER_CYCLES:
            return user_cycles
        if event in USER_INSTRUCTIONS:
            return user_instructions
        if event in PER_CYCLE:
            return user_cycles * PER_CYCLE[event] * self.density
        arbitrary = (1 + zlib.crc32(event.encode()) % 997) * 1e-5
        return user_instructions * PER_INSTRUCTION.get(event, arbitrary) * self.density


def phase_at(phases: list[Phase], cpu_ns: float) -> Phase:
    return [phase for phase in phases if phase.start_s * 1e9 <= cpu_ns][-1]


def count(phases: list[Phase], event: str, start_ns: float, end_ns: float) -> float:
    """The true count between two amounts of CPU time."""
    is_steady = event in CYCLES | INSTRUCTIONS | USER_CYCLES | USER_INSTRUCTIONS
    ends = [phase.start_s * 1e9 for phase in phases[1:]] + [math.inf]
    total = 0.0
    for phase, phase_end in zip(phases, ends, strict=True):
        low, high = max(start_ns, phase.start_s * 1e9), min(end_ns, phase_end)
        if low < high:
            swell = RIPPLE * RIPPLE_NS * (math.cos(low / RIPPLE_NS) - math.cos(high / RIPPLE_NS))
            total += phase.rate(event) * (high - low + (0 if is_steady else swell))
    return total
