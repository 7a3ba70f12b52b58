"""Runs the benchmarks, prints their tables, and puts them in docs/performance.md.

A part that fails leaves its figures as they were. The others still run, and the exit status is 1.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import commands
import library
import page

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/performance.md"

# Given the build and a folder of real JSON, it gives Markdown.
Part = Callable[[Path, Path], str]


def run_script(script: Path, build: Path, corpus: Path) -> str:
    places = {"CANON_BUILD": str(build), "CANON_CORPUS": str(corpus)}
    return subprocess.check_output(script, env=os.environ | places, text=True)


PARTS: dict[str, Part] = {
    "library": lambda build, corpus: library.speeds(build / "bin/canon-bench", corpus),
    "awkward": lambda build, _: library.awkward(build / "bin/canon-bench"),
    "command": lambda build, _: commands.figures(build / "bin"),
    **{run.parent.name: partial(run_script, run) for run in sorted(ROOT.glob("bench/*/run"))},
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; by default all")
    add("--corpus", type=Path, metavar="FOLDER", help="time these JSON files, and only print")
    add("--build", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part named {min(unknown)}; there are {', '.join(PARTS)}")
    if options.corpus and not any(options.corpus.glob("*json")):
        parser.error(f"{options.corpus} has no .json or .ndjson file")
    return options


def main() -> int:
    options = parse_options()
    names = options.parts or list(PARTS)
    build = options.build.resolve()
    corpus = (options.corpus or build / "held-out").resolve()
    if not options.corpus:
        for name in names:
            page.split(PAGE, name)  # fails now, not after minutes of work
        subprocess.check_call([ROOT / "scripts/fetch-held-out", corpus])

    failed = []
    for name in names:
        started = time.monotonic()
        try:
            figures = PARTS[name](build, corpus)
        except (subprocess.CalledProcessError, ValueError) as failure:
            print(f"benchmark: {name}: {failure}", file=sys.stderr)
            failed.append(name)
            continue
        print(f"{name}, in {time.monotonic() - started:.0f} s:\n\n{figures}", flush=True)
        if not options.corpus:
            page.rewrite(PAGE, name, figures)
            page.rewrite(PAGE, "machine", f"The machine: {page.machine()}.")
    if failed:
        print(f"benchmark: failed: {', '.join(failed)}", file=sys.stderr)
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
