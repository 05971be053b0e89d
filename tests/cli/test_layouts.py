"""Our layouts against what perf 6.1 printed, given the same counts."""

import re
from dataclasses import replace

import pytest
from exports import export, frame, row

from harness import BUILD, UNCOUNTED, UNSUPPORTED

TEXT_ROW = re.compile(
    r"(?: *(?P<time>\d+\.\d{9}) )? *(?P<value>[\d.,]+|<not \w+>) (?:msec|    ) (?P<name>\S+)"
    r".*?(?:\((?P<percent>[\d.]+)%\))?"
)
CSV_GOLDENS = [
    *["stat-csv", "stat-csv-semicolon", "stat-hw-csv-multiplexed", "stat-hw-interval-csv"],
    *["stat-interval-csv", "stat-interval-idle-csv", "jmh-probe-norm"],
]
TEXT_GOLDENS = [
    *["stat-default", "stat-default-en_US", "stat-default-de_DE", "stat-ddd", "stat-ddd-plus-e"],
    *["stat-hw-default", "stat-hw-ddd-multiplexed", "stat-hw-no-clock", "stat-hw-not-counted"],
    *["stat-interval", "stat-interval-header-repeat", "stat-exit-3", "jmh-probe-perf"],
]


def read_golden(corpus, name):
    text = (corpus / "perf" / f"{name}.txt").read_text()
    command, _, rest = text.partition("\n")
    stdout, _, stderr = rest.partition("--- stdout\n")[2].partition("--- stderr\n")
    return command, stdout.partition("--- (cut")[0], stderr


def digits(text):
    return int(re.sub(r"\D", "", text))


def describe(name, value, percent, cpu_ns=0):
    if value == UNSUPPORTED:
        return ["row", name, 0, 0, 100, 0]
    if value == UNCOUNTED:
        return ["row", name, 1, 0, percent, 0]
    return ["row", name, 3, value, percent, cpu_ns]


def render(shim, separator, rows, total, interval_ns):
    """`rows` are pairs of a time, which is None without intervals, and a description."""
    words = []
    for (time, description), (later, _) in zip(rows, [*rows[1:], (0, 0)], strict=True):
        words += description
        if later != time:
            words += ["interval", digits(time), interval_ns] if time else ["total", *total]
    return replace(shim, program=BUILD / "tests/render").ok(separator, *words).stdout


@pytest.mark.parametrize("name", CSV_GOLDENS)
def test_stat_csv(shim, corpus, name):
    _, _, expected = read_golden(corpus, name)
    separator = ";" if "semicolon" in name else ","
    rows, elapsed = [], 0
    for line in expected.splitlines():
        time, value, unit, event, seen, percent, metric, _ = [None, *line.split(separator)][-8:]
        if not event:
            continue
        if unit and metric:
            value, elapsed = seen, round(int(seen) / float(metric))
        percent = int(float(percent))
        rows.append((time, describe(event, value, percent, -(-int(seen) * 100 // percent))))
    assert render(shim, separator, rows, ["", elapsed, 0, 0], 10**8) == expected


@pytest.mark.parametrize("name", TEXT_GOLDENS)
def test_stat_text(shim, corpus, locales, name):
    command, _, expected = read_golden(corpus, name)
    if locale := re.search(r"LC_ALL=(\S+)", command):
        shim = shim.but(LOCPATH=locales, LC_ALL=locale[1])
    rows = []
    for match in filter(None, map(TEXT_ROW.fullmatch, expected.splitlines())):
        value = match["value"]
        if not value.startswith("<"):
            value = digits(value) * (10_000 if "clock" in match["name"] else 1)
        percent = int(float(match["percent"] or 100))
        rows.append((match["time"], describe(match["name"], value, percent)))
    total = re.findall(r"stats for '(.*)':", expected)
    total += map(digits, re.findall(r"(\S+) seconds", expected))
    printed = render(shim, "", rows, total, 10**8)

    # perf shows its clock rounded, so the last digits of rates cannot be known. All else can.
    rate = re.compile(r"[\d.,]+(?= (?:\w?/sec|GHz|CPUs))")
    assert rate.sub(lambda m: "r" * len(m[0]), printed) == rate.sub(
        lambda m: "r" * len(m[0]), expected
    )
    assert list(map(digits, rate.findall(printed))) == pytest.approx(
        list(map(digits, rate.findall(expected))), rel=0.007 if "probe" in name else 1e-4, abs=1
    )


PLACE = re.compile(r"([0-9a-f]+) (\S+?)(?:\+0x\w+)? \((.*)\)$", re.MULTILINE)


def rebuild(text, has_chains):
    """An export of the samples in a golden that has all fields."""
    rows = []
    for sample in text.split("\n\n" if has_chains else "\n"):
        if head := re.search(r"(\d+)/\d+ +(\d+\.\d+):", sample):
            frames = [
                frame(int(address, 16) + (level == 0), symbol, path, "x86_64")
                for level, (address, symbol, path) in enumerate(PLACE.findall(sample))
            ]
            stack, pid = f"<backtrace>{''.join(frames)}</backtrace>", int(head[1])
            rows.append(row(digits(head[2]) * 1000, stack, pid=pid, tid=pid))
    return export(*rows).replace("prog", "work")


@pytest.mark.parametrize(
    "name",
    [
        *["script-default", "script-F-all", "script-F-ip-sym", "script-F-plus-minus"],
        *["script-F-reordered", "script-jmh", "script-g-default", "script-g-F-all", "script-g-jmh"],
    ],
)
def test_script(shim, corpus, tmp_path, name):
    has_chains = "-g-" in name
    source = read_golden(corpus, "script-g-F-all" if has_chains else "script-F-all")[1]
    command, expected, _ = read_golden(corpus, name)
    (tmp_path / command.split()[-1]).write_text(rebuild(source, has_chains))
    printed = shim.ok(*command.split()[2:], *([] if has_chains else ["-G"])).stdout
    expected = re.sub(r"\+0x\w+", "", expected)  # an export has no offsets in functions
    length = min(len(printed), len(expected))  # the goldens are cut, at different places
    assert length > 500
    assert printed[:length] == expected[:length]
