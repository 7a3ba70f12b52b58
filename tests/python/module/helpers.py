"""What several of the test files use."""

import subprocess
import sys

import bxm_canon as canon
import pytest


def refusal(function, *arguments, **keywords):
    with pytest.raises(canon.CanonError) as caught:
        function(*arguments, **keywords)
    return caught.value


def nested(depth, inner=()):
    for _ in range(depth - 1):
        inner = [inner]
    return inner


def python(script):
    """Runs a script that could crash or change its process."""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=600)
    assert (done.returncode, done.stderr) == (0, b""), (done.returncode, done.stderr.decode())
