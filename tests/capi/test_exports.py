"""What the shared library exports is a promise, so a change to it must also change exports.txt."""

import os
import re
import subprocess
from pathlib import Path

import pytest

LISTED = Path(__file__).with_name("exports.txt").read_text().splitlines()
SHORTER = {
    "std::basic_string_view<char, std::char_traits<char> >": "string_view",
    "std::span<unsigned char const, 18446744073709551615ul>": "Bytes",
    ", 18446744073709551615ul>": ">",
}


@pytest.fixture
def inspect(source):
    library = os.environ.get("CANON_SHARED", source / "build/release/lib/libcanon.so")
    return lambda *command: subprocess.check_output([*command, library], text=True)


def exported(symbols):
    for long, short in SHORTER.items():
        symbols = symbols.replace(long, short)
    return sorted(set(symbols.splitlines()) - {"CANON_0"})


def test_the_exports_are_the_listed_ones_under_one_version(inspect):
    symbols = exported(inspect("nm", "--dynamic", "--defined-only", "-C", "--just-symbols"))
    assert sorted(symbols) == sorted(name + "@@CANON_0" for name in LISTED)


def test_every_function_of_the_c_headers_is_listed(source):
    headers = "".join(path.read_text() for path in (source / "include").rglob("*.h"))
    declared = re.findall(r"^CANON_API [^(]*?(\w+)\(", headers, re.MULTILINE)
    assert sorted(declared) == sorted(name for name in LISTED if "::" not in name)


def test_the_library_has_its_soname(inspect):
    assert "Library soname: [libcanon.so.0]" in inspect("readelf", "--dynamic")
