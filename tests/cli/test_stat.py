"""`stat` as a wrapper: arguments, streams and exit status."""

import os
import re
import signal
import subprocess

import pytest

from harness import SPIN, TOP, UNCOUNTED, UNSUPPORTED, finish
from sim.jmh import JMH_EVENTS, M1_MAPPING, PERFNORM


def test_default_events(bare):
    result = bare.ok("stat", "-x,", SPIN, 100, "f300", "s1", "s1", "s1")
    counts = result.counts
    assert list(counts)[:4] == ["task-clock", "context-switches", "cpu-migrations", "page-faults"]
    assert counts["task-clock"] * 1e6 == pytest.approx(result.cpu_ns, rel=0.05)
    assert 300 < counts["page-faults"] < 500
    assert counts["context-switches"] >= 3
    assert [counts[name] for name in JMH_EVENTS[:4]] == [UNSUPPORTED] * 4
    assert result.notes == [result.stderr.splitlines()[-1]]
    assert result.notes[0].startswith("# ")


@pytest.mark.parametrize(("options", "count"), [("-d", 12), ("-dd", 18), ("-dddd", 20)])
def test_detail(bare, options, count):
    assert len(bare.ok("stat", "-x,", options, "true").rows) == count


def test_names_are_echoed_as_asked(bare):
    result = bare.ok("stat", "-x,", "-e", "cs:u,Faults,{cs,cycles:p}:k", "--event=r11", "true")
    assert list(result.counts) == ["cs:u", "Faults", "cs:k", "cycles:pk", "r11"]


def test_options_end_at_the_program(shim):
    assert shim.ok("stat", "-e", "cs", "printf", "%s|", "-e", "--", "-h").stdout == "-e|--|-h|"


@pytest.mark.parametrize("options", [[], ["-I", 10]])
@pytest.mark.parametrize(("script", "status"), [("exit 3", 3), ("kill -KILL $$", 137)])
def test_exit_status(shim, options, script, status):
    assert shim("stat", "-e", "cs", *options, "sh", "-c", script).status == status


def test_the_workload_gets_our_streams_and_nothing_else(darwin):
    script = 'cat; ls /proc/$$/fd; echo "$TMPDIR"; exec grep -E "^Sig(Blk|Ign)" /proc/$$/status'
    alone = finish(darwin.start("-c", script, executable="sh", stdin=subprocess.PIPE), "input\n")
    wrapped = darwin.but(XPERF_LOG="log").ok(
        "stat", "-o", "out", "sh", "-c", script, given="input\n"
    )
    assert wrapped.stdout == alone.stdout


def test_stdin_is_never_read(darwin):
    """JMH leaves it open and empty."""
    reader, writer = os.pipe()
    assert darwin.ok("stat", SPIN, 50, stdin=reader).stdout.count("\n") == 1
    os.close(reader)
    os.close(writer)


def test_output_file_and_descriptor(shim, tmp_path):
    table = r"# started on \w{3} \w{3} [ \d]\d [\d:]{8} \d{4}\n\n\d+\t\tfaults\t\d+\t100.00\t\t\n"
    for options, tables in [([], 1), (["--append"], 2), ([], 1)]:
        assert shim.ok("stat", "-x\\t", "-e", "faults", "-o", "out", *options, "true").stderr == ""
        assert re.fullmatch(table * tables, (tmp_path / "out").read_text())
    assert "stats for 'true'" in shim.ok("stat", "--log-fd", 1, "-e", "cs", "true").stdout


def test_kernel_intervals_are_printed_as_they_end(shim):
    process = shim.start("stat", "-x,", "-e", "task-clock", "-I", 50, SPIN, 60000)
    assert "task-clock" in process.stderr.readline()
    process.terminate()
    assert finish(process).status == 128 + signal.SIGTERM


def test_a_delay_past_the_end_counts_nothing(shim):
    assert shim.count("task-clock", "-D", 60000, "true").counts == {"task-clock": UNCOUNTED}


def test_people_get_their_locale_and_csv_never_does(bare, locales):
    german = bare.but(LOCPATH=locales, LC_ALL="de_DE.UTF-8")
    assert re.search(r" 2\.\d{3} +faults", german.ok("stat", "-e", "faults", SPIN, "f2000").stderr)
    assert re.match(r"\d+\.\d\d,msec,", german.count("task-clock", "true").stderr)


def test_probes_never_start_xctrace(fresh, mac, tmp_path):
    for event in JMH_EVENTS:
        result = fresh.ok(*PERFNORM, "--event", event, "echo", 1)
        assert result.stdout == "1\n"
        assert (UNSUPPORTED in result.stderr) == (event not in M1_MAPPING)
    assert "probes" in fresh.ok("stat", "echo", 1).notes[0]
    fresh.ok(*PERFNORM, "--interval-print", 100, "echo", 1)
    fresh.ok("stat", "--log-fd", 2, "--delay", 1, "echo", 1)
    assert fresh.ok("record", "-q", "--event", "cycles", "-o", "-", "echo", 1).stderr == "1\n"
    assert (mac.read_log("calls"), sorted(path.name for path in tmp_path.iterdir())) == (
        [],
        ["mac"],
    )


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("stat -e cs,bogus true", 129, ["'bogus'", "list"]),
        ("stat -e cs, true", 129, ["syntax"]),
        ("stat -e cycles:z true", 129, ["cycles:z"]),
        ("stat -e sched:sched_switch true", 129, ["tracepoints"]),
        ("stat -e cpu/event=0x3c true", 129, ["PMU terms"]),
        ("stat -e {cs true", 129, ["{cs"]),
        ("stat --bogus true", 129, ["--bogus", "--help"]),
        ("stat -da true", 129, ["'-a'"]),
        ("stat -e", 129, ["missing", "-e"]),
        ("stat -I soon true", 129, ["interval-print", "soon"]),
        ("stat -D -1 true", 129, ["delay"]),
        ("stat -o a --log-fd 2 true", 129, ["both"]),
        ("stat --log-fd 77 true", 129, ["77"]),
        ("stat -o no/such/file true", 255, ["no/such/file"]),
        ("stat", 129, ["program"]),
        ("stat ./nope", 255, ["./nope", "No such file"]),
        ("stat /", 255, ["directory"]),
        (f"stat {TOP / 'LICENSE'}", 255, ["Permission denied"]),
        ("stat --event cycles,branches --log-fd 2 echo 1", 129, ["one event"]),
        ("record -e cycles,instructions -o - echo 1", 129, ["one event"]),
        ("record -e page-faults true", 255, ["page-faults", "not supported"]),
        ("record -e cycles:k true", 255, ["cycles:k"]),
        ("record -e LLC-loads true", 255, ["LLC-loads"]),
        ("record -F 0 true", 129, ["freq"]),
        ("record -F 9 -c 9 true", 129, ["both"]),
        ("record --call-graph x true", 129, ["fp"]),
        ("record -o no/such/file true", 255, ["no/such/file"]),
        ("record -o . true", 255, ["directory"]),
        ("record ./nope", 255, ["./nope"]),
        ("script extra", 129, ["extra"]),
        ("c2c record echo 1", 255, ["c2c", "not supported"]),
        ("stat record true", 255, ["stat record", "not supported"]),
        ("bogus", 1, ["bogus", "help"]),
    ],
)
def test_bad_command_lines(fresh, mac, command, status, words):
    result = fresh(*command.split())
    result.fails(status, *words)
    assert (result.stdout, result.stderr.count("\n"), mac.read_log("calls")) == ("", 1, [])


@pytest.mark.parametrize(
    "name", ["XPERF_TEMPLATE", "XPERF_START", "XPERF_TIMEOUT", "XPERF_KPEP", "XPERF_LOG"]
)
def test_a_bad_setting_fails_the_first_probe(shim, name):
    result = shim.but(**{name: "no/such"})(*PERFNORM, "echo", 1)
    assert result.status != 0
    assert name in result.notes[0]


def test_a_file_that_is_no_database(shim):
    shim.but(XPERF_KPEP=TOP / "LICENSE")("list").fails(255, "not a kpep")


def test_the_manual_has_every_option_and_setting(shim):
    manual = (TOP / "man/xperf-shim.1").read_text().replace("\\-", "-")
    commands = re.findall(r"^  ([a-z]+(?: [a-z]+)?)  ", shim.ok("help").stdout, re.MULTILINE)
    helps = "".join(shim.ok("help", *command.split()).stdout for command in commands)
    sources = "".join(path.read_text() for path in TOP.glob("src/*/*.c"))
    words = {*re.findall(r"--[a-z][a-z-]+", helps), *re.findall(r'"(XPERF_\w+)"', sources)}
    assert len(commands) == 8
    assert [word for word in words if word not in manual] == []
    assert shim.ok("--version").stdout == shim.ok("version").stdout
