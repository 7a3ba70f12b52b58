"""Fixtures for every pytest suite: where the built commands and the public data are.

CTest sets CANON_BIN and CANON_DATA. The defaults suit a release build from the presets.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def source():
    """The root of the source tree."""
    return SOURCE


@pytest.fixture(scope="session")
def binary():
    """binary("bxm-canon") is the path of that built program."""
    folder = Path(os.environ.get("CANON_BIN", SOURCE / "build/release/bin")).resolve()

    def find(name):
        if not (folder / name).is_file():
            pytest.fail(f"{folder / name} is not built", pytrace=False)
        return folder / name

    return find


@pytest.fixture(scope="session")
def public_data():
    """public_data("jcs/input") is that path in the public test files.

    Where it is absent the test is skipped, or fails if CI is "true".
    """
    folder = Path(os.environ.get("CANON_DATA", SOURCE.parent / "shared/data")).resolve()

    def find(name):
        if not (folder / name).exists():
            stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            stop(f"the public test data is absent: {folder / name}")
        return folder / name

    return find


@pytest.fixture(scope="session")
def no_sanitizer(binary):
    if re.search(rb"__[at]san_init", binary("bxm-canon").read_bytes()):
        pytest.skip("a sanitizer has memory of its own")


@pytest.fixture(scope="session")
def needs_strace():
    if not shutil.which("strace") or subprocess.run(["strace", "-o/dev/null", "true"]).returncode:
        pytest.skip("strace cannot run here")


@pytest.fixture
def canon(binary, tmp_path):
    """canon("hash", "--text", input="[1]") runs bxm-canon in tmp_path and returns the process.

    It must exit with `status`, unless that is None. Its output is bytes. Other keywords go to
    subprocess.run.
    """

    def run(*arguments, input=b"", status=0, **options):
        if "stdin" not in options:
            options["input"] = input.encode() if isinstance(input, str) else input
        defaults = dict(cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, timeout=600)
        done = subprocess.run([binary("bxm-canon"), *arguments], **(defaults | options))
        assert status in (None, done.returncode), f"exit {done.returncode}: {done.stderr!r}"
        return done

    return run
