"""Many processes on one cache, and many threads in one process."""

import shutil
import time

import pytest

BUILD = "mkdir -p out; for n in 1 2 3 4 5 6 7 8; do cat in > out/$n; echo $n >> out/$n; done"
BUILT = ("0o40755", {str(n): ("0o100644", f"one\n{n}\n".encode()) for n in range(1, 9)})


def finish(processes):
    for process in processes:
        error = process.communicate(timeout=120)[1]
        assert process.returncode == 0 and "damaged" not in error and "not cached" not in error


def test_sixteen_checkouts_on_one_cache(work):
    checkouts = [work.sibling(f"work{n}") for n in range(16)]
    finish([checkout.start("run", *work.job(BUILD)) for checkout in checkouts])
    assert all(checkout.tree("out") == BUILT for checkout in checkouts)
    assert len(work.results()) == 1
    assert not work.run(BUILD).ran and work.tree("out") == BUILT


@pytest.mark.parametrize("limit", ["1G", "0"])
def test_sixteen_runs_in_one_folder_beside_gc(work, limit):
    runs = [work.start("run", *work.job(BUILD)) for _ in range(16)]
    while any(run.poll() is None for run in runs):
        work.memo("gc", "--max-size", limit)
    finish(runs)
    assert work.tree("out") == BUILT and work.litter() == []
    assert limit == "0" or work.runs() == 1


@pytest.mark.parametrize("folder, output, waits", [
    (".", "a/b", True), (".", "a", True), (".", "a/b/c", True), ("a", "b", True),
    (".", "a/bb", False),
])
def test_runs_with_overlapping_outputs_wait(work, folder, output, waits):
    (work / "a").mkdir()
    first = work.start_paused(work.PAUSE + ": > a/b", "-o a/b")
    second = work.run(f": > {output}", f"--cache {work.root}/other --lock-wait 20ms -o {output}",
                      cwd=work / folder, status=125 if waits else 0)
    assert ("gave up waiting" in second.err) == waits
    assert work.resume(first).returncode == 0


def test_inputs_are_looked_at_after_the_wait(work):
    work.run("cp in out")
    first = work.start_paused(work.PAUSE + ": > out", "-o out")
    second = work.start("run", *work.job("cp in out"))
    time.sleep(0.2)
    work.write("in", "two\n")
    work.resume(first)
    finish([second])
    assert work.read("out") == "two\n"


def test_a_run_that_waits_inside_another_s_output_gets_the_new_folder(work):
    first = work.start_paused(f"mkdir a; {work.PAUSE} rmdir a; mkdir a; echo new > a/in", "-o a")
    second = work.start("run", *work.job("cp in out"), cwd=work / "a")
    assert "waiting for another run" in second.stderr.readline()
    work.resume(first)
    finish([second])
    assert work.read("a/out") == "new\n"


@pytest.mark.parametrize("output, status", [("a/b", 125), ("a", 125), ("a/b/c", 125), ("x", 0)])
def test_a_nested_run_never_waits_for_its_parent(work, output, status):
    inner = f'env -i XDG_STATE_HOME="$XDG_STATE_HOME" "$MEMO" run --cache ../inner -o {output}'
    done = work.run(f"{inner} -- /bin/sh -c ': > x' && mkdir -p a/b", "-o a/b", status=status)
    assert ("nested" in done.err) == (status == 125)


def test_many_files_through_every_threaded_part(work):
    for n in range(600):
        work.write(f"src/{n % 7}/{n}", f"{n % 400}\n" * (n % 50))
    job = "cp -r src/. out", "-i src -o out"
    work.run(*job)
    shutil.rmtree(work / "out/3")
    for n in range(0, 600, 7):
        work.write(f"out/0/{n}", f"mine {n}")
    for _ in range(2):
        assert not work.run(*job).ran
        assert work.tree("out") == work.tree("src")
    assert len(work.recovered()) == 86
    (work / "src/6/6").chmod(0)
    assert "src/6/6: Permission denied" in work.run(*job, status=125).err
