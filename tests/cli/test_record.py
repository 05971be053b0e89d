"""`record`, and `script` on what it wrote."""

import stat

import pytest
from pytest import approx

from harness import SPIN, TOP, assert_clean
from sim.jmh import FORK
from sim.rows import CALLER_ADDRESS, LOAD_ADDRESS, LOOP_ADDRESS

JMH_SCRIPT = ["script", "--fields", "time,event,ip,sym,dso"]


def samples(shim, fields, *options):
    return [line.split() for line in shim.ok("script", "-F", fields, *options).stdout.splitlines()]


@pytest.mark.parametrize(("xcode", "shape"), [(16, "classic"), (26, "modern"), (27, "options")])
def test_addresses_are_exact_and_periods_are_cycles(darwin, mac, xcode, shape):
    mac.configure(xcode=xcode)
    result = darwin.but(XPERF_TEMPLATE=shape).ok("record", "-g", SPIN, 500)
    found = samples(darwin, "period,event,ip", "-G")
    assert len(found) == approx(500, rel=0.03)
    assert f"perf.data ({len(found)} samples)" in result.stderr
    assert {int(ip, 16) for _, _, ip in found} == set(range(LOOP_ADDRESS, LOOP_ADDRESS + 32, 4))
    assert {event for _, event, _ in found} == {"cycles:"}
    assert sum(int(period) for period, _, _ in found) == approx(3.2 * result.cpu_ns, rel=0.03)
    assert samples(darwin, "ip,sym")[2] == [f"{CALLER_ADDRESS - LOAD_ADDRESS:x}", "main"]
    assert_clean(mac)


@pytest.mark.parametrize(
    ("shape", "options", "period_us", "hz"),
    [
        ("classic", ["-F", 250], 4000, 250),
        ("classic", ["-F", 4000], 250, 4000),
        ("classic", ["-F", 999999], 100, 10000),
        ("modern", ["-F", 99], 1000, 99),
        ("modern", ["-F", 3000], 100, 3000),
        ("modern", ["-F", "max"], 100, 10000),
        ("modern", ["-e", "cpu-clock", "-c", 2000000], 1000, 500),
    ],
)
def test_frequency(darwin, mac, shape, options, period_us, hz):
    result = darwin.but(XPERF_TEMPLATE=shape).ok("record", *options, SPIN, 1000)
    periods = [int(period) for (period,) in samples(darwin, "period")]
    assert mac.read_log("requests")[0]["period_us"] == period_us
    assert len(periods) == approx(hz, rel=0.04)
    assert sum(periods) == approx(result.cpu_ns * (1 if "cpu-clock" in options else 3.2), rel=0.06)


@pytest.mark.parametrize("shape", ["classic", "modern"])
@pytest.mark.parametrize(
    ("event", "options", "trigger", "threshold"),
    [
        ("branch-misses", ["-F", 1000], "BRANCH_MISPRED_NONSPEC", 20011),
        ("L1-dcache-load-misses:u", [], "L1D_CACHE_MISS_LD_NONSPEC", 100003),
        ("instructions", [], "INST_ALL", 1000003),
        ("cycles", ["-c", 5000000], "CORE_ACTIVE_CYCLE", 5000000),
    ],
)
def test_overflow(darwin, mac, shape, event, options, trigger, threshold):
    result = darwin.but(XPERF_TEMPLATE=shape).ok("record", "-e", event, *options, SPIN, 400)
    found = samples(darwin, "period,event")
    assert mac.read_log("requests")[0]["trigger"] == trigger
    assert {tuple(sample) for sample in found} == {(str(threshold), f"{event}:")}
    assert len(found) * threshold == approx(mac.truth(trigger, result.cpu_ns), rel=0.05)


def test_a_jmh_fork_begins_with_an_anchor(darwin, mac):
    mac.configure(start_s=1)
    darwin.ok("record", SPIN, 100, *FORK, "+1")
    anchor, first = darwin.ok(*JMH_SCRIPT).stdout.splitlines()[:2]
    assert anchor == "    0.000000: dummy:                 0 [unknown] ([unknown])"
    assert float(first.split(":")[0]) > 2

    for options in (["-g", SPIN, 100, *FORK, "+1"], [SPIN, 100]):
        darwin.ok("record", *options)
        assert "dummy" not in darwin.ok(*JMH_SCRIPT).stdout
    assert float(samples(darwin, "time")[0][0][:-1]) < 0.5


def test_the_file_is_private_and_an_earlier_one_is_kept(darwin, mac, tmp_path):
    data, old = tmp_path / "perf.data", tmp_path / "perf.data.old"
    data.touch()
    assert darwin.but(SECRET="hunter2")("record", "-q", "sh", "-c", "exit 3").status == 3
    assert (stat.S_IMODE(data.stat().st_mode), old.exists()) == (0o600, False)
    first = data.read_bytes()
    assert darwin.but(SECRET="hunter2").ok("record", "-q", SPIN, 100).stderr == ""
    second = data.read_bytes()
    assert old.read_bytes() == first
    assert not any(word in second for word in (b"hunter2", b"MacBook", b"Diary"))

    mac.configure(faults=["crash-saving"])
    darwin("record", SPIN, 100).fails(255, "crashed")
    assert (data.read_bytes(), old.read_bytes()) == (second, first)
    assert len(list(tmp_path.glob("perf.data*"))) == 2


def test_through_a_pipe(darwin):
    recorder = darwin.start("record", "-q", "-o", "-", SPIN, 100)
    lines = darwin.ok("script", "-i", "-", stdin=recorder.stdout).stdout.splitlines()
    assert len(lines) == approx(100, abs=6)
    assert int(recorder.communicate()[1]) > 1e8


def test_a_kept_bundle_can_be_read(darwin, mac, tmp_path):
    darwin.but(XPERF_KEEP="kept/here", XPERF_LOG="log").ok("record", SPIN, 100)
    (bundle,) = (tmp_path / "kept/here").iterdir()
    assert samples(darwin, "ip", "-G", "-i", bundle) == samples(darwin, "ip")
    counts = darwin.ok("stat", "report", "-x,", "-i", bundle).counts
    assert counts["Cycles"] == darwin.ok("stat", "report", "-x,").counts["cycles"]
    assert "Ctrl-C to stop" in (tmp_path / "log").read_text()
    assert_clean(mac)


@pytest.mark.parametrize("record_first", [True, False])
@pytest.mark.parametrize(("options", "expected"), [(["-F", 100], 100), (["-e", "branches"], 1560)])
def test_nested_commands_share_a_recording(darwin, mac, record_first, options, expected):
    commands = [["stat", "-x,", "-e", "branch-misses"], ["record", "-q", *options]]
    outer, inner = reversed(commands) if record_first else commands
    result = darwin.ok(*outer, darwin.program, *inner, SPIN, 1000)
    truth = mac.truth("BRANCH_MISPRED_NONSPEC", result.cpu_ns)
    assert result.counts == {"branch-misses": approx(truth, rel=0.01)}
    assert len(samples(darwin, "ip")) == approx(expected, rel=0.04)
    assert len(mac.read_log("requests")) == 1


def test_a_slower_timer_than_was_asked_for_is_said(fresh, mac):
    mac.configure({"hw.cpufamily": 0}, faults=["no-generated"])
    assert "only 1000 Hz" in fresh.ok("record", "-e", "cpu-clock", "-F", 4000, SPIN, 50).notes[0]


def test_children_are_not_sampled_and_it_says_so(darwin):
    assert "children" in darwin.ok("record", "sh", "-c", f"{SPIN} 200; true").notes[0]


def test_a_file_of_format_1_still_opens(shim):
    expected = (TOP / "tests/data/format-1.txt").read_text()
    assert (
        shim.ok("script", "-F", "+pid,+cpu", "-i", TOP / "tests/data/format-1.data").stdout
        == expected
    )
