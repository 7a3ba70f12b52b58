"""--out, failed writes and terminals."""

import os
import resource
import shutil
import signal
import stat
import struct
import subprocess
import time

import pytest
from cli_support import Terminal, encoded, refusal


@pytest.fixture
def old(tmp_path):
    (tmp_path / "out").write_text("old")
    return tmp_path / "out"


def is_untouched(old):
    return old.read_text() == "old" and os.listdir(old.parent) == ["out"]


def test_a_new_file_follows_the_umask(canon, tmp_path):
    name = "n" * 255
    canon("fmt", "-o", name, input="1", umask=0o027)
    assert os.listdir(tmp_path) == [name]
    assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o640


@pytest.mark.parametrize("mode", [0o600, 0o666, 0o751, 0o2755, 0o4711])
def test_a_file_is_replaced_whole_and_keeps_its_mode(canon, old, mode):
    old.chmod(mode)
    with open(old) as reader:
        canon("fmt", "-o", old, input="1", umask=0o022)
        assert reader.read() == "old"
    assert old.read_text() == "1\n" and stat.S_IMODE(old.stat().st_mode) == mode


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_file_keeps_its_owner(canon, old):
    os.chown(old, 1234, 5678)
    canon("fmt", "-o", old, input="1")
    assert (old.stat().st_uid, old.stat().st_gid) == (1234, 5678)


def test_a_file_keeps_its_acl(canon, old):
    # Owner rw, user 1234 r, group nothing, mask r, others nothing.
    entries = [(1, 6, -1), (2, 4, 1234), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.setxattr(old, "system.posix_acl_access", acl)
    except OSError:
        pytest.skip("this file system has no ACLs")
    canon("fmt", "-o", old, input="1")
    assert os.getxattr(old, "system.posix_acl_access") == acl


def test_a_file_keeps_its_extended_attributes(canon, old):
    attributes = {"user.origin": b"export\0", "user.empty": b""}
    try:
        for name, value in attributes.items():
            os.setxattr(old, name, value)
    except OSError:
        pytest.skip("this file system has no extended attributes")
    canon("fmt", "-o", old, input="1")
    assert {name: os.getxattr(old, name) for name in attributes} == attributes


def test_a_read_only_file_is_refused(binary, old, tmp_path):
    old.chmod(0o444)
    tmp_path.chmod(0o777)
    shutil.copy(binary("bxm-canon"), tmp_path)
    done = subprocess.run(["./bxm-canon", "fmt", "-o", "out"], input=b"1", cwd=tmp_path,
                          capture_output=True, user=65534 if os.geteuid() == 0 else None)
    assert refusal(done) == "out: Permission denied" and old.read_text() == "old"


@pytest.mark.parametrize("words", [["fmt"], ["fmt", "--lines"], ["jcs", "--lines"], ["uniq"]])
def test_the_input_may_be_the_output(canon, old, words):
    old.write_text("[1]")
    canon(*words, old, "-o", old)
    assert old.read_text() == "[1]\n"


@pytest.mark.parametrize("words", [["encode"], ["decode"], ["fmt", "--lines"], ["uniq"]])
def test_bad_input_leaves_the_file_alone(canon, old, words):
    for name in ("out", "new"):
        canon(*words, "-o", name, input="1\n" * 100_000 + "oops", status=2)
        assert is_untouched(old)


def test_a_failed_write_leaves_the_file_alone(canon, old):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    done = canon("fmt", "-o", "out", input=f'"{"x" * 2000}"', preexec_fn=limit, status=2)
    assert refusal(done) == "out: File too large" and is_untouched(old)


@pytest.mark.parametrize("number", [
    signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGALRM, signal.SIGXCPU, signal.SIGPIPE,
    signal.SIGUSR1, signal.SIGRTMIN,
])
def test_an_interrupt_leaves_the_file_alone(binary, old, number):
    def prepare():
        signal.signal(number, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    with subprocess.Popen([binary("bxm-canon"), "uniq", "-o", old], stdin=subprocess.PIPE,
                          preexec_fn=prepare) as process:
        os.write(process.stdin.fileno(), b"1\n")
        while not any(path.read_text() == "1\n" for path in old.parent.iterdir()):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(number)
        assert process.wait(30) == -number
    assert is_untouched(old)


def test_an_interrupt_as_the_new_file_is_made(binary, old, needs_strace):
    tracer = ["strace", "-o", os.devnull, "--inject=fchown:signal=TERM"]
    done = subprocess.run([*tracer, binary("bxm-canon"), "fmt", "-o", old], input=b"1",
                          preexec_fn=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))
    assert done.returncode == -signal.SIGTERM and is_untouched(old)


@pytest.mark.parametrize("target", ["out", "absent"])
def test_links_stay_links(canon, old, tmp_path, target):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/inner").symlink_to(f"../{target}")
    (tmp_path / "outer").symlink_to(tmp_path / "folder/inner")
    canon("fmt", "-o", "outer", input="1")
    assert (tmp_path / target).read_text() == "1\n"
    assert (tmp_path / "outer").is_symlink() and (tmp_path / "folder/inner").is_symlink()


@pytest.mark.parametrize("name, reason", [
    (".", "Is a directory"),
    ("absent/out", "No such file or directory"),
    ("loop", "Too many levels of symbolic links"),
])
def test_no_place_for_a_file(canon, tmp_path, name, reason):
    (tmp_path / "loop").symlink_to("loop")
    assert refusal(canon("fmt", "-o", name, input="1", status=2)) == f"{name}: {reason}"


def test_a_named_pipe(canon, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        canon("encode", "-o", "pipe", input="1")
        assert reader.read() == encoded(1)
    assert (tmp_path / "pipe").is_fifo()


def test_dev_stdout_is_the_open_stream(canon, old):
    assert canon("fmt", "-o", "/dev/stdout", input="1").stdout == b"1\n"
    with open(old, "a") as log:
        canon("fmt", "-o", "/dev/stdout", input="1", stdout=log)
    assert old.read_text() == "old1\n"


@pytest.mark.parametrize("line", [
    "encode text", "decode bytes", "fmt text", "jcs text", "check bytes", "hash bytes",
    "get $ bytes", "diff --text text -", "hash --lines text", "uniq text", "version", "help",
    "fmt --help", "fmt text -o /dev/stdout",
])
def test_a_full_disk_is_an_error(canon, tmp_path, line):
    (tmp_path / "text").write_text("1")
    (tmp_path / "bytes").write_bytes(encoded(1))
    with open("/dev/full", "wb") as full:
        done = canon(*line.split(), input="2", stdout=full, status=2)
    assert done.stderr.endswith(b": No space left on device\n")


def test_a_closed_output_is_an_error(canon):
    done = canon("fmt", input="1", preexec_fn=lambda: os.close(1), status=2)
    assert refusal(done) == "standard output: Bad file descriptor"


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/stdin", "/dev/fd/3"])
def test_a_descriptor_that_is_not_for_writing_is_not_opened_anew(canon, old, name):
    old.write_text("1")
    with open(old) as reader:
        canon("fmt", old, "-o", name, stdin=reader, preexec_fn=lambda: os.close(1), status=2)
    assert old.read_text() == "1"


@pytest.mark.parametrize("words", [[], ["--lines"], ["-o", "/dev/stdout"]])
def test_bytes_are_not_dumped_on_a_terminal(canon, words):
    with Terminal() as terminal:
        done = canon("encode", *words, input="1", stdout=terminal.device, status=2)
        assert b"terminal" in done.stderr and terminal.shown() == b""


def test_text_cannot_command_a_terminal(canon):
    text = '"\u009b2J\u202e\u00a0"\n'
    assert canon("fmt", input=text).stdout.decode() == text
    with Terminal() as terminal:
        canon("fmt", input=text, stdout=terminal.device)
        assert terminal.shown().decode() == '"\\u009b2J\\u202e\u00a0"\n'
