"""The export format beyond the samples at hand, and damaged files."""

import subprocess
from pathlib import Path

import pytest
from exports import COLUMNS, document, export, frame, node, row, toc

from harness import UNCOUNTED

GOOD = export(row(1000, counters="10 25"), row(2000, counters="30 75"))
LEAF = frame(0x1001, "leaf")
CALLER = frame(0x2000, "caller")


@pytest.fixture
def script(shim):
    return lambda text, *options: shim.ok("script", "-i", "-", *options, given=text).stdout


@pytest.mark.parametrize(
    "stack",
    [
        f"<backtrace>{LEAF}{CALLER}</backtrace>",
        f"<tagged-backtrace><backtrace>{LEAF}{CALLER}</backtrace><uint64>0</uint64>"
        "</tagged-backtrace>",
        f"<tagged-backtrace>{LEAF}{frame(0x1FFF, 'caller')}</tagged-backtrace>",
        f"<backtrace>{LEAF}{frame(0x3D_0000_0000_2000 & ~(1 << 55), 'caller')}</backtrace>",
    ],
    ids=["14.3", "26.4", "27", "signed"],
)
def test_stack_shapes_and_references_to_them(script, stack):
    tag = stack[1 : stack.index(">")]
    text = export(row(1, stack.replace(">", ' id="5">', 1)), row(2, f'<{tag} ref="5"/>'))
    assert script(text, "-F", "ip,sym").split() == ["1000", "leaf", "2000", "caller"] * 2


def test_old_stacks_are_joined_from_fragments(script):
    stack = (
        '<backtrace fmt="f(int) \u2190 (2 other frames)"><text-addresses>4097</text-addresses>'
        "<text-addresses>8192 12288</text-addresses></backtrace>"
    )
    assert script(export(row(1, stack)), "-F", "ip,sym").split() == [
        *["1000", "f(int)", "2000", "[unknown]", "3000", "[unknown]"]
    ]


def test_jit_code_takes_the_architecture_of_the_rest(script):
    jit = row(1, f"<backtrace>{frame(0x5004, '0x5004', path='')}</backtrace>")
    native = row(2, f"<backtrace>{frame(0x1002, arch='x86_64')}</backtrace>")
    assert script(export(jit, native), "-G", "-F", "ip,sym,dso").split() == [
        *["5003", "[unknown]", "([unknown])", "1001", "f", "(/bin/a)"]
    ]


def test_columns_go_by_mnemonic(script):
    rows = [row(extra='<novelty id="9"><part>x</part></novelty>'), row(extra='<novelty ref="9"/>')]
    assert script(document(node(rows, ["extra", *reversed(COLUMNS)]))) == script(export(*rows))


def test_rows_are_sorted_and_only_running_ones_with_stacks_are_samples(script):
    blocked = row(1500, thread_state="<thread-state>Blocked</thread-state>")
    text = export(row(3000), row(1000), blocked, row(2000, "<sentinel/>"), row(1, "<backtrace/>"))
    assert script(text, "-G", "-F", "time").split() == ["0.000001:", "0.000003:"]


def test_names_stay_text_on_one_line(script):
    stack = f"<backtrace>{frame(0x1001, 'a&amp;amp;b&lt;T&gt;&#10;%s', '/My App/é')}</backtrace>"
    label = "Java: GC (x) 0xf  0x46 (prog, pid: 7)"
    printed = script(export(row(stack=stack, label=label)), "-G", "-F", "comm,ip,sym,dso")
    assert printed == "Java: GC (x) 0xf              1000 a&amp;b<T> %s (/My App/é)\n"


def test_a_process_may_lack_its_pid(script):
    bare = row(thread="<thread><tid>70</tid></thread>", process='<process fmt="prog (8)"/>')
    unknown = row(2000, thread="<sentinel/>", process="<process/>")
    assert script(export(bare, unknown), "-G", "-F", "pid").split() == ["8", "-1"]


def test_a_table_may_refer_to_one_that_is_skipped(script):
    first = node([row(stack=f'<backtrace id="3">{LEAF}</backtrace>')], schema="syscall")
    text = document(first, node([row(stack='<backtrace ref="3"/>')]))
    assert script(text, "-G", "-F", "ip,sym").split() == ["1000", "leaf"]


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf" + GOOD.encode(),
        GOOD.encode("utf-16"),
        GOOD.replace("\n", "\r\n").encode(),
        GOOD.replace("><", ">\n  <").replace(">1", ">\n 1").encode(),
    ],
    ids=["bom", "utf-16", "crlf", "indented"],
)
def test_a_file_as_editors_save_it(shim, tmp_path, data):
    (tmp_path / "a.xml").write_bytes(data)
    counts = shim.ok("stat", "report", "-x,", "-i", "a.xml").counts
    assert counts == {"counter-1": 40, "counter-2": 100}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("hello", "not XML"),
        ("PERFILE2", "Linux perf"),
        (GOOD[: GOOD.rindex("<row>")], "cut short"),
        (GOOD[:-30], "cut short"),
        (GOOD + GOOD, "not XML"),
        ("<html/>", "<html>"),
        (document(), "no table"),
        (toc(), "table of contents"),
        ('<!DOCTYPE x [<!ENTITY a SYSTEM "a.txt">]><trace-query-result/>', "DOCTYPE"),
        (export(row(core='<core ref="4"/>')), "ref 4"),
        (export(row(core='<core id="4">1</core>', weight='<weight ref="4"/>')), "ref 4"),
        (export(*[row(core='<core id="4">1</core>')] * 2), "twice"),
        (export(row(core='<core id="99999999999">1</core>')), "plausible id"),
        (export(row(counters="1 x")), "whole number"),
        (export(row(counters="1 99999999999999999999")), "whole number"),
        (export(row(time="1.5")), "whole number"),
        (export(row(counters_array="")), "7 cells for 8 columns"),
        (export(row(stack="<new-backtrace/>")), "<new-backtrace>"),
        (export(row(stack='<backtrace><frame addr="zz"/></backtrace>')), "address"),
        (export(row(core="<a>" * 40 + "</a>" * 40)), "deep"),
        (document(node([row()], ["time", "thread"])), "neither stacks nor counters"),
        (document(node([row()]), node([row()], schema=None)), "further table"),
    ],
    ids=lambda value: value[:20],
)
@pytest.mark.parametrize("command", [["script"], ["stat", "report"]], ids=" ".join)
def test_bad_input_prints_no_number(shim, tmp_path, command, text, cause):
    (tmp_path / "a.xml").write_text(text)
    result = shim(*command, "-i", "a.xml")
    result.fails(255, "a.xml", cause)
    assert (result.stdout, len(result.stderr.splitlines())) == ("", 1)


class TestLargeFiles:
    """These are parsed in blocks, which end after a row."""

    ROWS = 4000

    def make(self):
        rows = [row(time, '<backtrace ref="1"/>', f"{time} 1") for time in range(self.ROWS)]
        rows[0] = row(0, f'<backtrace id="1">{LEAF}</backtrace>', "0 1")
        return export(*rows)

    def count(self, shim, text, encoding="utf-8"):
        (shim.folder / "a.xml").write_bytes(text.encode(encoding))
        return shim("stat", "report", "-x,", "-e", "A,B", "-i", "a.xml")

    @pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
    def test_every_row_counts_once(self, shim, encoding):
        text = self.make().replace("prog", "prög").replace("?>", f' encoding="{encoding}"?>')
        assert self.count(shim, text, encoding).counts == {
            "A": sum(range(self.ROWS)),
            "B": self.ROWS,
        }

    def test_rows_in_a_comment_do_not(self, shim):
        lines = self.make().split("\n")
        text = "\n".join([*lines[:100], "<!--", *lines[100:3100], "-->", *lines[3100:]])
        assert self.count(shim, text).counts["B"] == self.ROWS - 3000

    @pytest.mark.parametrize(("damage", "cause"), [("x", "whole number"), ("<", "not XML")])
    def test_errors_name_the_line(self, shim, damage, cause):
        text = self.make().replace(">3000 1<", f">{damage}<")
        self.count(shim, text).fails(255, "line 3002", cause)

    def test_a_second_table_at_the_start_of_a_block_is_refused(self, shim):
        second = "</node>" + " " * 600_000 + node([row()], schema=None)
        self.count(shim, self.make().replace("</node>", second)).fails(255, "further table")

    def test_endless_input_is_refused(self, bare):
        bare("script", "-i", "/dev/zero").fails(255, "256 MB")


def test_the_table_of_contents_names_the_counters_and_the_target(shim, tmp_path):
    other = row(1500, counters="1000 1000", pid=8)
    (tmp_path / "a.xml").write_text(export(row(counters="10 25 10 25"), other))
    (tmp_path / "toc.xml").write_text(toc())
    result = shim.ok("stat", "report", "-i", "a.xml", "--toc", "toc.xml")
    assert result.stderr.split("\n")[3:7] == [
        f"{10:18}      {'Cycles':67}",
        f"{25:18}      {'Instructions':32} #    2.50  insn per cycle         ",
        "",
        "       2.500000000 seconds time elapsed",
    ]


@pytest.mark.parametrize(
    ("counters", "names"), [("1 2", "A"), ("1 2", "A,B,C"), ("1 2 1 3", "A,B")]
)
def test_names_must_fit_the_rows(shim, counters, names):
    result = shim("stat", "report", "-i", "-", "-e", names, given=export(row(counters=counters)))
    result.fails(255, "names")


def test_nothing_to_add_up_is_not_zero(shim):
    report = ["stat", "report", "-x,", "-e", "A,B", "-i", "-"]
    assert shim.ok(*report, given=export()).counts == {"A": UNCOUNTED, "B": UNCOUNTED}
    shim(*report, given=export(row(stack="<sentinel/>"))).fails(255, "--toc")


def test_a_name_cannot_shift_csv_fields(shim):
    result = shim.ok("stat", "report", "-x:", "-e", 'a:b,c"d', "-i", "-", given=GOOD)
    assert [line[:12] for line in result.stderr.splitlines()[:2]] == [
        '40::"a:b":20',
        '100::"c""d":',
    ]


def test_fields(script, shim):
    assert script(GOOD, "-G", "-F", "event,cpu,tid").splitlines()[0] == "   70 [003] cpu-clock: "
    shim("script", "-F", "bogus").fails(129, "bogus", "comm")
    shim("script", "-F", "ip,+sym").fails(129, "+ or -")
    shim("script").fails(255, "perf.data", "No such file")


def test_a_full_disk_is_an_error(shim, bare):
    with Path("/dev/full").open("w") as full:
        shim("script", "-i", "-", given=GOOD, stdout=full).fails(255, "No space")
    assert shim("script", "-i", "-", given=GOOD, stdout=subprocess.DEVNULL).status == 0
