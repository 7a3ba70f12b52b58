"""The Python implementations as modules, as adapters, and with a fault planted in them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from planted import load


def pytest_configure(config):
    config.addinivalue_line("markers", "many_runs: starts hundreds of processes in all")


@pytest.fixture(scope="session")
def reference():
    return load("canon")


@pytest.fixture(scope="session")
def forms_reference():
    return load("jcs")


@pytest.fixture(scope="session")
def vectors(source):
    """The vectors of Canon itself, by file."""
    return {name: json.loads((source / f"vectors/{name}.json").read_text())
            for name in ("valid", "invalid", "invalid-text")}


@pytest.fixture(scope="session")
def form_vectors(source):
    return {form: json.loads((source / f"vectors/{form}.json").read_text())
            for form in ("jcs", "matrix", "tuf")}


@pytest.fixture(scope="session")
def python_adapter():
    """python_adapter(fault, form) is a command. With no fault it is a right implementation."""
    program = Path(__file__).with_name("planted.py")
    return lambda fault="", form="canon": [sys.executable, "-S", str(program), form, fault]


@pytest.fixture
def conform(canon, tmp_path):
    """Runs conform on a command. Gives the JSON report, with the printed one as "text"."""

    def run(command, *options, status):
        done = canon("conform", "--json", "report.json", *options, "--", *command, status=status)
        return json.loads((tmp_path / "report.json").read_text()) | {"text": done.stdout.decode()}

    return run


@pytest.fixture
def shell(binary, tmp_path):
    path = {"PATH": f"{binary('bxm-canon').parent}:{os.environ['PATH']}"}
    return lambda line: subprocess.run(["bash", "-c", line], env=os.environ | path, cwd=tmp_path,
                                       capture_output=True, text=True).stdout
