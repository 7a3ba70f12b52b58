"""The fixtures of bxm-memo's tests, all of which drive the real program."""

import os
import shutil
import stat
import subprocess
import tempfile
import time
from pathlib import Path

import pytest


class Checkout:
    """A working folder, with a cache and a state folder beside it."""

    def __init__(self, program, root, name="work"):
        self.program, self.root, self.path = program, root, root / name
        self.cache, self.state = root / "cache", root / "state"
        self.path.mkdir()
        self.prefix = []
        self.env = {}

    def __truediv__(self, name):
        return self.path / name

    def sibling(self, name):
        """Another checkout on the same cache, with a copy of this one's files."""
        other = Checkout(self.program, self.root, name)
        shutil.copytree(self.path, other.path, symlinks=True, dirs_exist_ok=True)
        return other

    def write(self, name, text="", mode=None):
        (self / name).parent.mkdir(parents=True, exist_ok=True)
        (self / name).write_text(text)
        if mode is not None:
            (self / name).chmod(mode)

    def read(self, name):
        return (self / name).read_text()

    def start(self, *arguments, **options):
        env = os.environ | {
            "BXM_MEMO_CACHE": str(self.cache),
            "XDG_STATE_HOME": str(self.state),
            "MEMO": str(self.program),
            "ROOT": str(self.root),
        } | self.env
        pipe = subprocess.PIPE
        defaults = dict(cwd=self.path, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe,
                        env={k: v for k, v in env.items() if v is not None},
                        text=True, errors="surrogateescape", umask=0o022)
        return subprocess.Popen([*self.prefix, self.program, *arguments], **(defaults | options))

    def memo(self, *arguments, status=0, input=None, **options):
        if input is not None:
            options["stdin"] = subprocess.PIPE
        with self.start(*arguments, **options) as process:
            try:
                process.out, process.err = process.communicate(input, timeout=60)
            finally:
                process.kill()
        assert status in (None, process.returncode), process.err
        return process

    @staticmethod
    def job(script, flags="-i in -o out"):
        """The arguments for a shell script that also counts how often it runs."""
        return [*flags.split(), "--", "sh", "-c", 'echo >> "$ROOT/runs"\n' + script]

    def run(self, script, flags="-i in -o out", **options):
        """Runs such a script; the result's `ran` says whether the command really ran."""
        before = self.runs()
        process = self.memo("run", *self.job(script, flags), **options)
        process.ran = self.runs() > before
        return process

    def runs(self):
        return len((self.root / "runs").read_text()) if (self.root / "runs").exists() else 0

    def results(self):
        return self.memo("list").out.splitlines()

    def stored(self, shelf="*"):
        return sorted(self.cache.glob(f"bxm-memo-1/{shelf}/*"))

    def recovered(self):
        """The text of each recovered file, by the path that it had."""
        return {str(path.relative_to(folder)): path.read_text()
                for folder in sorted(self.state.glob("bxm-memo/recovery/*"))
                for path in folder.rglob("*") if path.is_file()}

    def litter(self):
        return [*self.path.rglob(".bxm-*"), *self.state.glob("bxm-memo/aside/*"),
                *self.stored("tmp")]

    def tree(self, name="."):
        """All that a restore must give back, for comparing."""
        path = self / name
        if not os.path.lexists(path):
            return None
        mode = path.lstat().st_mode
        if stat.S_ISDIR(mode):
            return oct(mode), {entry.name: self.tree(entry) for entry in path.iterdir()}
        return oct(mode), os.readlink(path) if stat.S_ISLNK(mode) else path.read_bytes()

    # A script with this line stops there until the test lets it go on.
    PAUSE = '\n: > "$ROOT/paused"; until [ -e "$ROOT/go" ]; do sleep 0.01; done\n'

    def start_paused(self, script, flags="-i in -o out", **options):
        process = self.start("run", *self.job(script, flags), **options)
        deadline = time.monotonic() + 30
        while not (self.root / "paused").exists():
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.005)
        return process

    def resume(self, process=None):
        (self.root / "go").touch()
        if process:
            process.out, process.err = process.communicate(timeout=60)
        return process


@pytest.fixture
def work(binary, tmp_path):
    """A checkout with one input, `in`. Permission bits bind bxm-memo even if we are root."""
    checkout = Checkout(binary("bxm-memo"), tmp_path)
    if os.geteuid() == 0:
        checkout.prefix = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]
    checkout.write("in", "one\n")
    yield checkout
    checkout.resume()


@pytest.fixture(params=["state beside", "state on another file system"])
def anywhere(request, work):
    """The same, and again where old outputs cannot simply be renamed into the state folder."""
    if request.param == "state beside":
        yield work
        return
    if not os.access("/dev/shm", os.W_OK) or os.stat("/dev/shm").st_dev == work.path.stat().st_dev:
        pytest.skip("there is no second file system")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        work.state = Path(folder)
        yield work


@pytest.fixture
def strace(work, needs_strace):
    """strace(*options) is the prefix that runs bxm-memo under strace, which writes ../trace."""
    plain = work.prefix
    return lambda *options: ["env", "ASAN_OPTIONS=detect_leaks=0", "strace", "-o",
                             work.root / "trace", *options, *plain]
