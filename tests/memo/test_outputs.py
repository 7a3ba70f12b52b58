"""Never wrong and never lost: restoring, setting aside, damage and the recovery folder."""

import hashlib
import os
import shutil
import subprocess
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


def shell(work, script):
    subprocess.run(["sh", "-ec", script], cwd=work.path, check=True)


@pytest.mark.parametrize("harm", [
    "rm -r out", "rm -r out; echo file > out", "rm -r out/closed", "echo more >> out/tool",
    "chmod 644 out/tool", "ln -sfn other out/link", "mkdir -p out/empty/stale/deep",
    "rm out/tool; mkdir out/tool; : > out/tool/x", "rmdir out/empty; mkfifo out/empty",
    "chmod 0 out/closed", "chmod 0 out/tool", "echo stale > out/closed/deep/stale",
])
def test_a_restore_gives_back_the_tree_exactly(work, harm):
    work.run(AWKWARD)
    expected = work.tree()
    shell(work, f"chmod -R u+w out; {harm}; [ ! -e out ] || chmod a-w out")
    assert not work.run(AWKWARD, umask=0o077).ran
    assert work.tree() == expected and work.litter() == []


def test_read_only_outputs_are_set_aside_and_put_back(anywhere):
    anywhere.run(AWKWARD)
    expected = anywhere.tree()
    anywhere.run("mkdir out/closed; chmod 555 out/closed; exit 1", status=1)
    assert anywhere.tree() == expected
    anywhere.run(FOLDER)
    assert anywhere.recovered() == {} and anywhere.litter() == []


def test_restored_files_get_new_times_and_right_ones_are_left_alone(work):
    script = FOLDER + "; touch -d 2001-01-01 out/a out/b"
    work.run(script)
    (work / "out/a").unlink()
    before = (work / "out/b").stat()
    assert "restored 1 file(s)" in work.run(script).err
    after = (work / "out/b").stat()
    assert (after.st_ino, after.st_ctime_ns) == (before.st_ino, before.st_ctime_ns)
    assert (work / "out/a").stat().st_mtime > time.time() - 600


def test_editing_a_restored_file_does_not_reach_the_cache(work):
    for _ in range(3):
        work.run(COPY)
        assert work.read("out") == "one\n"
        shell(work, "echo more >> out")
    assert work.runs() == 1


def test_a_miss_starts_from_empty_outputs_and_nothing_of_the_old_is_in_sight(anywhere):
    anywhere.write("out/leftover", "mine")
    anywhere.write("list", "old")
    done = anywhere.run("find . | sort; echo new >> list", "-q -i in -o out -o list")
    assert done.out.split() == [".", "./in", "./out"]
    assert anywhere.read("list") == "new\n"
    assert anywhere.recovered() == {"out/leftover": "mine", "list": "old"}
    assert str(anywhere.state / "bxm-memo/recovery") in done.err


@pytest.mark.parametrize("mode, kept", [(0o700, 0o700), (0o775, 0o775), (0o550, 0o750)])
def test_the_emptied_folder_lets_in_whom_the_old_one_did(anywhere, mode, kept):
    (anywhere / "out").mkdir()
    (anywhere / "out").chmod(mode)
    anywhere.run("cp in out/a")
    assert (anywhere / "out").stat().st_mode & 0o777 == kept


def test_a_failure_puts_back_what_was_not_written_anew(anywhere):
    for name in "out/a", "out/sub/b", "out/sub/c", "build/list":
        anywhere.write(name, "old")
    os.utime(anywhere / "out/a", (1e9, 1e9))
    anywhere.run("rm -r build; mkdir out/sub; printf new > out/sub/b; exit 1",
                 "-i in -o out -o build/list", status=1)
    assert [anywhere.read(name) for name in ("out/a", "out/sub/b", "out/sub/c", "build/list")] == [
        "old", "new", "old", "old"]
    assert (anywhere / "out/a").stat().st_mtime == 1e9
    assert anywhere.recovered() == {"out/sub/b": "old"} and anywhere.litter() == []


def test_only_what_the_cache_lacks_is_recovered(anywhere):
    anywhere.run(FOLDER)
    anywhere.write("in", "two\n")
    anywhere.run(FOLDER)
    anywhere.write("in", "one\n")
    assert "recovery" not in anywhere.run(FOLDER).err
    anywhere.write("out/a", "edited")
    anywhere.write("out/notes/mine", "added")
    assert "moved 2 file(s) of out" in anywhere.run(FOLDER, "-q -i in -o out").err
    assert anywhere.recovered() == {"out/a": "edited", "out/notes/mine": "added"}


def content_path(work, text):
    return work.cache / "bxm-memo-1/contents" / hashlib.sha256(text.encode()).hexdigest()


def test_a_damaged_copy_does_not_count_as_a_copy(work):
    work.run(COPY)
    content_path(work, "one\n").write_text("onE\n")
    work.write("in", "two\n")
    work.run(COPY)
    assert work.recovered() == {"out": "one\n"}


def test_if_nothing_can_be_recovered_nothing_is_replaced(work):
    work.run(FOLDER)
    work.write("out/a", "edited")
    (work.state / "bxm-memo/recovery").write_text("in the way")
    before = work.tree()
    assert "recovery folder" in work.run(FOLDER, status=125).err
    assert work.tree() == before


def test_only_gc_empties_the_recovery_folder_and_only_after_30_days(work):
    for days in 31, 29:
        work.write("out", f"{days} days")
        folder = work.run(COPY).err.split("recovery folder ")[1].split("\n")[0]
        os.utime(folder, (time.time() - days * 86400,) * 2)
    work.memo("clear")
    assert len(list(work.state.glob("bxm-memo/recovery/*"))) == 2
    work.memo("gc", "--max-size", "0", "--older-than", "0")
    assert list(work.state.glob("bxm-memo/recovery/*")) == [work.root / folder]


@pytest.mark.parametrize("link", ["out", "out/sub", "out/sub/file"])
@pytest.mark.parametrize("then", ["hit", "miss", "failure"])
def test_nothing_is_written_or_deleted_through_a_link(work, link, then):
    script = "mkdir -p out/sub; cp in out/sub/file"
    work.run(script)
    work.write("elsewhere/file", "mine")
    work.write("elsewhere/sub/file", "mine")
    target = work / ("elsewhere/file" if link.endswith("file") else "elsewhere")
    before = work.tree("elsewhere")
    if then == "failure":
        work.run(f"mkdir -p out/sub; rm -rf {link}; ln -s {target} {link}; exit 1", status=1)
    else:
        shell(work, f"rm -r {link}; ln -s {target} {link}")
        work.run(script if then == "hit" else script + " # changed")
        assert work.read("out/sub/file") == "one\n" and not (work / link).is_symlink()
    assert work.tree("elsewhere") == before


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
@pytest.mark.parametrize("folder", ["out", "out/theirs"])
@pytest.mark.parametrize("script", [FOLDER, FOLDER + " # changed"])
def test_a_folder_of_another_user_is_refused_before_anything_moves(work, folder, script):
    work.run(FOLDER)
    work.write("out/theirs/file")
    os.chown(work / folder, 12345, 12345)
    before = work.tree()
    assert "another user" in work.run(script, status=125).err
    assert work.tree() == before and work.litter() == []


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
@pytest.mark.parametrize("name", ["out", "out/log"])
def test_an_output_that_is_or_holds_the_file_printed_to_is_refused(work, stream, name):
    work.write(name, "mine\n")
    with open(work / name, "a") as file:
        done = work.run("echo text; echo text >&2", status=125, **{stream: file})
    assert not done.ran and work.read(name).startswith("mine\n")
    assert "prints to" in (done.err or work.read(name))


def test_the_file_printed_to_may_be_out_of_reach(work):
    work.write("closed/log")
    with open(work / "closed/log", "w") as file:
        (work / "closed").chmod(0)
        assert work.run(COPY, stdout=file).ran


def test_a_hard_link_to_an_output_is_not_changed(work):
    work.run(COPY)
    shell(work, "ln out twin; chmod 600 twin")
    work.run(COPY)
    assert [(work / name).stat().st_mode & 0o777 for name in ("out", "twin")] == [0o644, 0o600]


def test_the_cache_is_for_its_owner_alone(work):
    work.write("out", "mine")
    work.run("echo log; " + COPY, umask=0)
    private = [work.cache, *work.cache.rglob("*"), work.state / "bxm-memo"]
    assert [path for path in private if path.stat().st_mode & 0o077] == []


@pytest.mark.parametrize("lost", ["", "../cache/bxm-memo.mark"])
def test_a_read_only_cache_gives_hits(work, lost):
    work.run(COPY)
    shell(work, f"rm out {lost}; chmod -R a-w ../cache")
    assert not work.run(COPY).ran
    assert "not cached" in work.run(COPY + " # changed").err


@pytest.mark.parametrize("cache", ["../closed", "../closed/new"])
def test_a_cache_that_cannot_be_begun_does_not_stop_the_command(work, cache):
    (work / "../closed").mkdir(0o555)
    done = work.run("echo log; " + COPY, f"--cache {cache} -i in -o out")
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


def test_damage_to_the_second_output_touches_neither(work):
    script = '[ -e "$ROOT/fail" ] && exit 9; mkdir -p new; cp in new/a; echo 1 > y; echo 2 > z'
    flags = "-i in -o new/a -o y -o z"
    work.run(script, flags)
    content_path(work, "2\n").write_text("3\n")
    shell(work, "rm -r new; echo mine > y; echo mine > z; : > ../fail")
    before = work.tree()
    assert "damaged" in work.run(script, flags, status=9).err
    assert work.tree() == before and work.litter() == []


def test_a_record_under_another_name_is_damage(work):
    work.run(COPY)
    [first] = work.stored("runs")
    work.write("in", "two\n")
    work.run(COPY)
    [second] = set(work.stored("runs")) - {first}
    shutil.copy(first, second)
    assert "damaged" in work.run(COPY).err and work.read("out") == "two\n"


@pytest.mark.parametrize("path", [b"../ab", b"/tmp/", b"l/abc", b"x/abc"])
def test_a_record_cannot_lead_outside_its_output(work, path):
    script = "mkdir -p out; ln -s .. out/l; cp in out/qqqqq"
    work.run(script)
    [record] = work.stored("runs")
    sealed = record.read_bytes()
    # A record is [checksum, value]: two bytes open the array, and two the 32 bytes.
    assert sealed[4:36] == hashlib.sha256(sealed[36:]).digest()
    value = sealed[36:].replace(b"qqqqq", path)
    record.write_bytes(sealed[:4] + hashlib.sha256(value).digest() + value)
    assert "damaged" in work.run(script).err


def test_half_written_and_orphaned_files_are_ignored_and_then_collected(work):
    work.run(COPY)
    whole = work.stored()
    store = work.cache / "bxm-memo-1"
    planted = [store / shelf / ("0" * 64) for shelf in ("runs", "jobs", "contents")]
    for path in planted:
        path.write_bytes(whole[-1].read_bytes()[:3])
    assert not work.run(COPY).ran and len(work.results()) == 1
    (store / "tmp/.bxm-1.tmp").write_text("half")
    work.memo("gc")
    assert not any(path.exists() for path in planted) and work.litter() == []
    assert not work.run(COPY).ran


@pytest.mark.parametrize("line", ["gc --max-size 0", "clear"])
def test_gc_and_clear_touch_only_what_memo_made(work, line):
    for name in "notes", "tmp/notes", "bxm-memo-1/runs/notes", "bxm-memo-1/runs/" + "0" * 64:
        work.write(f"../cache/{name}", "mine")
    before = work.tree("../cache")
    assert "mark" in work.memo(*line.split(), status=125).err
    assert work.tree("../cache") == before
    work.run(COPY)
    work.memo(*line.split())
    assert work.results() == [] and len(list(work.cache.rglob("notes"))) == 3
