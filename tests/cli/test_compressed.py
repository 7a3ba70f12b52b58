"""Text in gzip and zstd."""

import subprocess

import pytest
from cli_support import hash_line, json_lines, refusal

VALUES = [{"n": n, "s": "x" * (n % 50)} for n in range(20_000)]


@pytest.fixture(params=["gzip", "zstd"])
def compress(request):
    return lambda content: subprocess.check_output([request.param], input=content)


@pytest.mark.parametrize("name", ["file", "-"])
def test_records_and_documents(canon, files, compress, name):
    def output(*words, given):
        files(file=given)
        return canon(*words, name, input=given).stdout

    text = json_lines(VALUES)
    joined = compress(text[:1001]) + compress(b"") + compress(text[1001:])
    hashes = b"".join(map(hash_line, VALUES))
    assert output("hash", "--lines", given=joined) == hashes
    array = compress(json_lines([VALUES]))
    assert output("hash", "--each", "$[*]", given=array) == hashes
    assert output("hash", "--text", given=array) == hash_line(VALUES)


@pytest.mark.parametrize("size", [256 << 10, (256 << 10) + 1])
def test_text_that_just_fills_a_read(canon, compress, size):
    assert canon("fmt", input=compress(b"1".ljust(size))).stdout == b"1\n"


@pytest.mark.parametrize("words", [["hash", "--lines"], ["fmt"]])
def test_every_cut_is_an_error(canon, compress, words):
    whole = compress(b"12345")
    for size in range(4, len(whole)):
        assert "cut short" in refusal(canon(*words, input=whole[:size], status=2))


def test_damage_is_an_error(canon, compress):
    whole = compress(b"12345")
    for damaged in (whole[:-1] + bytes([whole[-1] ^ 1]), whole + b"more text"):
        assert "damaged" in refusal(canon("fmt", input=damaged, status=2))
        assert b"damaged" in canon("uniq", "--keep-going", input=damaged, status=2).stderr


def test_the_limit_is_on_the_text(canon, compress):
    bomb = compress(b" " * 20_000_000)
    assert "--max-size" in refusal(canon("fmt", "--max-size=1M", input=bomb, status=2))


@pytest.mark.parametrize("words", [["uniq", "-o", "k"], ["fmt", "--write"]])
def test_text_does_not_replace_it(canon, files, tmp_path, compress, words):
    files(k=compress(b"[ 1 ]"))
    assert "not compressed" in refusal(canon(*words, "k", status=2))
    assert (tmp_path / "k").read_bytes() == compress(b"[ 1 ]")


def test_advice_where_bytes_are_expected(canon, compress):
    assert "--text" in refusal(canon("hash", input=compress(b"1"), status=2))
    assert "decompress" in refusal(canon("decode", input=compress(b"\0"), status=2))


def test_the_libraries_are_not_loaded_for_other_files(canon):
    loaded = canon("fmt", input="1", env={"LD_DEBUG": "files"}).stderr
    assert b"libc.so" in loaded and b"libz" not in loaded
