"""Finds the records of JSON Lines files that repeat an earlier record, on a Dask cluster.

Prints "FILE:LINE repeats FILE:LINE" for each, in the order of the input. Records are the same if
their values are, however they are spelled. Workers need bxm_canon, and the files at the same paths.
"""

import argparse
import os
import sys
from collections import defaultdict
from collections.abc import Iterator

import bxm_canon
import dask.bag
from distributed import Client, LocalCluster

Place = tuple[int, int]  # a file's position among the arguments, and a line's number
# The hashes that start alike. Dask routes by hash(), which for a str differs between workers.
Bucket = tuple[int, list[tuple[str, Place]]]
Block = tuple[int, str, int, int]  # a file's position and path, and a range of its bytes


def read(block: Block) -> bytes:
    """The lines that start in the block."""
    _, path, start, end = block
    with open(path, "rb") as stream:
        if start:
            stream.seek(start - 1)
            stream.readline(end - start + 1)
        text = stream.read(max(0, end - stream.tell()))
        return text if text.endswith(b"\n") or not text else text + stream.readline()


def hash_block(block: Block, first_line: int) -> list[Bucket]:
    file, path, _, _ = block
    text = read(block)
    lines = text.split(b"\n")
    try:
        hashes = bxm_canon.hash_lines(text)
    except bxm_canon.CanonError as error:
        place = f"{path}:{first_line + error.line - 1}:{error.column}"
        raise ValueError(f"{place}: {error.cause}") from None
    numbers = [
        number for number, line in enumerate(lines, first_line)
        if line.removeprefix(b"\xef\xbb\xbf").strip(b" \t\r")
    ]
    buckets = defaultdict(list)
    for digest, number in zip(hashes, numbers, strict=True):
        buckets[int(digest[:3], 16)].append((digest, (file, number)))
    return list(buckets.items())


def repeats_in(group: tuple[int, list[Bucket]]) -> Iterator[tuple[Place, Place]]:
    firsts: dict[str, Place] = {}
    for digest, place in sorted(entry for _, entries in group[1] for entry in entries):
        if (first := firsts.setdefault(digest, place)) != place:
            yield place, first


def find_repeats(paths: list[str], block_size: int) -> list[tuple[Place, Place]]:
    """Each repeat with its original. Only hashes and places travel, never the records."""
    blocks = [
        (file, os.path.abspath(path), start, start + block_size)
        for file, path in enumerate(paths)
        for start in range(0, max(os.path.getsize(path), 1), block_size)
    ]
    bag = dask.bag.from_sequence(blocks, partition_size=1)
    line_counts = bag.map(lambda block: read(block).count(b"\n")).compute()
    jobs, line = [], 1
    for block, count in zip(blocks, line_counts):
        _, _, start, _ = block
        line = line if start else 1
        jobs.append((block, line))
        line += count
    buckets = dask.bag.from_sequence(jobs, partition_size=1).starmap(hash_block).flatten()
    groups = buckets.groupby(lambda bucket: bucket[0], shuffle="tasks")
    return sorted(groups.map(lambda group: list(repeats_in(group))).flatten().compute())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="by default, a local cluster")
    parser.add_argument("--block-size", type=int, default=32 << 20, metavar="BYTES")
    arguments = parser.parse_args()
    if arguments.block_size < 1:
        parser.error("the block size must be positive")
    files = arguments.files
    for path in files:
        if not os.path.isfile(path):
            parser.error(f"{path} is not a regular file")
    cluster = arguments.scheduler or LocalCluster(host="127.0.0.1", dashboard_address=None)
    with Client(cluster):
        try:
            repeats = find_repeats(files, arguments.block_size)
        except (OSError, ValueError) as error:
            sys.exit(str(error))
    for (file, line), (first_file, first_line) in repeats:
        print(f"{files[file]}:{line} repeats {files[first_file]}:{first_line}")


if __name__ == "__main__":
    main()
