"""Fixtures for the tests of bxm-canon."""

import contextlib
import subprocess

import pytest


@pytest.fixture
def start(binary, tmp_path):
    """Starts the command in tmp_path on unbuffered pipes, and sees that it ends with the test."""
    with contextlib.ExitStack() as stack:
        def run(*arguments, **options):
            pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
            process = stack.enter_context(subprocess.Popen(
                [binary("bxm-canon"), *arguments], bufsize=0, cwd=tmp_path, **(pipes | options)))
            stack.callback(process.kill)
            return process

        yield run


@pytest.fixture
def files(tmp_path):
    """files(a="[1]", b=b"2") writes those files in tmp_path."""
    def write(**contents):
        for name, content in contents.items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)

    return write


@pytest.fixture
def measured(binary, tmp_path):
    """Runs the command, and gives the size of its output, its last line and its peak memory."""
    def run(*arguments, status=0):
        with open(tmp_path / "measured", "wb+") as output:
            done = subprocess.run(["time", "-qf%M", binary("bxm-canon"), *arguments], cwd=tmp_path,
                                  stdout=output, stderr=subprocess.PIPE, timeout=600)
            assert done.returncode == status, done.stderr
            size = output.tell()
            output.seek(max(0, size - 1000))
            last_line = output.read().splitlines(keepends=True)[-1]
        (tmp_path / "measured").unlink()
        return size, last_line, int(done.stderr) * 1024

    return run
