"""Values that break tools of this kind."""

import os
import shutil
import subprocess

import pytest
from cli_support import encoded, hash_line, refusal, varint

TEXT_READERS = [["encode"], ["fmt"], ["hash", "--text"], ["get", "--text", "$"], ["uniq"]]


def test_key_order_is_by_utf8_and_in_jcs_by_utf16(canon):
    text = r'{"\uff5e":1,"b":2,"\ud83d\udc0d":3,"aa":4}'
    assert canon("fmt", input=text).stdout.decode() == '{"aa":4,"b":2,"\uff5e":1,"\U0001f40d":3}\n'
    assert canon("jcs", input=text).stdout.decode() == '{"aa":4,"b":2,"\U0001f40d":3,"\uff5e":1}'


@pytest.mark.parametrize("text, value", [
    ("[9007199254741001]", [9007199254741001]),
    ("[9007199254741000]", [9007199254741000]),
    ("7", 7),
    ("7.0", 7.0),
    ("7e0", 7.0),
    (r'{"id\u0000b":2,"id":0,"id\u0000a":1}', {"id": 0, "id\0a": 1, "id\0b": 2}),
])
def test_values_survive_bytes_and_text(canon, text, value):
    assert canon("hash", "--text", input=text).stdout == hash_line(value)
    printed = canon("decode", input=encoded(value)).stdout
    assert canon("encode", input=printed).stdout == encoded(value)


@pytest.mark.parametrize("reader", TEXT_READERS, ids=" ".join)
@pytest.mark.parametrize("item, word", [
    (b"9223372036854775808", "64"),
    (b"-0.0", "negative zero"),
    (b"-3e-999", "negative zero"),
    (b"2e308", "infinity"),
    (rb'"x\ud9abz"', "surrogate"),
    (b'"\xed\xa6\xab"', "UTF-8"),
])
def test_no_value_is_changed_to_fit(canon, reader, item, word):
    message = refusal(canon(*reader, input=b"[0," + item + b"]", status=2))
    assert message.startswith("<stdin>:1:") and word in message and message.endswith("(at $[1])")


@pytest.mark.parametrize("words", [["fmt"], ["jcs"], ["hash", "--text", "--without", "$.order"]])
def test_a_repeated_key(canon, words):
    message = refusal(canon(*words, input=r'{"order":{"to":1,"t\u006f":2}}', status=2))
    assert message.startswith("<stdin>:1:18: text at byte 17: duplicate key")
    assert message.endswith("(at $.order.to)")


def test_a_locale_with_a_decimal_comma(canon, tmp_path):
    if not shutil.which("localedef") or not os.path.exists("/usr/share/i18n/locales/de_DE"):
        pytest.skip("the package 'locales' is not installed")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de"], check=True)
    german = {"LOCPATH": str(tmp_path), "LC_ALL": "de"}
    assert subprocess.check_output(["locale", "decimal_point"], env=german) == b",\n"
    assert canon("fmt", input="[1234.5]", env=german).stdout == b"[1234.5]\n"
    assert canon("encode", input="[1234.5]", env=german).stdout == encoded([1234.5])


@pytest.mark.parametrize("words", [["decode"], ["decode", "--lines"], ["hash"], ["get", "$"]])
def test_hostile_bytes(canon, words):
    claims = bytes(65536 - 400)
    for _ in range(100):
        claims = b"\x07" + varint(len(claims)) + claims
    for document, code in [
        (claims, "unexpected-end"),
        (b"\x06" + varint(2**63), "length-too-large"),
        (b"\x07\x01" * 250_000 + b"\x00", "too-deep"),
    ]:
        assert code in refusal(canon(*words, input=document, status=2))


def test_depth(canon, tmp_path):
    def nested(depth, core):
        return "[" * depth + core + "]" * depth

    (tmp_path / "one").write_text(nested(512, "1"))
    assert canon("decode", input=canon("encode", "one").stdout).stdout.decode() == (
        nested(512, "1") + "\n")
    changes = canon("diff", "--text", "one", "-", input=nested(512, "2"), status=1)
    assert changes.stdout.decode() == "~ $" + "[0]" * 512 + " 1 -> 2\n"
    for depth in (513, 250_000):
        assert "too deep" in refusal(canon("fmt", input=nested(depth, ""), status=2))


def test_jcs_numbers(canon):
    exact = "[300000000000000000000,9007199254741000,0]"
    assert canon("jcs", input=exact.replace(",0]", ",-0.0]")).stdout.decode() == exact
    assert canon("jcs", input=exact).stdout.decode() == exact
    assert "--round-ints" in refusal(canon("jcs", input="9007199254741001", status=2))
    assert canon("jcs", "--round-ints", input="9007199254741001").stdout == b"9007199254741000"
    assert "bytes" in refusal(canon("jcs", input='h"00"', status=2))
