"""The fixtures of bxm-memo's tests, all of which drive the real program."""

import fnmatch
import functools
import os
import shlex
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
        self.path.mkdir(parents=True)
        # What a command does in this folder counts for nothing.
        self.scratch = root / "tool-caches/scratch"
        self.scratch.mkdir(parents=True, exist_ok=True)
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

    def environment(self):
        env = os.environ | {
            "BXM_MEMO_CACHE": str(self.cache),
            "XDG_STATE_HOME": str(self.state),
            "MEMO": str(self.program),
            "SCRATCH": str(self.scratch),
            "XDG_CACHE_HOME": str(self.root / "tool-caches"),
            "PYTEST_CURRENT_TEST": None,
            "PYTHONDONTWRITEBYTECODE": None,
        } | self.env
        return {name: value for name, value in env.items() if value is not None}

    def start(self, *arguments, **options):
        pipe = subprocess.PIPE
        defaults = dict(cwd=self.path, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe,
                        env=self.environment(),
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
    def job(script, flags="-o out"):
        return [*flags.split(), "--", "sh", "-c", script]

    def run(self, script, flags="-o out", **options):
        """Runs a shell script; the result's `ran` says whether it was a miss."""
        process = self.memo("run", *self.job(script, flags), **options)
        process.ran = "bxm-memo: miss " in (process.err or "")
        return process

    def shell(self, script):
        subprocess.run(["sh", "-ec", script], cwd=self.path, check=True, umask=0o022)

    def results(self):
        return self.memo("list").out.splitlines()

    def stored(self, shelf="*"):
        return sorted(path for path in self.cache.glob(f"bxm-memo-2/{shelf}/**/*")
                      if path.is_file() and path.suffix != ".hits")

    def recovered(self):
        """The text of each recovered file, by the path that it had."""
        return {str(path.relative_to(folder)): path.read_text()
                for folder in sorted(self.state.glob("bxm-memo/recovery/*"))
                for path in folder.rglob("*") if path.is_file()}

    def litter(self):
        return [*self.path.rglob(".bxm-*"), *self.stored("tmp")]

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
    PAUSE = ('\n: > "$SCRATCH/paused"; : >> "$SCRATCH/go"\n'
             'until [ -s "$SCRATCH/go" ]; do sleep 0.01; done\n')

    def start_paused(self, script, flags="-o out", **options):
        process = self.start("run", *self.job(script, flags), **options)
        deadline = time.monotonic() + 30
        while not (self.scratch / "paused").exists():
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.005)
        return process

    def resume(self, process=None):
        (self.scratch / "go").write_text("go")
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


class Twins:
    """A job that runs plainly in one folder and under bxm-memo in another."""

    def __init__(self, work, command, flags="", volatile=(), same_log=True):
        self.work, self.plain = work, work.sibling("twin")
        self.command, self.flags = command, flags
        self.volatile, self.same_log = volatile, same_log

    def edit(self, script):
        time.sleep(0.01)  # so that make sees it
        for checkout in self.work, self.plain:
            checkout.shell(script)

    def files(self, checkout):
        """All but those that hold times or the folder's own path."""
        found = {}
        for path in checkout.path.rglob("*"):
            name = str(path.relative_to(checkout.path))
            if not any(fnmatch.fnmatch(name, pattern) for pattern in self.volatile):
                found[name] = path.is_dir() and path.lstat().st_mode or checkout.tree(name)
        return found

    def run(self):
        """Runs both and compares them. Returns whether it was a hit."""
        command = shlex.split(self.command)
        plain = subprocess.run(command, cwd=self.plain.path, env=self.work.environment(), text=True,
                               stdin=subprocess.DEVNULL, capture_output=True, umask=0o022)
        self.last = self.work.memo("run", *shlex.split(self.flags), "--", *command,
                                   status=plain.returncode)
        assert self.files(self.work) == self.files(self.plain), self.last.err
        assert not self.same_log or self.last.out == plain.stdout, self.last.err
        assert self.work.recovered() == {}
        return self.last.err.startswith("bxm-memo: hit ")

    def settle(self, runs=2):
        """Requires a miss, and then a hit by the given run."""
        assert not self.run()
        assert any(self.run() for _ in range(runs - 1)), self.last.err

    def step(self, script, runs=2):
        self.edit(script)
        self.settle(runs)


@pytest.fixture
def twins(work):
    return functools.partial(Twins, work)


@pytest.fixture(params=["state beside", "state on another file system"])
def anywhere(request, work):
    """The same, and again where files cannot simply be renamed into the state folder."""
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
    work.env["ASAN_OPTIONS"] = "detect_leaks=0"  # for every run, since a variable is an input
    return lambda *options: ["strace", "-o", work.root / "trace", *options, *plain]
