"""The command line itself."""

import re

import pytest
from cli_support import encoded, hash_line, refusal


@pytest.mark.parametrize("word", ["version", "--version", "-V"])
def test_version(canon, source, word):
    version = re.search(r"project\(canon VERSION (\S+)", (source / "CMakeLists.txt").read_text())[1]
    assert canon(word).stdout.decode() == f"bxm-canon {version} (format 1)\n"


@pytest.mark.parametrize("word", ["help", "--help", "-h"])
def test_help(canon, word):
    assert canon(word).stdout.startswith(b"Usage: bxm-canon COMMAND")


@pytest.mark.parametrize("words", [["help", "diff"], ["diff", "--help"], ["diff", "a", "-h"]])
def test_help_of_a_command_needs_no_operands(canon, words):
    assert canon(*words).stdout.startswith(b"Usage: bxm-canon diff [OPTION...] A B\n")


def test_no_command_shows_usage_as_an_error(canon):
    done = canon(status=2)
    assert done.stdout == b"" and b"Usage:" in done.stderr


@pytest.mark.parametrize("line, message", [
    ("hsh", "no command 'hsh'"),
    ("help hsh", "no command 'hsh'"),
    ("\x1b[2J", r"no command '\u001b[2J'"),
    ("--text hash", "a command must come before '--text'"),
    ("hash --pretty", "hash has no option '--pretty'"),
    ("hash a -x", "hash has no option '-x'"),
    ("hash --text=1", "--text takes no value"),
    ("fmt -o", "--out needs a value"),
    ("fmt --out=", "--out needs a value"),
    ("fmt -o -- a", "--out needs a value"),
    ("fmt a b", "extra argument 'b'"),
    ("fmt --form json", "--form takes canon, jcs, matrix or tuf"),
    ("fmt --form jcs --pretty", "--form does not go with --pretty"),
    ("fmt --round-ints", "--round-ints needs --form jcs"),
    ("fmt --check --write a", "--check does not go with --write"),
    ("fmt --write", "--write needs the names"),
    ("hash --lines --each $", "--lines does not go with --each"),
    ("hash --keep-going", "--keep-going needs --lines or --each"),
    ("diff --key $.id a b", "--key needs --lines or --each"),
    ("diff a", "diff needs A B"),
    ("diff - -", "only one of A and B"),
    ("get", "get needs PATH"),
    *((f"uniq -j {jobs}", "--jobs takes a number") for jobs in ["0", "-1", "2x", "1025"]),
    *((f"fmt --max-size={size}", "--max-size takes a size")
      for size in ["0", "K", "2X", "1e3", "2GBB", "-1", "9999999999T", "9" * 30]),
])
def test_mistakes(canon, line, message):
    assert message in refusal(canon(*line.split(), status=2))


def test_options_may_follow_operands_whatever_the_environment(canon, tmp_path):
    (tmp_path / "a").write_text("1")
    assert canon("hash", "a", "--text", env={"POSIXLY_CORRECT": "1"}).stdout == hash_line(1)


@pytest.mark.parametrize("name", ["-x", "--text", "hash", "[a,b]", "a b", "é", "a\nb", "\udcff"])
def test_any_file_name(canon, tmp_path, name):
    canon("encode", "-o", name, input="1")
    assert (tmp_path / name).read_bytes() == encoded(1)
    assert canon("hash", "--", name).stdout == hash_line(1)


def test_dash_is_a_standard_stream(canon):
    assert canon("encode", "-", "--out", "-", input="1").stdout == encoded(1)


@pytest.mark.parametrize("size", ["1536", "1536B", "1.5K", "1.5k", "1.5KB", "1.5KiB"])
def test_sizes(canon, size):
    canon("fmt", "--max-size", size, input="1".ljust(1536))
    done = canon("fmt", "--max-size", size, input="1".ljust(1537), status=2)
    assert "larger than 1536 bytes" in refusal(done)


@pytest.mark.parametrize("words", ["-o a", "-oa", "-o=a", "--out a", "--out=a"])
def test_ways_to_give_a_value(canon, tmp_path, words):
    canon("encode", *words.split(), input="1")
    assert (tmp_path / "a").read_bytes() == encoded(1)
