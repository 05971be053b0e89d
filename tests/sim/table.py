"""Writes rows as each generation of xctrace does: values once, and by reference thereafter."""

from collections.abc import Callable, Hashable
from html import escape

from .rows import LOAD_ADDRESS, Frame, Row

SENTINEL = "<sentinel/>"
OTHER_NAMES = {0: "kernel", 4242: "Private Diary"}


class TableWriter:
    def __init__(self, xcode: int, target_name: str, zero_s: float) -> None:
        self.xcode, self.target_name, self.zero_s = xcode, target_name, zero_s
        self.ids: dict[tuple[str, Hashable], int] = {}

    def element(self, tag: str, key: Hashable, attributes: str, body: Callable[[], str]) -> str:
        if (tag, key) in self.ids:
            return f'<{tag} ref="{self.ids[tag, key]}"/>'
        number = self.ids[tag, key] = len(self.ids) + 1
        inner = body()
        return f'<{tag} id="{number}"{attributes}' + (f">{inner}</{tag}>" if inner else "/>")

    def value(self, tag: str, value: object, shown: str = "") -> str:
        return self.element(tag, value, f' fmt="{shown or value}"', lambda: str(value))

    def name(self, pid: int) -> str:
        return escape(OTHER_NAMES.get(pid, self.target_name))

    def process(self, pid: int) -> str:
        def body() -> str:
            return self.value("pid", pid) + self.value("device-session", "TODO")

        return self.element("process", pid, f' fmt="{self.name(pid)} ({pid})"', body)

    def thread(self, row: Row) -> str:
        def body() -> str:
            return self.value("tid", row.tid, hex(row.tid)) + self.process(row.pid)

        role = "Main Thread" if row.tid == row.pid else "ThreadJavaMain"
        tid = f"({row.tid:#x})" if self.xcode >= 26 else f" {row.tid:#x}"
        label = f"{role} {tid} ({self.name(row.pid)}, pid: {row.pid})"
        return self.element("thread", row.tid, f' fmt="{label}"', body)

    def binary(self, frame: Frame) -> str:
        if not frame.library:
            return ""
        path = escape(frame.library)
        attributes = f' name="{path.rpartition("/")[2]}" arch="{frame.arch}"'
        attributes += f' load-addr="{LOAD_ADDRESS:#x}" path="{path}"'
        return self.element("binary", path, attributes, str)

    def frame(self, frame: Frame, is_leaf: bool) -> str:
        address = frame.address + (1 if is_leaf else -1 if self.xcode >= 27 else 0)
        attributes = f' name="{escape(frame.symbol or hex(address))}" addr="{address:#x}"'
        return self.element("frame", address, attributes, lambda: self.binary(frame))

    def stack(self, stack: tuple[Frame, ...]) -> str:
        def frames() -> str:
            return "".join(self.frame(frame, level == 0) for level, frame in enumerate(stack))

        def wrapped() -> str:
            return self.element("backtrace", stack, "", frames) + self.value("uint64", 0)

        if not stack:
            return SENTINEL
        if self.xcode < 26:
            return self.element("backtrace", stack, "", frames)
        return self.element("tagged-backtrace", stack, "", wrapped if self.xcode == 26 else frames)

    def cell(self, mnemonic: str, row: Row, weight: tuple[str, int]) -> str:
        match mnemonic:
            case "time":
                return self.value("sample-time", round((row.time_s - self.zero_s) * 1e9), "00:00")
            case "thread":
                return self.thread(row)
            case "process":
                return self.process(row.pid)
            case "core" if row.state == "Running":
                return self.value("core", row.tid % 8, f"CPU {row.tid % 8} (P Core)")
            case "thread-state":
                return self.value("thread-state", row.state)
            case "stack":
                return self.stack(row.stack)
            case "weight":
                return self.value(*weight, "1.00")
            case "counters-array" if row.values is not None:
                return self.value("pmc-events", " ".join(map(str, row.values)), "(1.000)")
        return SENTINEL

    def table(self, schema: str, rows: list[Row], weight: tuple[str, int]) -> str:
        columns = ["time", "thread", "process", "core", "thread-state"]
        is_counters = schema == "counters-profile"
        columns += ["stack", "weight", "counters-array"] if is_counters else ["weight", "stack"]
        described = "".join(f"<col><mnemonic>{name}</mnemonic></col>" for name in columns)
        lines = (
            f"<row>{''.join(self.cell(name, row, weight) for name in columns)}</row>\n"
            for row in rows
        )
        return (
            "<node xpath='//trace-toc[1]/run[1]/data[1]/table[2]'>"
            f'<schema name="{schema}">{described}</schema>{"".join(lines)}</node>'
        )
