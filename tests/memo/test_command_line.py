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
    ("frobnicate", "no command"),
    ("run -o out", "needs -- CMD"),
    ("run -o -- true", "--out needs a value"),
    ("run -o '' -- true", "--out needs a value"),
    ("run -i a.c b.c -o out -- true", "quote patterns"),
    ("run --max-size 1 -o out -- true", "no option"),
    ("run -e A=1 -o out -- true", "only a name"),
    ("run --lock-wait 5 -o out -- true", "takes an age"),
    ("run -o out -- no-such-program", "not found"),
    ("run -o out -- ./in", "not executable"),
    ("run -o out -- ./bare", "needs a #! line"),
    ("run -o out -- ./crlf", "Windows line end"),
    ("run --cache in -o out -- true", "not a folder"),
    ("gc --older-than -1d", "takes an age"),
    ("gc --older-than 99999999999999d", "up to"),
    ("gc --max-size 2X", "takes a size"),
    ("list now", "extra argument"),
])
def test_own_failures_exit_125(work, line, words):
    work.write("out", "mine")
    work.write("bare", "echo\n", 0o755)
    work.write("crlf", "#!/bin/sh\r\necho\r\n", 0o755)
    assert words in work.memo(*shlex.split(line), status=125).err
    assert work.read("out") == "mine"


def test_version_and_help(work, source):
    assert re.fullmatch(r"bxm-memo \d+\.\d+\.\d+\n", work.memo("version").out)
    flags = set(re.findall(r"--[a-z-]+", work.memo("help", "run").out + work.memo("gc", "-h").out))
    for manual in work.memo("help", "--man").out, (source / "docs/memo.md").read_text():
        assert {flag for flag in flags if flag not in manual.replace("\\-", "-")} <= {"--help"}


def test_the_example_in_the_manual(work, source):
    block = re.search(r"```console\n(.*?)```", (source / "docs/memo.md").read_text(), re.S)[1]
    work.env["MEMO"] = str(work.program)
    work.env["PATH"] = f"{work.program.parent}:{os.environ['PATH']}"
    work.program = "sh"
    for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.M):
        done = work.memo("-c", command, status=None)
        assert re.sub(r"[\d.]+m?s", "", done.err + done.out) == re.sub(r"[\d.]+m?s", "", shown)


def test_explain_gives_every_reason_and_changes_nothing(work):
    job = work.job(COPY, "-n copy -i src -o out")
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
            "the arguments changed",
            "environment variable COLOUR changed from unset (see --ignore-env)",
            "the salt changed"]]


def test_names_in_messages_stay_text(work):
    work.write("src/a")
    work.run(COPY, "-i src -o out")
    work.write("src/\x1b[2J\n")
    assert "input src/\\u001b[2J\\n was added\n" in work.run(COPY, "-i src -o out").err


def test_where_the_cache_is(work):
    home = work.root / "home"
    work.run(COPY, "--cache ../chosen -o out")
    work.env |= {"BXM_MEMO_CACHE": None, "XDG_CACHE_HOME": str(work.root / "xdg")}
    work.run(COPY)
    work.env |= {"XDG_CACHE_HOME": None, "XDG_STATE_HOME": None, "HOME": str(home)}
    work.run(COPY)
    marked = {str(mark.parent.relative_to(work.root)) for mark in work.root.rglob("*.mark")}
    assert marked == {"chosen", "xdg/bxm-memo", "home/.cache/bxm-memo"}
    assert (home / ".local/state/bxm-memo").is_dir()


def store_three(work):
    """Results a, b and c of 1 MB each, last used 40, 20 and 10 days ago."""
    for name, days in ("a", 40), ("b", 20), ("c", 10):
        before = set(work.stored("runs"))
        use(work, name)
        [record] = set(work.stored("runs")) - before
        os.utime(record, (time.time() - days * 86400,) * 2)


def use(work, name):
    return work.run(f"yes {name} | head -c 1000000 > {name}", f"-n {name} -o {name}")


def labels(work):
    return "".join(re.search(r" (\w): 1 file", line)[1] for line in work.results())


@pytest.mark.parametrize("line, left", [
    ("gc", "cb"), ("gc --older-than 15d12h", "c"), ("gc --max-size 1G", "cba"),
    ("gc --max-size 2500K", "cb"), ("gc --max-size 0", ""), ("clear", ""),
])
def test_gc_and_clear(work, line, left):
    store_three(work)
    assert labels(work) == "cba"
    work.memo(*line.split())
    assert labels(work) == left
    assert len(work.stored("contents")) == len(left)


def test_gc_keeps_the_most_recently_used(work):
    store_three(work)
    assert not use(work, "a").ran
    work.memo("gc", "--max-size", "1500K")
    assert labels(work) == "a"
    assert sum(path.stat().st_size for path in work.stored()) <= 1500 << 10
    assert not use(work, "a").ran


def test_the_cache_keeps_itself_under_its_size(work):
    work.env["BXM_MEMO_MAX_SIZE"] = "3M"
    for name in "abcde":
        use(work, name)
        assert sum(path.stat().st_size for path in work.stored()) <= 3 << 20
    assert labels(work) == "ed"
    assert work.read("../cache/bxm-memo-2/CACHEDIR.TAG").startswith(
        "Signature: 8a477f597d28d172789f06886806bc55")


def test_force_replaces_what_the_job_had_stored(work):
    script = "date +%N"
    first = work.run(script, "").out
    forced = work.run(script, "--force")
    assert "--force" in forced.err and forced.out != first
    assert work.run(script, "").out == forced.out and len(work.results()) == 1


def test_list_counts_hits_and_the_time_saved(work):
    for _ in range(4):
        work.run("sleep 0.4", "")
    took, unit, saved = re.search(r"took ([\d.]+)(m?s), 3 hit\(s\) saved ([\d.]+)s$",
                                  work.results()[0]).groups()
    assert float(saved) == pytest.approx(3 * float(took) / (1000 if unit == "ms" else 1), abs=0.3)
