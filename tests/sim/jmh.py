"""What JMH asks for, and the native events that should answer on an M1."""

FORK = ["org.openjdk.jmh.runner.ForkedMain", "localhost"]
PERFNORM = ["stat", "--log-fd", "2", "--field-separator", ","]
JMH_EVENTS = [
    *["cycles", "instructions", "branches", "branch-misses"],
    *["L1-dcache-loads", "L1-dcache-load-misses", "L1-dcache-stores", "L1-dcache-store-misses"],
    *["L1-icache-loads", "L1-icache-load-misses"],
    *["LLC-loads", "LLC-load-misses", "LLC-stores", "LLC-store-misses"],
    *["dTLB-loads", "dTLB-load-misses", "dTLB-stores", "dTLB-store-misses"],
    *["iTLB-loads", "iTLB-load-misses", "stalled-cycles-frontend", "stalled-cycles-backend"],
]
# In order of importance: the first ten fit in one recording.
M1_MAPPING = {
    "cycles": "FIXED_CYCLES",
    "instructions": "FIXED_INSTRUCTIONS",
    "branches": "INST_BRANCH",
    "branch-misses": "BRANCH_MISPRED_NONSPEC",
    "L1-dcache-loads": "LD_UNIT_UOP",
    "L1-dcache-load-misses": "L1D_CACHE_MISS_LD_NONSPEC",
    "L1-dcache-stores": "ST_UNIT_UOP",
    "stalled-cycles-frontend": "MAP_DISPATCH_BUBBLE",
    "stalled-cycles-backend": "MAP_STALL",
    "dTLB-load-misses": "L1D_TLB_FILL",
    "L1-icache-load-misses": "L1I_CACHE_MISS_DEMAND",
    "L1-dcache-store-misses": "L1D_CACHE_MISS_ST_NONSPEC",
    "iTLB-load-misses": "L1I_TLB_FILL",
    "dTLB-loads": "L1D_TLB_ACCESS",
}
FIRST_TURN = list(M1_MAPPING)[:10]
