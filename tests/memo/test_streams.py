"""Never wrong: standard input, output and error."""

import os
import pty
import socket
import subprocess
import time

import pytest

SAVE = "cat > out"


def filled_pipe(text):
    """A pipe that has ended already, so that no test depends on being prompt."""
    reader, writer = os.pipe()
    os.write(writer, text.encode())
    os.close(writer)
    return open(reader)


def test_a_pipe_that_ends_is_in_the_key(work):
    for text, ran in ("a", True), ("b", True), ("a", False), ("", True):
        with filled_pipe(text) as pipe:
            assert work.run(SAVE, stdin=pipe).ran == ran
        assert work.read("out") == text


def test_each_stream_is_replayed_exactly(work):
    script = r"seq 100000; printf 'e\0\377' >&2; echo last > /dev/stdout; : > out"
    for hits in 0, 1:
        done = work.run(script, "-q -o out")
        assert f"{hits} hit(s)" in work.results()[0]
        assert done.out == "".join(f"{n}\n" for n in range(1, 100001)) + "last\n"
        assert done.err == "e\0\udcff"


def test_the_streams_are_replayed_in_their_order(work):
    script = "echo 1 >&2; echo 2; echo 3 >&2; echo 4 >&2; echo 5; echo 6 >&2"
    for hits in 0, 1:
        assert work.run(script, "-q", stderr=subprocess.STDOUT).out.split() == list("123456")
        assert f"{hits} hit(s)" in work.results()[0]


def test_a_failed_write_is_an_error(work):
    script = "echo text; : > out"
    with open("/dev/full", "w") as full:
        assert "No space left" in work.run(script, stdout=full, status=125).err
        assert work.run(script).ran
        assert "No space left" in work.run(script, stdout=full, status=125).err


def test_a_reader_that_leaves_stops_the_command(work):
    with work.start("run", "-o", "out", "--", "yes") as process:
        process.stdout.close()
        assert process.wait(60) == 125


def filled_socket(text):
    ours, theirs = socket.socketpair()
    with theirs:
        theirs.sendall(text.encode())
    return open(ours.detach())


@pytest.mark.parametrize("kind", ["pipe", "socket", "file"])
@pytest.mark.parametrize("script, runs", [
    ("echo x", [("a\n", True, "x\n", "a\n"), ("b\n", False, "x\n", "b\n")]),
    ("read x; echo $x", [("a\nb\n", True, "a\n", "b\n"), ("a\nb\n", False, "a\n", "b\n"),
                         ("c\nb\n", True, "c\n", "b\n")]),
    ("read x; echo $x", [("long\n", True, "long\n", ""), ("a\nb\n", True, "a\n", "b\n")]),
    ("cat", [("a", True, "a", ""), ("a", False, "a", ""), ("ab", True, "ab", "")]),
    ("cat", [("", True, "", ""), ("", False, "", ""), ("a", True, "a", "")]),
])
def test_standard_input_counts_if_it_is_read_and_the_rest_is_left(work, kind, script, runs):
    def filled_file(text):
        (work.scratch / "input").write_text(text)
        return open(work.scratch / "input")

    for text, *expected in runs:
        with dict(pipe=filled_pipe, socket=filled_socket, file=filled_file)[kind](text) as source:
            done = work.run(script, "", stdin=source)
            assert [done.ran, done.out, source.read()] == expected


@pytest.mark.parametrize("script", ["cat", "cat /dev/stdin", "[ -p /dev/stdin ] && cat; :",
                                    "exec 5<&0; perl -e 'open(F, q(<&=5)); print <F>'"])
def test_a_result_for_no_input_is_not_used_for_some(work, script):
    work.run(script, "")
    assert work.run(script, "", input="text").out == "text"


def test_a_pipe_that_never_speaks_delays_nothing(work):
    reader, writer = os.pipe()
    assert [work.run(": > out", stdin=source).ran for source in (reader, subprocess.DEVNULL)] == [
        True, False]
    os.close(reader)
    os.close(writer)


def test_a_slow_or_long_pipe_is_cached(work):
    start = "0123456789abcdef" * 20000
    for end, word in ("a", "miss"), ("a", "hit"), ("b", "miss"), ("bb", "miss"):
        with work.start("run", *work.job(SAVE), stdin=subprocess.PIPE) as process:
            for piece in "x", start, end:
                process.stdin.write(piece)
                process.stdin.flush()
                time.sleep(0.12)
            assert f"memo: {word}" in process.communicate(timeout=60)[1]
        assert work.read("out") == "x" + start + end


def test_a_terminal_reaches_the_command_and_reading_it_prevents_storing(work):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"typed\n")
    assert "not cached" not in work.run("echo x", "", stdin=terminal).err
    assert work.run("cat", "--no-stdin", stdin=terminal).out == ""
    done = work.run("head -1", "", stdin=terminal)
    assert done.out == "typed\n" and "read a terminal" in done.err
    os.close(keyboard)
    os.close(terminal)
