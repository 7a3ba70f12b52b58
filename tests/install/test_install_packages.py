"""scripts/install-packages, on a PATH that holds only stand-ins for the system's tools."""

import os
import shutil
import subprocess

import pytest

DPKG_QUERY = '[ "$4" = git ] && echo installed || echo config-files'


@pytest.fixture
def install(source, tmp_path):
    """install(*jobs, name="shell text") runs the script with those commands on its PATH."""
    shutil.copy(source / "scripts/install-packages", tmp_path)
    (tmp_path / "packages").write_text("# note\n\none git\ntwo git jq\ntwo libssl-dev jq\n"
                                       "new tool>=4.4\n")
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("dirname", "env", "sort"):
        (folder / name).symlink_to(shutil.which(name))

    def run(*jobs, **commands):
        for name, text in commands.items():
            command = folder / name.replace("_", "-")
            command.write_text(f"#!/bin/sh\n{text}\n")
            command.chmod(0o755)
        script = [tmp_path / "install-packages", *jobs]
        done = subprocess.run(script, env={"PATH": folder}, capture_output=True, text=True)
        assert done.stdout == ""
        return done

    return run


def test_installs_only_what_is_missing(install):
    done = install("one", "two", dpkg_query=DPKG_QUERY, apt_get='echo "$@"', sudo='echo sudo; "$@"')
    assert done.returncode == 0
    assert done.stderr.endswith(" install --no-install-recommends jq libssl-dev\n")
    assert ("sudo" in done.stderr) == (os.geteuid() != 0)


def test_is_silent_when_nothing_is_missing(install):
    done = install("one", dpkg_query=DPKG_QUERY, apt_get="exit 1")
    assert (done.returncode, done.stderr) == (0, "")


def test_fails_when_apt_does(install):
    assert install("two", dpkg_query=DPKG_QUERY, apt_get="exit 9", sudo='"$@"').returncode == 9


def test_names_what_is_missing_where_there_is_no_apt(install):
    done = install("two", git="")
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].split() == ["jq", "libssl-dev"]


@pytest.mark.parametrize("version", ["4.4", "4.4.4", "4.10.0", "26.1.0"])
def test_accepts_a_recent_tool(install, version):
    done = install("new", tool=f"echo tool version {version}")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("found", ["3.25.1", "4.3.9", "none"])
def test_says_in_one_line_that_a_tool_is_too_old(install, found):
    done = install("new", **({} if found == "none" else {"tool": f"echo v{found}"}))
    assert done.returncode == 1
    assert done.stderr == f"libcanon needs tool 4.4 or later on the PATH (found: {found}).\n"


def test_refuses_an_unknown_job(install):
    done = install("three")
    assert done.returncode == 1
    assert "no job named three" in done.stderr
