"""Released, unmodified JMH, against the simulator."""

import json
import re
import subprocess
from dataclasses import dataclass

import pytest
from pytest import approx

from harness import BUILD, LOCALES, TOP, assert_clean
from sim.jmh import FIRST_TURN, M1_MAPPING
from sim.model import Phase

VERSIONS = ["1.37", "1.35"]
XCODES = [16, 26, 27]


@pytest.fixture(scope="session")
def jars():
    built = {}
    for version in VERSIONS:
        folder = BUILD / f"jmh-{version}"
        settings = {"jmh.version": version, "build.folder": folder}
        settings["source.folder"] = TOP / "tests/jmh/src"
        options = [f"-D{name}={value}" for name, value in settings.items()]
        command = ["mvn", "-q", "-B", "-f", TOP / "examples/pom.xml", *options, "package"]
        subprocess.run(command, check=True)
        built[version] = folder / "benchmarks.jar"
    return built


@dataclass
class Run:
    output: str
    scores: dict
    iterations: list  # CPU time at the start and the end, and operations

    def truth(self, mac, name):
        total = sum(mac.truth(M1_MAPPING[name], end, start) for start, end, _ in self.iterations)
        return total / sum(operations for _, _, operations in self.iterations)


@pytest.fixture
def jmh(jars, mac):
    def run(
        shim,
        *options,
        version="1.37",
        java=(),
        seconds=5,
        switch_s=4.0,
        forks=1,
        wait=True,
        slice_ms=5,
    ):
        warm_up = Phase(ipc=1, density=0.5, slice_ms=2)
        mac.configure(phases=[warm_up, Phase(switch_s, ipc=3, slice_ms=slice_ms)])
        report, results = shim.folder / "iterations", shim.folder / "results.json"
        shim = shim.but(JMH_PERF=shim.program, PHASES_REPORT=report)
        shim = shim.but(PHASES_SWITCH_NS=int(switch_s * 1e9) if wait else 0)
        command = ["java", *java, "-Djmh.ignoreLock=true", "-jar", jars[version], "-foe", "true"]
        command += ["-f", str(forks), "-wi", "1", "-w", "2", "-i", "1", "-r", str(seconds)]
        command += ["-rf", "json", "-rff", results, *options]
        output = subprocess.run(
            command,
            cwd=shim.folder,
            env=shim.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=300,
        ).stdout
        print(output[-6000:])
        metrics = json.loads(results.read_bytes().decode(errors="replace"))[0]["secondaryMetrics"]
        scores = {re.sub(r"^\W+", "", name): float(m["score"]) for name, m in metrics.items()}
        iterations = [tuple(map(int, line.split())) for line in report.read_text().splitlines()]
        assert "Starting recording" not in output
        assert_clean(mac)
        return Run(output, scores, iterations)

    return run


def check_perfnorm(run, mac, names):
    errors = {name: run.scores[name] / run.truth(mac, name) - 1 for name in names}
    print(f"worst simulated error: {max(map(abs, errors.values())):.2%}")
    assert errors == approx(dict.fromkeys(names, 0), abs=0.03)
    assert run.scores["IPC"] == approx(3, rel=0.03)
    assert run.scores["CPI"] == approx(1 / 3, rel=0.03)


def check_perfasm(run, event="cycles"):
    due = sum(end - start for start, end, _ in run.iterations) / 1e6
    samples = int(re.search(rf"Column 1: {event} \((\d+) events\)", run.output)[1])
    hottest = run.output.partition("[Hottest Methods (after inlining)]")[2]
    share = float(re.search(r"([\d.]+)% .*test\.Phases::measured", hottest)[1])
    print(f"samples: {samples / due:.1%} of those due, {share}% in the measured method")
    assert 0.9 * due <= samples <= 1.1 * due
    assert share >= 95


@pytest.mark.parametrize("xcode", XCODES)
@pytest.mark.parametrize("version", VERSIONS)
class TestWithSlowXctrace:
    """The first fork also runs the self-check, which delays it by seconds more."""

    @pytest.fixture(autouse=True)
    def slow(self, mac, xcode):
        mac.configure(xcode=xcode, start_s=3, save_s=0.5, export_s=0.2)

    def test_perfnorm(self, jmh, fresh, mac, version):
        # Before 1.37, JMH itself adds up to two intervals from outside the measurement.
        run = jmh(fresh, "-prof", "perfnorm", version=version, seconds=8)
        assert set(run.scores) == {*FIRST_TURN, "IPC", "CPI"}
        check_perfnorm(run, mac, FIRST_TURN)
        assert len(mac.read_log("requests")) == 2  # and none for the 138 probes

    def test_perf(self, jmh, fresh, version):
        run = jmh(fresh, "-prof", "perf", version=version, seconds=3, switch_s=1, wait=False)
        assert run.scores["ipc"] == approx(3, rel=0.01)
        assert re.search(r"\d+ +branch-misses +# +1\.0\d% of all branches", run.output)

    def test_perfasm(self, jmh, fresh, mac, version):
        mac.configure(real_addresses=True)
        check_perfasm(jmh(fresh, "-prof", "perfasm", version=version))


def test_perfnorm_through_the_installed_program(jmh, linux, mac):
    """With no counts from the kernel the rows are used as they are, which suits a hot loop."""
    mac.configure(start_s=3)
    check_perfnorm(jmh(linux, "-prof", "perfnorm", slice_ms=50), mac, FIRST_TURN)


def test_two_forks_give_all_fourteen_events(jmh, darwin, mac):
    run = jmh(darwin, "-prof", "perfnorm", forks=2, seconds=3)
    assert set(run.scores) == {*M1_MAPPING, "IPC", "CPI"}
    for fork, names in enumerate([FIRST_TURN[5:6] + FIRST_TURN[8:], list(M1_MAPPING)[10:]]):
        check_perfnorm(Run("", run.scores, [run.iterations[fork]]), mac, names)
    assert run.output.count("take turns over 2 forks") == 1


@pytest.mark.parametrize("order", [("perfnorm", "perfasm"), ("perfasm", "perfnorm")])
def test_perfnorm_and_perfasm_share_one_recording(jmh, darwin, mac, order):
    mac.configure(real_addresses=True, start_s=3)
    run = jmh(darwin, "-prof", order[0], "-prof", order[1], switch_s=5)
    check_perfnorm(run, mac, FIRST_TURN)
    check_perfasm(run)
    assert len(mac.read_log("requests")) == 1


def test_perfasm_without_a_pmu(jmh, fresh, mac):
    mac.configure({"kern.hv_vmm_present": 1, "kern.monotonic.supported": 0}, real_addresses=True)
    check_perfasm(jmh(fresh, "-prof", "perfasm", seconds=3))


def test_perfnorm_without_xcode_says_why(jmh, fresh, mac):
    run = jmh(fresh.but(DEVELOPER_DIR="/nowhere"), "-prof", "perfnorm", seconds=3)
    check_perfnorm(run, mac, ["cycles", "instructions"])
    assert "install Xcode" in run.output


def test_timings_survive_a_failed_recording(jmh, darwin, mac):
    mac.configure(faults=["crash-saving"])
    run = jmh(darwin, "-prof", "perfnorm", seconds=3)
    assert set(run.scores) == {"cycles", "instructions", "IPC", "CPI"}
    assert "it crashed" in run.output


@pytest.mark.parametrize("source", ["option", "system"])
@pytest.mark.parametrize("locale", LOCALES)
def test_any_locale(jmh, darwin, mac, locales, locale, source):
    """With no system locale, the charset of JDK 17 is ASCII, which lacks Sweden's exponent."""
    language, country = locale.split("_")
    java = [f"-Duser.language={language}", f"-Duser.country={country}"]
    if source == "system":
        java, darwin = [], darwin.but(LOCPATH=locales, LC_ALL=f"{locale}.UTF-8")
    run = jmh(darwin, "-prof", "perfnorm", java=java, seconds=4, switch_s=3)
    check_perfnorm(run, mac, FIRST_TURN)


def test_the_locale_is_the_hosts_not_the_forks(jmh, darwin, mac):
    java = ["-Duser.language=sv", "-Duser.country=SE", "-Dfile.encoding=UTF-8"]
    options = ["-prof", "perfnorm", "-jvmArgs", "-Duser.language=en"]
    run = jmh(darwin, *options, java=java, seconds=3, switch_s=3)
    check_perfnorm(run, mac, FIRST_TURN)
    assert "whole seconds" not in run.output


def test_perf_has_its_ipc_in_a_german_locale_and_without_a_clock(jmh, darwin, locales):
    german = darwin.but(LOCPATH=locales, LC_ALL="de_DE.UTF-8")
    profiler = "perf:events=cycles,instructions,cycles:k,instructions:u"
    run = jmh(german, "-prof", profiler, seconds=3, switch_s=1, wait=False)
    assert run.scores["ipc"] == approx(3, rel=0.002)


def test_every_locale_has_an_exact_spelling(tmp_path):
    sources = [TOP / "jmh-adapter/TimestampSpelling.java", TOP / "tests/jmh/EveryLocale.java"]
    subprocess.run(["javac", "-d", tmp_path, *sources], check=True)
    command = ["java", "-Dfile.encoding=UTF-8", "-cp", tmp_path, "EveryLocale"]
    lines = subprocess.check_output(command, encoding="utf-8").splitlines()
    spellings = dict(line.split(" ", 1) for line in lines)
    assert (spellings["en_US"], spellings["de_DE"]) == ("point", "E-")
    assert [locale for locale, spelling in spellings.items() if spelling == "whole"] == []
