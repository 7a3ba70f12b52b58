"""What each command prints for one document."""

import subprocess

import pytest
from cli_support import encoded, hash_line, refusal


def test_encode(canon):
    assert canon("encode", input='{"b":1,"a":2}').stdout.hex() == "08020161030401620302"


@pytest.mark.parametrize("command, given", [
    ("decode", encoded({"b": b"\0", "a": [1, {}]})),
    ("fmt", '{"b": h"00", "a": [1, { }]}'),
])
def test_normal_and_pretty_text(canon, command, given):
    assert canon(command, input=given).stdout == b'{"a":[1,{}],"b":h"00"}\n'
    pretty = b'{\n  "a": [\n    1,\n    {}\n  ],\n  "b": h"00"\n}\n'
    assert canon(command, "--pretty", input=given).stdout == pretty


def test_hash_checks_bytes(canon):
    assert canon("hash", input=encoded([1])).stdout == hash_line([1])
    message = refusal(canon("hash", input=b"\x03\x80\x00", status=2))
    assert message.startswith("<stdin>: overlong-varint at byte 1: ")


def test_hash_of_several_files_is_that_of_sha256sum(canon, tmp_path):
    names = ["plain", "two words", "back\\slash", "line\nfeed"]
    for name in names:
        (tmp_path / name).write_bytes(encoded(name))
    expected = subprocess.check_output(["sha256sum", *names], cwd=tmp_path)
    assert canon("hash", *names).stdout == expected


def test_hash_goes_on_after_a_bad_file(canon, tmp_path):
    (tmp_path / "bad").write_text("[")
    (tmp_path / "good").write_text("1")
    done = canon("hash", "--text", "bad", "absent", "good", status=2)
    assert done.stdout == hash_line(1).rstrip() + b"  good\n"
    first, second = done.stderr.splitlines()
    assert first.startswith(b"bxm-canon: bad:1:2: ")
    assert second == b"bxm-canon: absent: No such file or directory"


def test_hash_without(canon):
    text = '{"sig":1,"a b":[1,2,3],"item":{"sig":2}}'
    paths = ["--without", "$.sig", "--without", '$["a b"][1]', "--without", "$.absent"]
    expected = hash_line({"a b": [1, 3], "item": {"sig": 2}})
    assert canon("hash", "--text", *paths, input=text).stdout == expected
    assert canon("hash", "--lines", *paths, input=f"{text}\n{text}").stdout == 2 * expected
    assert canon("hash", *paths, input=canon("encode", input=text).stdout).stdout == expected


@pytest.mark.parametrize("words, message", [
    (["hash", "--without", "sig"], "'sig': bad-path"),
    (["hash", "--lines", "--without", "$["], "'$[': bad-path"),
    (["hash", "--without", "$"], "leave nothing"),
    (["uniq", "--key", "$.x-id"], 'write $["x-id"]'),
    (["fmt", "--each", "$[?@.a]"], "filters"),
    (["get", ".a"], "'.a': bad-path"),
])
def test_a_bad_path_is_refused_before_the_input_is_read(canon, words, message):
    assert message in refusal(canon(*words, "absent", status=2))


def test_check(canon, tmp_path):
    (tmp_path / "good").write_bytes(b"\x00")
    (tmp_path / "bad\nok x").write_bytes(b"\x00\x00")
    assert canon("check", "good").stdout == b"ok good\n"
    assert canon("check", input=b"\x00").stdout == b"ok -\n"
    bad, good = canon("check", "bad\nok x", "good", status=1).stdout.splitlines()
    assert bad.startswith(rb"bad bad\nok x: trailing-bytes at byte 1: ") and good == b"ok good"
    done = canon("check", ".", "bad\nok x", status=2)
    assert done.stderr == b"bxm-canon: .: Is a directory\n" and done.stdout == bad + b"\n"


def test_diff(canon, tmp_path):
    (tmp_path / "a.json").write_text('{"tags":["a","b"],"n":3}')
    (tmp_path / "b.json").write_text('{"n":4,"tags":["a"],"a key":null}')
    canon("encode", "a.json", "-o", "a")
    canon("encode", "b.json", "-o", "b")
    expected = b'~ $.n 3 -> 4\n- $.tags[1] "b"\n+ $["a key"] null\n'
    assert canon("diff", "a", "b", status=1).stdout == expected
    assert canon("diff", "--text", "a.json", "b.json", status=1).stdout == expected
    assert canon("diff", "--text", "a.json", "-", input='{"n":3, "tags":["a","b"]}').stdout == b""
    assert refusal(canon("diff", "a", "b.json", status=2)).startswith("b.json: ")


@pytest.mark.parametrize("path, expected", [
    ("$", b'{"a":[1,null],"a key":"x"}\n'),
    ("$.a[1]", b"null\n"),
    ('$["a key"]', b'"x"\n'),
    ("$.a[*]", b"1\nnull\n"),
    ("$..[-1,0]", b"null\n1\n"),
    ("$.a[2:]", b""),
    ("$.b", b""),
    ("$.a[2]", b""),
    ("$.a.b", b""),
    ("$[0]", b""),
])
def test_get(canon, path, expected):
    status = 0 if expected else 1
    text = '{"a key": "x", "a": [1, null]}'
    assert canon("get", "--text", path, input=text, status=status).stdout == expected
    document = encoded({"a key": "x", "a": [1, None]})
    assert canon("get", path, input=document, status=status).stdout == expected


def test_get_checks_all_of_the_document(canon):
    assert "trailing-bytes" in refusal(canon("get", "$[0]", input=encoded([1]) + b"\0", status=2))


def test_get_on_records(canon):
    assert canon("get", "--lines", "$.a", input='{"a":1}\n{}\n{"a":2}').stdout == b"1\n2\n"
    assert canon("get", "--lines", "$.a", input="{}", status=1).stdout == b""


def test_get_pretty(canon):
    assert canon("get", "--pretty", "$.a", input=encoded({"a": [1]})).stdout == b"[\n  1\n]\n"
