"""Times bxm_canon beside orjson, cbor2 and the C call, and prints ratios as a Markdown table.

Usage: speed.py LIBCANON.SO FILE...

A .json file is one large value. Each line of any other file is a small value, as is each of the
generated records. A ratio is the other's time over ours, as the median of rounds in which they take
turns. The garbage collector is on, and freeing the results is part of the time.
"""

import ctypes
import json
import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

import bxm_canon
import cbor2
import orjson

ROUNDS = 21
SLICE_SECONDS = 0.01
COLUMNS = ["`hash_value`: orjson", "`hash_value`: cbor2", "`decode`: orjson", "`hash_text`: C"]

Job = tuple[Callable[[Any], object], Sequence[object]]


def record(rng: random.Random, items: int) -> dict[str, object]:
    def word() -> str:
        return "".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=rng.randint(3, 12)))

    made: dict[str, object] = {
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


def inputs(paths: list[Path]) -> Iterator[tuple[str, list[bytes]]]:
    rng = random.Random(1)
    for name, items in [("records, 100 B", 0), ("records, 500 B", 5), ("records, 2 KB", 24)]:
        yield name, [json.dumps(record(rng, items)).encode() for _ in range(300)]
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


def ratios(ours: Job, *others: Job) -> list[float]:
    rounds = [[seconds(job) for job in (ours, *others)] for _ in range(ROUNDS)]
    return [median(each[side] / each[0] for each in rounds) for side in range(1, 1 + len(others))]


def c_hash_text(path: str) -> Callable[[bytes], str]:
    """canon_hash_text of the shared library, with a warm context."""
    library = ctypes.CDLL(path)
    library.canon_context_new.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.canon_context_new())
    digest = ctypes.create_string_buffer(32)

    def call(text: bytes) -> str:
        status = library.canon_hash_text(context, text, ctypes.c_size_t(len(text)), 0, digest, None)
        assert status == 0
        return digest.raw.hex()

    return call


def measure(texts: list[bytes], c_call: Callable[[bytes], str]) -> list[float]:
    values = [json.loads(text) for text in texts]
    documents = [bxm_canon.encode(value) for value in values]
    compact = [orjson.dumps(value) for value in values]
    for text, value, document, dumped in zip(texts, values, documents, compact):
        assert bxm_canon.decode(document) == orjson.loads(dumped) == value
        assert bxm_canon.hash_value(value) == bxm_canon.hash_text(text) == c_call(text)

    # Every side pays for one Python function call.
    sort_keys = orjson.OPT_SORT_KEYS
    row = ratios(
        (lambda value: bxm_canon.hash_value(value), values),
        (lambda value: sha256(orjson.dumps(value, option=sort_keys)).hexdigest(), values),
        (lambda value: sha256(cbor2.dumps(value, canonical=True)).hexdigest(), values),
    )
    del values  # so that the collector has no other large value to look through
    row += ratios((bxm_canon.decode, documents), (orjson.loads, compact))
    # On a small value, the time of the C call would be that of ctypes.
    if len(texts) == 1:
        row += ratios((bxm_canon.hash_text, texts), (c_call, texts))
    return row


def print_row(name: str, row: list[float]) -> None:
    cells = [f"{ratio:.2f}" for ratio in row] + [""] * (len(COLUMNS) - len(row))
    print("|", " | ".join([name, *cells]), "|", flush=True)


def main(library: str, *files: str) -> None:
    c_call = c_hash_text(library)
    print("| Input |", " | ".join(COLUMNS), "|\n|---" + "|--:" * len(COLUMNS) + "|")
    groups: dict[str, list[list[float]]] = {}
    for name, texts in inputs([Path(file) for file in files]):
        row = measure(texts, c_call)
        print_row(name, row)
        groups.setdefault("large" if len(texts) == 1 else "small", []).append(row)
    for group, rows in groups.items():
        print_row(f"**geometric mean, {group}**", [geometric_mean(each) for each in zip(*rows)])


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
