"""xctrace's faults, and signals at every stage."""

import os
import pty
import signal

import pytest
from pytest import approx

from harness import SPIN, UNCOUNTED, assert_clean, finish, processes_in, wait_until
from sim.jmh import FORK, PERFNORM

STAT = ["stat", "-x,", "-e", "cycles,branches,branch-misses"]


def check_right(result, mac):
    assert result.counts["branches"] == approx(mac.truth("INST_BRANCH", result.cpu_ns), rel=0.02)
    assert (result.status, result.notes) == (0, [])
    assert_clean(mac)


@pytest.mark.parametrize(
    "config",
    [
        {"export_crashes": 4},
        {"busy_tries": 2},
        {"busy_tries": 1, "faults": ["late-lock-error"]},
        {"faults": ["doubled"]},
        {"faults": ["reordered"]},
        {"faults": ["noisy"]},
        {"faults": ["needs-sigint"]},
        {"save_s": 1.5},
        {"ready_lag_s": 0.9},
    ],
    ids=str,
)
def test_faults_that_cost_nothing(darwin, mac, config):
    mac.configure(**config)
    result = darwin(*STAT, SPIN, 500)
    check_right(result, mac)
    assert result.percents["branches"] > 90
    assert len(result.stderr) < 500


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"busy_tries": 99}, "kperf lock"),
        ({"faults": ["hang-start"]}, "did not start recording within 3 s"),
        ({"faults": ["no-generated"]}, "could not be opened"),
    ],
    ids=str,
)
def test_failure_before_the_workload(darwin, mac, config, cause):
    mac.configure(**config)
    result = darwin.but(XPERF_TIMEOUT=3)(*STAT, SPIN, 100)
    result.fails(255, cause)
    assert (result.stdout, result.rows) == ("", [])
    assert_clean(mac)


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"export_crashes": 99}, "crashed"),
        ({"faults": ["no-developer-mode"]}, "no table"),
        ({"faults": ["other-events"]}, "other events"),
        ({"faults": ["short-array"]}, "cannot be told apart"),
        ({"faults": ["hang-stop"]}, "did not stop and save within 3 s"),
        ({"faults": ["hang-export"]}, "did not finish within 3 s"),
        ({"faults": ["crash-saving"]}, "crashed"),
        ({"faults": ["stops-early"]}, "stopped before the workload"),
        ({"faults": ["disk-full"]}, "disk is full"),
        ({"faults": ["disk-full-export", "noisy"]}, "disk is full"),
        ({"faults": ["cut-export"]}, "cut short"),
    ],
    ids=str,
)
def test_failure_afterwards(darwin, mac, config, cause):
    mac.configure(**config)
    result = darwin.but(XPERF_TIMEOUT=3)(*STAT, SPIN, 300, "s1500")
    result.fails(255, cause)
    assert result.counts["cycles"] == approx(3.2 * result.cpu_ns, rel=0.02)
    assert result.counts["branches"] == result.counts["branch-misses"] == UNCOUNTED
    assert_clean(mac)


def test_a_jmh_fork_keeps_its_status_and_is_told_on_stdout(darwin, mac):
    mac.configure(faults=["no-developer-mode"])
    result = darwin.ok(*PERFNORM, "--event", "cycles,branches", SPIN, 100, *FORK, "+1")
    assert "no table" in result.stdout
    assert result.counts["branches"] == UNCOUNTED


def test_an_empty_table_is_no_profile(darwin, mac, tmp_path):
    mac.configure(faults=["no-rows"])
    darwin("record", SPIN, 200).fails(255, "no samples")
    assert not (tmp_path / "perf.data").exists()


def test_our_own_full_disk(darwin):
    darwin("record", "-o", "/dev/full", SPIN, 50).fails(255, "No space")
    darwin("stat", "-e", "cs", "-o", "/dev/full", "true").fails(255, "/dev/full")


def test_a_second_recording_waits_for_the_first(darwin, mac):
    first, second = (darwin.start(*STAT, SPIN, 500) for _ in range(2))
    for result in [finish(first), finish(second)]:
        check_right(result, mac)
    assert len(mac.read_log("requests")) > 2


@pytest.mark.parametrize("faults", [[], ["ignores-tmpdir"]])
def test_only_our_own_ktrace_files_are_removed(darwin, mac, faults):
    mac.configure(faults=faults, start_s=0.5)
    earlier, meanwhile = mac.tmp / "instruments1.ktrace", mac.tmp / "instruments2.ktrace"
    earlier.touch()
    process = darwin.start(*STAT, SPIN, 100)
    wait_until(lambda: mac.read_log("requests"))
    with meanwhile.open("w"):
        assert finish(process).status == 0
    assert sorted(mac.tmp.iterdir()) == [earlier, meanwhile]


def has_logged(shim, text):
    log = shim.folder / "log"
    return lambda: log.exists() and text in log.read_text()


STAGES = {
    "starting": ({"start_s": 1}, "--attach"),
    "settling": ({}, None),
    "waiting for the lock": ({"busy_tries": 99}, "could not lock"),
    "saving": ({"save_s": 2}, "the workload has ended"),
    "hanging": ({"faults": ["hang-stop"]}, "the workload has ended"),
    "exporting": ({"export_s": 5}, "--toc"),
}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("stage", [*STAGES, "self-check"])
def test_a_signal_leaves_nothing_behind(fresh, darwin, mac, stage, number):
    config, text = STAGES.get(stage, ({}, "releasing"))
    mac.configure(**config)
    shim = (darwin if stage in STAGES else fresh).but(XPERF_LOG="log", XPERF_TIMEOUT=4)
    process = shim.start(*STAT, SPIN, 100)
    wait_until(has_logged(shim, text) if text else (mac.home / "recording").exists)
    process.send_signal(number)
    finish(process).fails(128 + number, "signal")
    assert_clean(mac)
    assert not (mac.home / "cache").exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_a_signal_during_the_workload_still_prints_its_counts(darwin, mac, number, send):
    loop = "while :; do [ $((i += 1)) != 200000 ] || : >busy; done"
    script = f"{SPIN} s99000 & {loop}"
    process = darwin.start(*STAT, "sh", "-c", script)
    wait_until((darwin.folder / "busy").exists)
    send(process.pid, number)
    result = finish(process)
    assert result.status == 128 + number
    assert result.counts["branches"] == approx(result.counts["cycles"] * 2.5 * 0.195, rel=0.05)
    assert_clean(mac)


def test_a_workload_that_ignores_signals_is_killed(darwin, mac):
    process = darwin.start(*STAT, "sh", "-c", "trap '' INT TERM; : >busy; sleep 99")
    wait_until((darwin.folder / "busy").exists)
    process.send_signal(signal.SIGINT)
    assert finish(process).status == 128 + signal.SIGKILL
    assert_clean(mac)


def test_the_terminals_ctrl_c_arrives_once(darwin, mac):
    terminal, device = pty.openpty()
    script = "trap 'echo interrupt' INT; : >busy; sleep 99; sleep 1"
    process = darwin.start(
        *STAT, "sh", "-c", script, preexec_fn=lambda: os.open(os.ttyname(device), os.O_RDWR)
    )
    wait_until(lambda: "sleep\x0099\x00" in processes_in(darwin.folder))
    os.write(terminal, b"\x03")
    result = finish(process)
    os.close(terminal)
    os.close(device)
    assert (result.status, result.stdout) == (0, "interrupt\n")
    assert_clean(mac)
