"""Names, mappings and plans, on Apple's real databases."""

import re

import pytest

from harness import SPIN, UNCOUNTED, UNSUPPORTED
from sim.chip import ANY, M1_EVENTS, invent_database
from sim.jmh import FORK, JMH_EVENTS, M1_MAPPING, PERFNORM

# How many of JMH's 22 names are mapped, are exact, and fit in one recording.
APPLE, INTEL = (14, 4, 10), (17, 14, 8)
DATABASES = {
    **{f"2024/{chip}": APPLE for chip in ("a14", "a16", "as1", "as2", "as3", "as4")},
    **{f"2024/{chip}": INTEL for chip in ("ivybridge", "haswell", "skylake", "kabylake")},
    **{f"2019/{chip}": INTEL for chip in ("haswell", "skylake", "kabylake")},
    "2024/cometlake": INTEL,
    "2024/icelake": (16, 13, 10),
    "2019/a12": (3, 3, 3),
}


def mappings(shim):
    found = re.findall(r"^  (\S+).*\n {7}\[(.*)\]", shim.ok("list", "-v").stdout, re.MULTILINE)
    return dict(found)


def test_no_database_is_left_out(corpus):
    found = {f"{f.parent.name[-4:]}/{f.stem}" for f in (corpus / "kpep").glob("*/*.plist")}
    assert found == set(DATABASES)


@pytest.mark.parametrize("name", DATABASES)
def test_every_database_plans(darwin, mac, corpus, name):
    """The simulator refuses any order of events that Apple's allocator would."""
    mac.kpep.unlink()
    mac.kpep.symlink_to(corpus / f"kpep/kpep-{name}.plist")
    mapped = [text for event, text in mappings(darwin).items() if event in JMH_EVENTS]
    mapped = [text for text in mapped if not text.startswith("not supported")]
    counts = darwin.count(",".join(JMH_EVENTS), SPIN, 100).counts
    counted = [value for value in counts.values() if not isinstance(value, str)]
    assert (len(mapped), sum(", exact" in text for text in mapped), len(counted)) == DATABASES[name]


def test_mappings_are_the_reference_ones(darwin, corpus):
    reference = corpus.parent / "reference/event-map.tsv"
    if not reference.exists():
        pytest.skip(f"there is no {reference}")
    files = {"M1": "a14", "M3": "as1", "M4-2024": "as4"}
    listed = {}
    for line in reference.read_text().splitlines()[1:]:
        chip, event, grade, native, *_ = line.split("\t")
        path = corpus / f"kpep/kpep-2024/{files.get(chip, chip)}.plist"
        if path.exists():
            listed[chip] = listed.get(chip) or mappings(darwin.but(XPERF_KPEP=path))
            expected = "not supported" if grade == "none" else f"{native}, {grade}"
            if event in ("cycles", "instructions"):
                expected = f"the kernel's accounting, exact; with :u, {native}"
            assert listed[chip][event].startswith(expected), (chip, event)
    assert len(listed) == 9


def test_a_newer_chip_works_as_far_as_its_names_match(darwin, mac):
    newer = ["ARM_L1D_CACHE_RD", "ARM_STALL_FRONTEND", "LD_SRC_MEMSYS_NONSPEC", "UNHEARD_OF"]
    events = {name: mask for name, mask in M1_EVENTS.items() if name != "ST_UNIT_UOP"}
    mac.kpep.write_bytes(invent_database(events | dict.fromkeys(newer, ANY)))
    listed = mappings(darwin)
    assert listed["L1-dcache-loads"] == "ARM_L1D_CACHE_RD, exact"
    assert listed["LLC-load-misses"].startswith("LD_SRC_MEMSYS_NONSPEC, approximate")
    result = darwin.count("unheard_of,L1-dcache-stores,idle-cycles-frontend", SPIN, 300)
    assert result.counts == {
        "unheard_of": pytest.approx(mac.truth("UNHEARD_OF", result.cpu_ns), rel=0.02),
        "L1-dcache-stores": UNSUPPORTED,
        "idle-cycles-frontend": pytest.approx(mac.truth(newer[1], result.cpu_ns), rel=0.02),
    }


def test_intel_events_that_would_count_something_else_are_refused(darwin, corpus):
    skylake = darwin.but(XPERF_KPEP=corpus / "kpep/kpep-2024/skylake.plist")
    events = "UOPS_ISSUED.STALL_CYCLES,CPU_CLK_UNHALTED.REF_TSC,ref-cycles,cycles:k"
    assert set(skylake.count(events, "true").counts.values()) == {UNSUPPORTED}


def counted_in_fork(shim, port):
    result = shim.ok(*PERFNORM, "--event", ",".join(M1_MAPPING), SPIN, 100, *FORK, f"+{port}")
    return [name for name in M1_MAPPING if result.counts[name] != UNCOUNTED]


def test_events_take_turns_over_a_benchmarks_forks(darwin):
    first = counted_in_fork(darwin, 5001)
    assert first == list(M1_MAPPING)[:10]
    assert counted_in_fork(darwin, 5002) == first
    second = counted_in_fork(darwin, 5001)
    assert len(second) == 10
    assert {*first, *second} == set(M1_MAPPING)
    assert second[:5] == first[:5]
    assert counted_in_fork(darwin, 5001) == first


def test_events_that_do_not_fit_are_named(darwin):
    result = darwin.count("INST_ALL,INST_LDST", SPIN, 100)
    assert result.counts["INST_LDST"] == UNCOUNTED
    assert "no counter left for INST_LDST" in result.notes[0]


def test_a_looser_event_is_used_only_if_then_all_fit_and_says_so(darwin, mac):
    events = "branches,branch-misses,L1-dcache-load-misses,L1-dcache-store-misses"
    result = darwin.count(events, SPIN, 300)
    truth = mac.truth("L1D_CACHE_MISS_ST", result.cpu_ns)
    assert result.counts["L1-dcache-store-misses"] == pytest.approx(truth, rel=0.02)
    assert "L1-dcache-store-misses is L1D_CACHE_MISS_ST," in result.notes[0]


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("branch", ["branches", "branch-misses", "BRANCH_MISPRED_NONSPEC", "INST_BRANCH"]),
        ("inst_b*", ["INST_BARRIER", "INST_BRANCH"]),
        ("^(cs|i.*misses)$", ["iTLB-load-misses", "context-switches"]),
    ],
)
def test_list_patterns(darwin, pattern, names):
    assert [line.split()[0] for line in darwin.ok("list", pattern).stdout.splitlines()] == names


def test_list(darwin, bare):
    assert f"  {'context-switches OR cs':50} [Software event]\n" in bare.ok("list", "sw").stdout
    assert "Hardware" not in bare.ok("list").stdout
    assert "LLC-loads" not in darwin.ok("list").stdout
    assert "not supported" in darwin.ok("list", "LLC-loads", "-v").stdout
    darwin("list", "(").fails(129, "pattern")
