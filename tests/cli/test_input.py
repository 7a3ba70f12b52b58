"""Files as people save them, and files that are too large or will not keep still."""

import os
import re
import subprocess

import pytest
from cli_support import encoded, hash_line, refusal

CLEAN = '{\n"a": "é",\n"b": [1]\n}\n'
READERS = [["encode"], ["fmt"], ["jcs"], ["hash", "--text"], ["get", "--text", "$"]]
LINE_READERS = [["hash", "--lines"], ["uniq"]]


@pytest.mark.parametrize("text", [
    CLEAN,
    "\ufeff" + CLEAN,
    CLEAN.replace("\n", "\r\n"),
    CLEAN.replace("\n", "\r"),
    CLEAN.replace("\n", "\r", 1).replace("\n", "\r\n", 1),
    CLEAN.rstrip(),
    "\n \n" + CLEAN.replace("\n", "\n\t\n"),
], ids=repr)
def test_the_same_as_the_clean_file(canon, text):
    assert canon("hash", "--text", input=text).stdout == hash_line({"a": "é", "b": [1]})


@pytest.mark.parametrize("reader", READERS + LINE_READERS, ids=" ".join)
@pytest.mark.parametrize("content, word", [
    (b"[1,2,]", "trailing comma"),
    (b'{"a":1,}', "trailing comma"),
    (b"// note\n1", "comment"),
    (b"[1 /* note */]", "comment"),
    (b"{'a':1}", "quote"),
    (b"{a:1}", "quote"),
    ("{“a”:1}".encode(), "quote"),
    *((f"[{word}]".encode(), word) for word in ["NaN", "Infinity", "-Infinity", "None", "True"]),
    (b"```json\n1\n```\n", "fence"),
    ('{"a":1}\r\n'.encode("utf-16"), "UTF-16"),
    ('"é"'.encode("cp1252"), "UTF-8"),
    (encoded({"a": 1}), "bytes"),
])
def test_a_refusal_names_the_place_and_the_cause(canon, reader, content, word):
    message = refusal(canon(*reader, input=content, status=2))
    assert re.fullmatch(rf"<stdin>:1:\d+: text at byte \d+: .*{word}.* \(at \$.*\)", message)


@pytest.mark.parametrize("reader", READERS, ids=" ".join)
@pytest.mark.parametrize("text, word", [("", "empty"), (" \n", "empty"), ("1\n2\n", "--lines")])
def test_not_one_value(canon, reader, text, word):
    assert word in refusal(canon(*reader, input=text, status=2))


def test_a_sequence_given_as_one_value(canon):
    assert "--lines" in refusal(canon("decode", input=encoded([1]) + encoded([2]), status=2))
    assert "--lines" not in refusal(canon("decode", input=encoded([1]) + b"\n", status=2))


def test_the_form_of_a_message(canon, tmp_path):
    (tmp_path / "order.json").write_text('{\n  "items": [\n    "é",\n  ]\n}\n')
    assert refusal(canon("fmt", "order.json", status=2)) == (
        "order.json:4:3: text at byte 27: trailing comma before ']' (at $.items)")


@pytest.mark.parametrize("words, status, hint", [
    (["hash"], 2, b"--text"),
    (["diff", "a.json"], 2, b"--text"),
    (["get", "$"], 2, b"--text"),
    (["decode"], 2, b"fmt"),
    (["decode", "--lines"], 2, b"fmt"),
    (["check"], 1, b"encode"),
])
def test_text_given_as_bytes(canon, tmp_path, words, status, hint):
    (tmp_path / "a.json").write_text(CLEAN)
    done = canon(*words, "a.json", status=status)
    assert hint in done.stdout + done.stderr


def test_messages_are_safe_to_show(canon, tmp_path):
    key = r"\u001b[2J" + "k" * 5000
    (tmp_path / "\x1b[1m").write_text(f'{{"{key}":1,"{key}":2}}')
    for name in ("\x1b[1m", "\x1b[absent"):
        message = refusal(canon("fmt", name, status=2))
        assert message.startswith(r"\u001b[") and "\x1b" not in message and len(message) < 400


@pytest.mark.parametrize("name", ["file", "-"])
def test_max_size_is_exact(canon, tmp_path, name):
    text = " " * 1023 + "1"
    (tmp_path / "file").write_text(text)
    assert canon("fmt", name, "--max-size", "1K", input=text).stdout == b"1\n"
    message = refusal(canon("fmt", name, "--max-size", "1023", input=text, status=2))
    assert "larger than 1023 bytes; --max-size" in message


def test_a_file_past_2g_is_refused_unread(canon, tmp_path):
    with open(tmp_path / "sparse", "wb+") as file:
        file.truncate(2**31 + 1)
        assert "larger than 2147483648" in refusal(canon("check", stdin=file, status=2))
        assert os.lseek(file.fileno(), 0, os.SEEK_CUR) == 0


@pytest.mark.parametrize("words", [["fmt"], ["check"], *LINE_READERS])
def test_an_endless_input_is_refused(canon, words):
    assert "--max-size" in refusal(canon(*words, "--max-size=1M", "/dev/zero", status=2))


def test_standard_input_is_read_from_its_position(canon, tmp_path):
    (tmp_path / "file").write_text("header\n[1]")
    with open(tmp_path / "file", "rb", buffering=0) as file:
        file.seek(7)
        assert canon("fmt", "--max-size=3", stdin=file).stdout == b"[1]\n"


def test_a_file_that_claims_to_be_empty(canon):
    with open("/proc/sys/kernel/pid_max", "rb") as file:
        assert canon("fmt", file.name).stdout == file.read()


def test_a_document_that_shrinks_gives_its_hash_or_an_error(binary, tmp_path):
    value = "x" * (32 << 20)
    (tmp_path / "file").write_bytes(encoded(value))
    with open(tmp_path / "file", "rb+") as file:
        process = subprocess.Popen([binary("bxm-canon"), "hash"], stdin=file,
                                   stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        # The command has started to read once its memory grows.
        while process.poll() is None and resident_pages(process) < 2048:
            pass
        file.truncate(4096)
    output = process.communicate(timeout=60)[0]
    assert (process.returncode, output) in [(0, hash_line(value)), (2, b"")]


def resident_pages(process):
    with open(f"/proc/{process.pid}/statm") as facts:
        return int(facts.read().split()[1])
