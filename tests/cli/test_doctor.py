"""`doctor`, and the bundles that it saves."""

import getpass
import json
import platform
import re
import subprocess
from pathlib import Path

import exports
import pytest

from harness import TOP, assert_clean
from sim.model import Phase
from sim.template import decode_options, decode_template

# The loop runs 4e9 instructions and 1e9 branches. So does this model, in under half a second.
KNOWN_LOOP = [
    Phase(0, ghz=2.5, ipc=4, kernel_share=0, density=1.25),
    Phase(0.4, ghz=2.5, ipc=1e-3, kernel_share=0),
]


def findings(result):
    return [
        (line[:5].strip(), line[6:22].strip(), line[23:]) for line in result.stdout.splitlines()
    ]


def check_bundle(shim, folder):
    """The product and an independent reader agree on each recording in a bundle."""
    recordings = sorted(folder.glob("*-works"))
    assert recordings
    for recording in recordings:
        for template in recording.glob("*.tracetemplate"):
            decode_template(template.read_bytes(), 27)
        for options in recording.glob("options.json"):
            decode_options(json.loads(options.read_text())["CPU Counters"], "modern")
        source = ["-i", recording / "export.xml", "--toc", recording / "toc.xml"]
        samples = exports.read(recording / "export.xml")
        target = next(sample.pid for sample in samples if sample.addresses)
        own = [sample for sample in samples if sample.pid == target]
        lines = shim.ok("script", "-G", *source).stdout.splitlines()
        assert len(lines) == sum(bool(s.addresses) and s.is_running for s in own)
        sums = list(map(sum, zip(*(s.counters for s in own if s.counters), strict=True)))
        counts = list(shim.ok("stat", "report", "-x,", *source).counts.values())
        assert not sums or counts == sums[: len(counts)]


def test_a_healthy_mac_and_its_bundle(fresh, mac, tmp_path):
    mac.configure(xcode=27, phases=KNOWN_LOOP)
    result = fresh.but(API_TOKEN="hunter2", USER="test").ok("doctor", "--bundle", "bundle")
    passed = {subject for mark, subject, _ in findings(result) if mark == "ok"}
    assert passed >= {"Xcode", "developer mode", "chip", "Java", "instructions", "branches"}
    assert "disassembler" in result.stdout
    for shape in ("modern", "options", "classic"):
        assert result.stdout.count(f"{shape}/all/held works") == 2
    errors = map(float, re.findall(r"error ([-+][\d.]+)%", result.stdout))
    assert list(errors) == pytest.approx([0, 0], abs=1.5)
    assert_clean(mac)

    files = [path for path in (tmp_path / "bundle").rglob("*") if path.is_file()]
    assert {path.name for path in files} == {
        *["doctor.txt", "log.txt", "toc.xml", "export.xml"],
        *["xperf-shim.tracetemplate", "options.json"],
    }
    text = "".join(path.read_text() for path in files if path.suffix in (".txt", ".xml"))
    for secret in ("hunter2", "API_TOKEN", "MacBook", "1F2E3D4C", "Diary", f"{Path.home()}/"):
        assert secret not in text
    assert not re.search(rf"\b{getpass.getuser()}\b", text)
    assert "27A266a" in text
    assert max(path.stat().st_size for path in files) < 200_000
    check_bundle(fresh, tmp_path / "bundle")
    fresh("doctor", "--bundle", "bundle").fails(129, "not empty")


@pytest.mark.parametrize("name", sorted(path.name for path in (TOP / "tests/bundles").glob("*/")))
def test_saved_bundles(shim, name):
    check_bundle(shim, TOP / "tests/bundles" / name)


def test_wrong_counts_are_a_failure(fresh, mac):
    wrong = [Phase(**vars(KNOWN_LOOP[0]) | {"density": 1}), KNOWN_LOOP[1]]
    mac.configure(xcode=16, phases=wrong)
    result = fresh("doctor")
    ((subject, text),) = [found[1:] for found in findings(result) if found[0] == "FAIL"]
    assert (result.status, subject) == (1, "branches")
    assert float(re.search(r"error (\S+)%", text)[1]) == pytest.approx(-20, abs=1.5)


@pytest.mark.parametrize(
    ("fault", "remedy"), [("no-licence", "xcodebuild -license"), ("tools-only", "install Xcode")]
)
def test_each_failure_has_its_remedy(fresh, mac, fault, remedy):
    mac.configure(faults=[fault])
    (mac.home / "bin/DevToolsSecurity").write_text("#!/bin/sh\necho Developer mode is disabled.\n")
    result = fresh.but(JAVA_HOME="/nowhere")("doctor")
    found = {subject: (mark, text) for mark, subject, text in findings(result)}
    assert (result.status, found["Xcode"][0]) == (1, "FAIL")
    assert remedy in found["Xcode"][1]
    assert "DevToolsSecurity -enable" in found["developer mode"][1]
    assert "install a JDK" in found["Java"][1]


def test_doctor_renews_what_is_remembered(fresh, mac):
    mac.configure(xcode=16, phases=KNOWN_LOOP, faults=["no-developer-mode"])
    probe = ["stat", "-x,", "-e", "branches", "echo", 1]
    assert fresh("doctor").status == 1
    assert "not supported" in fresh.ok(*probe).stderr
    mac.configure(faults=[])
    fresh.ok("doctor")
    assert "not counted" in fresh.ok(*probe).stderr


def test_the_disassembler_is_found_by_the_jvm(bare, tmp_path):
    source = "void *decode_instructions_virtual(void *start, void *end) { return end; }"
    arch = {"x86_64": "amd64"}.get(platform.machine(), platform.machine())
    command = ["cc", "-shared", "-xc", "-", "-o", tmp_path / f"hsdis-{arch}.so"]
    subprocess.run(command, input=source, text=True, check=True)
    assert ("ok", "disassembler", "hsdis works") in findings(
        bare.but(LD_LIBRARY_PATH=tmp_path)("doctor")
    )
