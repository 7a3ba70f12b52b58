#!/usr/bin/python3
"""Times bxm-memo beside Turborepo's native binary, and prints the tables of docs/memo.md.

Turborepo is installed from npm into the scratch folder. It runs with its local cache only, and with
its daemon, telemetry and update check off. Every timed run is checked to be a hit with the right
outputs. A scratch folder that is given is kept, so the parts can be run one by one.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

TURBO = "turbo@2.11.18"
FILE_SIZE = 4096
PER_FOLDER = 100
ENVIRONMENT = os.environ | {
    "TURBO_DAEMON": "false",
    "TURBO_TELEMETRY_DISABLED": "1",
    "TURBO_NO_UPDATE_NOTIFIER": "1",
    "DO_NOT_TRACK": "1",
}


def call(command: list[str], folder: Path) -> tuple[float, str]:
    """The milliseconds that a command took, and what it printed."""
    environment = ENVIRONMENT | {"BXM_MEMO_CACHE": f"{folder}.cache",
                                 "XDG_STATE_HOME": f"{folder}.state"}
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=True)
    return (time.perf_counter() - start) * 1000, done.stdout


def read_files(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.glob("*/*")}


class Bench:
    def __init__(self, memo: str, scratch: Path, rounds: int) -> None:
        self.scratch, self.rounds = scratch, rounds
        self.memo = memo
        self.job = [memo, "run", "-i", "src", "-o", "out", "--", "sh", "gen.sh"]

    def turbo(self) -> list[str]:
        folder = self.scratch / "turbo"
        if not folder.exists():
            subprocess.run(["npm", "install", "--silent", "--no-audit", "--prefix", folder, TURBO],
                           check=True)
        [binary] = folder.glob("node_modules/@turbo/*/bin/turbo")
        return [str(binary), "run", "gen", "--cache=local:rw", "--single-package", "--skip-infer"]

    def project(self, inputs: int, outputs: int) -> Path:
        """A committed git checkout whose job copies some of its inputs to `out`."""
        folder = self.scratch / f"{inputs}-{outputs}"
        if folder.exists():
            return folder
        chance = random.Random(1)
        for number in range(inputs):
            path = folder / f"src/{number // PER_FOLDER}/{number}.txt"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(chance.randbytes(FILE_SIZE // 2).hex())
        copied = " ".join(f"src/{number}" for number in range(max(1, outputs // PER_FOLDER)))
        package = {"name": "bench", "packageManager": "npm@10.0.0", "scripts": {"gen": "sh gen.sh"}}
        task = {"inputs": ["src/**", "gen.sh"], "outputs": ["out/**"]}
        for name, text in {
            "gen.sh": f"mkdir -p out; cp -r {copied} out\n",
            "package.json": json.dumps(package),
            "package-lock.json": json.dumps({"lockfileVersion": 3, "packages": {}}),
            "turbo.json": json.dumps({"tasks": {"gen": task}}),
            ".gitignore": "out\n.turbo\n",
        }.items():
            (folder / name).write_text(text)
        time.sleep(1)  # or git would distrust its index
        call(["git", "init"], folder)
        call(["git", "-c", "core.looseCompression=0", "add", "."], folder)
        call(["git", "-c", "user.name=bench", "-c", "user.email=", "-c", "gc.auto=0", "commit",
              "-qm", "Add the inputs"], folder)
        return folder

    def hits(self, tools: list[tuple[list[str], Path]], deleted: bool) -> list[float]:
        """The median time of each tool's hit. They take turns, so that noise falls on all."""
        expected = []
        for command, folder in tools:
            call(command, folder)
            expected.append(read_files(folder / "out"))
        times: list[list[float]] = [[] for _ in tools]
        for _ in range(self.rounds + 1):
            for (command, folder), taken, files in zip(tools, times, expected):
                if deleted:
                    shutil.rmtree(folder / "out")
                milliseconds, text = call(command, folder)
                assert "bxm-memo: hit" in text or "cache hit" in text, text
                assert files and read_files(folder / "out") == files
                taken.append(milliseconds)
        return [statistics.median(taken[1:]) for taken in times]

    def prepare(self) -> None:
        self.turbo()
        for inputs, outputs in (1, 1), (10_000, 1_000), (100_000, 1_000):
            self.project(inputs, outputs)

    def against_turbo(self) -> None:
        print("| Hit | bxm-memo | Turborepo | Ratio |\n|---|--:|--:|--:|")
        tiny, large = self.project(1, 1), self.project(10_000, 1_000)
        for title, folder, deleted in [
            ("10,000 inputs, 1,000 outputs in place", large, False),
            ("10,000 inputs, 1,000 outputs deleted", large, True),
            ("1 input, 1 output in place", tiny, False),
        ]:
            ours, theirs = self.hits([(self.job, folder), (self.turbo(), folder)], deleted)
            print(f"| {title} | {ours:.1f} ms | {theirs:.1f} ms | {theirs / ours:.1f}x |")
        git = statistics.median(call(["git", "diff-files"], large)[0] for _ in range(self.rounds))
        print(f"\n`git diff-files` over the 10,000 inputs: {git:.1f} ms.")

    def growth(self) -> None:
        folders = [self.project(inputs, 1_000) for inputs in (10_000, 100_000)]

        def first_run(folder: Path) -> float:
            call([self.memo, "clear"], folder)
            shutil.rmtree(folder / "out", ignore_errors=True)
            return call(self.job, folder)[0]

        first = [statistics.median(first_run(folder) for _ in range(3)) for folder in folders]
        hit = self.hits([(self.job, folder) for folder in folders], False)
        print("| Run | 10,000 inputs | 100,000 inputs | Ratio |\n|---|--:|--:|--:|")
        for title, (few, many) in ("First run, which hashes everything", first), ("Hit", hit):
            print(f"| {title} | {few:.0f} ms | {many:.0f} ms | {many / few:.1f}x |")

    def large_output(self) -> None:
        folder = self.scratch / "large"
        folder.mkdir()
        job = ["/usr/bin/time", "-f", "%M", self.memo, "run", "-o", "out", "--",
               "truncate", "--size=4G", "out"]
        print("| A 4 GB output | Time | Peak memory |\n|---|--:|--:|")
        for title, word in ("Store", "miss"), ("Restore", "hit"):
            milliseconds, text = call(job, folder)
            assert word in text and (folder / "out").stat().st_size == 4 << 30, text
            megabytes = int(text.split()[-1]) / 1024
            print(f"| {title} | {milliseconds / 1000:.1f} s | {megabytes:.1f} MB |")
            (folder / "out").unlink()
        for made in self.scratch.glob("large*"):
            shutil.rmtree(made)


PARTS: dict[str, Callable[[Bench], None]] = {
    "prepare": Bench.prepare,
    "turbo": Bench.against_turbo,
    "growth": Bench.growth,
    "large": Bench.large_output,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memo", type=Path, help="the bxm-memo to time")
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all")
    parser.add_argument("--scratch", type=Path, help="needs 10 GB for all parts")
    parser.add_argument("--rounds", type=int, default=11)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(options.scratch or temporary).resolve()
        scratch.mkdir(exist_ok=True)
        for part in options.part or PARTS:
            PARTS[part](Bench(str(options.memo.resolve()), scratch, options.rounds))
            print()


if __name__ == "__main__":
    main()
