"""examples/dask_duplicates.py, on a cluster of two worker processes."""

import json
import random
import re
import subprocess
import sys

import pytest
from distributed import LocalCluster


@pytest.fixture(scope="module")
def example(source, tmp_path_factory):
    with LocalCluster(
        n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address=None,
        local_directory=str(tmp_path_factory.mktemp("workers")),
    ) as cluster:
        script = [sys.executable, source / "examples/dask_duplicates.py"]
        yield lambda folder, *arguments: subprocess.run(
            [*script, "--scheduler", cluster.scheduler_address, *arguments],
            cwd=folder, capture_output=True, text=True, timeout=120,
        )


def spelling(rng):
    number = rng.randrange(300)
    entries = [("id", rng.choice([number, float(number)])), ("name", "é" * (number % 7))]
    if number < 5:
        entries.append(("longer than a block", "x" * 9000))
    rng.shuffle(entries)
    return json.dumps(dict(entries), ensure_ascii=rng.random() < 0.5).encode()


def test_the_repeats_are_the_lines_that_uniq_drops(example, canon, tmp_path):
    rng = random.Random(1)
    files = {
        name: [spelling(rng) if rng.random() < 0.95 else b" " for _ in range(count)]
        for name, count in {"a.jsonl": 400, "empty": 0, "b [1].jsonl": 300, "c": 1}.items()
    }
    for name, lines in files.items():
        from_windows = b"\xef\xbb\xbf" + b"\r\n".join(lines) + b"\r\n"
        (tmp_path / name).write_bytes(from_windows if name.startswith("b") else b"\n".join(lines))
    records = {
        f"{name}:{number}": line
        for name, lines in files.items() for number, line in enumerate(lines, 1) if line.strip()
    }

    done = example(tmp_path, "--block-size", "4096", *files)
    assert done.returncode == 0, done.stderr
    repeats = dict(line.split(" repeats ") for line in done.stdout.splitlines())
    kept = [line for place, line in records.items() if place not in repeats]
    assert kept == canon("uniq", input=b"\n".join(records.values())).stdout.splitlines()
    assert len(repeats) > 100 and list(repeats) == [place for place in records if place in repeats]
    for place, first in repeats.items():
        assert first not in repeats and json.loads(records[place]) == json.loads(records[first])


def test_a_bad_record_is_named_by_file_and_line(example, tmp_path):
    (tmp_path / "bad.jsonl").write_text("[1]\n" * 50 + "[1,]\n")
    done = example(tmp_path, "--block-size", "64", "bad.jsonl")
    assert (done.returncode, done.stdout) == (1, "")
    assert re.search(r"bad\.jsonl:51:\d: trailing comma", done.stderr)
