"""The other parties: independent implementations of the forms, and their ways of signing."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

import peers


@pytest.fixture(scope="session")
def adapters(source, tmp_path_factory):
    """A copy of examples/adapters with its npm packages installed.

    Where they cannot be fetched the test is skipped, or fails if CI is "true".
    """
    root = tmp_path_factory.mktemp("source")
    (root / "vectors").symlink_to(source / "vectors")
    folder = root / "examples/adapters"
    shutil.copytree(source / "examples/adapters", folder,
                    ignore=shutil.ignore_patterns("node_modules"))
    done = subprocess.run(["npm", "ci", "--ignore-scripts", "--no-audit", "--prefer-offline"],
                          cwd=folder, capture_output=True, text=True)
    if done.returncode:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(done.stderr)
    return folder


@pytest.fixture(scope="session")
def peer(adapters):
    """peer[form] signs and verifies with no help from libcanon."""
    program = shutil.copy(Path(__file__).with_name("webhook.mjs"), adapters)
    return {"jcs": peers.NodeWebhooks(program), "matrix": peers.SignedJson(),
            "tuf": peers.SecureSystemsLib()}
