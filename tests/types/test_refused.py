"""What must not compile does not, and the compiler says what to write."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
LINES = (HERE / "refused.cpp").read_text().splitlines()
EXPECTED = {
    number: line.partition("// says: ")[2]
    for number, line in enumerate(LINES, 1)
    if "// says: " in line
}


@pytest.fixture(scope="module")
def errors():
    """The errors by the line that caused them. GCC names it before the error, and Clang after."""
    compiler = shlex.split(os.environ.get("CANON_CXX", "c++"))
    is_clang = "clang" in subprocess.check_output([*compiler, "--version"], text=True)
    flags = ["-std=c++23", "-fsyntax-only", f"-I{HERE}/../../include",
             "-ftemplate-backtrace-limit=0"]
    flags += ["-ferror-limit=0"] if is_clang else ["-fdiagnostics-plain-output"]
    run = subprocess.run([*compiler, *flags, "refused.cpp"], cwd=HERE, capture_output=True,
                         text=True)
    found = {}
    cause = None
    first_use = next(n for n, line in enumerate(LINES, 1) if line.startswith("void use("))
    for line in run.stderr.splitlines()[:: -1 if is_clang else 1]:
        if (place := re.match(r"refused\.cpp:(\d+):", line)) and int(place[1]) > first_use:
            cause = int(place[1])
        if " error: " in line:
            found.setdefault(cause, []).append(line)
    return found


@pytest.mark.parametrize("number", EXPECTED,
                         ids=lambda number: LINES[number - 1].split(";")[0].strip())
def test_is_refused_with_one_message(number, errors):
    found = errors.get(number, [])
    assert [EXPECTED[number] in error for error in found] == [True], found


def test_nothing_else_is_refused(errors):
    assert errors.keys() == EXPECTED.keys()
