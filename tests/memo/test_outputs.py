"""Never wrong and never lost: restoring,  damage and the recovery folder."""

import hashlib
import os
import shutil
import tempfile
import time

import pytest

COPY = "cp in out"
FOLDER = "mkdir -p out; cp in out/a; echo b > out/b"
AWKWARD = r"""mkdir -p out/empty out/closed/deep
    cp in out/closed/deep/file; : > out/nothing; echo x > out/tool; echo y > out/private
    echo z > "$(printf 'out/caf\351 \n*')"; echo long > out/$(printf %0255d 0)
    ln -s ../in out/link; ln -s /nowhere out/broken; ln -s closed out/folder-link
    chmod 755 out/tool; chmod 400 out/private; chmod 1777 out/empty
    chmod 555 out/closed/deep out/closed; chmod 500 out"""


def content_path(work, text):
    return work.cache / "bxm-memo-2/contents" / hashlib.sha256(text.encode()).hexdigest()


def test_the_file_printed_to_may_be_out_of_reach(work):
    work.write("closed/log")
    with open(work / "closed/log", "w") as file:
        (work / "closed").chmod(0)
        assert work.run(COPY, stdout=file).ran


def test_the_cache_is_for_its_owner_alone(work):
    work.write("out", "mine")
    work.run("echo log; " + COPY, umask=0)
    private = [work.cache, *work.cache.rglob("*"), work.state / "bxm-memo"]
    assert [path for path in private if path.stat().st_mode & 0o077] == []


@pytest.mark.parametrize("lost", ["", "../cache/bxm-memo.mark"])
def test_a_read_only_cache_gives_hits(work, lost):
    work.run(COPY)
    work.shell(f"rm out {lost}; chmod -R a-w ../cache")
    assert not work.run(COPY).ran
    assert "not cached" in work.run(COPY + " # changed").err


@pytest.mark.parametrize("cache", ["../closed", "../closed/new"])
def test_a_cache_that_cannot_be_begun_does_not_stop_the_command(work, cache):
    (work / "../closed").mkdir(0o555)
    done = work.run("echo log; " + COPY, f"--cache {cache} -o out")
    assert "not cached: " in done.err and "Permission denied" in done.err
    assert (done.out, work.read("out")) == ("log\n", "one\n")


@pytest.mark.parametrize("harm", [
    lambda path: path.write_bytes(b"garbage"),
    lambda path: path.write_bytes(b""),
    lambda path: path.write_bytes(path.read_bytes()[:-1] + b"\x01"),
    lambda path: (path.unlink(), path.mkdir()),
    lambda path: (path.unlink(), os.mkfifo(path)),
])
def test_a_cache_of_garbage_is_reported_and_made_whole(work, harm):
    script = "echo log; " + FOLDER
    work.run(script)
    for path in [path for path in work.cache.rglob("*") if path.is_file()]:
        harm(path)
    done = work.run(script)
    assert done.ran and "damaged" in done.err and done.out == "log\n"
    shutil.rmtree(work / "out")
    done = work.run(script)
    assert not done.ran and "damaged" not in done.err and work.read("out/a") == "one\n"


@pytest.mark.parametrize("text", ["one\n", "log\n"])
def test_damage_is_found_even_with_the_outputs_in_place(work, text):
    script = "echo log; " + COPY
    work.run(script)
    time.sleep(0.05)
    work.run(script)
    content_path(work, text).write_text("bad\n")
    assert "damaged" in work.memo("explain", *work.job(script), status=1).out
    assert [work.run(script).ran for _ in range(2)] == [True, False]


def test_half_written_and_orphaned_files_are_ignored_and_then_collected(work):
    work.run(COPY)
    whole = work.stored()
    store = work.cache / "bxm-memo-2"
    planted = [store / shelf / ("0" * 64) for shelf in ("hashes", "contents")]
    for path in planted:
        path.write_bytes(whole[-1].read_bytes()[:3])
    assert not work.run(COPY).ran and len(work.results()) == 1
    for path in planted:
        os.utime(path, (1e9, 1e9))
    (store / "tmp/.bxm-1.tmp").write_text("half")
    work.memo("gc")
    assert not any(path.exists() for path in planted) and work.litter() == []
    assert not work.run(COPY).ran


@pytest.mark.parametrize("line", ["gc --max-size 0", "clear"])
def test_gc_and_clear_touch_only_what_memo_made(work, line):
    for name in "notes", "tmp/notes", "bxm-memo-2/runs/notes", "bxm-memo-2/contents/" + "0" * 64:
        work.write(f"../cache/{name}", "mine")
    before = work.tree("../cache")
    assert "mark" in work.memo(*line.split(), status=125).err
    assert work.tree("../cache") == before
    work.run(COPY)
    work.memo(*line.split())
    assert work.results() == [] and len(list(work.cache.rglob("notes"))) == 3


# Without -o only the clean tree hits: on any other, the plain command's `ln -s` would fail.
@pytest.mark.parametrize("flags, harm", [
    ("", "rm -r out"), ("-o out", "rm -r out"), ("-o out", "rm -r out/closed"),
    ("-o out", "rm out/link out/tool"), ("-o out", "rm out/closed/deep/file; rmdir out/empty"),
])
def test_a_restore_gives_back_the_tree_exactly(work, flags, harm):
    work.run(AWKWARD, flags)
    expected = work.tree()
    work.shell(f"chmod u+w out/closed/deep out/closed out; {harm}\n"
               "chmod -f a-w out/closed/deep out/closed out || :")
    assert not work.run(AWKWARD, flags).ran
    assert work.tree() == expected and work.litter() == []


@pytest.mark.parametrize("flags", ["-o out", ""])
@pytest.mark.parametrize("edit", [
    "echo mine > out/a", "chmod 600 out/a", "echo mine > out/c", "mkdir out/c", "chmod 700 out",
    "rm out/a; ln -s ../in out/a", "mv out real; ln -s real out", "rm out/a; mkdir out/a",
    "rm -r out; : > out",
])
def test_what_a_user_does_to_an_output_is_left_to_the_command(twins, flags, edit):
    job = twins("sh -c 'mkdir -p out; echo b > out/b; echo a > out/a'", flags)
    job.settle()
    job.edit(edit)
    for _ in range(2):
        job.run()


def test_switching_back_removes_the_job_s_own_files_without_a_word(work):
    script = "rm -rf out; mkdir -p out/$(cat in); cp in out/$(cat in)/file"
    trees = {}
    for text, ran in zip("abcacb", [True] * 3 + [False] * 3):
        work.write("in", text)
        assert work.run(script).ran == ran
        assert trees.setdefault(text, work.tree()) == work.tree()
    assert work.recovered() == {}


def test_times_follow_the_order_of_writing_and_a_right_file_keeps_its_own(work):
    def times():
        return [(work / name).stat().st_mtime_ns for name in ("in", "z", "y", "x")]

    script = "cat in > z; cat z > y; cat y > x"
    work.run(script, "")
    before = times()
    assert not work.run(script, "").ran and times() == before
    for edit, kept in ("rm y", 2), ("touch in", 0), ("rm x y z", 1):
        time.sleep(0.02)
        work.shell(edit)
        before = times() if kept == 0 else before
        assert not work.run(script, "").ran
        assert times() == sorted(times()) and times()[:kept] == before[:kept]
        assert times()[-1] > before[-1]
        before = times()


def restore_while_the_user_edits(work, strace):
    """The edit comes after the lookup, while the restore makes its staging folder."""
    for text in "two\n", "three\n":
        work.write("in", text)
        work.run(COPY)
    work.write("in", "two\n")
    plain = work.prefix
    work.prefix = strace("-e", "trace=fchmod", "-e", "inject=fchmod:delay_enter=1s")
    with work.start("run", *work.job(COPY)) as process:
        while not work.litter():
            assert process.poll() is None
            time.sleep(0.002)
        work.write("out", "mine")
        work.prefix = plain
        return process.communicate(timeout=60)[1]


def test_what_changes_under_a_restore_is_recovered_for_30_days(anywhere, strace):
    assert "moved out to the recovery folder" in restore_while_the_user_edits(anywhere, strace)
    assert anywhere.read("out") == "two\n"
    [folder] = anywhere.state.glob("bxm-memo/recovery/*")
    for days, left in (29, {"out": "mine"}), (31, {}):
        os.utime(folder, (time.time() - days * 86400,) * 2)
        anywhere.memo("clear")
        assert anywhere.recovered() == {"out": "mine"}
        anywhere.memo("gc", "--max-size", "0", "--older-than", "0")
        assert anywhere.recovered() == left


def test_if_nothing_can_be_recovered_nothing_is_replaced(work, strace):
    work.write("../state/bxm-memo/recovery", "in the way")
    assert "cannot move out to the recovery" in restore_while_the_user_edits(work, strace)
    assert work.read("out") == "mine" and work.litter() == []


def test_damage_to_the_last_file_leaves_the_others_untouched(work):
    script = 'cat /proc/self/cwd/$FAIL/in > a && echo 2 > z'
    work.run(script, "--ignore-env FAIL")
    content_path(work, "2\n").write_text("3\n")
    work.shell("rm a z")
    work.env["FAIL"] = "absent"
    assert "damaged" in work.run(script, "--ignore-env FAIL", status=1).err
    assert work.read("a") == "" and not (work / "z").exists() and work.litter() == []


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_a_folder_of_another_user_is_refused_before_anything_moves(work):
    script = "cp in first; " + FOLDER
    work.run(script)
    work.shell("rm first out/a; chown 12345 out")
    before = work.tree()
    assert "another user" in work.run(script, status=125).err
    assert work.tree() == before and work.litter() == []


def test_a_restore_reaches_another_file_system(work):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        (work / "out").symlink_to(folder)
        script = "mkdir -p out/sub; cp in out/sub/a; cp in out/b"
        work.run(script)
        work.shell("rm -r out/*")
        assert not work.run(script).ran
        assert sorted(os.listdir(folder)) == ["b", "sub"] and work.read("out/sub/a") == "one\n"


def test_a_missing_output_is_never_cached(work):
    assert "not cached: output other is missing" in work.run(COPY, "-o out -o other").err
    assert work.results() == []
