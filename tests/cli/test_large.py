"""Inputs and results that must not be held whole."""

import hashlib
import os
import resource

import pytest
from cli_support import encoded, hash_line, normal, refusal, varint

ITEM = {"b": "x" * 980, "a": [1]}
COUNT = 120_000

pytestmark = pytest.mark.usefixtures("no_sanitizer")


@pytest.fixture(scope="module")
def array():
    return b"[" + b",\n".join([normal(ITEM).encode()] * COUNT) + b"]"


def test_the_hash_of_one_large_array(measured, files, array):
    files(array=array)
    expected = hashlib.sha256(b"\x07" + varint(COUNT) + encoded(ITEM) * COUNT).hexdigest()
    _, line, memory = measured("hash", "--text", "-j2", "array")
    assert line.decode() == expected + "\n" and memory < 100e6


def test_a_fault_in_one_large_array(canon, files, tmp_path, array):
    files(array=array[:-1] + b",\n ]")
    message = refusal(canon("hash", "--text", "array", status=2))
    assert message.startswith(f"array:{COUNT + 1}:2: ") and "trailing comma" in message
    assert "--max-size" in refusal(canon("hash", "--text", "--max-size=20M", "array", status=2))
    os.truncate(tmp_path / "array", 3 << 30)
    assert refusal(canon("hash", "--text", "array", status=2)).startswith(f"array:{COUNT + 1}:2: ")


@pytest.mark.parametrize("words", [["fmt"], ["fmt", "--lines"], ["get", "--text", "$"]])
def test_pretty_text_is_streamed(measured, files, words):
    depth, count = 512, 100_000
    files(deep="[" * depth + ",".join("1" * count) + "]" * depth)
    size, _, memory = measured(*words, "--pretty", "deep")
    brackets = 2 * sum(2 * level + 2 for level in range(depth))
    assert size == brackets + count * (2 * depth + 3) - 1 and memory < 40e6


def test_many_threads_in_little_address_space(canon, files):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (200_000 << 10,) * 2)

    files(log=(normal(ITEM) + "\n") * 20_000)
    done = canon("hash", "--lines", "-j8", "log", preexec_fn=limit)
    assert done.stdout == hash_line(ITEM) * 20_000
