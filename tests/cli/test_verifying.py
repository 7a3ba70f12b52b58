"""Forms, fmt --check and --write, hash --check and check --text."""

import hashlib
import os
import subprocess

import pytest
from cli_support import encoded, hash_line, refusal

SIGNED = '{"sig": -0.0, "\uff5e": 10, "\U0001f40d": "a\\nb"}'


@pytest.mark.parametrize("form, expected", [
    ("jcs", '{"\U0001f40d":"a\\nb","\uff5e":10}'),
    ("matrix", '{"\uff5e":10,"\U0001f40d":"a\\nb"}'),
    ("tuf", '{"\uff5e":10,"\U0001f40d":"a\nb"}'),
])
def test_forms(canon, form, expected):
    def output(*words, given=SIGNED):
        return canon(*words, "--form", form, "--without", "$.sig", input=given).stdout.decode()

    digest = hashlib.sha256(expected.encode()).hexdigest() + "\n"
    assert output("fmt") == expected
    assert output("fmt", "--lines") == expected + "\n"
    assert output("hash") == output("hash", "--text") == output("hash", "--lines") == digest
    assert output("hash", given=encoded({"sig": 1, "\uff5e": 10, "\U0001f40d": "a\nb"})) == digest


def test_without(canon):
    text = '{"wei":20000000000000000000,"sig":"x"}'
    assert canon("jcs", "--without", "$.sig", input=text).stdout == b'{"wei":20000000000000000000}'
    assert canon("encode", "--without", "$[0]", input="[1,2]").stdout == encoded([2])
    assert canon("fmt", "--pretty", "--without", "$.*", input="[1]").stdout == b"[]\n"


@pytest.mark.parametrize("form, number", [
    ("matrix", "1.5"), ("matrix", "9007199254740992"), ("tuf", "1.0"), ("jcs", "9007199254740993")])
@pytest.mark.parametrize("words", [["fmt"], ["hash", "--lines"]])
def test_a_number_that_a_form_forbids(canon, words, form, number):
    message = refusal(canon(*words, "--form", form, input=f'{{"a":[{number}]}}', status=2))
    assert message.endswith("(at $.a[0])") and ("--round-ints" in message) == (form == "jcs")


@pytest.mark.parametrize("words, status", [
    (["fmt"], 2), (["encode"], 2), (["hash", "--text"], 2), (["check", "--text"], 1)])
def test_strict_json(canon, words, status):
    canon(*words, input='[h"00"]')
    canon(*words, "--strict-json", input='[h"00"]', status=status)


@pytest.mark.parametrize("words, right, wrong, place", [
    (["fmt"], "[1]\n", "[1]", "1:4"),
    (["fmt", "--pretty"], "[\n  1\n]\n", "[\n  1\n]\n\n", "4:1"),
    (["jcs"], '{"a":1,"b":2}', '{"b":2,"a":1}', "1:3"),
    (["fmt", "--form", "matrix"], "1", "1\n", "1:2"),
    (["fmt", "--lines"], "1\n2\n", "1\n\n2\n", "2:1"),
    (["fmt", "--lines"], "1\n" * 300_000, "1\n" * 300_000 + " ", "300001:1"),
], ids=range(6))
def test_check_and_write(canon, files, tmp_path, words, right, wrong, place):
    files(right=right, wrong=wrong)
    before = os.stat(tmp_path / "right")
    assert canon(*words, "--check", "right").stdout == b""
    named = canon(*words, "--check", "wrong", "right", "wrong", status=1).stdout.decode()
    assert [line.split()[0] for line in named.splitlines()] == [f"wrong:{place}:"] * 2
    assert (tmp_path / "wrong").read_text() == wrong
    canon(*words, "--write", "right", "wrong")
    assert (tmp_path / "wrong").read_text() == right
    after = os.stat(tmp_path / "right")
    assert (after.st_ino, after.st_ctime_ns) == (before.st_ino, before.st_ctime_ns)


def test_write_goes_on_after_a_bad_file(canon, files, tmp_path):
    files(bad="[ 1,]", good="[ 1]")
    done = canon("fmt", "--write", "bad", "absent", "/dev/null", "good", status=2)
    assert done.stderr.count(b"\n") == 3 and sorted(os.listdir(tmp_path)) == ["bad", "good"]
    assert [(tmp_path / name).read_text() for name in ("bad", "good")] == ["[ 1,]", "[1]\n"]


@pytest.mark.parametrize("words", [["--write"], ["-o", "k"]])
def test_bad_records_are_not_dropped_from_the_input(canon, files, tmp_path, words):
    files(k=" 1\noops\n")
    canon("fmt", "--lines", "--keep-going", *words, "k", status=2)
    assert (tmp_path / "k").read_text() == " 1\noops\n"


def test_a_manifest_of_sha256sum(canon, files, tmp_path):
    names = ["plain", " two words", "back\\slash", "line\nfeed", "*"]
    files(**{name: encoded(name) for name in names})
    for mode in ("--text", "--binary"):
        manifest = subprocess.check_output(["sha256sum", mode, *names], cwd=tmp_path)
        assert canon("hash", "--check", input=manifest).stdout.count(b": OK\n") == len(names)


def test_a_manifest_is_about_values(canon, files):
    files(a='{"x":1,"y":2}', b="1", c="2")
    manifest = canon("hash", "--text", "a", "b", "c").stdout
    assert manifest.startswith(canon("hash", "--text", "--names", "a").stdout)
    files(a='{"y": 2, "x": 1}', sums=b"\xef\xbb\xbf# note\n\n" + manifest.replace(b"\n", b"\r\n"))
    assert canon("hash", "--text", "--check", "sums").stdout == b"a: OK\nb: OK\nc: OK\n"
    files(b="1.0", c="[")
    done = canon("hash", "--text", "--check", "sums", status=1)
    assert done.stdout == b"a: OK\nb: FAILED\nc: FAILED open or read\n"
    assert done.stderr.endswith(b"sums: 2 of 3 did not match\n")
    assert canon("hash", "--text", "--check", "-q", "sums", status=1).stdout == b""


@pytest.mark.parametrize("manifest, word", [
    (b"", "empty"), (b"\n" + hash_line(1), ":2:1: "), (b"abc  a\n", "64 hex"),
    (b"\\" + b"0" * 64 + b"  a\\", "64 hex"), (("0" * 64 + "  a").encode("utf-16"), "UTF-16")])
def test_a_bad_manifest(canon, manifest, word):
    assert word in refusal(canon("hash", "--check", input=manifest, status=2))


def test_check_text(canon, files):
    files(good='{"b": 1, "a": 2}', bad='{"a":1,\n"a":2}', log="1\nx\n2\ny\n")
    good, bad = canon("check", "--text", "good", "bad", status=1).stdout.decode().splitlines()
    assert good == "ok good" and bad.startswith("bad bad: line 2, column 1: ")
    assert canon("check", "--lines", "log", status=1).stdout.count(b"bad log: line ") == 1
    assert canon("check", "--lines", "--keep-going", "log", status=1).stdout.count(b"\n") == 2
    assert canon("check", "--text", "-q", "bad", status=1).stdout == b""
