"""JSON Lines: a block at a time, and the records of a file."""

import gzip
import hashlib
import io
import json
import os
import tracemalloc

import bxm_canon as canon
import pytest
from helpers import refusal


def sha256(spelled):
    return hashlib.sha256(bytes.fromhex(spelled)).hexdigest()


class Trickle(io.BytesIO):
    def read1(self, size):
        return self.read(1)


@pytest.mark.parametrize("text, lines", [
    ('1\n"\u2028"\n[]\n', [1, 2, 3]),
    ('\ufeff1\r\n\r\n \t\n\ufeff"\u2028"\r\n[]', [1, 4, 5]),
], ids=["clean", "from Windows"])
def test_a_file_as_people_save_it(text, lines):
    hashes = [sha256("0302"), sha256("0603e280a8"), sha256("0700")]
    assert canon.hash_lines(text) == canon.hash_lines(text.encode()) == hashes
    for stream in io.BytesIO, Trickle:
        found = list(canon.records(stream(text.encode())))
        assert found == list(zip(lines, [b"1", '"\u2028"'.encode(), b"[]"], hashes))
        assert [record.value for record in found] == [1, "\u2028", []]


@pytest.mark.parametrize("text", [b"", b"\n \n", b"\xef\xbb\xbf"])
def test_no_records(text):
    assert canon.hash_lines(text) == list(canon.records(io.BytesIO(text))) == []


def test_records_of_every_size_by_name_and_from_a_stream(tmp_path):
    values = [{"text": "é" * size, "at": size} for size in [*range(700), 300_000, 1]]
    text = "".join(json.dumps(value) + "\n" for value in values).encode()
    hashes = [hashlib.sha256(canon.encode({"text": each["text"]})).hexdigest() for each in values]
    assert canon.hash_lines(text, without="$.at") == hashes
    path = tmp_path / os.fsdecode(b"a \xff.jsonl")
    path.write_bytes(text)
    for file in path, str(path), bytes(path), gzip.open(io.BytesIO(gzip.compress(text, 1))):
        found = list(canon.records(file, without=iter(["$.at"])))
        assert [(each.line, each.value, each.hash) for each in found] == list(
            zip(range(1, 999), values, hashes))


def test_a_bad_record_has_its_place_in_the_block():
    error = refusal(canon.hash_lines, '1\n\n["é",x]\n2\n')
    assert (error.offset, error.line, error.column, error.path) == (9, 3, 6, "$[1]")
    assert str(error).startswith("text at byte 9: ") and "line 3, column 6" in str(error)
    assert "carriage return" in str(refusal(canon.hash_lines, "1\r2\r"))


@pytest.mark.parametrize("good", [0, 1, 50_000])
def test_a_bad_record_comes_after_the_good_ones_with_its_place_in_the_file(good):
    found = []
    error = refusal(found.extend, canon.records(io.BytesIO(b"[10]\n" * good + b"[1,x]\n2\n")))
    assert (len(found), error.line, error.column, error.offset) == (good, good + 1, 4, 5 * good + 3)


@pytest.mark.parametrize("content, words", [
    ("1\n2\n".encode("utf-16"), "UTF-16"),
    ('"é"\n'.encode("cp1252"), "UTF-8"),
    (gzip.compress(b"1\n", mtime=0), "gzip.open"),
])
def test_a_file_that_is_not_utf_8_text(content, words):
    assert words in str(refusal(list, canon.records(io.BytesIO(content))))


def test_bad_arguments_are_refused_at_once():
    with pytest.raises(TypeError, match="binary mode"):
        canon.records(io.StringIO("1"))
    assert refusal(canon.records, io.BytesIO(), without="a").code == "bad-path"


def test_a_record_from_a_pipe_comes_as_soon_as_it_is_complete():
    reading, writing = os.pipe()
    os.set_blocking(reading, False)  # so that reading too far cannot hang the test
    with open(reading, "rb") as source, open(writing, "wb", buffering=0) as sink:
        found = canon.records(source)
        sink.write(b"1\n[2")
        assert next(found).value == 1
        sink.write(b"]\n")
        assert next(found).value == [2]


def test_a_long_file_is_not_held_in_memory():
    stream = io.BytesIO(b'"%s"\n' % (b"x" * 1000) * 20_000)
    tracemalloc.start()
    try:
        assert sum(1 for _ in canon.records(stream)) == 20_000
        assert tracemalloc.get_traced_memory()[1] < 2 << 20
    finally:
        tracemalloc.stop()
