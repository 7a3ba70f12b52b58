"""Records on many threads: their order, faults, limits and memory."""

import json
import os
import random
import re
import signal
import subprocess
import time

import pytest
from cli_support import Terminal, encoded, hash_line, peak_memory, read_until, refusal, sized


@pytest.fixture(scope="module")
def records():
    """Enough for a dozen batches, with some records larger than a batch."""
    chance = random.Random(1)
    values = [{"n": chance.randrange(9000), "a": ["é"] * chance.randrange(3)} for _ in range(30000)]
    for place in (0, 12345, len(values) - 1):
        values[place] = "x" * 700_000
    return values


@pytest.fixture(scope="module")
def spelled(records):
    return [json.dumps(value, sort_keys=i % 2, ensure_ascii=i % 3 == 0).encode() + b"\n"
            for i, value in enumerate(records)]


@pytest.fixture(scope="module")
def normal(records):
    return [json.dumps(value, sort_keys=True, ensure_ascii=False, separators=",:").encode() + b"\n"
            for value in records]


@pytest.mark.parametrize("jobs, name", [("1", "file"), ("2", "-"), ("7", "file")])
def test_results_keep_their_order(canon, tmp_path, records, spelled, normal, jobs, name):
    def output(*words, given=b"".join(spelled)):
        (tmp_path / "file").write_bytes(given)
        return canon(*words, "-j", jobs, name, input=given).stdout

    sequence = b"".join(map(encoded, records))
    assert output("hash", "--lines") == b"".join(map(hash_line, records))
    assert output("encode", "--lines") == sequence
    assert output("decode", "--lines", given=sequence) == b"".join(normal)
    assert output("fmt", "--lines") == output("jcs", "--lines") == b"".join(normal)
    firsts = {}
    for value, line in zip(normal, spelled):
        firsts.setdefault(value, line)
    assert output("uniq") == b"".join(firsts.values())


def test_uniq_tells_ints_from_floats(canon):
    assert canon("uniq", input="7\n7.0\n 7\n7e0\n\"7\"").stdout == b'7\n7.0\n"7"\n'


def test_hash_takes_files_in_turn(canon, tmp_path):
    (tmp_path / "a").write_text("1")
    done = canon("hash", "--lines", "a", "-", input="2\nx", status=2)
    assert done.stdout == hash_line(1) + hash_line(2) and b" <stdin>:2:1: " in done.stderr


@pytest.mark.parametrize("words", [["fmt", "--lines"], ["uniq"]])
@pytest.mark.parametrize("text", [
    "[1]\n2", "[1]\r\n2\r\n", "\ufeff[1]\n\ufeff2\n", "\n \t\n[1]\r\n\r\n2\n\n ",
], ids=repr)
def test_the_same_as_the_clean_file(canon, words, text):
    assert canon(*words, input=text).stdout == b"[1]\n2\n"


def test_no_records(canon):
    assert canon("hash", "--lines").stdout == canon("decode", "--lines").stdout == b""


@pytest.mark.parametrize("text, place, word", [
    ("1\r2\r", "1:3", "carriage return"),
    ("{} {}", "1:4", "after the value"),
    ('{\n  "a": 1\n}', "1:2", "one line"),
    ('\n\n["é",\r]', "3:7", "trailing comma"),
])
def test_not_one_value_a_line(canon, text, place, word):
    message = refusal(canon("hash", "--lines", input=text, status=2))
    assert message.startswith(f"<stdin>:{place}: ") and word in message


@pytest.mark.parametrize("jobs", ["1", "5"])
def test_the_first_bad_line_ends_the_output(canon, tmp_path, spelled, normal, jobs):
    before = b"\r\n".join(spelled[:20000])
    (tmp_path / "log").write_bytes(before + b'{"a":[1,]}\n' + b"oops\n" * 200_000)
    done = canon("fmt", "--lines", "-j", jobs, "log", status=2)
    assert done.stdout == b"".join(normal[:20000])
    assert done.stderr.decode() == (f"bxm-canon: log:40000:9: text at byte {len(before) + 8}: "
                                    "trailing comma before ']' (at $.a)\n")


@pytest.mark.parametrize("ending, code, offset", [
    (b"\x03\x80\x00" + bytes(500_000), "overlong-varint", 1),
    (b"\x07\x01\x03", "unexpected-end", 3),
    (b"\x06\x05abc", "length-too-large", 1),
], ids=["damaged", "cut", "cut in a string"])
def test_a_bad_value_ends_a_sequence(canon, records, normal, ending, code, offset):
    before = b"".join(map(encoded, records))
    done = canon("decode", "--lines", "-j3", input=before + ending, status=2)
    assert done.stdout == b"".join(normal)
    place = f"<stdin>: value {len(records) + 1}: {code} at byte {len(before) + offset}: "
    assert place in done.stderr.decode()


@pytest.mark.parametrize("command, given, cause", [
    ("fmt", b"1\n\0\0\0\n", b":2:1: text at byte 2: the line starts with a control character"),
    ("decode", encoded(1) + b"\n", b"value 2: unknown-tag at byte 2: no value starts with"),
])
def test_damage_after_good_records_is_no_mix_up_of_text_and_bytes(canon, command, given, cause):
    assert cause in canon(command, "--lines", input=given, status=2).stderr


@pytest.mark.parametrize("limit", [10, 600_000])
@pytest.mark.parametrize("excess", [1, 2_000_000])
def test_max_size_applies_to_each_record(canon, limit, excess):
    fits = '"' + "x" * (limit - 2) + '"'
    text = f"\ufeff{fits}\r\n\n{fits}\n{fits}{' ' * excess}\n1\n"
    done = canon("fmt", "--lines", f"--max-size={limit}", input=text, status=2)
    assert done.stdout.decode() == f"{fits}\n{fits}\n"
    assert f"<stdin>:4:1: the line is larger than {limit} bytes".encode() in done.stderr

    fits, too_large = encoded("x" * limit), encoded("x" * (limit + excess))
    done = canon("decode", "--lines", f"--max-size={len(fits)}", input=fits + too_large, status=2)
    assert done.stdout.count(b"\n") == 1 and b"value 2: the value is larger" in done.stderr


@pytest.mark.parametrize("words, spell", [
    (["fmt", "--lines"], lambda value: json.dumps(value).encode() + b"\n"),
    (["uniq"], lambda value: json.dumps(value).encode() + b"\n"),
    (["decode", "--lines"], encoded),
])
@pytest.mark.parametrize("blocking", [True, False])
def test_a_slow_pipe_is_answered_at_once(start, words, spell, blocking):
    process = start(*words, preexec_fn=lambda: os.set_blocking(0, blocking))
    for value in ([1], "two", [[3]]):
        for byte in spell(value):
            process.stdin.write(bytes([byte]))
            time.sleep(0.002)
        assert json.loads(read_until(process.stdout.fileno(), b"\n")) == value
    assert process.communicate(timeout=30) == (b"", b"") and process.returncode == 0


def test_a_large_value_is_answered_though_the_pipe_stays_open(start):
    process = start("decode", "--lines")
    value = b"\x07" + sized(bytes(3_000_000))
    os.writev(process.stdin.fileno(), [value])
    assert read_until(process.stdout.fileno(), b",") == b"[null,"


def test_a_bad_line_ends_the_run_though_the_pipe_stays_open(start):
    process = start("hash", "--lines", "-j4", stdout=subprocess.DEVNULL)
    process.stdin.write(b"1\n" * 200_000 + b"oops\n")
    assert process.wait(60) == 2 and b":200001:1: " in process.stderr.read()


def test_a_reader_that_leaves_ends_the_run_quietly(start, tmp_path):
    (tmp_path / "log").write_text("1\n" * 500_000)
    process = start("hash", "--lines", tmp_path / "log")
    process.stdout.close()
    assert process.wait(60) == -signal.SIGPIPE and process.stderr.read() == b""


def test_appending_to_the_input_is_refused(canon, tmp_path):
    (tmp_path / "log").write_text("1\n")
    with open(tmp_path / "log", "a") as log:
        assert b"also the output" in canon("fmt", "--lines", "log", stdout=log, status=2).stderr


@pytest.mark.parametrize("jobs", ["1", "5"])
def test_keep_going(canon, records, spelled, normal, jobs):
    bad = {0, 1, 777, 12346, len(spelled) - 1}
    text = b"".join(b"oops\n" if i in bad else line for i, line in enumerate(spelled))
    for command, results in (("fmt", normal), ("hash", map(hash_line, records))):
        done = canon(command, "--lines", "--keep-going", "-j", jobs, input=text, status=2)
        assert done.stdout == b"".join(line for i, line in enumerate(results) if i not in bad)
        assert re.findall(rb"<stdin>:(\d+):1: ", done.stderr) == [
            b"%d" % (i + 1) for i in sorted(bad)]


def test_diff_prints_changes_as_it_finds_them(start, tmp_path):
    key = "k" * 10_000  # so that the paths of all the changes take 400 MB
    for number in (0, 1):
        (tmp_path / str(number)).write_bytes(encoded({key: [number] * 40_000}))
    process = start("diff", tmp_path / "0", tmp_path / "1")
    assert read_until(process.stdout.fileno(), b"\n").startswith(f"~ $.{key}[0] 0 -> 1\n".encode())
    assert peak_memory(process) < 200 << 20


def test_memory_does_not_grow_with_the_input(start):
    process = start("hash", "--lines", "-j2", stdout=subprocess.DEVNULL)

    def peak_after(megabytes):
        for _ in range(megabytes):
            process.stdin.write(b'{"b":"%s","a":[1,2]}\n' % (b"x" * 481) * 2000)
        return peak_memory(process)

    early = peak_after(8)
    assert peak_after(40) - early < 8 << 20


def test_progress_is_shown_on_a_terminal_when_the_run_is_long(canon, start):
    with Terminal() as terminal:
        canon("uniq", input="1\n", stderr=terminal.device)
        assert terminal.shown() == b""
        watched, piped = start("uniq", stderr=terminal.device), start("uniq")
        for process in (watched, piped):
            process.stdin.write(b"1\n")
            read_until(process.stdout.fileno(), b"\n")
        time.sleep(1.1)
        assert piped.communicate(b"2\n", timeout=30) == (b"2\n", b"")
        watched.communicate(b"2\n", timeout=30)
        assert re.fullmatch(rb"(bxm-canon: \d records, 0 MB\r)+ {26}\r", terminal.shown())
