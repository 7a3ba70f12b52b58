"""The figures of whole processes: bxm-canon, jq and Node.js."""

import hashlib
import itertools
import json
import math
import os
import shlex
import subprocess
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from figure import Figure
from library import Row

MB = 1_000_000
Command = Sequence[str | Path]


@dataclass
class Usage:
    seconds: float = math.inf
    peak_bytes: int = 0


def require(holds: bool, what: str) -> None:
    if not holds:
        raise SystemExit(f"benchmark: it is not true that {what}")


def output(*command: str | Path, status: int = 0, stdin: bytes = b"") -> bytes:
    done = subprocess.run(command, input=stdin, stdout=subprocess.PIPE)
    require(done.returncode == status, f"{shlex.join(map(str, command))} exits with {status}")
    return done.stdout


def race(rounds: int, *commands: Command) -> list[Usage]:
    """Each command's least time and most memory. They take turns, and their output is dropped."""
    os.sync()  # or writing the inputs back would take a core
    usages = [Usage() for _ in commands]
    for _, (command, usage) in itertools.product(range(rounds), zip(commands, usages)):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, resources = os.wait4(process.pid, 0)
        usage.seconds = min(usage.seconds, time.perf_counter() - start)
        usage.peak_bytes = max(usage.peak_bytes, resources.ru_maxrss * 1024)
        process.returncode = os.waitstatus_to_exitcode(status)
        expected = 1 if "diff" in command else 0
        require(process.returncode == expected, f"{command} exits with {expected}")
    return usages


@dataclass(frozen=True)
class Commands:
    programs: Path  # the build's bin folder
    inputs: Path  # the generated inputs
    scratch: Path

    @property
    def canon(self) -> Path:
        return self.programs / "bxm-canon"

    def write_lines(self, size: int) -> Path:
        """The generated records in turn, each numbered so that no two are equal."""
        files = sorted(self.inputs.glob("records-*.ndjson"))
        records = [line for file in files for line in file.read_bytes().splitlines()]
        path = self.scratch / f"{size}.ndjson"
        with path.open("wb") as out:
            for number, record in enumerate(itertools.cycle(records)):
                size -= out.write(b'{"n":%d,%b\n' % (number, record[1:]))
                if size <= 0:
                    break
        return path

    def write_document(self, size: int, last: int = 1) -> tuple[Path, Path]:
        """The table of events over and over and then `$.version`, as text and as bytes."""
        rows = (self.inputs / "tables-events.json").read_bytes()[1:-1]
        text, encoded = (self.scratch / f"{size}-{last}.{kind}" for kind in ("json", "canon"))
        with text.open("wb") as out:
            out.write(b'{"events":[' + rows)
            for _ in range(size // len(rows)):
                out.write(b"," + rows)
            out.write(b'],"version":%d}' % last)
        output(self.canon, "encode", text, "-o", encoded)
        return text, encoded

    def lines(self) -> Iterator[Figure]:
        small, large = self.write_lines(30 * MB), self.write_lines(200 * MB)
        jq: Command = ["jq", "-cS", ".", small]
        # jq prints 1.0 as 1, and so does RFC 8785.
        jcs: Command = [self.canon, "jcs", "--lines"]
        require(output(*jcs, stdin=output(*jq)) == output(*jcs, small), "jq keeps every value")
        require(output(self.canon, "uniq", small) == small.read_bytes(), "uniq keeps every line")
        for name in ("hash --lines", "uniq"):
            command: Command = [self.canon, *name.split()]
            theirs, ours = race(7, jq, [*command, small])
            ratio = theirs.seconds / ours.seconds
            yield Figure(f"`{name}`", "30 MB of records", "`jq -cS`", {name: ratio}, 60)
            one, two = race(5, [*command, "-j1", large], [*command, "-j2", large])
            ratio = one.seconds / two.seconds
            yield Figure(f"`{name} -j2`", "200 MB of records", "`-j1`", {name: ratio}, 1.7)

    def paths(self) -> Iterator[Figure]:
        a, b = (self.write_document(100 * MB, last)[1] for last in (1, 2))
        diff: Command = [self.canon, "diff", a, b]
        get: Command = [self.canon, "get", "$.version", a]
        without: Command = [self.canon, "hash", "--without", "$.version"]
        require(output(*diff, status=1) == b"~ $.version 1 -> 2\n", "diff finds the change")
        require(output(*get) == b"1\n", "get finds the value")
        require(output(*without, a) == output(*without, b), "--without hides the change")
        contests: list[tuple[str, Command, str, Command, float | None]] = [
            ("`diff`", diff, "`check` of both", ["check", a, b], 2),
            ("`get`", get, "`check`", ["check", a], 2),
            ("`hash --without`", [*without, a], "`check`", ["check", a], 2),
            ("`hash --without`", [*without, a], "`hash`", ["hash", a], None),
        ]
        for name, command, against, other, target in contests:
            ours, theirs = race(5, command, [self.canon, *other])
            cost = ours.seconds / theirs.seconds
            yield Figure(name, "100 MB", against, {name: cost}, target, is_cost=True)

    def startup(self) -> Iterator[Figure]:
        tiny, results = self.scratch / "tiny.json", self.scratch / "hyperfine.json"
        tiny.write_text('{"b":1,"a":2}\n')
        commands = [
            shlex.join([str(self.canon), "hash", "--text", str(tiny)]),
            shlex.quote(str(self.programs / "canon-bench-empty")),
            shlex.quote(str(self.programs / "canon-bench-empty-static")),
        ]
        hyperfine = ["hyperfine", "--shell=none", "--warmup=20", "--runs=200", "--export-json"]
        # Its warnings of outliers do not bear on a median.
        subprocess.run([*hyperfine, str(results), *commands * 3], check=True, capture_output=True)
        medians = [result["median"] for result in json.loads(results.read_text())["results"]]
        ours, usual, static = (min(medians[index::3]) for index in range(3))
        for against, seconds in (("empty C++ program", usual), ("same, static libstdc++", static)):
            cost = {"tiny": ours / seconds}
            yield Figure("`hash --text`", "a tiny file", against, cost, 2.5, is_cost=True)

    def large(self) -> Iterator[Figure]:
        (small, small_bytes), (big, big_bytes) = map(self.write_document, (100 * MB, 1000 * MB))
        growth, peaks = {}, {}
        for name in ("hash --text", "encode", "check", "decode"):
            files = (small, big) if name in ("hash --text", "encode") else (small_bytes, big_bytes)
            command: Command = [self.canon, *name.split()]
            usages = race(3, [*command, files[0]], [*command, files[1]])
            sizes = [file.stat().st_size for file in files]
            growth[f"`{name}`"] = (usages[1].seconds / sizes[1]) / (usages[0].seconds / sizes[0])
            if name == "hash --text":
                labels = zip(("100 MB", "1 GB"), usages, sizes)
                peaks = {label: usage.peak_bytes / size for label, usage, size in labels}
        yield Figure("time per byte, 4 commands", "1 GB", "100 MB", growth, None, 1.3, True)
        yield Figure("memory of `hash --text`", "100 MB, 1 GB", "file size", peaks, None, 3, True)

    def npm(self, module: Path, corpus: Path, rows: Sequence[Row]) -> Iterator[Figure]:
        """The package in a warm process, against the library's timings in `rows`."""
        timer = Path(__file__).parent.parent / "canonicalize.mjs"
        groups = (("real files", "files", corpus), ("generated", "generated", self.inputs))
        for inputs, set_name, folder in groups:
            ours = {r.input: r.ours for r in rows if (r.operation, r.set) == ("jcs", set_name)}
            lines = output("node", timer, module, *(folder / name for name in ours)).splitlines()
            ratios = {}
            for name, theirs in zip(ours, map(json.loads, lines), strict=True):
                by_line = ["--lines"] if name.endswith(".ndjson") else []
                text = output(self.canon, "jcs", "--round-ints", *by_line, folder / name)
                same = hashlib.sha256(text).hexdigest() == theirs["sha256"]
                require(same, f"canonicalize gives the same text for {name}")
                ratios[name] = theirs["seconds"] / ours[name]
            if ratios:
                yield Figure("RFC 8785 from text", inputs, "npm canonicalize", ratios, 10)
