"""Never wrong: standard input, output and error."""

import os
import pty
import subprocess

import pytest

SAVE = "cat > out"


def test_a_terminal_or_no_stdin_gives_an_empty_input(work):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"typed\n")
    work.run(SAVE, stdin=terminal)
    assert work.read("out") == ""
    assert not work.run(SAVE, "--no-stdin -i in -o out", input="ignored").ran
    os.close(keyboard)
    os.close(terminal)


def test_a_regular_file_is_in_the_key_from_its_offset_which_stays(work):
    work.write("data", "abcdef")
    for offset, ran in (0, True), (2, True), (0, False), (2, False):
        with open(work / "data", "rb", buffering=0) as file:
            file.seek(offset)
            assert work.run(SAVE, stdin=file).ran == ran
            assert ran or file.tell() == offset
        assert work.read("out") == "abcdef"[offset:]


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


def test_a_pipe_past_the_limit_is_relayed_whole(work):
    text = "0123456789abcdef" * (1 << 20) + "!"
    assert "not cached: standard input is a pipe" in work.run(SAVE, input=text).err
    assert work.read("out") == text


def test_an_idle_pipe_is_cached_and_hits_only_for_an_idle_pipe(work):
    reader, writer = os.pipe()
    assert work.run(": > out", stdin=reader).ran
    assert not work.run(": > out", stdin=reader).ran
    assert work.run(": > out").ran
    os.write(writer, b"data with no end")
    assert "did not end" in work.run(": > out", stdin=reader).err
    os.close(reader)
    os.close(writer)


@pytest.mark.parametrize("late", ["late", ""])
def test_late_data_or_a_late_end_is_relayed_and_not_cached(work, late):
    process = work.start_paused(work.PAUSE + SAVE, stdin=subprocess.PIPE)
    process.stdin.write(late)
    assert "not cached: standard input is a pipe" in work.resume(process).err
    assert work.read("out") == late and work.results() == []


def test_each_stream_is_replayed_exactly(work):
    script = r"seq 100000; printf 'e\0\377' >&2; echo last > /dev/stdout; : > out"
    for ran in True, False:
        done = work.run(script, "-q -o out")
        assert done.ran == ran
        assert done.out == "".join(f"{n}\n" for n in range(1, 100001)) + "last\n"
        assert done.err == "e\0\udcff"


def test_the_streams_are_replayed_in_their_order(work):
    # The command stops Memo, so that all the lines are waiting when it looks.
    script = """memo=$(cut -d' ' -f4 /proc/$PPID/stat); kill -STOP $memo
        until grep -q '^State:.T' /proc/$memo/status; do :; done
        echo 1 >&2; echo 2; echo 3 >&2; echo 4 >&2; echo 5; echo 6 >&2; : > out; kill -CONT $memo"""
    for ran in True, False:
        done = work.run(script, "-q -o out", stderr=subprocess.STDOUT)
        assert (done.ran, done.out.split()) == (ran, list("123456"))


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


def test_a_process_left_holding_the_output_neither_hangs_nor_is_cached(work):
    assert "left a process running" in work.run(f"({work.PAUSE}) & : > out").err
    assert work.results() == []


def test_a_daemon_is_left_running_and_holds_no_lock(work):
    script = f"exec > /dev/null 2>&1; ({work.PAUSE}) & echo $! > out"
    work.run(script)
    assert not work.run(script, "--lock-wait 0 -i in -o out").ran
    os.kill(int(work.read("out")), 0)
