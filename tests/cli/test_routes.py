"""The self-check, and Macs on which not everything works."""

import pytest
from pytest import approx

from harness import SPIN, UNSUPPORTED, assert_clean
from sim.jmh import PERFNORM

VM = {"kern.hv_vmm_present": 1, "kern.monotonic.supported": 0, "hw.cpufamily": 0}
ROSETTA = {"sysctl.proc_translated": 1, "hw.cputype": 7}


def shapes(mac):
    return [request["shape"] for request in mac.read_log("requests")]


def check_branches(shim, mac, ms=300):
    result = shim.count("branches", SPIN, ms)
    assert result.counts["branches"] == approx(mac.truth("INST_BRANCH", result.cpu_ns), rel=0.03)
    return result


@pytest.mark.parametrize(
    ("xcode", "faults", "shape"),
    [
        (16, [], "classic"),
        (26, [], "classic"),
        (26, ["no-classic"], "modern"),
        (27, [], "modern"),
        (27, ["no-generated"], "options"),
        (27, ["no-modern", "no-options"], "classic"),
    ],
)
def test_the_first_route_that_works_is_used_and_remembered(fresh, mac, xcode, faults, shape):
    mac.configure(xcode=xcode, faults=faults)
    check_branches(fresh, mac)
    tried = shapes(mac)
    check_branches(fresh, mac)
    assert shapes(mac) == [*tried, shape]
    assert_clean(mac)


def test_overflow_has_a_route_of_its_own(fresh, mac):
    check_branches(fresh, mac)
    fresh.ok("record", "-e", "branches", SPIN, 50)
    assert shapes(mac) == ["classic", "classic", "modern", "modern"]


@pytest.mark.parametrize("change", [{"xcode": 27}, {"sysctls": {"kern.osversion": "0SIM1"}}])
def test_an_update_is_checked_anew(fresh, mac, change):
    check_branches(fresh, mac)
    mac.configure(**change)
    check_branches(fresh, mac)
    assert len(shapes(mac)) == 4


def test_a_damaged_cache_is_ignored(fresh, mac):
    check_branches(fresh, mac)
    for entry in (mac.home / "cache").iterdir():
        entry.write_text("17E192 nonsense")
    check_branches(fresh, mac)


@pytest.mark.parametrize("fault", ["no-held-attach", "no-held-symbols"])
def test_the_running_start(fresh, mac, fault):
    """What ran before xctrace attached is estimated, and shows as coverage."""
    mac.configure(faults=[fault])
    assert 30 < check_branches(fresh, mac, 3000).percents["branches"] < 97
    assert "/running" in next((mac.home / "cache").iterdir()).read_text()


def test_a_refused_attach_falls_back_without_a_self_check_too(darwin, mac):
    mac.configure(faults=["no-held-attach"])
    check_branches(darwin, mac, 3000)
    darwin.but(XPERF_START="held")("stat", SPIN, 100).fails(255, "attach")
    assert_clean(mac)


def test_a_workload_that_ends_before_the_attach(darwin, mac):
    mac.configure(start_s=1)
    darwin.but(XPERF_START="running")("stat", SPIN, 50).fails(255, "before xctrace")
    assert_clean(mac)


def test_a_limit_of_eight_events(fresh, mac):
    mac.configure(xcode=16, faults=["eight-events"])
    counts = fresh.ok("stat", "-x,", "-ddd", SPIN, 100).counts
    assert counts["L1-dcache-load-misses"] > 0
    assert len(mac.read_log("requests")[-1]["events"]) == 8


def test_fixed_counters_only(fresh, mac):
    mac.configure(xcode=16, faults=["no-configurable"])
    result = fresh.count("cycles,branches,cycles:u", SPIN, 300)
    cycles = approx(3.2 * result.cpu_ns, rel=0.02)
    assert result.counts == {"cycles": cycles, "branches": UNSUPPORTED, "cycles:u": UNSUPPORTED}
    assert ["only the fixed counters" in note for note in result.notes] == [True]
    assert UNSUPPORTED in fresh.ok(*PERFNORM, "--event", "branches", "echo", 1).stderr
    fresh.ok("record", SPIN, 100)
    assert "3200000 cycles:" in fresh.ok("script").stdout


@pytest.mark.parametrize(
    ("sysctls", "faults", "why", "has_cycles"),
    [
        (VM, [], "virtual machine", False),
        (VM, ["no-generated"], "virtual machine", False),
        (ROSETTA, [], "Rosetta", True),
        ({"hw.cpufamily": 1}, ["no-stock"], "cpu_100000c_2_1.plist", True),
        ({}, ["no-developer-mode"], "Developer mode", True),
    ],
)
def test_with_no_pmu_the_rest_is_measured(fresh, mac, sysctls, faults, why, has_cycles):
    mac.configure(sysctls, xcode=16, faults=faults)
    result = fresh.count("task-clock,cycles,branches", SPIN, 300)
    assert result.counts == {
        "task-clock": approx(result.cpu_ns / 1e6, rel=0.02),
        "cycles": approx(3.2 * result.cpu_ns, rel=0.02) if has_cycles else UNSUPPORTED,
        "branches": UNSUPPORTED,
    }
    assert [why in note for note in result.notes] == [True]
    assert "samples of time" in fresh.ok("record", SPIN, 100).notes[0]
    assert fresh.ok("script").stdout.count("1000000 cpu-clock:") == approx(100, abs=6)


@pytest.mark.parametrize(
    ("settings", "faults", "why"),
    [
        ({"DEVELOPER_DIR": ""}, [], "install Xcode"),
        ({"XPERF_XCTRACE": "/nowhere"}, [], "XPERF_XCTRACE"),
        ({}, ["tools-only"], "install Xcode"),
        ({}, ["no-licence"], "xcodebuild -license"),
    ],
)
def test_with_no_xcode(fresh, mac, settings, faults, why):
    mac.configure(faults=faults)
    result = fresh.but(**settings).count("cycles,branches,branch-misses", SPIN, 100)
    assert result.counts["cycles"] == approx(3.2 * result.cpu_ns, rel=0.05)
    assert result.counts["branches"] == UNSUPPORTED
    assert [why in note for note in result.notes] == [True]
    refused = fresh.but(**settings)("record", SPIN, 100)
    refused.fails(255, why)
    assert refused.stdout == ""


def test_xcode_select_names_xcode(darwin, mac):
    (mac.home / "bin/xcode-select").write_text(f"#!/bin/sh\necho {mac.xctrace.parents[2]}\n")
    check_branches(darwin.but(DEVELOPER_DIR=""), mac)


@pytest.mark.parametrize(
    ("faults", "why"), [(["no-rows"], "no way of recording"), (["disk-full"], "disk is full")]
)
def test_a_failed_check_is_not_remembered(fresh, mac, faults, why):
    mac.configure(xcode=16, faults=faults)
    result = fresh("stat", SPIN, 100)
    result.fails(255, why)
    assert result.stdout == ""
    mac.configure(faults=[])
    check_branches(fresh, mac)
