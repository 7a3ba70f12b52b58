"""Times bxm_canon beside orjson, and prints the ratios as Markdown.

Usage: speed.py FILE...

A .json file is one large value. Each line of any other file is a small value, as is each of the
generated records. The garbage collector is on, and freeing the results is part of the time.
"""

import io
import json
import platform
import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import make_dataclass
from hashlib import sha256
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

import bxm_canon as canon
import orjson
from orjson import OPT_SORT_KEYS

ROUNDS = 11
SLICE_SECONDS = 0.01
METHOD = f"""\
Each figure is the other side's time over ours, as the median of {ROUNDS} rounds in which they take
turns, on CPython {platform.python_version()} with orjson {orjson.__version__}. The other side is \
`orjson.dumps` with sorted keys, after
`orjson.loads` where the input is text and before `hashlib.sha256` where the result is a hash;
`decode` is beside `orjson.loads` of the compact text. Small inputs take a call for each record.
Each side has its own copy of the values, and orjson reuses the UTF-8 that it leaves in their
strings."""

# A function, and the arguments to call it with in turn. Each side pays for a lambda, or neither.
Job = tuple[Callable[[Any], object], Sequence[object]]


def record(rng: random.Random, items: int) -> dict[str, Any]:
    def word() -> str:
        return "".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=rng.randint(3, 12)))

    made: dict[str, Any] = {
        "id": rng.getrandbits(40),
        "user": word(),
        "paid": rng.random() < 0.5,
        "total": round(rng.uniform(1, 900), 2),
        "note": rng.choice([None, f"{word()} {word()}"]),
    }
    if items:
        made["items"] = [
            {"sku": word(), "count": rng.randint(1, 9), "price": round(rng.uniform(1, 99), 2),
             "tags": [word(), word()]}
            for _ in range(items)
        ]
    return made


def record_texts(count: int, items: int) -> list[bytes]:
    rng = random.Random(1)
    return [json.dumps(record(rng, items)).encode() for _ in range(count)]


def inputs(paths: list[Path]) -> Iterator[tuple[str, list[bytes]]]:
    for name, items in [("records, 100 B", 0), ("records, 500 B", 5), ("records, 2 KB", 24)]:
        yield name, record_texts(300, items)
    for path in paths:
        text = path.read_bytes()
        yield path.name, [text] if path.suffix == ".json" else text.splitlines()


def seconds(job: Job) -> float:
    function, arguments = job
    start = time.perf_counter()
    passes = 0
    while (elapsed := time.perf_counter() - start) < SLICE_SECONDS or not passes:
        for argument in arguments:
            function(argument)
        passes += 1
    return elapsed / passes


def ratio(ours: Job, theirs: Job) -> float:
    return median(seconds(theirs) / seconds(ours) for _ in range(ROUNDS))


def hash_value(value: object) -> str:
    return canon.hash_value(value)


def their_hash_value(value: object) -> str:
    return sha256(orjson.dumps(value, option=OPT_SORT_KEYS)).hexdigest()


def their_hash_text(text: bytes) -> str:
    return sha256(orjson.dumps(orjson.loads(text), option=OPT_SORT_KEYS)).hexdigest()


def value_ratios(texts: list[bytes]) -> list[float]:
    ours, theirs = ([json.loads(text) for text in texts] for _ in range(2))
    for text, value in zip(texts, ours):
        assert canon.hash_value(value) == canon.hash_text(text)
        assert canon.decode(canon.encode(value)) == orjson.loads(text)
        assert orjson.loads(canon.dumps(value, form="jcs")) == value
    return [
        ratio((hash_value, ours), (their_hash_value, theirs)),
        ratio((lambda value: canon.dumps(value, form="jcs"), ours),
              (lambda value: orjson.dumps(value, option=OPT_SORT_KEYS), theirs)),
    ]


def text_ratios(texts: list[bytes]) -> list[float]:
    compact = [orjson.dumps(orjson.loads(text)) for text in texts]
    return [
        ratio((lambda text: canon.hash_text(text), texts), (their_hash_text, texts)),
        ratio((canon.decode, [canon.from_text(text) for text in texts]), (orjson.loads, compact)),
        ratio((canon.loads, texts), (orjson.loads, texts)),
    ]


def job_ratios() -> Iterator[tuple[str, float]]:
    texts = record_texts(2000, 5)

    def as_dataclasses(slots: bool) -> list[object]:
        values = [json.loads(text) for text in texts]
        order = make_dataclass("Order", list(map(sys.intern, values[0])), slots=slots)
        item = make_dataclass("Item", list(map(sys.intern, values[0]["items"][0])), slots=slots)
        made = [order(**each | {"items": [item(**one) for one in each["items"]]})
                for each in values]
        assert list(map(hash_value, made)) == list(map(hash_value, values))
        return made

    for slots in False, True:
        yield f"`hash_value` of dataclasses{' with slots' * slots}, unsorted by orjson", ratio(
            (hash_value, as_dataclasses(slots)), (their_hash_value, as_dataclasses(slots)))

    def their_hash_without(value: dict[str, object]) -> str:
        rest = value.copy()
        del rest["note"]
        return sha256(orjson.dumps(rest, option=OPT_SORT_KEYS)).hexdigest()

    values = [json.loads(text) for text in texts]
    yield "`hash_value` without a key", ratio(
        (lambda value: canon.hash_value(value, without="$.note"), values),
        (their_hash_without, values))

    block = [b"\n".join(texts)]
    assert canon.hash_lines(block[0]) == list(map(hash_value, values))
    line_by_line: Job = (lambda text: [their_hash_text(line) for line in io.BytesIO(text)], block)
    yield "`hash_lines`", ratio((canon.hash_lines, block), line_by_line)
    yield "`records`", ratio(
        (lambda text: [each.hash for each in canon.records(io.BytesIO(text))], block), line_by_line)

    array = [b"[%s]" % b",".join(texts * 10)]
    assert canon.hash_text(array[0], threads=2) == hash_value(values * 10)
    yield "`hash_text` of 10 MB with `threads=2`, beside one thread of ours", ratio(
        (lambda text: canon.hash_text(text, threads=2), array), (canon.hash_text, array))


def print_head(*names: str) -> None:
    print("|", " | ".join(names), "|\n|---" + "|--:" * (len(names) - 1) + "|")


def print_row(name: str, row: list[float]) -> None:
    print("|", " | ".join([name, *(f"{each:.2f}" for each in row)]), "|", flush=True)


def main(paths: list[Path]) -> None:
    print(METHOD, end="\n\n")
    print_head("Input", "`hash_value`", "`dumps`, RFC 8785", "`hash_text`", "`decode`", "`loads`")
    groups: dict[str, list[list[float]]] = {}
    for name, texts in inputs(paths):
        row = value_ratios(texts) + text_ratios(texts)
        print_row(name, row)
        groups.setdefault("large" if len(texts) == 1 else "small", []).append(row)
    for group, rows in groups.items():
        print_row(f"**geometric mean, {group}**", [geometric_mean(each) for each in zip(*rows)])
    print()
    print_head("On records of 500 B", "Ratio")
    for name, figure in job_ratios():
        print_row(name, [figure])


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main([Path(file) for file in sys.argv[1:]])
