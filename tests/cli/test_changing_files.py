"""Files that change while the command reads them."""

import os
import time

import pytest
from cli_support import read_until

COUNT = 40_000


def lines(letter, count=COUNT):
    return f'"{letter * 100}"\n'.encode() * count


@pytest.fixture
def log(tmp_path):
    (tmp_path / "log").write_bytes(lines("a"))
    return tmp_path / "log"


@pytest.fixture
def reader(start, log):
    """A command that has read the start of the log, and is held up by its full output."""
    process = start("fmt", "--lines", "-j1", log)
    read_until(process.stdout.fileno(), b"\n")
    return process


def overwrite(log, content, offset=0):
    with open(log, "rb+") as file:
        os.pwrite(file.fileno(), content, offset)


def test_a_file_that_shrinks(reader, log):
    os.truncate(log, 103)
    assert b"shrank" in reader.communicate(timeout=60)[1] and reader.returncode == 2


@pytest.mark.parametrize("count", [COUNT, COUNT + 10])
def test_a_file_that_is_rewritten_gives_no_spliced_record(reader, log, count):
    overwrite(log, lines("b", count))
    output, message = reader.communicate(timeout=60)
    assert b"changed while" in message and reader.returncode == 2 and b"b" not in output


def test_a_change_far_behind_the_reader_in_a_file_that_also_grows(reader, log):
    overwrite(log, b"b", 1)
    overwrite(log, lines("a", 1), log.stat().st_size)
    assert b"changed while" in reader.communicate(timeout=60)[1] and reader.returncode == 2


def test_a_file_that_grows_and_is_then_cut(reader, log):
    overwrite(log, lines("b"), log.stat().st_size)
    read = b""
    while b"b" not in read:
        read = reader.stdout.read(1 << 16)
    os.truncate(log, len(lines("a", COUNT + 1)))
    assert b"shrank" in reader.communicate(timeout=60)[1] and reader.returncode == 2


def test_growth_and_a_new_time_are_fine(reader, log):
    overwrite(log, lines("b", 2), log.stat().st_size)
    os.utime(log)
    assert reader.communicate(timeout=60) == (lines("a", COUNT - 1) + lines("b", 2), b"")
    assert reader.returncode == 0


@pytest.mark.parametrize("words", [["uniq"], ["fmt", "--lines"]])
def test_a_file_that_is_open_for_writing_is_not_replaced(canon, log, words):
    with open(log, "a"):
        assert b"open for writing" in canon(*words, log, "-o", log, status=2).stderr
    assert log.read_bytes() == lines("a") and os.listdir(log.parent) == ["log"]


def test_records_that_come_late_are_not_lost(start, log):
    process = start("uniq", log, "-", "-o", log)
    while not any(path != log and path.stat().st_size for path in log.parent.iterdir()):
        assert process.poll() is None
        time.sleep(0.01)
    overwrite(log, b"1\n", log.stat().st_size)
    assert b"not replaced" in process.communicate(timeout=60)[1] and process.returncode == 2
    assert log.read_bytes() == lines("a") + b"1\n"
