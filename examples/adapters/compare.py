#!/usr/bin/python3
"""Prints the table of other libraries in docs/conformance.md. Usage: compare.py [BXM-CANON]

It needs `npm ci` in this folder, and Debian's python3-canonicaljson and python3-securesystemslib.
"""
import importlib.metadata
import json
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
NPM = {"canonicalize": "jcs", "json-canonicalize": "jcs", "json-canon": "jcs",
       "canonical-json": "jcs", "@truestamp/canonify": "jcs", "another-json": "matrix",
       "@tufjs/canonical-json": "tuf"}
DEBIAN = {"canonicaljson": "matrix", "securesystemslib": "tuf"}


def row(library: str, version: str, form: str, adapter: list[str]) -> list[str]:
    # Each of these takes a parsed value, so the level strict would test only the adapter's parser.
    command = [*(sys.argv[1:] or ["bxm-canon"]), "conform", "--batch", "--form", form,
               "--level", "refusal", "--json", "-", "--", *adapter]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
    file = HERE.parent.parent / "vectors" / f"{form}.json"
    vectors = {vector["id"]: vector for vector in json.loads(file.read_text())}
    failed = [vectors[case["id"]] | case for case in report["cases"] if case["result"] != "pass"]
    cells = [library, version, f"`{form}`", report["level"],
             f"{len(failed)} of {len(report['cases'])}",
             " ".join(dict.fromkeys(case["rule"] for case in failed))]
    if not failed:
        return cells + ["", ""]
    # A short input, of the lowest level, and one that no reading of the form lets it refuse.
    shown = min(failed, key=lambda c: (c["level"], "may_refuse" in c, len(c["text"])))
    got = re.findall(r"^  got +(?:output )?(.*)", shown["detail"], re.M)[0]
    return cells + [f"`{shown['text']}`", f"`{got}`"]


rows = [["Library", "Version", "Form", "Level", "Failed", "Rules", "An input", "What it gives"]]
for name, form in NPM.items():
    version = json.loads((HERE / "node_modules" / name / "package.json").read_text())["version"]
    rows.append(row(f"npm {name}", version, form, ["node", str(HERE / "javascript.mjs"), name]))
for name, form in DEBIAN.items():
    rows.append(row(f"Python {name}", importlib.metadata.version(name), form,
                    [sys.executable, str(HERE / "python.py"), name]))
lines = [f"| {' | '.join(cells)} |" for cells in rows]
print(lines[0], "|---" * len(rows[0]) + "|", *lines[1:], sep="\n")
