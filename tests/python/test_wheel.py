"""A module that pip has installed. scripts/test-pythons runs this."""

import importlib.metadata
import os
import re
import subprocess
import sys

import bxm_canon
import pytest


def output(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.mark.parametrize("name", ["LICENSE", "NOTICE"])
def test_it_carries_the_notices(source, name):
    installed = importlib.metadata.distribution("bxm-canon").read_text(f"licenses/{name}")
    assert installed == (source / name).read_text()


def test_it_needs_only_the_c_runtime_and_libcrypto():
    dynamic = output("readelf", "--dynamic", bxm_canon._native.__file__)
    needed = set(re.findall(r"\(NEEDED\).*\[(?!ld)([a-z_+]+)", dynamic))
    assert "libc" in needed and needed <= {"libc", "libm", "libgcc_s", "libcrypto"}
    assert "PATH)" not in dynamic


def test_it_exports_nothing_that_could_clash_with_another_modules_runtime():
    symbols = output("nm", "-D", "--defined-only", "--just-symbols", bxm_canon._native.__file__)
    assert symbols.split() == ["PyInit__native"]


def test_it_loads_and_raises_beside_debians_libstdcxx():
    files = output("dpkg-query", "--listfiles", "libstdc++6", "libgcc-s1").split()
    runtime = [file for file in files if file.endswith(("/libstdc++.so.6", "/libgcc_s.so.1"))]
    assert len(runtime) == 2
    script = "import bxm_canon\ntry: bxm_canon.fmt('[1,]')\nexcept ValueError as e: print(e.cause)"
    environment = os.environ | {"LD_PRELOAD": " ".join(runtime), "LD_BIND_NOW": "1"}
    assert "trailing comma" in output(sys.executable, "-c", script, env=environment)
