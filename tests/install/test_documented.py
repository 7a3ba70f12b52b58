"""The build's options and the works that it compiles in are all written down."""

import re

OPTION = re.compile(r"\b(?:cmake_dependent_)?option\((\w+)|\bset\((CANON_\w+) [^()]*\bCACHE\b")


def test_the_table_of_options_has_every_option_and_no_other(source):
    folders = ["cmake", "src", "capi/python", "tests", "fuzz", "bench"]
    files = [source / "CMakeLists.txt", *source.glob("cmake/*.cmake")]
    files += [file for folder in folders for file in (source / folder).rglob("CMakeLists.txt")]
    defined = {a or b for file in files for a, b in OPTION.findall(file.read_text())}
    page = (source / "docs/install.md").read_text()
    section = page.split("## CMake options")[1].split("\n## ")[0]
    assert set(re.findall(r"(?m)^\| `(\w+)` \|", section)) == defined


def test_the_notices_name_every_library_of_the_build(source):
    lines = re.findall(r"(?m)^build (.*)", (source / "scripts/packages").read_text())
    libraries = {word for line in lines for word in line.split() if word.endswith("-dev")}
    assert libraries
    assert set(re.findall(r"\(([\w-]+-dev)\)", (source / "NOTICE").read_text())) == libraries
