"""Commands, flags, messages and exit codes."""

import os
import re
import shlex
import time

import pytest

COPY = "cp in out"


def test_status_lines(work):
    assert work.run(COPY).err == "bxm-memo: miss sh: no stored run of this job\n"
    (work / "out").unlink()
    assert re.fullmatch(r"bxm-memo: hit sh: restored 1 file\(s\) in \S+s \(the run took \S+s\)\n",
                        work.run(COPY).err)
    work.write("in", "two\n")
    assert work.run(COPY).err == "bxm-memo: miss sh: input in changed\n"
    assert work.run(COPY, "-q -i in -o out").err == ""
    assert "hit copy:" in work.run(COPY, "--name=copy --in in --out=./out/").err


@pytest.mark.parametrize("script, code", [("exit 3", 3), ("exit 255", 255), ("kill -TERM $$", 143)])
def test_exit_codes_pass_through_and_failures_are_not_cached(work, script, code):
    for _ in range(2):
        done = work.run(f"{COPY}; {script}", status=code)
        assert done.ran and "not cached: the command " in done.err
    assert work.results() == []


@pytest.mark.parametrize("line, words", [
    ("", "Commands:"),
    ("frobnicate", "unknown command"),
    ("run -o out", "no command"),
    ("run -- true", "at least one output"),
    ("run -o -- true", "-o needs a value"),
    ("run -o '' -- true", "-o is empty"),
    ("run -i a.c b.c -o out -- true", "quote patterns"),
    ("run --max-size 1 -o out -- true", "unknown flag"),
    ("run -e A=1 -o out -- true", "only a name"),
    ("run --lock-wait 5 -o out -- true", "not an age"),
    ("run -o out -- no-such-program", "not found"),
    ("run -o out -- ./in", "not executable"),
    ("run -o out -- ./bare", "needs a #! line"),
    ("run -o out -- ./crlf", "Windows line end"),
    ("run --cache in -o out -- true", "not a folder"),
    ("gc --older-than -1d", "not an age"),
    ("gc --older-than 99999999999999d", "over"),
    ("gc --max-size 2X", "not a size"),
    ("list now", "unexpected argument"),
])
def test_own_failures_exit_125(work, line, words):
    work.write("out", "mine")
    work.write("bare", "echo\n", 0o755)
    work.write("crlf", "#!/bin/sh\r\necho\r\n", 0o755)
    assert words in work.memo(*shlex.split(line), status=125).err
    assert work.read("out") == "mine"


def test_version_and_help(work, source):
    assert re.fullmatch(r"bxm-memo \d+\.\d+\.\d+\n", work.memo("version").out)
    text = work.memo("help").out
    assert work.memo("run", "--help").out == text
    manual = (source / "src/tools/memo/bxm-memo.1").read_text().replace("\\-", "-")
    assert [flag for flag in re.findall(r"--[a-z-]+", text) if flag not in manual] == []


def test_the_example_in_the_manual(work, source):
    block = re.search(r"```console\n(.*?)```", (source / "docs/memo.md").read_text(), re.S)[1]
    work.env["PATH"] = f"{work.program.parent}:{os.environ['PATH']}"
    work.program = "sh"
    for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.M):
        done = work.memo("-c", command, status=None)
        assert re.sub(r"[\d.]+m?s", "", done.err + done.out) == re.sub(r"[\d.]+m?s", "", shown)


def test_explain_gives_every_reason_and_changes_nothing(work):
    job = work.job(COPY, "-n copy -i in -i src -e COLOUR -o out")
    work.write("src/old")
    assert work.memo("explain", *job, status=1).out == "miss copy: no stored run of this job\n"
    assert not work.cache.exists() and not work.state.exists()
    work.memo("run", *job)
    (work / "out").unlink()
    before = [(path, path.stat().st_ctime_ns) for path in work.root.rglob("*")]
    assert work.memo("explain", *job).out == "hit copy\n"
    assert [(path, path.stat().st_ctime_ns) for path in work.root.rglob("*")] == before

    work.write("in", "two\n")
    (work / "src/old").rename(work / "src/new")
    work.env["COLOUR"] = "red"
    assert work.memo("explain", "--salt", "x", *job, "more", status=1).out.splitlines() == [
        f"miss copy: {reason}" for reason in [
            "input in changed", "input src/new was added", "input src/old was removed",
            "the arguments changed", "environment variable COLOUR changed from unset",
            "the salt changed"]]


def test_names_in_messages_stay_text(work):
    work.write("src/a")
    work.run(COPY, "-i src -o out")
    work.write("src/\x1b[2J\n")
    assert "input src/\\u001b[2J\\n was added\n" in work.run(COPY, "-i src -o out").err


def test_where_the_cache_is(work):
    home = work.root / "home"
    work.run(COPY, "--cache ../chosen -i in -o out")
    work.env = {"BXM_MEMO_CACHE": None, "XDG_CACHE_HOME": str(work.root / "xdg")}
    work.run(COPY)
    work.env |= {"XDG_CACHE_HOME": None, "XDG_STATE_HOME": None, "HOME": str(home)}
    work.run(COPY)
    marked = {str(mark.parent.relative_to(work.root)) for mark in work.root.rglob("*.mark")}
    assert marked == {"chosen", "xdg/bxm-memo", "home/.cache/bxm-memo"}
    assert (home / ".local/state/bxm-memo").is_dir()


def store_three(work):
    """Results a, b and c of 100 KB each, last used 40, 20 and 10 days ago."""
    for name, days in ("a", 40), ("b", 20), ("c", 10):
        before = set(work.stored("runs"))
        use(work, name)
        [record] = set(work.stored("runs")) - before
        os.utime(record, (time.time() - days * 86400,) * 2)


def use(work, name):
    return work.run(f"yes {name} | head -c 100000 > {name}", f"-n {name} -i in -o {name}")


def labels(work):
    return "".join(re.search(r" (\w): 1 file", line)[1] for line in work.results())


@pytest.mark.parametrize("line, left", [
    ("gc", "cb"), ("gc --older-than 15d12h", "c"), ("gc --max-size 1G", "cba"),
    ("gc --max-size 250K", "cb"), ("gc --max-size 0", ""), ("clear", ""),
])
def test_gc_and_clear(work, line, left):
    store_three(work)
    assert labels(work) == "cba"
    work.memo(*line.split())
    assert labels(work) == left
    assert len(work.stored("contents")) == len(work.stored("jobs")) == len(left)


def test_gc_keeps_the_most_recently_used(work):
    store_three(work)
    assert not use(work, "a").ran
    work.memo("gc", "--max-size", "150K")
    assert labels(work) == "a"
    assert sum(path.stat().st_size for path in work.stored()) <= 150 << 10
    assert not use(work, "a").ran
