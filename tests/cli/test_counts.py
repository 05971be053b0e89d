"""Counts against the simulator's true answer."""

import pytest
from pytest import approx

from harness import SPIN, UNCOUNTED, UNSUPPORTED
from sim.jmh import FIRST_TURN, FORK, M1_MAPPING, PERFNORM
from sim.model import Phase
from sim.scenarios import SCENARIOS


def truths(mac, names, end_ns, start_ns=0):
    return {name: mac.truth(M1_MAPPING[name], end_ns, start_ns) for name in names}


@pytest.mark.parametrize("xcode", [16, 26, 27])
@pytest.mark.parametrize(
    ("name", "tolerance", "coverage"),
    [("hot loop", 0.01, 99), ("bursts", 0.03, 70), ("bursts, a phase change and a gap", 0.03, 70)],
)
def test_calibrated_counts(darwin, mac, xcode, name, tolerance, coverage):
    mac.configure(xcode=xcode, **SCENARIOS[name])
    result = darwin.count(",".join(FIRST_TURN), SPIN, 2000)
    assert result.counts == approx(truths(mac, FIRST_TURN, result.cpu_ns), rel=tolerance)
    assert result.percents["branches"] == approx(coverage, abs=2)
    assert (result.percents["cycles"], result.notes) == (100, [])


@pytest.mark.parametrize("skew_s", [0, 0.4, -0.4])
def test_each_interval_has_its_own_phase(darwin, mac, skew_s):
    """Also when the start-date that places the rows in time is off."""
    phases = [Phase(density=1), Phase(0.8, ipc=1, density=4, slice_ms=1.7)]
    mac.configure(phases=phases, gap_cpu_s=[1.2, 1.5], start_date_skew_s=skew_s)
    rows = darwin.count("task-clock,branches", "-I", 200, SPIN, 2000).rows
    start = 0
    for clock, branches in list(zip(rows[::2], rows[1::2], strict=True))[:-1]:
        end = start + clock.value * 1e6
        if not start - 0.05e9 < 0.8e9 < end + 0.05e9:
            assert branches.value == approx(mac.truth("INST_BRANCH", end, start), rel=0.08)
        start = end
    assert min(row.percent for row in rows) < 40


def test_without_the_kernels_counts_rows_are_used_as_they_are(linux, mac):
    result = linux.but(XPERF_TEMPLATE="modern").count(",".join(FIRST_TURN), SPIN, 1000)
    assert result.counts == approx(truths(mac, FIRST_TURN, result.cpu_ns * 0.99), rel=0.015)


def test_delay_counts_from_the_release(darwin, mac):
    mac.configure(start_s=1)
    result = darwin.count("cycles,branches", "-D", 1000, SPIN, 200, "s1200", 300)
    assert result.counts == approx(truths(mac, ["cycles", "branches"], 500e6, 200e6), rel=0.03)
    assert result.stderr.startswith("Events disabled\nEvents enabled\n")


def test_intervals_count_from_the_release_except_under_jmh(darwin, mac):
    mac.configure(start_s=1)
    command = [*PERFNORM, "--event", "branches", "-I", 100, SPIN, 300]
    assert darwin.ok(*command).rows[0].time < 0.5
    assert darwin.ok(*command, *FORK, "+1").rows[0].time > 2


def test_idle_intervals_are_zero_for_jmh_alone(darwin):
    command = [*PERFNORM, "--event", "branches", "-I", 100, SPIN, 100, "s600", 100]
    assert UNCOUNTED in [row.value for row in darwin.ok(*command).rows]
    values = [row.value for row in darwin.ok(*command, *FORK, "+1").rows]
    assert 0 in values
    assert UNCOUNTED not in values


def test_user_and_kernel(darwin, mac):
    mac.configure(phases=[Phase(kernel_share=0.2, slice_ms=2)])
    events = "cycles:u,cycles:k,instructions:u,instructions:k,cycles:uk,branches:u,branches:k"
    result = darwin.count(events, SPIN, 1000)
    cycles, instructions = truths(mac, ["cycles", "instructions"], result.cpu_ns).values()
    assert result.counts == {
        "cycles:u": approx(0.8 * cycles, rel=0.01),
        "cycles:k": approx(0.2 * cycles, rel=0.01),
        "instructions:u": approx(0.9 * instructions, rel=0.01),
        "instructions:k": approx(0.1 * instructions, rel=0.01),
        "cycles:uk": approx(cycles, rel=0.01),
        "branches:u": approx(mac.truth("INST_BRANCH", result.cpu_ns), rel=0.01),
        "branches:k": UNSUPPORTED,
    }
    assert "user mode only" in result.notes[0]


def test_no_difference_is_not_a_silent_zero(darwin, mac):
    mac.configure(phases=[Phase(kernel_share=0)])
    result = darwin.count("cycles:k", SPIN, 200)
    assert (result.counts["cycles:k"], len(result.notes)) == (UNCOUNTED, 1)


def test_what_the_kernel_knows_never_starts_xctrace(darwin, mac):
    result = darwin.count(
        "task-clock,cycles,instructions,faults,cs,FIXED_CYCLES", SPIN, 200, "f500"
    )
    assert result.counts["task-clock"] * 1e6 == approx(result.cpu_ns, rel=0.03)
    assert result.counts["instructions"] == approx(8 * result.cpu_ns, rel=0.03)
    assert result.counts["FIXED_CYCLES"] == result.counts["cycles"]
    assert 500 < result.counts["faults"] < 700
    assert mac.read_log("calls") == []


def test_too_few_samples_are_not_counted(darwin):
    result = darwin.count("cycles,branches", SPIN, 5)
    assert result.counts["cycles"] > 0
    assert result.counts["branches"] == UNCOUNTED
    assert "for longer" in result.notes[0]


@pytest.mark.parametrize(("gap_end", "words"), [(0.8, "rough"), (0.985, "not counted")])
def test_low_coverage_is_said(darwin, mac, gap_end, words):
    mac.configure(gap_cpu_s=[0.02, gap_end])
    result = darwin.count("branches", SPIN, 1000)
    assert words in result.notes[0]
    assert (result.counts["branches"] == UNCOUNTED) == (words == "not counted")


class TestChildren:
    def test_the_kernels_events_cover_the_tree(self, darwin):
        script = f"{SPIN} 300 f2000; sh -c '{SPIN} 200 & {SPIN} 200; wait'; true"
        result = darwin.count("task-clock,cycles,faults,branches", "sh", "-c", script)
        assert result.counts["task-clock"] * 1e6 == approx(result.cpu_ns, rel=0.03)
        assert result.counts["cycles"] == approx(3.2 * result.cpu_ns, rel=0.03)
        assert 80 < result.percents["cycles"] <= 100
        assert 2000 < result.counts["faults"] < 3000
        assert result.counts["branches"] == UNCOUNTED
        assert "directly or with exec" in result.notes[0]

    def test_what_was_not_seen_shows_as_coverage(self, darwin):
        script = f"{SPIN} 200; for i in $(seq 200); do {SPIN} 1; done"
        result = darwin.count("task-clock,cycles", "sh", "-c", script)
        assert result.counts["task-clock"] * 1e6 > result.cpu_ns
        assert result.counts["cycles"] == approx(3.2e6 * result.counts["task-clock"], rel=0.01)
        assert result.percents["cycles"] < 90

    @pytest.mark.parametrize("program", ["darwin", "bare"])
    def test_no_inherit(self, request, program):
        shim = request.getfixturevalue(program)
        counts = shim.count("task-clock,faults", "-i", "sh", "-c", f"{SPIN} 300 f2000; true").counts
        assert counts["task-clock"] < 50
        assert counts["faults"] < 1000

    def test_a_setuid_program_has_what_wait4_knows(self, darwin, mac):
        mac.configure({"setuid": 1})
        result = darwin.count("task-clock,cycles,faults", SPIN, 200, "f500")
        assert result.counts["task-clock"] * 1e6 == approx(result.cpu_ns, rel=0.03)
        assert result.counts["faults"] > 500
        assert (result.counts["cycles"], "setuid" in result.notes[0]) == (UNCOUNTED, True)

    def test_an_orphan_is_counted(self, darwin):
        result = darwin.count("task-clock", "sh", "-c", f"({SPIN} 300 & sleep 0.1); sleep 2")
        assert result.counts["task-clock"] == approx(300, rel=0.15)

    def test_a_wrapper_that_execs_is_recorded(self, darwin, mac):
        result = darwin.count("branches", "sh", "-c", f"{SPIN} 200; exec {SPIN} 800")
        assert result.counts == approx(truths(mac, ["branches"], result.cpu_ns), rel=0.03)
        assert result.percents["branches"] == approx(79, abs=3)

    def test_intervals_have_the_childrens_time_when_it_is_used(self, darwin):
        rows = darwin.count("task-clock", "-I", 200, "sh", "-c", f"{SPIN} 200; sleep 2").rows
        assert sum(row.value for row in rows[:-3] if row.value != UNCOUNTED) > 190
