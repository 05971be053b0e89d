"""`xctrace export`."""

import argparse
import json
import os
import re
import signal
import time
from dataclasses import replace
from datetime import datetime, timedelta, timezone
from html import escape
from pathlib import Path
from typing import Any

from .chip import Chip
from .config import BANNERS, Config, Refusal, use_up
from .record import hang
from .rows import Row, Sampler
from .table import TableWriter
from .template import Request

XPATH = re.compile(r'/trace-toc/run\[@number="1"\]/data/table\[@schema="([\w-]+)"\]')
DEVICE_NAME = "Test Bench\u2019s MacBook"
DEVICE_UUID = "1F2E3D4C-0000-4000-8000-ABCDEF012345"


class Export:
    def __init__(self, home: Path, config: Config, seen: dict[str, Any]) -> None:
        self.config, self.seen = config, seen
        self.chip = Chip(home / "chip.plist")
        self.request = Request(**seen["request"])
        self.events = list(self.request.events)
        if "other-events" in config.faults and self.events:
            self.events[-1] = "INST_BARRIER"
        if "reordered" in config.faults:
            self.events.reverse()
        is_timer_only = self.request.shape == "time-profiler"
        self.schema = "time-profile" if is_timer_only else "counters-profile"

    def describe_table(self) -> str:
        request = self.request
        if not self.seen["has_table"]:
            return ""
        if self.schema == "time-profile":
            return '<table target-pid="SINGLE" schema="time-profile"/>'
        trigger = f'trigger="time" sample-rate-micro-seconds="{request.period_us}"'
        if request.trigger:
            trigger = f'trigger="pmi" pmi-event="&quot;{request.trigger}&quot;"'
            trigger += f' pmi-threshold="{request.threshold}"'
        events = " ".join(f"&quot;{name}&quot;" for name in self.events)
        return f'<table pmc-events="{events}" schema="counters-profile" {trigger}/>'

    def toc(self) -> str:
        seen = self.seen
        date = datetime.fromtimestamp(seen["date"], timezone(-timedelta(hours=3, minutes=30)))
        duration = seen["readings"][-1][0] - seen["zero"] if seen["readings"] else 0
        environment = "".join(
            f'<item key="{escape(key)}" value="{escape(value)}"/>'
            for key, value in os.environ.items()
            if (key + value).isprintable()
        )
        target = f'name="{escape(seen["name"])}" pid="{seen["pid"]}"'
        return f"""<trace-toc><run number="1"><info>
<target><device platform="macOS" name="{DEVICE_NAME}" uuid="{DEVICE_UUID}"/>
<process type="attached" {target}/><environment>{environment}</environment></target>
<summary><start-date>{date.isoformat(timespec="milliseconds")}</start-date>
<duration>{duration:.6f}</duration>
<instruments-version>{BANNERS[self.config.xcode]}</instruments-version></summary></info>
<processes><process name="kernel" pid="0"/>
<process name="Private Diary" path="/Applications/Private Diary.app" pid="4242"/>
<process {target} path="{escape(str(Path.home()))}/bin/program"/></processes>
<data><table schema="tick" frequency="10"/>{self.describe_table()}</data></run></trace-toc>"""

    def mangle(self, row: Row) -> Row:
        if row.values and ("doubled" in self.config.faults or self.request.has_second_sampler):
            return replace(row, values=row.values * 2)
        if row.values and "short-array" in self.config.faults:
            return replace(row, values=row.values[:-1])
        return row

    def table(self, schema: str) -> str:
        if schema != self.schema or not self.seen["has_table"]:
            return "<trace-query-result></trace-query-result>"
        request = self.request
        arch = "x86_64" if self.chip.is_intel else "arm64"
        sampler = Sampler(self.seen, self.config, list(map(self.chip.resolve, self.events)), arch)
        rows = sampler.rows(self.chip.resolve(request.trigger) if request.trigger else None)
        weight = ("weight", request.period_us * 1000)
        if request.trigger:
            weight = ("pmc-event", request.threshold)
        writer = TableWriter(self.config.xcode, self.seen["name"], self.seen["zero"])
        text = writer.table(schema, list(map(self.mangle, rows)), weight)
        text = f"<trace-query-result>\n{text}</trace-query-result>"
        return text[: len(text) // 2] if "cut-export" in self.config.faults else text


def main(home: Path, config: Config, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("xctrace export", allow_abbrev=False)
    parser.add_argument("--input", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--toc", action="store_true")
    what.add_argument("--xpath")
    options = parser.parse_args(arguments)
    if not (options.input / "seen.json").exists():
        raise Refusal("Export failed: Document Missing Template Error", 1)
    if options.output.exists():
        raise Refusal(f"File already exists at path: {options.output}", 1)
    query = XPATH.fullmatch(options.xpath or "")
    if options.xpath and not query:
        raise Refusal("Export failed: XQueryError", 1)

    time.sleep(config.export_s)
    if "hang-export" in config.faults:
        hang()
    if "disk-full-export" in config.faults:
        raise Refusal("Export failed: No space left on device", 1)
    export = Export(home, config, json.loads((options.input / "seen.json").read_text()))
    text = '<?xml version="1.0"?>\n' + (export.table(query[1]) if query else export.toc()) + "\n"
    if query and use_up(home, "export-tries", config.export_crashes):
        options.output.write_text(text[: len(text) // 3], encoding="utf-8")
        os.kill(os.getpid(), signal.SIGSEGV)
    options.output.write_text(text, encoding="utf-8")
    print(f"Finished export to the file: {options.output}")
