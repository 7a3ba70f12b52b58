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
