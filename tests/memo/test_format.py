"""Caches written from docs/memo-format.md, and what 0.1.0 left, must keep opening."""

import ctypes
import hashlib
import json
import os
import re
import struct
import time

import pytest


def sha256(data):
    return hashlib.sha256(data).digest()


def text(value):
    """Canon text, which is JSON with bytes."""
    if isinstance(value, bytes):
        return f'h"{value.hex()}"'
    if isinstance(value, list):
        return f"[{','.join(map(text, value))}]"
    if isinstance(value, dict):
        return "{" + ",".join(f'"{key}":{text(item)}' for key, item in value.items()) + "}"
    return json.dumps(value)


@pytest.fixture
def encode(canon):
    return lambda value: canon("encode", input=text(value)).stdout


def put(folder, name, data):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name.hex()).write_bytes(data)
    return name


def test_format_2(work, encode):
    store = work.cache / "bxm-memo-2"

    def content(data):
        return put(store / "contents", sha256(data), data)

    def change(order, path, kind, mode, digest=bytes(32), size=0, target=b""):
        return dict(path=path, before=dict(kind=0, mode=0, content=bytes(32)), target=target,
                    after=dict(kind=kind, mode=mode, content=digest), size=size, order=order,
                    in_place=False)

    key = dict(arguments=[b"false"], outputs=[b"out"], settings=[b"--env=A", b"--ignore-env=*"],
               platform=f"Linux {os.uname().machine}", salt=sha256(b"s\0"), umask=0o022)
    run = dict(
        key=key, folder=b"/elsewhere", bound=False, declared=[],
        variables=[dict(name=b"A", value=sha256(b"A=1"))],
        inputs=[dict(path=b"absent", kind=0),
                dict(path=b"in", kind=1, mode=0o644, content=sha256(b"one\n"))],
        listings=[dict(path=b".", entries=b"0in\0", owned=False)],
        changes=[change(0, b"out", 2, 0o750), change(1, b"out/f", 1, 0o640, content(b"file"), 4),
                 change(2, b"out/l", 3, 0, sha256(b"f"), target=b"f")],
        log=dict(content=content(b"outerr"), pieces=[[0, 3], [1, 3]]),
        label=b"false", stored=0, took=90 * 10**9)
    put(store / "runs" / sha256(encode(key)).hex(), bytes(32), encode([xxh3_128(encode(run)), run]))

    work.env = {"A": "1"}
    flags = "-e A --ignore-env * --salt s -o out -- false".split()
    done = work.memo("run", *flags)
    assert done.out == "out" and done.err.endswith("(the run took 1m30s)\nerr")
    assert work.tree("out") == ("0o40750", {"f": ("0o100640", b"file"), "l": ("0o120777", "f")})
    work.write("in", "two\n")
    assert work.memo("explain", *flags, status=1).out == "miss false: input in changed\n"


def xxh3_128(data):
    class Sum(ctypes.Structure):
        _fields_ = [("low", ctypes.c_uint64), ("high", ctypes.c_uint64)]

    function = ctypes.CDLL("libxxhash.so.0").XXH3_128bits
    function.restype = Sum
    found = function(data, ctypes.c_size_t(len(data)))
    return struct.pack(">QQ", found.high, found.low)


@pytest.mark.parametrize("path", [b"../ab", b"/tmp/", b"l/abc", b"x/abc"])
def test_a_record_cannot_lead_outside_the_project_or_through_a_link(work, path):
    script = "ln -s .. l; cp in qqqqq"
    work.run(script, "")
    [record] = work.stored("runs")
    sealed = record.read_bytes()
    # Two bytes open the array, and two the checksum.
    assert sealed[4:20] == xxh3_128(sealed[20:])
    value = re.sub(b"(?<!cp in )qqqqq", path, sealed[20:])
    record.write_bytes(sealed[:4] + xxh3_128(value) + value)
    work.shell("rm l qqqqq")
    assert work.run(script, "").ran


def test_results_of_format_1_are_listed_and_age_out(work, encode):
    store = work.cache / "bxm-memo-1"
    node = dict(path=b"", kind=0, mode=0o644, size=4, target=b"",
                content=put(store / "contents", sha256(b"file"), b"file"))
    run = dict(key=bytes(32), job=bytes(32), label=b"old", stored=0, took=10**9, outputs=[[node]])
    put(store / "runs", bytes(32), encode([sha256(encode(run)), run]))
    (work.cache / "bxm-memo.mark").touch()
    work.memo("gc")
    assert "old: 1 file(s), 4B, the run took 1.0s" in work.results()[0]
    assert len(list(store.glob("*/*"))) == 2
    os.utime(store / "runs" / bytes(32).hex(), (time.time() - 31 * 86400,) * 2)
    work.memo("gc")
    assert work.results() == [] and list(store.glob("*/*")) == []


def set_aside_as_0_1_0_did(work):
    aside = work.state / "bxm-memo/aside" / sha256(bytes(work / "out")).hex()
    (aside / "waiting").mkdir(parents=True)
    (aside / "waiting/mine").write_text("mine")
    (aside / "origin").write_text(str(work / "out"))
    (work / "out").mkdir()
    return aside


@pytest.mark.parametrize("half_written", [False, True])
def test_what_a_killed_0_1_0_set_aside_is_put_back_or_recovered(work, half_written):
    aside = set_aside_as_0_1_0_did(work)
    if half_written:
        work.write("out/a")
    work.run("cp in out/a")
    kept = work.recovered()["out/mine"] if half_written else work.read("out/mine")
    assert kept == "mine" and not aside.exists()


def test_gc_recovers_what_no_run_came_back_for(work):
    os.utime(set_aside_as_0_1_0_did(work) / "origin", (time.time() - 31 * 86400,) * 2)
    assert "recovery folder" in work.memo("gc").err
    assert "mine" in work.recovered().values()
