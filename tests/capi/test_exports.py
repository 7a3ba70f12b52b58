"""The C functions that the library exports are a promise, so exports.txt lists them."""

import os
import re
import subprocess
from pathlib import Path

import pytest

LISTED = Path(__file__).with_name("exports.txt").read_text().splitlines()


@pytest.fixture
def inspect(source):
    library = os.environ.get("CANON_SHARED", source / "build/release/lib/libcanon.so")
    return lambda *command: subprocess.check_output([*command, library], text=True)


@pytest.fixture
def exported(inspect):
    return set(inspect("nm", "--dynamic", "--defined-only", "--just-symbols").split()) - {"CANON_0"}


def test_the_c_exports_are_the_listed_ones_under_one_version(exported):
    plain = [symbol for symbol in exported if not symbol.startswith("_Z")]
    assert sorted(plain) == sorted(name + "@@CANON_0" for name in LISTED)


def test_every_cpp_export_names_the_versioned_namespace(exported, source):
    version = re.search(r"#define CANON_ABI (\w+)", (source / "include/canon/export.h").read_text())
    mangled = [symbol for symbol in exported if symbol.startswith("_Z")]
    assert mangled
    assert [name for name in mangled if f"5canon{len(version[1])}{version[1]}" not in name] == []


def test_every_function_of_the_c_headers_is_listed(source):
    headers = "".join(path.read_text() for path in (source / "include").rglob("*.h"))
    declared = re.findall(r"^CANON_API [^(]*?(\w+)\(", headers, re.MULTILINE)
    assert sorted(declared) == sorted(LISTED)


def test_the_library_has_its_soname(inspect):
    assert "Library soname: [libcanon.so.0]" in inspect("readelf", "--dynamic")
