"""Never wrong: what counts as an input, and what is in the key."""

import os
import time
from pathlib import Path

import pytest

COPY = "cp in out"
MAKE = ": > out"


def is_seen(work, change, flags, script=MAKE):
    """Whether a change makes a cached job run again."""
    assert work.run(script, flags).ran
    assert not work.run(script, flags).ran
    change()
    return work.run(script, flags).ran


@pytest.mark.parametrize("change, seen", [
    (lambda src: (src / "a").write_text("b"), True),
    (lambda src: (src / "a").rename(src / "b"), True),
    (lambda src: (src / "a").unlink(), True),
    (lambda src: (src / "a").chmod(0o755), True),
    (lambda src: (src / ".hidden").touch(), True),
    (lambda src: (src / ".bxm-memo-notes.new").touch(), True),
    (lambda src: (src / "empty").mkdir(), True),
    (lambda src: (src / "../target").write_text("b"), True),
    (lambda src: (src / "a").chmod(0o600), False),
    (lambda src: (src / "a").write_text("a"), False),
])
def test_what_matters_in_a_folder(work, change, seen):
    work.write("src/a", "a")
    work.write("target", "a")
    (work / "src/link").symlink_to("../target")
    assert is_seen(work, lambda: change(work / "src"), "-i src -o out") == seen


@pytest.mark.parametrize("pattern, matched", [
    ("*.c", ".b.c a.c é.c"),
    ("?.c", "a.c é.c"),
    ("[a-b].*", "a.c a.h"),
    ("**/*.c", ".b.c a.c d/.e/g.c d/f.c link/.e/g.c link/f.c é.c"),
    ("d/**", "d/.e/g.c d/f.c"),
    ("d*", "d/.e/g.c d/f.c"),
    ("*/f.c", "d/f.c link/f.c"),
    ("../work/d/*.c", "../work/d/f.c"),
    ("[id].js", "[id].js"),
])
def test_patterns(work, pattern, matched):
    for name in "a.c a.h .b.c é.c d/f.c d/.e/g.c [id].js i.js".split():
        work.write(name)
    (work / "link").symlink_to("d")
    work.run(MAKE, "-i in -o out")
    reasons = work.memo("explain", *work.job(MAKE, f"-i in -i {pattern} -o out"), status=1).out
    assert reasons == "".join(f"miss sh: input {name} was added\n" for name in matched.split())


@pytest.mark.parametrize("name, words", [
    ("absent", "does not exist"), ("*.absent", "matches nothing"), ("a/broken", "broken link"),
    ("a", "broken link"), ("b/pipe", "is a pipe"), ("b/*", "is a pipe"), ("c", "loop"),
    ("/dev/null", "not a regular file"), ("secret", "Permission denied"),
])
def test_bad_inputs_are_refused(work, name, words):
    for folder in "abc":
        (work / folder).mkdir()
    (work / "a/broken").symlink_to("nowhere")
    os.mkfifo(work / "b/pipe")
    (work / "c/loop").symlink_to(".")
    work.write("secret", mode=0)
    done = work.run(MAKE, f"-i {name} -o out", status=125)
    assert words in done.err and not done.ran


@pytest.mark.parametrize("inputs", [".", "**/*"])
def test_inputs_skip_the_outputs_and_the_cache(work, inputs):
    work.cache, work.state = work / "var/cache", work / "var/state"
    (work / "alias").symlink_to("build/gen/file")
    fresh = "mkdir -p build/gen; cp in build/gen/file"
    assert "not cached" not in work.run(fresh, f"-i {inputs} -o build/gen").err
    assert not work.run(fresh, f"-i {inputs} -o build/gen").ran


@pytest.mark.parametrize("flags", [
    "-o /tmp/out", "-o ../out", "-o .", "-o a/../../out", "-o a -o a/b", "-o a -o ./a/",
    "-i in -o in", "-i src/a -o src", "-i ../work/src/a -o ./src//", "-i alias/a -o src",
    "-i src -o alias", "-i src/a -o alias/a", "-i in -o twin", "-i src/away -o src",
    "-o src -o alias", "-o bin", "--cache src/c -o src", "--cache alias -o src",
    "--cache src -o src/out",
])
def test_outputs_that_could_do_harm_are_refused(work, flags):
    work.write("src/a", "a")
    work.write("bin/tool", "#!/bin/sh\n", 0o755)
    (work / "alias").symlink_to("src")
    (work / "src/away").symlink_to("../in")
    os.link(work / "in", work / "twin")
    before = work.tree()
    assert "output" in work.memo("run", *flags.split(), "--", "bin/tool", status=125).err
    assert work.tree() == before


@pytest.mark.parametrize("folder", ["cache", "state"])
def test_an_output_that_holds_a_link_on_the_way_to_memo_s_folders_is_refused(work, folder):
    (work / "out").mkdir()
    (work / "out/link").symlink_to(work.root)
    setattr(work, folder, work / "out/link" / folder)
    assert "output out is or holds" in work.run(": > out/a", status=125).err


def test_a_link_that_the_command_makes_may_point_to_an_input(work):
    assert is_seen(work, lambda: work.write("in", "two"), "-i in -o out", "ln -s in out")


def test_the_program_counts_by_its_content(work):
    for folder in "ab":
        work.write(f"{folder}/tool", "#!/bin/sh\necho 1 > out\n", 0o755)
    for folder, text, word in ("a", None, "miss"), ("b", None, "hit"), ("b", "2", "program"):
        if text:
            work.write("b/tool", "#!/bin/sh\necho 2 > out\n")
        work.env["PATH"] = f"{work / folder}:{os.environ['PATH']}"
        assert word in work.memo("run", "-o", "out", "--", "tool").err
    assert work.read("out") == "2\n"


def test_arguments_that_name_files_are_inputs(work):
    for text, word in ("1", "miss"), ("1", "hit"), ("2", "input gen.sh changed"):
        work.write("gen.sh", f"echo {text} > $1")
        assert word in work.memo("run", "-o", "out", "--", "sh", "gen.sh", "out", "x" * 5000).err
        assert work.read("out") == f"{text}\n"


def test_an_argument_that_names_a_pipe_prevents_caching(work):
    os.mkfifo(work / "pipe")
    done = work.memo("run", *work.job(MAKE), "pipe")
    assert "not cached: argument pipe is a pipe" in done.err


def test_declared_variables_count_and_are_stored_only_as_hashes(work):
    for value, ran in (None, True), ("", True), ("hunter2", True), ("", False), (None, False):
        work.env = {"TOKEN": value, "OTHER": str(time.time())}
        assert work.run(MAKE, "-e TOKEN -o out").ran == ran
    assert not any(b"hunter2" in path.read_bytes() for path in work.stored())


def test_salt_outputs_and_the_bounds_of_arguments_count(work):
    both = "touch out other"
    for flags in "-o out", "-o other", "-o out -o other", "-o out --salt 1", "-o out --salt 2":
        assert work.run(both, flags).ran
    assert not work.run(both, "-o other -o out").ran
    for rest in ["a", "b"], ["a b"], ["ab"], ["ab", ""]:
        assert "miss" in work.memo("run", *work.job(MAKE), *rest).err


def test_every_salt_counts(work):
    for salts in "a b", "c b", "a c", "ab c", "a bc":
        assert work.run(MAKE, "-o out" + "".join(f" --salt {salt}" for salt in salts.split())).ran


def test_checkouts_share_results_unless_there_is_no_input(work):
    other = work.sibling("other")
    work.run(COPY)
    assert not other.run(COPY, f"-i {other / 'in'} -o out").ran
    assert other.read("out") == "one\n"
    work.run("pwd > out", "-o out")
    assert "the working folder changed" in other.run("pwd > out", "-o out").err


@pytest.mark.parametrize("pause", [0, 0.05])
def test_a_same_size_edit_with_its_time_put_back_is_seen(work, pause):
    for number in range(5):
        work.write("in", str(number))
        os.utime(work / "in", (1e9, 1e9))
        time.sleep(pause)
        work.run(COPY)
        assert work.read("out") == str(number)


@pytest.mark.parametrize("name", ["/proc/vmstat", "/sys/devices/system/node/node0/vmstat"])
def test_a_file_of_the_kernel_that_changes_under_the_same_times_is_seen(work, name):
    counters = Path(name)
    if not counters.exists():
        pytest.skip("there is no such file here")
    time.sleep(0.05)
    job = f"cat {name} > out", f"-i {name} -o out"
    work.run(*job)
    if counters.read_text() == work.read("out"):
        pytest.skip("the counters stand still")
    assert work.run(*job).ran


def test_a_missing_output_is_never_cached(work):
    done = work.run(MAKE, "-i in -o out -o other")
    assert "not cached: output other is missing" in done.err
    assert work.results() == []
