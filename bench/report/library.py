"""The library's figures: what canon-bench times, held against the targets."""

import json
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from figure import Figure, markdown_table


@dataclass(frozen=True)
class Row:
    """A line of `canon-bench --json`. Times are seconds for one pass over the input."""

    operation: str
    set: str
    family: str
    input: str
    text_size: int
    documents: int
    ours: float
    baseline: float
    reference: float
    cost_limit: float


@dataclass(frozen=True)
class Operation:
    title: str
    against: str
    target: float | None
    bound: float | None = None
    on_records: float | None = None  # a target of their own for tables and single records
    is_cost: bool = False


OPERATIONS = {
    "from-text": Operation("text to bytes", "simdjson+sort", 2.0, bound=1.2, on_records=2.5),
    "hash-text": Operation("hash of text", "simdjson+sort+SHA-256", 1.6, on_records=2.0),
    "check": Operation("check", "msgpack walk", 3.0, bound=1.2),
    "to-text": Operation("bytes to text", "simdjson minify", 2.5, bound=1.2),
    "decode": Operation("decode to Value", "msgpack unpack", 1.2),
    "encode-decoded": Operation("encode a decoded Value", "msgpack pack of a tree", 2.5),
    "encode-built": Operation("encode a built Value", "msgpack pack of a tree", 2.5),
    "writer": Operation("Writer", "msgpack packer calls", 1.5),
    "structs": Operation("encode structs", "msgpack pack of structs", 1.5),
    "decode-structs": Operation("decode structs", "msgpack unpack to structs", None),
    "jcs": Operation("RFC 8785 from text", "simdjson parse+minify", 1.2),
    "diff": Operation("diff", "check of both", 2.0, is_cost=True),
    "get": Operation("path lookup", "check", 2.0, is_cost=True),
    "without": Operation("without", "check", 2.0, is_cost=True),
}
OTHER_FAMILIES = {"numbers", "text", "shuffled"}


def run(program: Path, *arguments: str | Path) -> tuple[dict[str, str], list[Row]]:
    """The versions of what was compared, and the timings."""
    output = subprocess.check_output([program, "--json", *arguments])
    versions, *rows = map(json.loads, output.splitlines())
    return versions, [Row(**row) for row in rows]


def groups(operation: Operation) -> list[tuple[str, set[str], float | None]]:
    """The families that are judged together, with a name and a target."""
    real = ("real files", {"corpus"}, operation.target)
    if operation.on_records is None:
        return [real, ("generated", {"tables", "records"} | OTHER_FAMILIES, operation.target)]
    return [
        real,
        ("tables", {"tables"}, operation.on_records),
        ("single records", {"records"}, operation.on_records),
        ("other generated", OTHER_FAMILIES, None),
    ]


def figures(rows: Sequence[Row]) -> Iterator[Figure]:
    for name, op in OPERATIONS.items():
        timed = [row for row in rows if row.operation == name]
        for inputs, families, target in groups(op):
            ratios = {
                row.input: row.ours / row.baseline if op.is_cost else row.baseline / row.ours
                for row in timed
                if row.family in families
            }
            if ratios:
                yield Figure(op.title, inputs, op.against, ratios, target, op.bound, op.is_cost)
        if timed and name == "hash-text":
            ratios = {row.input: row.ours / row.reference for row in timed}
            yield Figure(op.title, "all", "SHA-256 alone", ratios, is_cost=True)
        if timed and name == "writer":
            ratios = {row.input: row.reference / row.ours for row in timed}
            yield Figure(op.title, "all", "msgpack pack of a tree", ratios)


def awkward_figures(rows: Sequence[Row]) -> Iterator[Figure]:
    for shape, limit in {row.input: row.cost_limit for row in rows}.items():
        costs = {
            OPERATIONS[row.operation].title: row.ours / row.baseline
            for row in rows
            if row.input == shape
        }
        yield Figure(
            f"{len(costs)} operations", shape, "ordinary document", costs, None, limit, is_cost=True
        )


def throughput_table(rows: Sequence[Row]) -> str:
    """Our speed on each input, for the operations that most callers use."""
    shown = ["from-text", "hash-text", "check", "to-text", "jcs", "decode"]
    speed = {(row.input, row.operation): row.text_size / row.ours / 1e6 for row in rows}
    return markdown_table(
        ["Input", "Bytes a document", *(OPERATIONS[name].title for name in shown)],
        [
            [row.input, f"{row.text_size // row.documents:,}"]
            + [f"{speed[row.input, name]:,.0f}" for name in shown]
            for row in rows
            if row.operation == shown[0]
        ],
    )
