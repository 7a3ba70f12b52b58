"""The options of uniq."""

import random
import subprocess

import pytest
from cli_support import json_lines

EVENTS = '{"id":1,"t":1}\n{"id":2,"t":2}\n{"t":3, "id":1}\n'


@pytest.mark.parametrize("words", [["--without", "$.t"], ["--key", "$.id"]])
def test_what_makes_records_the_same(canon, words):
    assert canon("uniq", input=EVENTS).stdout.decode() == EVENTS
    assert canon("uniq", *words, input=EVENTS).stdout.decode() == EVENTS[:30]


def test_the_parts_of_a_key_do_not_run_together(canon):
    text = b'{"a":[1,2],"b":[3]}\n{"a":[1],"b":[2,3]}\n'
    assert canon("uniq", "--key", "$.a[*]", "--key", "$.b[*]", input=text).stdout == text


def test_several_files_onto_one_of_them(canon, files, tmp_path):
    files(a="1\n2", b="2\n3\n")
    canon("uniq", "a", "-", "b", "-o", "b", input="4\n1\n")
    assert (tmp_path / "b").read_text() == "1\n2\n4\n3\n"


@pytest.mark.parametrize("words", ["-c", "-d", "-u", "-cd", "-du"])
def test_counts_are_those_of_uniq_1(canon, words):
    chance = random.Random(10)
    values = [str(chance.randrange(9000)) * 250 for _ in range(12_000)]  # past the spool's memory
    first = {}
    grouped = sorted(values, key=lambda value: first.setdefault(value, len(first)))
    expected = subprocess.check_output(["uniq", words], input=json_lines(grouped))
    assert canon("uniq", words, input=json_lines(values)).stdout == expected


@pytest.mark.parametrize("words, expected", [
    ([], b"1\noops\n2\noops\n"),
    (["-c"], b"      2 1\noops\n      1 2\noops\n"),
    (["-d"], b"1\noops\noops\n"),
])
def test_bad_lines_are_passed_through(canon, files, tmp_path, words, expected):
    files(k="1\noops\n1\n2\noops")
    done = canon("uniq", "--keep-going", *words, "k", "-o", "k", status=2)
    assert (tmp_path / "k").read_bytes() == expected
    assert [line.split()[1] for line in done.stderr.splitlines()] == [b"k:2:1:", b"k:5:1:"]


def test_a_record_with_no_key_is_not_dropped(canon):
    done = canon("uniq", "--key", "$.id", "--keep-going", input="{}\n{}\n", status=2)
    assert done.stdout == b"{}\n{}\n" and done.stderr.count(b"missing key") == 2


@pytest.mark.parametrize("text, advised", [
    (b"[1,1]\n", True), (json_lines([{"rows": [1] * 999}]), True), (b"[1]\n[2]\n", False),
    (b'{"a":[1]}\n', False)], ids=["array", "export", "records", "small record"])
def test_one_large_array(canon, text, advised):
    done = canon("uniq", input=text)
    assert done.stdout == text and (b"one record" in done.stderr) == advised
    assert (b"--each" in done.stderr) == advised
