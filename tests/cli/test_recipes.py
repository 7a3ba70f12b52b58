"""The recipes for git in docs/command.md, run as they stand."""

import os
import re
import subprocess

import pytest


@pytest.fixture
def shell(binary, tmp_path):
    environment = {
        "PATH": f"{binary('bxm-canon').parent}:{os.environ['PATH']}",
        "HOME": str(tmp_path), "GIT_CONFIG_NOSYSTEM": "1"}

    def run(script, status=0):
        done = subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=environment, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=120)
        assert done.returncode == status, done.stdout
        return done.stdout

    run("git init -q; git config user.name Test; git config user.email test@example.com")
    return run


@pytest.fixture
def recipe(source):
    blocks = re.findall(r"```sh\n(.*?)```", (source / "docs/command.md").read_text(), re.S)
    return lambda word: next(block for block in blocks if word in block)


def test_the_hook_judges_what_is_staged(shell, recipe):
    shell(recipe("pre-commit"))
    shell("echo '[1, 2]' > 'a b.json'; git add .; bxm-canon fmt --pretty --write 'a b.json'")
    assert "a b.json" in shell("git commit -qm one", status=1)
    shell("git commit -qam one; git rm -q 'a b.json'; git commit -qm two")


def test_the_diff_driver(shell, recipe):
    shell(recipe("diff.json.command"))
    shell("""echo '{"a":[1,2],"b":1}' > x.json; git add x.json; git commit -qm one""")
    shell("""echo '{"b": 1, "a": [0, 1, 2]}' > x.json""")
    assert shell("git diff") == "x.json:\n+ $.a[0] 0\n"
    assert shell("git rm -qf x.json; git diff --cached") == "x.json:\nadded or removed\n"
