"""Writes small exports, and reads any with a parser that is independent of the product's."""

from dataclasses import dataclass
from xml.etree import ElementTree

COLUMNS = ["time", "thread", "process", "core", "thread-state", "stack", "weight", "counters-array"]


def frame(address, name="f", path="/bin/a", arch="arm64", base=0):
    binary = f'<binary name="a" arch="{arch}" load-addr="{base:#x}" path="{path}"/>' if path else ""
    return f'<frame name="{name}" addr="{address:#x}">{binary}</frame>'


def row(time=1000, stack=None, counters="1 2", pid=7, tid=70, label=None, **cells):
    process = f'<process fmt="prog ({pid})"><pid>{pid}</pid></process>'
    label = label or f"Main Thread ({tid:#x}) (prog, pid: {pid})"
    return {
        "time": f"<sample-time>{time}</sample-time>",
        "thread": f'<thread fmt="{label}"><tid>{tid}</tid>{process}</thread>',
        "process": process,
        "core": "<core>3</core>",
        "thread-state": "<thread-state>Running</thread-state>",
        "stack": stack or f"<backtrace>{frame(0x1001)}</backtrace>",
        "weight": "<weight>1000000</weight>",
        "counters-array": f"<pmc-events>{counters}</pmc-events>",
    } | {name.replace("_", "-"): cell for name, cell in cells.items()}


def node(rows, columns=COLUMNS, schema="counters-profile"):
    described = "".join(f"<col><mnemonic>{name}</mnemonic></col>" for name in columns)
    head = f'<schema name="{schema}">{described}</schema>' if schema else ""
    body = "".join(f"<row>{''.join(r[name] for name in columns)}</row>\n" for r in rows)
    return f"<node>{head}{body}</node>"


def document(*nodes):
    return f'<?xml version="1.0"?>\n<trace-query-result>{"".join(nodes)}</trace-query-result>\n'


def export(*rows):
    return document(node(rows))


def toc(pid=7, events=("Cycles", "Instructions"), extra=""):
    names = " ".join(f"&quot;{name}&quot;" for name in events)
    return f"""<trace-toc><run number="1"><info><target><process pid="{pid}"/></target>
<summary><duration>2.5</duration></summary></info><processes><process pid="0"/></processes>
<data><table schema="counters-profile" pmc-events="{names}" {extra}/></data></run></trace-toc>"""


@dataclass
class Sample:
    time: int
    pid: int
    tid: int
    is_running: bool
    addresses: list  # as exported
    counters: list


def read(path):
    root = ElementTree.parse(path).getroot()
    by_id = {e.get("id"): e for e in root.iter() if e.get("id")}

    def walk(element):
        element = by_id[element.get("ref")] if element.get("ref") else element
        yield element
        for child in element:
            yield from walk(child)

    def numbers(elements, tag):
        return [int(n) for e in elements if e.tag == tag for n in e.text.split()]

    samples = []
    for cells in root.iter("row"):
        parts = list(walk(cells))
        callers = [address for address in numbers(parts, "text-addresses") if address]
        leaf = numbers(parts, "text-address")
        addresses = leaf + callers if leaf != callers[:1] else callers
        addresses += [int(e.get("addr"), 16) for e in parts if e.tag == "frame"]
        state = next(e.text for e in parts if e.tag == "thread-state")
        ids = (numbers(parts, tag)[0] for tag in ("sample-time", "pid", "tid"))
        samples.append(Sample(*ids, state == "Running", addresses, numbers(parts, "pmc-events")))
    return samples
