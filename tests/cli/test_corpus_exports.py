"""Real exports, from Xcode 12.5 to 27."""

import re

import exports
import pytest

# What each file's leaves are too high by, and whether they are arm64's.
PROFILES = {
    "openjdk+jmh/counters-profile": (1, False),
    "openjdk+jmh/counters-profile.xcode26.4.1": (1, True),
    "openjdk+jmh/counters-time-profile": (1, False),
    "openjdk+jmh/cpu-profile": (1, False),
    "openjdk+jmh/cpu-profile.xcode14.0.1": (1, True),
    "openjdk+jmh/time-profile.xcode12.5": (0, True),
    "openjdk+jmh/time-profile.xcode26.4.1": (1, True),
    "jonhoo+inferno/basic": (1, True),
    "mjc+pyroclast/cpu-profile-xcode27": (1, True),
    "filipecosta90+topdown-profiler/apple_fixed_profile_m6": (1, True),
    "landaire+xct2cli/time-sample": (0, True),
}
WITH_CSV = [name for name in PROFILES if name.startswith("openjdk")]
LINE = re.compile(r" *(\d+)\.(\d{9}): +(\d+) +([0-9a-f]+) (.*) \((.*)\)")


def test_no_profile_is_left_out(corpus):
    schemas = re.compile(r'<schema name="(\w+-profile|time-sample)"')
    files = (corpus / "exports").glob("*/*.xml")
    found = {f"{f.parent.name}/{f.stem}" for f in files if schemas.search(f.read_text())}
    assert found == set(PROFILES)


@pytest.mark.parametrize("name", WITH_CSV)
def test_samples_match_jmhs_row_for_row(shim, corpus, name):
    path = corpus / "exports" / name
    expected = []
    for line in path.with_name(f"{path.name}.csv").read_text().splitlines():
        time, weight, address, symbol, library, _ = line.split(";")
        if int(address, 16):
            symbol = "[unknown]" if symbol.startswith("0x") else symbol
            address = int(address, 16) - PROFILES[name][0]
            expected.append((int(time), int(weight), address, symbol, library or "[unknown]"))
    fields = "time,period,ip,sym,dso"
    lines = shim.ok("script", "-G", "--ns", "-F", fields, "-i", f"{path}.xml").stdout.splitlines()
    found = [
        (int(m[1] + m[2]), int(m[3]), int(m[4], 16), m[5], m[6].rpartition("/")[2])
        for m in map(LINE.fullmatch, lines)
    ]
    assert found == expected


@pytest.mark.parametrize("name", PROFILES)
def test_every_stack_is_whole(shim, corpus, name):
    bias, is_arm = PROFILES[name]
    path = corpus / "exports" / f"{name}.xml"
    samples = [s for s in exports.read(path) if s.addresses and s.is_running]
    leaves = shim.ok("script", "-G", "-F", "pid,tid,ip", "-i", path).stdout.splitlines()
    assert [re.split("[ /]+", line.strip()) for line in leaves] == [
        [str(s.pid), str(s.tid), f"{s.addresses[0] - bias:x}"] for s in samples
    ]
    # A chain's addresses count from their library, which begins on a page.
    chains = shim.ok("script", "-F", "ip", "-i", path).stdout.split("\n\n")[:-1]
    assert [[int(a, 16) % 4096 for a in chain.split()[1:]] for chain in chains] == [
        [(a + (-a % 4 if is_arm else 0)) % 4096 for a in s.addresses[1:]] for s in samples
    ]


@pytest.mark.parametrize("name", [name for name in PROFILES if re.search("counters|fixed", name)])
def test_counters_add_up_without_other_processes(shim, corpus, name):
    path = corpus / "exports" / f"{name}.xml"
    samples = exports.read(path)
    if name in WITH_CSV:
        lines = path.with_suffix(".csv").read_text().splitlines()
        assert [s.counters for s in samples] == [
            list(map(int, line.rpartition(";")[2].split())) for line in lines
        ]
    target = next(s.pid for s in samples if s.addresses)
    own = [s.counters for s in samples if s.pid == target and s.counters]
    result = shim.ok("stat", "report", "-x,", "-e", "A,B", "-i", path)
    assert result.counts == dict(zip("AB", map(sum, zip(*own, strict=True)), strict=True))


def test_real_tables_of_contents(shim, corpus, tmp_path):
    folder = corpus / "exports/openjdk+jmh"
    table, contents = folder / "counters-profile.xml", folder / "pmc-toc.xml"
    shim("stat", "report", "-i", table, "--toc", contents).fails(255, "11061", "same recording")

    (tmp_path / "toc.xml").write_text(contents.read_text().replace("11061", "1512"))
    named = shim.ok("stat", "report", "-x,", "-i", table, "--toc", "toc.xml").counts
    assert list(named) == ["L1D_CACHE_MISS_LD", "MEM_LOAD_RETIRED.L1_HIT"]
    events = shim.ok("script", "-G", "-F", "event", "-i", table, "--toc", "toc.xml").stdout
    assert set(events.split()) == {"MEM_INST_RETIRED.ALL_LOADS:"}

    folder = corpus / "exports/landaire+xct2cli"
    shim.ok("script", "-i", folder / "time-sample.xml", "--toc", folder / "sample-toc.xml")


@pytest.mark.parametrize(
    ("pattern", "schema"),
    [
        ("*/trace_thermal.xml", "device-thermal-state-intervals"),
        ("*/detected-fs-antipattern.xml", "detected-fs-antipattern"),
        ("*/apple_thread_states_m6.xml", "thread-state"),
        ("*/pmc-toc.xml", "table of contents"),
    ],
)
def test_other_tables_are_refused_by_name(shim, corpus, pattern, schema):
    shim("script", "-i", next((corpus / "exports").glob(pattern))).fails(255, schema)
