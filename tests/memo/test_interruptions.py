"""Never lost: signals, kills and failed writes."""


import itertools
import os
import resource

import signal
import subprocess


import pytest


def slow(work):
    return "printf half > out/a" + work.PAUSE + "cp in out/a"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("trap", ["", "trap 'exit 0' INT TERM HUP; "])
def test_an_interrupt_stores_nothing(work, number, trap):
    work.write("out/b", "old")
    with work.start_paused(trap + slow(work),
                           preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
        process.send_signal(number)
        assert process.wait(60) == 128 + number
    assert work.read("out/b") == "old" and work.results() == [] and work.litter() == []


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
def test_after_a_kill_the_command_is_gone_and_the_next_run_is_clean(anywhere, kill):
    anywhere.write("out/b", "old")
    script = 'setsid sleep 600 > /dev/null 2>&1 & echo $! > "$SCRATCH/pid"\n' + slow(anywhere)
    with anywhere.start_paused(script, start_new_session=True) as process:
        kill(process.pid, signal.SIGKILL)
    assert anywhere.results() == []
    anywhere.run("exit 1", status=1)
    with pytest.raises(ProcessLookupError):
        os.kill(int(anywhere.read(anywhere.scratch / "pid")), 0)
    assert anywhere.read("out/b") == "old"
    anywhere.run("cp in out/a")
    assert anywhere.read("out/a") == "one\n" and anywhere.litter() == []


def test_the_guard_is_out_of_our_process_group_before_the_command_starts_in_it(work, strace):
    work.prefix = strace("-f", "-e", "trace=setpgid", "-e", "inject=setpgid:delay_enter=300ms")
    groups = work.run("cut -d' ' -f5 /proc/$PPID/stat /proc/$$/stat; : > out").out.split()
    assert [int(group) == os.getpgrp() for group in groups] == [False, True]


def test_the_command_stays_in_a_process_group_that_has_no_number_in_its_namespace(work):
    unshare = ["unshare", "--user", "--map-root-user", "--pid", "--fork", "--mount-proc"]
    if subprocess.run([*unshare, "true"], capture_output=True).returncode:
        pytest.skip("there are no process namespaces here")
    work.prefix = unshare
    assert work.run("cut -d' ' -f5 /proc/$$/stat; : > out").out == "0\n"


def test_two_gcs_take_turns_at_the_recovery_folder(work, strace):
    folder = work.state / "bxm-memo/recovery/2001-01-01_000000_1"
    (folder / "out").mkdir(parents=True)
    os.utime(folder, (1e9, 1e9))
    work.prefix = strace("-e", "trace=unlinkat", "-e", "inject=unlinkat:delay_enter=300ms:when=1")
    gcs = [work.start("gc") for _ in range(2)]
    said = "".join(gc.communicate(timeout=60)[1] for gc in gcs)
    assert said == "bxm-memo: removed 1 recovery folder(s) older than 30 days\n"


def small_files():
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, resource.RLIM_INFINITY))


def test_a_store_or_a_restore_that_cannot_write_leaves_things_whole(work):
    script = "ulimit -f unlimited; mkdir -p out; cp in out/a; seq 50000 > out/b"
    assert "not cached" in work.run(script, preexec_fn=small_files).err
    expected = work.tree()
    assert work.run(script).ran
    work.shell("rm out/a out/b")
    before = work.tree()
    assert "cannot restore out/b" in work.run(script, preexec_fn=small_files, status=125).err
    assert work.tree() == before and work.litter() == []
    assert not work.run(script).ran and work.tree() == expected


@pytest.mark.parametrize("fault", ["signal=KILL", "error=ENOSPC"])
@pytest.mark.parametrize("phase", ["restore", "store"])
def test_a_fault_at_each_rename_leaves_each_output_whole(work, strace, fault, phase):
    script = "mkdir -p out/sub; for f in out/a out/sub/b out/c list; do cat in > $f; done"
    job, outputs = (script, "-o out -o list"), ("out", "list")
    work.write("out/mine", "mine")
    work.run(*job)
    new = {name: work.tree(name) for name in outputs}
    plain = work.prefix
    for nth in itertools.count(1):
        work.write("in", "two\n")
        work.run(*job)
        work.write("in", "one\n")
        if phase == "store":
            work.memo("clear")
        old = {name: work.tree(name) for name in outputs}

        work.prefix = strace("-e", "trace=/^rename", "-e", f"inject=/^rename:{fault}:when={nth}")
        work.run(*job, status=None)
        work.prefix = plain
        assert all(work.tree(name) in (old[name], new[name], None) for name in outputs)
        work.run(*job)
        assert {name: work.tree(name) for name in outputs} == new and work.litter() == []
        assert work.recovered() == {}
        if not any(word in work.read("../trace") for word in ("INJECTED", "SIGKILL")):
            break
    assert nth > 3


def test_a_run_that_carried_on_after_a_failed_write_is_not_stored(work):
    private = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    mount = "mkdir -p small; mount -t tmpfs -o size=64k tmpfs small; cd small"
    if subprocess.run([*private, mount], cwd=work.path, capture_output=True).returncode != 0:
        pytest.skip("mount namespaces are forbidden")
    work.prefix = [*private, mount + '; exec "$@"', "sh"]
    error = work.run("head -c 100000 /dev/zero > out || :").err
    assert "not cached: the project's disk is full" in error and work.results() == []
