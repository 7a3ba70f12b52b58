"""Many processes on one cache, and many threads in one process."""

import shutil
import time

import pytest

BUILD = "mkdir -p out; for n in 1 2 3 4 5 6 7 8; do cat in > out/$n; echo $n >> out/$n; done"
BUILT = ("0o40755", {str(n): ("0o100644", f"one\n{n}\n".encode()) for n in range(1, 9)})


def finish(processes):
    misses = 0
    for process in processes:
        error = process.communicate(timeout=120)[1]
        assert process.returncode == 0 and "damaged" not in error and "not cached" not in error
        misses += "bxm-memo: miss" in error
    return misses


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
    misses = finish(runs)
    assert work.tree("out") == BUILT and work.litter() == []
    assert limit == "0" or misses == 1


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


def test_many_files_through_every_threaded_part(work):
    for n in range(600):
        work.write(f"src/{n % 7}/{n}", f"{n % 400}\n" * (n % 50))
    job = "cp -r src/. out", "-i src -o out"
    work.run(*job)
    shutil.rmtree(work / "out/3")
    for _ in range(2):
        assert not work.run(*job).ran
        assert work.tree("out") == work.tree("src")
    assert work.recovered() == {}


def test_a_job_may_be_piped_into_itself(work):
    work.env["MEMO"], work.program = str(work.program), "sh"
    for hits in 0, 2:
        done = work.memo("-c", 'seq 50000 | "$MEMO" run -- tac | "$MEMO" run -- tac | tail -1')
        assert done.out == "50000\n" and done.err.count("memo: hit") >= hits


def test_gc_on_a_host_that_our_locks_do_not_reach_breaks_no_run(work, strace):
    work.prefix = strace("-e", "trace=flock", "-e", "inject=flock:error=ENOLCK")
    run = work.start_paused("echo log; cp in out" + work.PAUSE)
    shutil.rmtree(work.cache)
    assert work.resume(run).returncode == 0 and run.out == "log\n"
    work.run("cp in out")
    (work / "out").unlink()
    shutil.rmtree(work.cache / "bxm-memo-2/contents")
    assert work.run("cp in out").ran and work.read("out") == "one\n"
