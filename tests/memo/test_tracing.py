"""Never wrong: all that a command reads and writes is seen, or nothing is stored."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def probe(tmp_path_factory):
    """A static program, which no preloaded library could see into."""
    path = tmp_path_factory.mktemp("probe") / "probe"
    subprocess.run(["gcc", "-std=c23", "-static", "-o", path, Path(__file__).with_name("probe.c")],
                   check=True)
    return path


def sh(twins, script, flags=""):
    return twins(f"sh -c '{script}'", flags)


@pytest.mark.parametrize("way", ["plain", "thread", "vfork", "fchdir", "relative", "renamed",
                                 "nameless", "mapped", "signals"])
def test_each_way_of_reaching_a_file(work, twins, probe, way):
    work.write("sub/in", "one")
    job = twins(f"{probe} {way}")
    job.settle(3)
    job.step("echo two > sub/in", 3)
    job.edit("rm sub/out; printf one > sub/in")
    assert job.run()


@pytest.mark.parametrize("way, words", [
    ("ring", "io_uring"), ("unknown", "system call 900"), ("debugger", "ptrace")])
def test_what_is_not_understood_runs_but_is_not_stored(work, probe, way, words):
    work.write("sub/in", "one")
    error = work.memo("run", "--", probe, way).err
    assert "not cached" in error and words in error
    assert work.read("sub/out") == "one" and work.results() == []


@pytest.mark.parametrize("script, edit", [
    ("cat in > out", "echo two > in"),
    ("cp in out", "chmod 600 in"),
    ("test -x in || echo no", "chmod +x in"),
    ("test -s in && echo full; :", ": > in"),
    ("test -e absent/deep || echo no", "mkdir absent; : > absent/deep"),
    ("cat absent/../in || echo no", "mkdir absent"),
    ("ls d", ": > d/new"),
    ("find d -type d", "rm d/f; mkdir d/f"),
    ("cat link", "ln -sfn d/f link"),
    ("cat link", "echo two > in"),
    ("readlink link", "ln -sfn other link"),
    ("cat folder-link/f", "mkdir e; echo e > e/f; ln -sfn e folder-link"),
    ("cat folder-link/../in", "mkdir d/e; echo d > d/in; ln -sfn d/e folder-link"),
    ("cd d; cat f ../in", "echo two > in"),
    ("cat /proc/self/cwd/in", "echo two > in"),
    ("cat ../outside", "echo $PWD > ../outside"),
    ("rm -f gone", ": > gone"),
    ("mkdir -p out; ln -f in out/a", "rm in; echo two > in"),
    ("mkdir t; cp in t/a; rm -rf out; mv t out", "echo two > in"),
    ("(sleep 0.1; cp in out) > /dev/null 2>&1 &", "echo two > in"),
    ("./script", "cp /bin/echo interpreter"),
    ("./script", "echo echo more >> script"),
])
def test_an_edit_that_matters_is_seen(work, twins, script, edit):
    work.write("d/f", "f")
    work.write("../outside", "1")
    work.write("script", "#! ./interpreter\necho script\n", 0o755)
    shutil.copy("/bin/sh", work / "interpreter")
    work.shell("ln -s in link; ln -s d folder-link")
    job = sh(twins, script)
    job.settle(3)
    job.step(edit, 3)


def test_libraries_and_the_loader_count(work):
    work.write("l.c", "int n(void) { return N; }")
    work.write("m.c", 'int n(void), putchar(int); int main(void) { putchar(n()); }')
    work.shell("cp -L $(ldd /bin/sh | grep -o '/.*/ld-[^ ]*') loader\n"
               "gcc -shared -DN=65 l.c -o l.so; gcc m.c ./l.so -Wl,-I./loader -o m")
    assert work.memo("run", "--", "./m").out == "A"
    work.shell("gcc -shared -DN=66 l.c -o l.so")
    assert work.memo("run", "--", "./m").out == "B"
    work.shell("echo >> loader")
    assert "input loader changed" in work.memo("run", "--", "./m").err


@pytest.mark.parametrize("script", [
    "echo more >> log",
    "n=$(cat count || echo 0); echo $((n + 1)) > count",
    "n=0; [ -f count ] && n=$(cat count); echo $((n + 1)) > count",
    "mkdir -p s; n=$(cat s/n || echo 0); echo $((n + 1)) > s/n",
    "if [ -e stamp ]; then echo again; else echo first; : > stamp; fi",
    "ls; echo x > new",
    "mkdir -p d; cp -r d copy",
    "rm in",
    "mv in moved",
    "ln -s in link",
    "gzip -kn in",
    "sed -i s/e/ee/ in",
    "set -C; echo x > once",
    "cp late copy 2> /dev/null; echo x > late",
    "echo new > link; ln -sf in link",
])
def test_a_command_that_goes_by_its_own_earlier_result(twins, script):
    job = sh(twins, script)
    for _ in range(4):
        job.run()


@pytest.mark.parametrize("script", ["cp -n in out", "cp --no-clobber in out", "cp -b in out",
                                    "cp in t; mv -n t out; rm -f t"])
def test_a_copy_that_spares_what_is_there(twins, script):
    job = sh(twins, script)
    for edit in ":", "rm out; echo two > in", "echo one > in", ":", "rm out":
        job.edit(edit)
        job.run()


@pytest.mark.parametrize("script, edits", [
    ("mkdir -p d/e; sed -i s/1/2/ d; :", [":", "rm -r d; echo 1 > d", ":", ":"]),
    ("mkdir -p d || echo failed; rm -rf d", [": > d", ":"]),
    ("cat in > out", [": > out; chmod +x out", "rm out; echo two > in", "echo one > in"]),
    ("cp in link; :", ["echo old > target; ln -s target link", "rm target"]),
])
def test_a_command_that_goes_by_what_is_there_now(twins, script, edits):
    job = sh(twins, script)
    for edit in edits:
        job.edit(edit)
        job.run()


def test_removing_what_is_not_there_fails_as_it_would(twins):
    job = sh(twins, "rm out && cp in out")
    for edit in "echo old > out", ":", "rm out":
        job.edit(edit)
        job.run()
    assert job.last.returncode == 1


@pytest.mark.parametrize("script", [
    "cat in > out", "mkdir -p a/b; cp in a/b/c", "touch stamp", "cp in t; mv t out",
    "t=$(mktemp); cp in $t; cat $t; rm $t",
    "date > $XDG_CACHE_HOME/log; cat /proc/uptime > /dev/null",
])
def test_a_plain_job_hits_on_its_second_run_whatever_else_changes(work, script):
    assert "not cached" not in work.run(script, "").err
    work.write("unrelated")
    work.write("in", "one\n")
    assert not work.run(script, "").ran


@pytest.mark.parametrize("script, words", [
    ("echo x > ../outside", "outside the project"),
    ("mkdir ../new; : > ../new/file", "outside the project"),
    ("rm ../outside", "outside the project"),
    ("mkfifo pipe", "a pipe, socket or device"),
    ("echo x >> twin", "hard links"),
    ("ln in new; echo x >> new", "input in changed during the run"),
    ("exec 3<> fifo", "a pipe or device"),
])
def test_what_cannot_be_restored_is_not_stored(work, script, words):
    work.shell(": > ../outside; : > first; ln first twin; mkfifo fifo")
    error = work.run(script, "").err
    assert "not cached" in error and words in error and work.results() == []


def test_a_write_through_a_new_hard_link_reaches_its_other_name(twins):
    job = sh(twins, "cat in > out")
    job.settle()
    job.step("echo two > in")
    job.edit("echo one > in; ln out other")
    assert not job.run()


@pytest.mark.parametrize("use", ["cat <(echo x)", "exec 7< in; run cat /dev/fd/7",
                                 "exec 7> log; run sh -c 'echo x >&7'"])
def test_an_inherited_descriptor_prevents_storing_only_if_it_is_used(work, use):
    work.env["MEMO"], work.program = str(work.program), "bash"
    start = 'run() { "$MEMO" run -- "$@"; }; '
    assert "which it inherited" in work.memo("-c", start + use.replace("cat <", "run cat <")).err
    assert "not cached" not in work.memo("-c", start + "run cat in 3< /bin/sh 4> log").err


@pytest.mark.parametrize("family", [socket.AF_INET, socket.AF_UNIX])
def test_talking_to_a_server_needs_leave(work, family):
    with socket.socket(family) as server, tempfile.TemporaryDirectory() as folder:
        server.bind(("127.0.0.1", 0) if family == socket.AF_INET else f"{folder}/s")
        server.listen()
        talk = ["--", sys.executable, "-ISc",
                f"import socket; socket.socket({int(family)}).connect({server.getsockname()!r})"]
        assert "add --allow-network" in work.memo("run", *talk).err and work.results() == []
        assert "not cached" not in work.memo("run", "--allow-network", *talk).err
        assert "hit" in work.memo("run", "--allow-network", *talk).err


@pytest.mark.parametrize("meddling", [
    "echo two > in", "cp -p in x; echo two > in; cp -p x in", "mv in x; mv x in", ": > absent",
    ": > d/new", "ln -sfn d link; ln -sfn in link",
])
def test_nothing_is_stored_if_someone_else_changes_an_input(work, meddling):
    work.shell("mkdir d; ln -s in link")
    process = work.start_paused("cat link absent; ls d" + work.PAUSE, "")
    time.sleep(0.02)
    work.shell(meddling)
    assert "changed during the run" in work.resume(process).err and work.results() == []


def test_nothing_is_stored_if_the_command_sees_a_file_that_comes_and_goes(work):
    process = work.start_paused("cat passing" + work.PAUSE + "cat passing; rm passing", "")
    work.write("passing")
    assert "input passing changed during the run" in work.resume(process).err


def test_a_process_that_outlives_the_command_goes_on_working_and_holds_no_lock(work):
    process = work.start("run", *work.job(f"({work.PAUSE} cp in late; echo late) & : > out"))
    assert process.wait(60) == 0 and work.results() == []
    work.run(": > out", "--lock-wait 0 -o out")
    work.resume(process)
    assert "left a process running" in process.err
    assert (process.out, work.read("late")) == ("late\n", "one\n")


def test_a_stopped_process_stays_stopped_until_it_is_continued(work):
    script = """sh -c 'kill -STOP $$; echo second' & until grep -qi '^State:.t' /proc/$!/status
        do :; done; sleep 0.2; echo first; kill -CONT $!; wait"""
    assert work.run(script, "").out == "first\nsecond\n"


def test_a_nested_run_is_part_of_the_outer_one(work):
    script = '"$MEMO" run -o out -- cp in out'
    assert "not cached: this run is nested" in work.run(script).err
    assert not work.run(script).ran and len(work.results()) == 1
    work.write("in", "two\n")
    assert work.run(script).ran and work.read("out") == "two\n"


@pytest.mark.parametrize("call", ["seccomp", "ptrace"])
def test_a_host_that_forbids_tracing_gets_the_plain_command(work, strace, call):
    work.prefix = strace("-f", "-e", f"trace={call}", "-e", f"inject={call}:error=EPERM")
    assert f"forbids tracing ({call}" in work.run("cp in out").err
    assert work.read("out") == "one\n"


@pytest.mark.skipif(os.geteuid() != 0, reason="every other test shows it")
def test_an_ordinary_user(work):
    with tempfile.TemporaryDirectory() as name:
        shutil.copy(work.program, name)
        os.chown(name, 65534, 65534)
        user = type(work)(Path(name, "bxm-memo"), Path(name))
        os.chown(user.path, 65534, 65534)
        user.prefix = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
        for text, ran in ("1", True), ("1", False), ("2", True):
            user.write("in", text)
            assert user.run("test -r /etc/shadow || cp in out").ran == ran
            assert user.read("out") == text
