"""Times bxm_canon beside orjson, and prints the ratios as Markdown.

Each file is one large input, and the records in it are small ones. The garbage collector is on, and
freeing the results is part of the time.
"""

import argparse
import io
import json
import keyword
import platform
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, make_dataclass
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any, NamedTuple

import bxm_canon as canon
from orjson import OPT_SORT_KEYS as SORTED
from orjson import __version__ as orjson_version
from orjson import dumps, loads

ROUNDS = 5
SLICE_SECONDS = 0.003
MOST_RECORDS = 500
METHOD = f"""\
Ratios beside orjson {orjson_version} on CPython {platform.python_version()}: geometric means of \
medians of {ROUNDS} alternating rounds.
The other side is `orjson.loads` for text, `orjson.dumps` with sorted keys, and `hashlib.sha256`, as
the job needs. It does not sort a dataclass's fields, and reuses the UTF-8 that it leaves in
strings. Records are the items inside each file, and take a call each but in `hash_lines` and
`records`."""

# A function, and the arguments to call it with in turn. Each side pays for a lambda.
Job = tuple[Callable[[Any], object], Sequence[object]]


@dataclass
class Input:
    name: str
    texts: list[bytes]
    is_large: bool

    @cached_property
    def values(self) -> list[Any]:
        values = [json.loads(text) for text in self.texts]
        assert list(map(canon.hash_value, values)) == list(map(canon.hash_text, self.texts))
        assert list(map(canon.decode, self.data)) == values
        return values

    @cached_property
    def their_values(self) -> list[Any]:
        return [json.loads(text) for text in self.texts]

    @cached_property
    def data(self) -> list[bytes]:
        return [canon.from_text(text) for text in self.texts]

    @cached_property
    def compact(self) -> list[bytes]:
        return [dumps(value, option=SORTED) for value in self.their_values]


def inputs_in(path: Path) -> Iterator[Input]:
    def longest_run(value: Any, levels: int) -> list[Any]:
        items = list(value.values()) if isinstance(value, dict) else value
        if not (isinstance(items, list) and levels):
            return []
        maps = [item for item in items if isinstance(item, dict) and item]
        return max([maps, *(longest_run(item, levels - 1) for item in items)], key=len)

    text = path.read_bytes()
    yield Input(path.name, [text], True)
    records = longest_run(loads(text), 4)
    texts = [dumps(each) for each in records[::len(records) // MOST_RECORDS + 1]]
    if len(small := [each for each in texts if len(each) < 4096]) >= 25:
        yield Input(f"records of {path.name}", small, False)


@cache
def dataclass_with(names: tuple[str, ...]) -> type:
    return make_dataclass("Row", names)


def as_dataclasses(value: Any) -> object:
    if isinstance(value, list):
        return list(map(as_dataclasses, value))
    if not isinstance(value, dict):
        return value
    items = {name: as_dataclasses(item) for name, item in value.items()}
    if all(name.isidentifier() and not keyword.iskeyword(name) and name[0] != "_"
           for name in items):
        return dataclass_with(tuple(items))(**items)
    return items


def their_hash_without(value: dict[str, object]) -> str:
    rest = value.copy()
    del rest["signature"]
    return sha256(dumps(rest, option=SORTED)).hexdigest()


def their_hash_lines(text: bytes) -> list[str]:
    return [sha256(dumps(loads(line), option=SORTED)).hexdigest() for line in io.BytesIO(text)]


def headline_jobs(given: Input) -> Iterator[tuple[str, Job, Job]]:
    texts, ours, theirs = given.texts, given.values, given.their_values
    hashes = (lambda v: canon.hash_value(v), lambda v: sha256(dumps(v, option=SORTED)).hexdigest())
    their_dumps: Job = (lambda v: dumps(v, option=SORTED), theirs)
    their_fmt: Job = (lambda t: dumps(loads(t), option=SORTED), texts)
    yield "`hash_value`", (hashes[0], ours), (hashes[1], theirs)
    yield "`encode`", (lambda v: canon.encode(v), ours), their_dumps
    yield "`dumps`, RFC 8785", (lambda v: canon.dumps(v, form="jcs"), ours), their_dumps
    yield "`hash_text`", (lambda t: canon.hash_text(t), texts), (
        lambda t: sha256(dumps(loads(t), option=SORTED)).hexdigest(), texts)
    yield "`jcs`", (lambda t: canon.jcs(t), texts), their_fmt
    yield "`loads`", (canon.loads, texts), (loads, texts)
    yield "`decode`, beside loading compact text", (canon.decode, given.data), (
        loads, given.compact)
    if given.is_large:
        return
    yield "`hash_value` of dataclasses", (hashes[0], list(map(as_dataclasses, ours))), (
        hashes[1], list(map(as_dataclasses, theirs)))
    signature = {"signature": "x" * 86}
    yield "`hash_value` without a key", (
        lambda v: canon.hash_value(v, without="$.signature"), [v | signature for v in ours]), (
        their_hash_without, [v | signature for v in theirs])
    block = [b"\n".join(texts)]
    assert canon.hash_lines(block[0]) == list(map(canon.hash_value, ours))
    yield "`hash_lines`", (canon.hash_lines, block), (their_hash_lines, block)
    yield "`records`", (lambda t: [each.hash for each in canon.records(io.BytesIO(t))], block), (
        their_hash_lines, block)


def other_jobs(given: Input) -> Iterator[tuple[str, Job, Job]]:
    """Functions that orjson has no like of, beside what its user would write."""
    texts, data, compact = given.texts, given.data, given.compact
    their_fmt: Job = (lambda t: dumps(loads(t), option=SORTED), compact)
    yield "`from_text`", (lambda t: canon.from_text(t), compact), their_fmt
    yield "`to_text`", (lambda d: canon.to_text(d), data), their_fmt
    yield "`fmt`", (lambda t: canon.fmt(t), compact), their_fmt
    their_check: Job = (lambda t: dumps(loads(t), option=SORTED) == t, compact)
    yield "`is_in_form`", (lambda t: canon.is_in_form(t, form="jcs"), compact), their_check
    yield "`check`", (lambda d: canon.check(d), data), their_check
    their_hash: Job = (lambda t: sha256(t).hexdigest(), compact)
    yield "`hash`, beside SHA-256 alone", (lambda d: canon.hash(d), data), their_hash
    yield "`fingerprint`, likewise", (lambda d: canon.fingerprint(d), data), their_hash
    yield "`select`", (lambda d: canon.select(d, "$.name"), data), (
        lambda t: "name" in loads(t), compact)
    yield "`diff_text`, beside `==`", (lambda t: canon.diff_text(t, t), texts), (
        lambda t: loads(t) == loads(t), texts)
    yield "`diff_value`, likewise", (lambda v: canon.diff_value(v, v), given.values), (
        lambda v: dumps(v, option=SORTED) == dumps(v, option=SORTED), given.their_values)
    yield "`hash_text` on two threads, beside one", (
        lambda t: canon.hash_text(t, threads=2), texts), (lambda t: canon.hash_text(t), texts)


def seconds(job: Job) -> float:
    function, arguments = job
    start = time.perf_counter()
    passes = 0
    while (elapsed := time.perf_counter() - start) < SLICE_SECONDS or not passes:
        for argument in arguments:
            function(argument)
        passes += 1
    return elapsed / passes


class Figure(NamedTuple):
    ratio: float
    input: str
    is_large: bool


def row_of(name: str, figures: list[Figure]) -> str:
    groups = ([each.ratio for each in figures if each.is_large == large] for large in (False, True))
    means = [f"{geometric_mean(ratios):.2f}" if ratios else "" for ratios in groups]
    worst = min(figures)
    return f"| {name} | {means[0]} | {means[1]} | {worst.ratio:.2f}, {worst.input} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="JSON files")
    parser.add_argument("--others", action="store_true", help="time the remaining functions")
    parser.add_argument("--only", default="", help="only the rows whose names have this in them")
    parser.add_argument("--each", action="store_true", help="also print each input's ratio")
    arguments = parser.parse_args()

    figures: dict[str, list[Figure]] = defaultdict(list)
    for given in (each for path in arguments.files for each in inputs_in(path)):
        for name, ours, theirs in (other_jobs if arguments.others else headline_jobs)(given):
            if arguments.only not in name:
                continue
            ratio = median(seconds(theirs) / seconds(ours) for _ in range(ROUNDS))
            figures[name].append(Figure(ratio, given.name, given.is_large))
            if arguments.each:
                print(f"{ratio:5.2f} {name}: {given.name}")
    print("| Function | Records | Files | Worst |\n|---|--:|--:|---|")
    print(*(row_of(*each) for each in figures.items()), "", METHOD, sep="\n")


if __name__ == "__main__":
    main()
