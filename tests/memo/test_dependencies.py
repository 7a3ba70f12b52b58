"""Never wrong: flags, the environment, declared inputs, other checkouts and remembered hashes."""

import mmap
import os
import tempfile
import time
from pathlib import Path

import pytest

COPY = "cp in out"
MAKE = ": > out"


@pytest.mark.parametrize("pattern, matched", [
    ("*.c", ".b.c a.c é.c"),
    ("?.c", "a.c é.c"),
    ("[a-b].*", "a.c a.h"),
    ("**/*.c", ".b.c a.c d/.e/g.c d/f.c link/.e/g.c link/f.c é.c"),
    ("d/**", "d d/.e d/.e/g.c d/f.c d/loop"),
    ("*/f.c", "d/f.c link/f.c"),
    ("../work/d/*.c", "../work/d/f.c"),
    ("[id].js", "[id].js"),
])
def test_patterns(work, pattern, matched):
    for name in "a.c a.h .b.c é.c d/f.c d/.e/g.c [id].js i.js".split():
        work.write(name)
    work.shell("ln -s d link; ln -s . d/loop")
    work.run(MAKE)
    reasons = work.memo("explain", *work.job(MAKE, f"-i {pattern} -o out"), status=1).out
    assert {line.split()[3] for line in reasons.splitlines() if "loop/" not in line} == set(
        matched.split())


def test_a_declared_input_counts_though_it_is_not_read(work):
    work.write("src/a")
    work.shell("ln -s user@host.1234 'src/.#a'")  # as Emacs locks a file
    for edit, ran in (":", True), (":", False), ("echo >> src/a", True), (": > src/b", True):
        work.shell(edit)
        assert work.run(MAKE, "-i src -o out").ran == ran


@pytest.mark.parametrize("flags, words", [
    ("-i absent", "does not exist"), ("-i *.absent", "matches nothing"),
    ("-i broken", "broken link"), ("-i /dev/null", "not a regular file"),
    ("-i src/*.{ts,tsx}", "give one -i for each"), ("-i !x", "cannot exclude"),
    ("-o dist/**", "-o takes a file or a whole folder"), ("-o ../out", "below the working folder"),
    ("-o .", "below the working folder"), ("--cache out/c -o out", "overlaps the cache"),
])
def test_bad_paths_are_refused_with_their_cause(work, flags, words):
    (work / "broken").symlink_to("nowhere")
    done = work.run(MAKE, flags, status=125)
    assert words in done.err and not done.ran


@pytest.mark.parametrize("flags", ["", "-i . -o build/gen", "-i **/* -o build/gen"])
def test_the_cache_may_be_in_the_project(work, flags):
    work.cache, work.state = work / "cache", work / "var/state"
    script = "mkdir -p build/gen; ls > build/gen/file"
    assert [work.run(script, flags).ran for _ in range(3)][::2] == [True, False]


def test_every_variable_counts_and_is_stored_only_as_a_hash(work):
    for value, ran in (None, True), ("", True), ("hunter2", True), ("", False), (None, False):
        work.env = {"TOKEN": value, "SHLVL": str(time.time()), "SSH_AUTH_SOCK": str(time.time())}
        done = work.run(MAKE)
        assert done.ran == ran and (not value or "variable TOKEN changed" in done.err)
    assert not any(b"hunter2" in path.read_bytes() for path in work.stored())


@pytest.mark.parametrize("flags, passed, counts", [
    ("--ignore-env CI_*", True, False), ("--ignore-env CI_* -e *_ID", True, True),
    ("--clean-env", False, False), ("--clean-env -e CI_*", True, True),
])
def test_flags_for_the_environment(work, flags, passed, counts):
    for value, ran in ("1", True), ("2", counts):
        work.env["CI_JOB_ID"] = value
        done = work.run("echo $CI_JOB_ID $HOME", flags)
        assert done.ran == ran and len(done.out.split()) == 1 + passed
    work.env["CI_JOB_ID"] = None
    assert work.run("echo $CI_JOB_ID $HOME", "").ran


def test_salt_outputs_umask_and_the_bounds_of_arguments_count(work):
    for flags in "", "-o out", "--salt a --salt b", "--salt ab", "--salt a --salt c":
        assert work.run(MAKE, flags).ran
    assert "the umask changed" in work.run(MAKE, "--salt a --salt c", umask=0o077).err
    for rest in ["a", "b"], ["a b"], ["ab"], ["ab", ""]:
        assert "miss" in work.memo("run", *work.job(MAKE), *rest).err


@pytest.mark.parametrize("script, shared", [
    (COPY, True), ("cat $PWD/in > out", True), ("pwd > out", False), ("pwd; : > out", False),
    ("ln -s $PWD/in out", False), ("cat ../work/in > out", False), ("cat $(cat list) > out", False),
    ("{ head -c 65530 /dev/zero; pwd; } > out", False),
])
def test_checkouts_share_a_result_unless_it_names_one(work, script, shared):
    work.write("list", str(work / "in"))
    other = work.sibling("other")
    work.run(script)
    done = other.run(script)
    assert done.ran != shared and (shared or "the working folder changed" in done.err)


@pytest.mark.parametrize("parent", ["..", "${PWD%/*}"])
@pytest.mark.parametrize("theirs, ran", [("same", False), ("other", True), (None, True)])
def test_each_checkout_is_checked_against_its_own_surroundings(work, parent, theirs, ran):
    first, second = work.sibling("a/work"), work.sibling("b/work")
    first.write("../common", "same")
    if theirs:
        second.write("../common", theirs)
    script = f"cat {parent}/common > out; :"
    first.run(script)
    assert second.run(script).ran == ran and second.read("out") == (theirs or "")


def test_a_search_upwards_covers_the_folders_of_a_deeper_checkout(work):
    script = 'd=$PWD; while [ "$d" ]; do d=${d%/*}; cat $d/.memo-rc; done > out 2> /dev/null; :'
    deep = work.sibling("a/b/c/work")
    work.run(script)
    deep.write("../../../.memo-rc", "found")
    deep.run(script)
    assert deep.read("out") == "found"


def test_files_that_the_command_did_not_write_never_travel(work):
    other = work.sibling("other")
    work.write("out/secret", "mine")
    script = "mkdir -p out; cp in out/a"
    work.run(script)
    assert other.run(script).ran and os.listdir(other / "out") == ["a"]
    assert not any(path.read_bytes() == b"mine" for path in work.stored())


@pytest.mark.parametrize("pause", [0, 0.05])
def test_a_same_size_edit_with_its_time_put_back_is_seen(work, pause):
    for number in range(5):
        work.write("in", str(number))
        os.utime(work / "in", (1e9, 1e9))
        time.sleep(pause)
        work.run(COPY)
        assert work.read("out") == str(number)


@pytest.mark.parametrize("name", ["in", "out"])
@pytest.mark.parametrize("place, early", [(None, True), (None, False), ("/dev/shm", True),
                                          ("/dev/shm", False)])
def test_an_edit_through_a_shared_mapping_is_seen(work, name, place, early):
    def settle():
        for _ in range(2):
            time.sleep(0.03)
            work.run(COPY)

    with tempfile.TemporaryDirectory(dir=place) as folder:
        work.path = Path(folder)
        work.write("in", "one\n")
        settle()
        with open(work / name, "r+b") as file:
            mapping = mmap.mmap(file.fileno(), 0)
        assert mapping[0] == ord("o")
        if early:
            mapping[0] = ord("o")
            settle()
        mapping[0] = ord("X")
        assert work.run(COPY).ran and work.read("out") == work.read("in")
        mapping.close()


def test_a_declared_file_of_the_kernel_counts(work):
    work.run(MAKE, "-i /proc/uptime -o out")
    time.sleep(0.03)
    assert work.run(MAKE, "-i /proc/uptime -o out").ran
