"""Generated templates against those that Instruments saved, and the simulator's own strictness."""

import base64
import json
import plistlib

import pytest

from harness import SPIN
from sim.chip import Chip, ChipError
from sim.template import Object, Request, TemplateError, decode_template, unarchive

JMH = "jmh-default.instruments.template.xml"
MICROSOFT = "microsoft-CPUCounterWithTimeProfile.tracetemplate"
TUNGSTEN = "tungsten-flame-counters.tracetemplate"
XCT = "xct2cli-l2_miss.tracetemplate"


@pytest.fixture
def generate(darwin, mac, tmp_path):
    """Takes a copy of the template as xctrace is given it."""
    spy = tmp_path / "spy"
    spy.write_text(
        f'#!/bin/sh\n[ "$2" != --template ] || cp "$3" seen\nexec "{mac.xctrace}" "$@"\n'
    )
    spy.chmod(0o755)

    def run(shape, *options):
        darwin.but(XPERF_XCTRACE=spy, XPERF_TEMPLATE=shape).ok("record", *options, SPIN, 20)
        return (tmp_path / "seen").read_bytes()

    return run


def classes_in(value, found):
    """Each class with its ancestors, and each set of field names that it is seen with."""
    if isinstance(value, bytes) and value.startswith(b"bplist00"):
        value = unarchive(value)
    elif isinstance(value, bytes) and b"allEventsAndFormulas" in value:
        value = [base64.b64decode(text) for text in json.loads(value)["allEventsAndFormulas"]]
    if isinstance(value, Object):
        is_container = value.classes[0].endswith(("Dictionary", "Set"))
        fields = frozenset() if is_container else frozenset(value)
        found.setdefault(tuple(value.classes), set()).add(fields)
    if isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            classes_in(child, found)
    return found


def kinds(mapping):
    return {
        key: value.classes[0] if isinstance(value, Object) else type(value).__name__
        for key, value in mapping.items()
    }


def shared_options(top):
    return top["templateRunCommand"]["_recordingControlState"]


@pytest.mark.parametrize(
    ("shape", "options", "real"),
    [
        ("classic", [], MICROSOFT),
        ("classic", ["-e", "branch-misses"], MICROSOFT),
        ("modern", [], TUNGSTEN),
        ("modern", ["-e", "branch-misses"], TUNGSTEN),
    ],
)
def test_classes_and_keys_are_the_real_ones(generate, corpus, shape, options, real):
    ours = unarchive(generate(shape, *options))
    theirs = unarchive((corpus / "templates" / real).read_bytes())
    state, real_state = (kinds(shared_options(top)["state"]) for top in (ours, theirs))
    if shape == "classic" and not options:  # JMH's has the timer
        timer = shared_options(unarchive((corpus / "templates" / JMH).read_bytes()))["state"]
        real_state = {key: kind for key, kind in real_state.items() if not key.startswith("pmi")}
        real_state["samplingRate"] = kinds(timer)["samplingRate"]
    assert state == real_state
    assert kinds(shared_options(ours)["switchAttributes"]) == kinds(
        shared_options(theirs)["switchAttributes"]
    )

    assert set(ours) == set(theirs) - {f"${number}" for number in range(3, 9)}
    assert kinds(ours["$2"]) == kinds(theirs["$2"])
    assert kinds(ours["templateRunCommand"]) == kinds(theirs["templateRunCommand"])
    assert ours["com.apple.xray.owner.template"]["_selectedRunNumber"] == -1
    stub = "com.apple.dt.instruments.cpu.counters"
    assert kinds(ours["stubInfoByUUID"][stub]) == kinds(theirs["stubInfoByUUID"][stub])

    our_classes, real_classes = classes_in(ours, {}), classes_in(theirs, {})
    assert {c for c in our_classes if c[0][:2] != "NS"} == {
        c for c in real_classes if c[0][:2] != "NS"
    }
    for classes, field_sets in our_classes.items():
        assert field_sets <= real_classes[classes], classes


def test_modern_options_are_the_real_ones(generate, corpus):
    state = unarchive(generate("modern"))["$2"]["recordingControlState"]["state"]
    real = (corpus / "templates/tungsten-flame-counters.optionsEncoded.json").read_text()
    assert kinds(json.loads(state["optionsEncoded"])) == kinds(json.loads(real))


def test_the_simulator_decodes_every_real_template(corpus):
    folder = corpus / "templates"
    files = [*folder.glob("*.tracetemplate"), *folder.glob("*.xml")]
    decoded = {file.name: decode_template(file.read_bytes(), 26) for file in files}
    events = ["INST_ALL", "INST_BRANCH", "CORE_ACTIVE_CYCLE", "BRANCH_MISPRED_NONSPEC"]
    assert decoded[JMH] == Request("classic", events)
    assert decoded[MICROSOFT] == Request("classic", ["Cycles"], "INST_ALL", 10**6, 1000, True)
    assert decoded[XCT] == Request("modern", [], "PL2_CACHE_MISS_LD", 10**6, 1000, True)
    assert len(decoded[TUNGSTEN].events) == 8
    assert decoded["xct2cli-L1D_Miss.tracetemplate"].shape == "guided"


def test_a_real_template_decides_the_events(darwin, mac, corpus):
    result = darwin.but(XPERF_TEMPLATE=corpus / "templates" / JMH).count(
        "branches,L1-dcache-loads", SPIN, 500
    )
    assert result.counts["branches"] == pytest.approx(
        mac.truth("INST_BRANCH", result.cpu_ns), rel=0.04
    )
    assert "XPERF_TEMPLATE does not record L1-dcache-loads" in result.notes[0]


def test_the_simulator_refuses_a_missing_key(generate):
    plist = plistlib.loads(generate("classic"))
    for key in plist["$top"]:
        rest = {name: value for name, value in plist["$top"].items() if name != key}
        with pytest.raises(TemplateError):
            decode_template(plistlib.dumps(plist | {"$top": rest}, fmt=plistlib.FMT_BINARY), 16)


@pytest.mark.parametrize(
    ("events", "trigger"),
    [
        (["LD_UNIT_UOP", "ST_UNIT_UOP", "MAP_STALL", "L1D_TLB_FILL", "INST_ALL"], None),
        (["INST_ALL", "INST_LDST"], None),
        (["INST_ALL", "INST_ALL"], None),
        (["Cycles"], "Cycles"),
        (["NO_SUCH_EVENT"], None),
    ],
)
def test_the_simulator_refuses_what_apples_allocator_does(mac, events, trigger):
    scarce = ["INST_BRANCH", "BRANCH_MISPRED_NONSPEC"]
    Chip(mac.kpep).allocate([*scarce, "INST_ALL", "LD_UNIT_UOP", "ST_UNIT_UOP", "MAP_STALL"], None)
    with pytest.raises(ChipError):
        Chip(mac.kpep).allocate(events + scarce, trigger)
