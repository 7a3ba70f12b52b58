"""Never wrong: inputs that change while the command runs, and what only looks like that."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

MAKE = ": > out"


def wait_until_watched(process, folder):
    """Memo deals with new folders in order, so it has then finished with all earlier ones."""
    folder.mkdir()
    mark = f" ino:{folder.stat().st_ino:x} "
    descriptors = Path(f"/proc/{process.pid}/fdinfo")
    deadline = time.monotonic() + 30
    while True:
        try:
            if any(mark in file.read_text() for file in descriptors.iterdir()):
                return
        except FileNotFoundError:
            pass
        if time.monotonic() > deadline:
            process.kill()
            pytest.fail(f"{folder} is not watched")
        time.sleep(0.005)


@pytest.mark.parametrize("meddling", [
    "echo two > src/a",
    "cp -p src/a keep; echo two > src/a; cp -p keep src/a",
    "rm src/a",
    "echo new > src/b",
    "echo new > src/b; rm src/b",
    "mv src away; mkdir src; rmdir src; mv away src",
])
@pytest.mark.parametrize("inputs", ["src", "src/[ab]"])
def test_nothing_is_stored_if_an_input_changes_during_the_run(work, meddling, inputs):
    work.write("src/a", "one\n")
    assert "during the run" in work.run(f"{meddling}; {MAKE}", f"-i {inputs} -o out").err
    assert work.results() == []


def test_a_link_that_is_pointed_away_and_back_is_a_change(work):
    (work / "link").symlink_to("in")
    done = work.run(f"ln -sfn other link; ln -sfn in link; {MAKE}", "-i link -o out")
    assert "not cached: input link changed during the run" in done.err


@pytest.mark.parametrize("inputs", ["../lib", "../lib/a", "../lib/*"])
def test_a_folder_beside_the_checkout_that_is_swapped_and_put_back_is_a_change(work, inputs):
    work.write("../lib/a")
    swap = "mv ../lib ../away; mkdir ../lib; rmdir ../lib; mv ../away ../lib"
    assert "lib changed during the run" in work.run(f"{swap}; {MAKE}", f"-i {inputs} -o out").err
    assert work.results() == []


def test_scratch_files_that_match_no_pattern_are_no_change(work):
    work.write("src/a.c")
    work.run(f"touch src/a.o src/tmp; rm src/tmp; {MAKE}", "-i **/*.c -o out")
    assert len(work.results()) == 1


@pytest.mark.parametrize("meddling", [
    "mkdir src/new; touch src/new/a.c; mv src/new ..",
    "mkdir ../new; touch ../new/a.c; mv ../new src; mv src/new ..",
])
@pytest.mark.parametrize("inputs", ["src/*/a.c", "**/*.c", "*/new/**"])
def test_a_match_in_a_passing_folder_is_a_change(work, meddling, inputs):
    work.write("src/old/a.c")
    work.write("lib/new/a.c")
    assert "during the run" in work.run(f"{meddling}; {MAKE}", f"-i {inputs} -o out").err
    assert work.results() == []


@pytest.mark.parametrize("name, stored", [("a.c", False), ("a.o", True)])
@pytest.mark.parametrize("folder", ["src/new", "src/new/deep/er", "link"])
def test_a_new_folder_is_searched_for_as_long_as_it_is_there(work, folder, name, stored):
    work.write("src/a.c")
    with work.start_paused(MAKE + work.PAUSE, "-i **/*.c -o out") as process:
        (work / "src/new/deep/er").mkdir(parents=True)
        (work.root / "outside").mkdir()
        (work.root / "outside/loop").symlink_to(".")
        (work / "link").symlink_to("../outside")
        wait_until_watched(process, work / "last")
        work.write(f"{folder}/{name}")
        (work / folder / name).unlink()
        shutil.rmtree(work / "src/new")
        (work / "link").unlink()
        work.resume(process)
    assert (f"/{name} came and went during the run" not in process.err) == stored
    assert len(work.results()) == stored


def run_unseen(work, inputs, meddling):
    """Runs a job, and meddles while Memo is stopped. Returns what Memo said."""
    with work.start_paused(MAKE + work.PAUSE, f"-i {inputs} -o out") as process:
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        subprocess.run(meddling, shell=True, cwd=work.path)
        process.send_signal(signal.SIGCONT)
        return work.resume(process).err


@pytest.mark.parametrize("inputs, leaving, stored", [
    ("**/*.c", "rmdir src/new", False),
    ("**/*.c", "mv src/new src/kept", True),
    ("src/*/*.c", "mv src/new kept", False),
])
def test_a_folder_that_is_gone_before_memo_can_look_counts(work, inputs, leaving, stored):
    work.write("src/old/a.c")
    said = run_unseen(work, inputs, f"mkdir src/new; {leaving}")
    assert ("new folder src/new could not be searched for inputs" not in said) == stored
    assert len(work.results()) == stored


@pytest.mark.parametrize("target, meddling", [
    ("later", "mkdir ../later; touch ../later/b.c; rm -r ../later"),
    ("empty", "cd ..; mv empty away; mkdir empty; touch empty/b.c; rm -r empty; mv away empty"),
])
def test_a_link_that_leads_to_no_match_is_watched_too(work, target, meddling):
    work.write("a.c")
    (work.root / "empty").mkdir()
    (work / "link").symlink_to(f"../{target}")
    assert "during the run" in work.run(f"({meddling}); {MAKE}", "-i **/*.c -o out").err


@pytest.mark.parametrize("inputs, meddling, stored", [
    ("in", ":", True),
    ("src", ":", True),
    ("src", "touch src/b; rm src/b", False),
    ("link", "ln -sfn other link; ln -sfn in link", False),
    ("i*", "touch it; rm it", False),
])
def test_with_no_inotify_the_times_of_folders_decide(work, strace, inputs, meddling, stored):
    work.write("src/a")
    (work / "link").symlink_to("in")
    time.sleep(0.05)
    work.prefix = strace("-e", "trace=inotify_init1", "-e", "inject=inotify_init1:error=EMFILE")
    work.run(f"{meddling}; {MAKE}", f"-i {inputs} -o out")
    assert len(work.results()) == stored


def test_a_folder_above_an_output_is_watched_however_many_come_before_it(work):
    work.write("a.c")
    for number in range(4200):
        (work / f"many/{number}").mkdir(parents=True)
    (work / "z").mkdir()
    done = work.run("touch z/b.c z/out; rm z/b.c", "-i **/*.c -o z/out")
    assert "input z/b.c came and went" in done.err


@pytest.mark.parametrize("output", ["out", "build/out"])
def test_a_passing_file_beside_an_output_is_a_change(work, output):
    work.write("build/kept")
    script = f"touch {output} {output}.extra; rm {output}.extra"
    done = work.run(script, f"-i . -o {output}")
    assert f"not cached: input {output}.extra came and went during the run" in done.err


@pytest.mark.parametrize("inputs", [".", "**/*.c"])
@pytest.mark.parametrize("script, output", [
    ("cp a.c new.c; mv new.c out", "out"),
    ("mkdir -p new/in; cp a.c new/in; mv new out; mkdir out/more; cp a.c out/more", "out"),
    ("mkdir -p build/gen; cp a.c build/gen", "build/gen"),
])
def test_an_output_may_be_made_under_another_name_or_in_a_new_folder(work, inputs, script, output):
    work.write("a.c")
    assert "not cached" not in work.run(script, f"-i {inputs} -o {output}").err
    assert not work.run(script, f"-i {inputs} -o {output}").ran


@pytest.mark.parametrize("output", ["gen", "gen/b.c"])
def test_a_file_may_be_moved_into_an_output_or_its_folder(work, output):
    work.write("src/a.c")
    (work / "gen").mkdir()
    work.run("cp src/a.c src/b.c; mv src/b.c gen", f"-i src -o {output}")
    assert len(work.results()) == 1
