"""A cache of format 1, written from its description in docs/memo.md, must keep giving hits."""

import hashlib
import json
import os
import shutil
from pathlib import Path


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


def test_format_1(work, canon):
    store = work.cache / "bxm-memo-1"

    def canon_hash(value):
        return sha256(canon("encode", input=text(value)).stdout)

    def put(shelf, name, data):
        (store / shelf).mkdir(parents=True, exist_ok=True)
        (store / shelf / name.hex()).write_bytes(data)
        return name

    def content(data):
        return put("contents", sha256(data), data)

    def record(shelf, name, value):
        put(shelf, name, canon("encode", input=text([canon_hash(value), value])).stdout)

    def node(path, kind, mode, digest, size=0, target=b""):
        return dict(path=path, kind=kind, mode=mode, content=digest, size=size, target=target)

    key = dict(
        format=1, arguments=[b"false"], program=sha256(Path(shutil.which("false")).read_bytes()),
        variables=[dict(name=b"A", value=sha256(b"A=1")), dict(name=b"B")], outputs=[b"out"],
        platform=f"Linux {os.uname().machine}", salt=sha256(b""), standard_input=sha256(b""),
        inputs=[dict(path=b"in", kind=0, content=sha256(b"one\n"))])
    tree = [node(b"", 1, 0o750, bytes(32)), node(b"e", 3, 0o700, content(b"e")),
            node(b"f", 0, 0o640, content(b"file"), size=4),
            node(b"l", 2, 0o777, content(b"f"), target=b"f")]
    job = canon_hash([b"out", b"", b"false"])
    record("jobs", job, key)
    record("runs", canon_hash(key), dict(
        key=canon_hash(key), job=job, label=b"false", stored=0, took=90 * 10**9, outputs=[tree],
        log=dict(content=content(b"outerr"), pieces=[[0, 3], [1, 3]])))
    (work.cache / "bxm-memo.mark").touch()

    work.env = {"A": "1", "B": None}
    flags = "-i in -e B -e A -o out -- false".split()
    done = work.memo("run", *flags)
    assert done.out == "out" and done.err.endswith("(the run took 1m30s)\nerr")
    assert work.tree("out") == ("0o40750", {
        "e": ("0o40700", {}), "f": ("0o100640", b"file"), "l": ("0o120777", "f")})
    work.write("in", "two\n")
    assert work.memo("explain", *flags, status=1).out == "miss false: input in changed\n"
