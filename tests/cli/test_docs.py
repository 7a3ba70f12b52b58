"""The examples in the help and docs/command.md, and that the two agree with the man page."""

import os
import re
import subprocess

import pytest


@pytest.fixture
def shell(binary, tmp_path):
    def run(line):
        path = f"{binary('bxm-canon').parent}:{os.environ['PATH']}"
        return subprocess.run(["bash", "-o", "pipefail", "-c", line], cwd=tmp_path, text=True,
                              env=os.environ | {"PATH": path}, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=120)

    return run


@pytest.fixture
def help_pages(canon):
    overview = canon("help").stdout.decode()
    names = re.findall(r"^  (\w+)  ", overview, re.M)
    assert "hash" in names
    return {"": overview} | {name: canon("help", name).stdout.decode() for name in names}


@pytest.fixture
def man_page(canon):
    done = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n"],
                          input=canon("help", "--man").stdout.decode(), capture_output=True,
                          text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_sessions_in_the_manual(shell, source):
    manual = (source / "docs/command.md").read_text()
    steps = [step for block in re.findall(r"```console\n(.*?)```", manual, re.S)
             for step in re.split(r"^\$ ", block, flags=re.M)[1:]]
    assert steps
    for step in steps:
        line, _, expected = step.partition("\n")
        assert shell(line).stdout == expected, line


def test_the_examples_in_the_help(shell, canon, tmp_path, help_pages):
    (tmp_path / "order.json").write_text('{"items": [{"name": "tea"}], "signature": "x"}')
    (tmp_path / "events.jsonl").write_text('{"id": 1}\n{"id": 2}\n')
    canon("encode", "order.json", "-o", "order.canon")
    canon("encode", "--lines", "events.jsonl", "-o", "events.canon")
    sections = [page.partition("Examples:\n")[2].partition("\n\n")[0]
                for page in help_pages.values()]
    assert sum(map(bool, sections)) >= 10
    for section in sections:
        for line in section.splitlines():
            done = shell(line)
            assert done.returncode == 0, f"{line}: {done.stdout}"


def test_every_command_and_option_is_documented(source, help_pages, man_page):
    for name, page in help_pages.items():
        file = "docs/conformance.md" if name == "conform" else "docs/command.md"
        manual = (source / file).read_text()
        options = re.findall(r"^  (?:-\w,|   ) (?!--help)(--[\w-]+)", page, re.M)
        for word in [name or "bxm-canon", *options]:
            whole = re.compile(rf"(?<![\w-]){word}(?![\w-])")
            assert whole.search(manual) and whole.search(man_page), word


def test_help_fits_a_terminal(help_pages):
    assert [line for page in help_pages.values() for line in page.splitlines()
            if len(line) > 80] == []
