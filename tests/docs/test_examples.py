"""Builds and runs every C and C++ example in README.md and docs/, and those of the last release.

A block fenced as `c` or `cpp` must compile without warnings and exit with 0. If it has a `main`
it is a whole program; otherwise it is the body of one, after the headers in PREAMBLES. If the next
block is fenced as `output`, it is what the example must print. `cpp sketch` is not run.
"""

import functools
import os
import re
import shlex
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

SOURCE = Path(__file__).resolve().parents[2]
LIBRARIES = SOURCE / "build/release/lib"
RELEASE = "9822973"  # 0.1.0, whose users' programs must keep working
FENCE = re.compile(r"^( *)```([^\n]*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
LANGUAGES = {"c": "c", "cpp": "cpp", "c++": "cpp"}
COMPILERS = {
    "c": os.environ.get("CANON_CC", "cc") + " -std=c99",
    "cpp": os.environ.get("CANON_CXX", "c++") + " -std=c++23",
}
LINKING = os.environ.get("CANON_LINK", f"-L{LIBRARIES} -Wl,-rpath,{LIBRARIES} -lcanon -lcrypto")
PREAMBLES = {
    "c": ["canon/canon.h", "inttypes.h", "stdio.h", "stdlib.h", "string.h"],
    "cpp": ["canon/canon.hpp", "cassert", "iostream", "map", "string", "unordered_set", "vector"],
}


class Example(NamedTuple):
    page: str
    line: int
    language: str
    code: str
    output: str | None

    @property
    def is_program(self):
        return re.search(r"\bmain\(", self.code) is not None

    @property
    def marked_code(self):
        """So that the compiler's messages point into the page."""
        return f'#line {self.line} "{self.page}"\n{self.code}'


def examples_in(page, text):
    blocks = list(FENCE.finditer(text))
    for block, after in zip(blocks, [*blocks[1:], None]):
        if language := LANGUAGES.get(block[2].strip().lower()):
            output = None
            if after and after[2] == "output":
                output = re.sub(f"^{after[1]}", "", after[3], flags=re.MULTILINE)
            yield Example(page, text.count("\n", 0, block.start(3)) + 1, language, block[3], output)


def current_pages():
    files = sorted([*SOURCE.glob("README.md"), *SOURCE.glob("docs/*.md")])
    return {str(file.relative_to(SOURCE)): file.read_text() for file in files}


def released_pages():
    """Empty where the source has no history."""
    def git(*arguments):
        done = subprocess.run(["git", *arguments], cwd=SOURCE, capture_output=True, text=True)
        return done.stdout

    names = git("ls-tree", "--name-only", RELEASE, "README.md", "docs/").split()
    return {f"{RELEASE}:{name}": git("show", f"{RELEASE}:{name}") for name in names}


RELEASED = released_pages()
# An example that has not changed is run once.
EXAMPLES = list({
    (example.code, example.output): example
    for page, text in (RELEASED | current_pages()).items() for example in examples_in(page, text)
}.values())


def bodies(language):
    return [one for one in EXAMPLES if one.language == language and not one.is_program]


def program_of_bodies(language):
    """One program, since compiling is what takes time. Its argument picks the body to run."""
    code = "".join(f"#include <{header}>\n" for header in PREAMBLES[language])
    calls = ""
    for index, body in enumerate(bodies(language)):
        code += f"static int body{index}(void) {{\n{body.marked_code}return 0;\n}}\n"
        calls += f"if (atoi(argv[argc - 1]) == {index}) return body{index}();\n"
    return code + f"#include <stdlib.h>\nint main(int argc, char** argv) {{\n{calls}abort();\n}}\n"


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    @functools.cache
    def compile_once(language, code):
        folder = tmp_path_factory.mktemp("example")
        (folder / f"example.{language}").write_text(code)
        flags = ["-O0", "-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{SOURCE}/include"]
        compiling = [*shlex.split(COMPILERS[language]), *flags, "-c", f"example.{language}"]
        subprocess.check_call(compiling, cwd=folder)
        # Only the C++ driver has all of the run-time support that a sanitized library needs.
        linking = shlex.split(f"{COMPILERS['cpp']} example.o {LINKING} -o example")
        subprocess.check_call(linking, cwd=folder)
        return folder / "example"

    return compile_once


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: f"{example.page}:{example.line}")
def test_example(example, build, tmp_path):
    language = example.language
    if example.is_program:
        command = [build(language, example.marked_code)]
    else:
        command = [build(language, program_of_bodies(language))]
        command.append(str(bodies(language).index(example)))
    printed = subprocess.check_output(command, cwd=tmp_path, text=True, timeout=60)
    assert example.output in (None, printed), printed


def test_examples_are_found_with_their_output():
    text = "```c\na\n```\n\n```output\nb\n```\n```cpp sketch\nc\n```\n- x\n  ```cpp\n  d\n  ```\n"
    assert list(examples_in("page", text)) == [
        Example("page", 2, "c", "a\n", "b\n"),
        Example("page", 13, "cpp", "  d\n", None),
    ]
    assert {"docs/c.md", "docs/cpp.md"} <= {example.page for example in EXAMPLES}


def test_the_released_examples_are_among_them():
    if not RELEASED:
        pytest.skip(f"the commit {RELEASE} is not in this copy of the source")
    released = {example.code for page in RELEASED for example in examples_in(page, RELEASED[page])}
    assert len(released) > 10 and released <= {example.code for example in EXAMPLES}
