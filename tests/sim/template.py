"""Decodes templates and recording options, and refuses any that lack a known key."""

import base64
import json
import plistlib
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

COUNTERS = "com.apple.dt.instruments.cpu.counters"
TIME_PROFILER = "com.apple.xray.instrument-type.coresampler2"
OWNER = "com.apple.xray.owner.template"

TOP_KEYS = {"$0", "$1", "$2", "stubInfoByUUID", "templateRunCommand", "com.apple.xray.modeStore"}
TOP_KEYS |= {OWNER, f"{OWNER}.version", f"{OWNER}.description", f"{OWNER}.iconURL"}
SETTINGS_KEYS = {*"012345", "UUID", "detailViewPreferences", "recordingControlState"}
COMMAND_KEYS = {"$0", "$1", "$2", "$3", "_commandPurpose", "_commandSource", "_importers"}
COMMAND_KEYS |= {"_numberOfRuns", "_startTime", "_endTime", "_skipPrivacyPrompts", "_targetType"}
STUB_KEYS = {"name", "identifier", "uuid", "brushes", "details"}
LIMIT_KEYS = {"recordingMode", "timeLimit", "windowLimit", "supportsDeferredMode"}
EVENT_KEYS = {"_mnemonic", "_displayName", "_explanation", "_formulaText", "_formulaEvaluator"}

DEFAULT_OPTIONS: dict[str, Any] = {
    "configurationType": {"guided": {}},
    "allEventsAndFormulas": [],
    "sampleByTime": True,
    "pmiEventAliasOrMnemonic": "",
    "pmiThreshold": 1000000,
    "useHighFrequencyForManualMode": False,
    "useHighFrequencyForGuidedMode": False,
    "countingLevel": "EL0",
    "selectedCountingMode": {"analysisMode": "bottleneck", "countingMode": "bottlenecks"},
    "selectedCountingModeDisplayName": "CPU Bottlenecks",
    "processBucketSize": 10,
    "useDebuggingInformation": False,
}
# No dump of Xcode 27's options is known, so the last member stands for any that it has added.
OPTIONS_OF_27 = DEFAULT_OPTIONS | {"unforeseen": {"text": 'a "}" , b', "list": [1, -2.5e3, None]}}


class TemplateError(Exception):
    pass


@dataclass
class Request:
    shape: str  # classic, modern, options, guided or time-profiler
    events: list[str] = field(default_factory=list)
    trigger: str | None = None
    threshold: int = 0
    period_us: int = 1000
    has_second_sampler: bool = False


class Object(dict[str, Any]):
    """An archived object's fields, or a dictionary's entries."""

    classes: list[str]


def unarchive(data: bytes) -> dict[str, Any]:
    plist = plistlib.loads(data)
    objects = plist["$objects"]
    if (plist["$archiver"], plist["$version"], objects[0]) != ("NSKeyedArchiver", 100000, "$null"):
        raise TemplateError("not a keyed archive")

    def resolve(value: Any) -> Any:
        if isinstance(value, dict) and list(value) == ["CF$UID"]:
            value = plistlib.UID(value["CF$UID"])
        if isinstance(value, list):
            return [resolve(item) for item in value]
        if not isinstance(value, plistlib.UID):
            return value
        return build(objects[value.data]) if value.data else None

    def build(raw: Any) -> Any:
        if not isinstance(raw, dict) or "$classes" in raw:
            return raw
        fields = {key: resolve(value) for key, value in raw.items()}
        described = fields.pop("$class")
        classes = described["$classes"]
        if classes[0] != described["$classname"] or classes[-1] != "NSObject":
            raise TemplateError(f"bad class {described}")
        if "NS.keys" in fields:
            fields = dict(zip(fields["NS.keys"], fields["NS.objects"], strict=True))
        built = Object(fields)
        built.classes = classes
        return built

    return {key: resolve(value) for key, value in plist["$top"].items()}


def plain(value: Any) -> Any:
    """Unwraps Foundation's boxes."""
    if not isinstance(value, Object):
        return value
    if value.classes[0] == "NSNull":
        return None
    return value.get("NS.string", value.get("NS.objects", value))


def require(holder: dict[str, Any], keys: set[str], class_name: str | None = None) -> None:
    if keys - set(holder):
        raise TemplateError(f"missing {sorted(keys - set(holder))}")
    if class_name and not (isinstance(holder, Object) and holder.classes[0] == class_name):
        raise TemplateError(f"expected a {class_name}")


def name_events(events: list[Object]) -> list[str]:
    for event in events:
        require(event, EVENT_KEYS, "XRCountersSetupEventOrFormula")
    if any("_aliasOrMnemonic" not in event for event in events):
        return [plain(events[0]["_mnemonic"])]  # and no error
    return [plain(event["_aliasOrMnemonic"]) for event in events]


def decode_options(options: dict[str, Any], shape: str) -> Request:
    require(options, set(OPTIONS_OF_27 if shape == "options" else DEFAULT_OPTIONS))
    if shape == "options" and options["unforeseen"] != OPTIONS_OF_27["unforeseen"]:
        raise TemplateError("an option has the wrong type")
    if "manual" not in options["configurationType"]:
        return Request("guided")
    archives = [base64.b64decode(text, validate=True) for text in options["allEventsAndFormulas"]]
    request = Request(shape, name_events([unarchive(archive)["root"] for archive in archives]))
    if not options["sampleByTime"]:
        request.trigger = options["pmiEventAliasOrMnemonic"]
        request.threshold = options["pmiThreshold"]
    elif options["useHighFrequencyForManualMode"]:
        request.period_us = 100
    return request


def decode_classic(state: dict[str, Any]) -> Request:
    require(state, {"samplingType", "pmcEvents", "pmcEventsWithFormulas"})
    archive = plain(state["pmcEventsWithFormulas"])
    if archive is None:
        return Request("guided")
    if not archive.startswith(b"bplist00"):
        raise TemplateError("the events are not a binary archive")
    request = Request("classic", name_events(plain(unarchive(archive)["root"])))
    if plain(state["samplingType"]) == "pmi":
        request.trigger, request.threshold = plain(state["pmiEvent"]), state["pmiThreshold"]
    else:
        request.period_us = max(state["samplingRate"], 50)
    return request


def read_instruments(top: dict[str, Any]) -> dict[str, Any]:
    instruments = {}
    # Each name is followed by its settings and, for some instruments, by more.
    items = [plain(top[f"${n}"]) for n in range(1, sum(key[0] == "$" for key in top))]
    for name, settings in pairwise(items):
        if not isinstance(name, str):
            continue
        require(settings, SETTINGS_KEYS, "NSMutableDictionary")
        if name in (COUNTERS, TIME_PROFILER):  # real templates lack the stubs of some others
            require(top["stubInfoByUUID"][name], STUB_KEYS)
        control = settings["recordingControlState"]
        require(control, {"state", "switchAttributes"}, "XRInstrumentControlState")
        instruments[name] = control["state"]
    if len(instruments) != top["$0"]:
        raise TemplateError("the number of instruments is wrong")
    return instruments


def decode_template(data: bytes, xcode: int) -> Request:
    top = unarchive(data)
    require(top, TOP_KEYS)
    command = top["templateRunCommand"]
    require(command, COMMAND_KEYS, "PFTInstrumentCommand")
    require(command["$3"], LIMIT_KEYS, "XRRecordingOptions")
    state = command["_recordingControlState"]["state"]
    instruments = read_instruments(top)
    if COUNTERS not in instruments:
        if TIME_PROFILER not in instruments:
            raise TemplateError("no instrument that samples")
        return Request("time-profiler", period_us=100 if state["highFreqSampling"] else 1000)
    if xcode >= 26 and "optionsEncoded" in instruments[COUNTERS]:
        request = decode_options(json.loads(instruments[COUNTERS]["optionsEncoded"]), "modern")
    else:
        request = decode_classic(state)
    request.has_second_sampler = TIME_PROFILER in instruments
    return request
