"""The table of bxm-canon as a whole process."""

import itertools
import json
import math
import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from figure import table, times

MB = 1_000_000
Command = Sequence[str | Path]
Cells = list[str]


def require(holds: bool, what: str) -> None:
    if not holds:
        raise ValueError(f"it is not true that {what}")


def output(*command: str | Path, stdin: bytes = b"") -> bytes:
    return subprocess.check_output(command, input=stdin)


def race(rounds: int, *commands: Command) -> list[float]:
    """Each command's least time. They take turns, and their output is dropped."""
    os.sync()  # or writing the inputs back would take a core
    seconds = [math.inf] * len(commands)
    for _, (index, command) in itertools.product(range(rounds), enumerate(commands)):
        start = time.perf_counter()
        subprocess.check_call(command, stdout=subprocess.DEVNULL)
        seconds[index] = min(seconds[index], time.perf_counter() - start)
    return seconds


def peak_megabytes(command: Command) -> float:
    """By GNU time, since a child of this process would start from this one's peak."""
    done = subprocess.run(["time", "--format=%M", *command], stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, check=True)
    return int(done.stderr.split()[-1]) * 1024 / MB


@dataclass(frozen=True)
class Commands:
    programs: Path  # the build's bin folder
    scratch: Path  # starts with the generated inputs in it

    def canon(self, words: str, *files: Path) -> Command:
        return [self.programs / "bxm-canon", *words.split(), *files]

    def write_lines(self, size: int) -> Path:
        """The generated records in turn, each numbered so that no two are equal."""
        files = sorted(self.scratch.glob("records-*.ndjson"))
        records = [line for file in files for line in file.read_bytes().splitlines()]
        path = self.scratch / f"{size}.ndjson"
        with path.open("wb") as out:
            for number, record in enumerate(itertools.cycle(records)):
                size -= out.write(b'{"n":%d,%b\n' % (number, record[1:]))
                if size <= 0:
                    break
        return path

    def write_array(self, size: int) -> Path:
        """The table of events over and over."""
        rows = (self.scratch / "tables-events.json").read_bytes()[1:-1]
        path = self.scratch / f"{size}.json"
        with path.open("wb") as out:
            out.writelines([b"[", rows, *[b"," + rows] * (size // len(rows)), b"]"])
        return path

    def lines(self) -> Iterator[Cells]:
        small, large = self.write_lines(20 * MB), self.write_lines(200 * MB)
        jq: Command = ["jq", "-cS", ".", small]
        # jq prints 1.0 as 1, and so does RFC 8785.
        jcs = self.canon("jcs --lines")
        require(output(*jcs, stdin=output(*jq)) == output(*jcs, small), "jq keeps every value")
        require(output(*self.canon("uniq", small)) == small.read_bytes(), "uniq keeps every line")
        names = ["hash --lines", "uniq"]
        theirs, *ours = race(3, jq, *(self.canon(f"{name} -j1", small) for name in names))
        for name, seconds in zip(names, ours):
            yield [f"`{name} -j1`", "20 MB of records",
                   f"{times(theirs / seconds)} the speed of `jq -cS`"]
            yield [f"`{name} -j2`", "200 MB of records", self.second_thread(name, large)]

    def second_thread(self, words: str, file: Path) -> str:
        one, two = (self.canon(f"{words} -j{threads}", file) for threads in (1, 2))
        require(output(*one) == output(*two), f"{words} gives the same on two threads")
        alone, shared = race(3, one, two)
        return (f"{file.stat().st_size / shared / MB:,.0f} MB/s, {times(alone / shared)} the speed "
                f"of `-j1`, in {peak_megabytes(two):,.0f} MB")

    def large(self) -> Iterator[Cells]:
        for label, size in ("100 MB", 100 * MB), ("1 GB", 1000 * MB):
            yield ["`hash --text -j2`", f"An array of {label}",
                   self.second_thread("hash --text", self.write_array(size))]

    def startup(self) -> Iterator[Cells]:
        tiny, results = self.scratch / "tiny.json", self.scratch / "hyperfine.json"
        tiny.write_text('{"b":1,"a":2}\n')
        empty = [[self.programs / f"canon-bench-empty{kind}"] for kind in ("", "-static")]
        commands = [shlex.join(map(str, one)) for one in [self.canon("hash --text", tiny), *empty]]
        hyperfine = ["hyperfine", "--shell=none", "--warmup=20", "--runs=200", "--export-json"]
        # Its warnings of outliers do not bear on a median.
        subprocess.run([*hyperfine, str(results), *commands * 3], check=True, capture_output=True)
        medians = [result["median"] for result in json.loads(results.read_text())["results"]]
        ours, usual, static = (min(medians[index::3]) for index in range(3))
        yield ["`hash --text`", "14 bytes",
               f"{ours * 1000:.1f} ms, {times(ours / usual)} the time of an empty C++ program, or "
               f"{times(ours / static)} if that has libstdc++ linked in"]


def figures(programs: Path) -> str:
    with tempfile.TemporaryDirectory(dir=programs.parent) as scratch:
        output(programs / "canon-bench", "--inputs=records-,tables-events", "--save", scratch)
        commands = Commands(programs, Path(scratch))
        rows = [*commands.lines(), *commands.large(), *commands.startup()]
    return f"{table(['Command', 'Input', 'Result'], rows)}\n{output('jq', '--version').decode()}"
