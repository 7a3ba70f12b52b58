"""Prints every speed target beside what this run measures, and rewrites docs/performance.md.

The exit status is 0 whether or not the targets are met.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from datetime import date
from functools import cached_property
from pathlib import Path

import chart
import library
import page
from commands import Commands
from figure import Figure, markdown_table, table

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/performance.md"
CANONICALIZE = "canonicalize@4.0.0"  # the last to run on Debian 12's Node.js
EFFORT = ["--rounds=11", "--slice=0.004"]
AWKWARD_OPERATIONS = "from-text,hash-text,check,to-text,jcs,decode,encode-decoded,writer"


class Run:
    def __init__(self, build: Path, corpus: Path, scratch: Path) -> None:
        self.build, self.corpus = build, corpus
        self.bench = build / "bin/canon-bench"
        self.commands = Commands(build / "bin", scratch / "inputs", scratch)
        self.versions: dict[str, str] = {}
        subprocess.run([self.bench, "--save", self.commands.inputs], check=True)

    def time(self, *arguments: str | Path) -> list[library.Row]:
        versions, rows = library.run(self.bench, *arguments)
        self.versions |= versions
        return rows

    @cached_property
    def rows(self) -> list[library.Row]:
        return self.time(*EFFORT, "--sets=generated", self.corpus)

    def held_out(self) -> Iterable[Figure]:
        return library.figures(self.time(*EFFORT, "--sets=held-out"))

    def awkward(self) -> Iterable[Figure]:
        rows = self.time("--rounds=3", "--sets=awkward", f"--ops={AWKWARD_OPERATIONS}")
        return library.awkward_figures(rows)

    def npm(self) -> Iterable[Figure]:
        package = self.build / "node_modules/canonicalize"
        install = ["npm", "install", "--silent", "--ignore-scripts", CANONICALIZE, "--prefix"]
        subprocess.run([*install, str(self.build)], check=True)
        manifest = json.loads((package / "package.json").read_text())
        self.versions["canonicalize"] = manifest["version"]
        self.versions["Node.js"] = page.said_by("node", "--version")
        rows = self.time(*EFFORT, "--ops=jcs", "--sets=generated", self.corpus)
        return self.commands.npm(package / manifest["main"], self.corpus, rows)

    def lines(self) -> Iterable[Figure]:
        self.versions["jq"] = page.said_by("jq", "--version").removeprefix("jq-")
        return self.commands.lines()


# Each part of a run, and the section in which it is shown.
PARTS: dict[str, tuple[str, Callable[[Run], Iterable[Figure]]]] = {
    "library": ("The library", lambda run: library.figures(run.rows)),
    "npm": ("The library", Run.npm),
    "lines": ("The command", Run.lines),
    "paths": ("The command", lambda run: run.commands.paths()),
    "startup": ("The command", lambda run: run.commands.startup()),
    "large": ("The command", lambda run: run.commands.large()),
    "awkward": ("Awkward shapes", Run.awkward),
    "held-out": ("Held-out inputs", Run.held_out),
}


def tally(sections: dict[str, list[Figure]]) -> str:
    verdicts = [figure.met for figures in sections.values() for figure in figures]
    return f"Targets met: {verdicts.count(True)}. Missed: {verdicts.count(False)}.\n"


def record(run: Run, sections: dict[str, list[Figure]]) -> None:
    facts = {
        "Date": date.today().isoformat(),
        "Commit": page.said_by("git", "-C", ROOT, "describe", "--always", "--dirty"),
        "Machine": page.machine(),
        **run.versions,
    }
    speeds = [figure for figure in library.figures(run.rows) if not figure.is_cost]
    PAGE.with_suffix(".svg").write_text(chart.draw([figure for figure in speeds if figure.target]))
    page.rewrite(
        PAGE,
        {
            "Results": "![The library's speeds, as in the table below](performance.svg)\n\n"
            f"{tally(sections)}",
            **{title: table(figures) for title, figures in sections.items()},
            "Throughput": "In MB of JSON text a second on one core, also where the input is bytes."
            f"\n\n{library.throughput_table(run.rows)}",
            "Machine and versions": markdown_table(["What", "Which"], list(facts.items())),
        },
    )


def main() -> None:
    data = Path(os.environ.get("CANON_DATA", ROOT.parent / "shared/data"))
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    add = parser.add_argument
    add("corpus", nargs="?", type=Path, default=data / "corpus", help="a folder of real JSON files")
    add("--only", action="append", choices=PARTS, help="run this part, and leave the page alone")
    add("--held-out", action="store_true", help="also run the inputs that are not for tuning")
    add("--build", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not any(options.corpus.glob("*json")):
        parser.error(f"{options.corpus} has no JSON files; name a folder that has")
    names = options.only or [name for name in PARTS if name != "held-out"]
    page.split(PAGE)  # fails now, not after minutes of work

    sections: dict[str, list[Figure]] = {}
    with tempfile.TemporaryDirectory(dir=options.build) as scratch:
        run = Run(options.build.resolve(), options.corpus, Path(scratch))
        for name in dict.fromkeys(names + ["held-out"] * options.held_out):
            print(f"timing: {name}", file=sys.stderr)
            title, measure = PARTS[name]
            sections.setdefault(title, []).extend(measure(run))
    for title, figures in sections.items():
        print(f"\n{title}\n\n{table(figures)}", end="")
    print("\n" + "; ".join(map(" ".join, run.versions.items())), tally(sections), sep="\n", end="")
    if not options.only:
        record(run, sections)


if __name__ == "__main__":
    main()
