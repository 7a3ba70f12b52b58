"""The library's tables, from what canon-bench times."""

import json
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from statistics import geometric_mean

from figure import table, times

AWKWARD_OPERATIONS = "from-text,hash-text,check,to-text,jcs,decode,writer"
GROUPS = ["Files", "Records", "Generated"]


@dataclass(frozen=True)
class Row:
    """A line of `canon-bench --json`. Times are seconds for one pass over the input."""

    operation: str
    title: str
    against: str
    is_cost: bool
    family: str
    input: str
    text_size: int
    documents: int
    ours: float
    baseline: float

    @property
    def ratio(self) -> float:
        return self.ours / self.baseline if self.is_cost else self.baseline / self.ours

    @property
    def group(self) -> str:
        return {"files": "Files", "file-records": "Records"}.get(self.family, "Generated")


def run(program: Path, *arguments: str | Path) -> tuple[dict[str, str], list[Row]]:
    """The versions of what was compared, and the timings."""
    output = subprocess.check_output([program, "--json", *arguments])
    versions, *rows = map(json.loads, output.splitlines())
    return versions, [Row(**row) for row in rows]


def mean(rows: Sequence[Row]) -> str:
    return times(geometric_mean(row.ratio for row in rows)) if rows else ""


def worst(rows: Sequence[Row]) -> Row:
    return max(rows, key=lambda row: row.ours / row.baseline)


def summary(rows: Sequence[Row]) -> list[str]:
    """The cells for one operation."""
    real = [row for row in rows if row.group != "Generated"] or rows
    megabytes = geometric_mean(row.text_size / row.ours / 1e6 for row in real)
    return [rows[0].title, rows[0].against,
            *(mean([row for row in rows if row.group == group]) for group in GROUPS),
            f"{times(worst(rows).ratio)} {worst(rows).input}", f"{megabytes:,.0f}"]


def tables(rows: Sequence[Row]) -> str:
    """Speeds, then costs."""
    operations = [list(timed) for _, timed in groupby(rows, lambda row: row.operation)]
    return "\n".join(
        table([kind, "Against", *GROUPS, "Worst", "MB/s"],
              [summary(timed) for timed in operations if timed[0].is_cost == is_cost])
        for kind, is_cost in (("Speed of", False), ("Cost of", True)))


def speeds(program: Path, corpus: Path) -> str:
    versions, rows = run(program, "--rounds=7", "--slice=0.002", "--sets=generated", corpus)
    named = (f"{name} {version}" for name, version in versions.items() if name != "libcanon")
    return f"{tables(rows)}\n{'; '.join(named)}.\n"


def awkward(program: Path) -> str:
    _, rows = run(program, "--rounds=3", "--sets=awkward", f"--ops={AWKWARD_OPERATIONS}")
    shapes = {row.input: [each for each in rows if each.input == row.input] for row in rows}
    return table(["Shape", "Cost", "Worst"], [
        [shape, mean(timed), f"{times(worst(timed).ratio)} {worst(timed).title}"]
        for shape, timed in shapes.items()])
