"""Each form against an implementation that shares nothing with ours."""

import hashlib
import json
import subprocess
import sys

import pytest

import random_json

FORMS = ["jcs", "matrix", "tuf"]
# Only then is every number read as JavaScript reads it.
OPTIONS = {"jcs": ["--round-ints"], "matrix": [], "tuf": []}


@pytest.fixture
def theirs(adapters):
    """theirs(form, texts) gives each one's canonical bytes, or None for a refusal."""
    commands = {"jcs": ["node", "javascript.mjs", "canonicalize"],
                "matrix": [sys.executable, "python.py", "canonicaljson"],
                "tuf": [sys.executable, "python.py", "securesystemslib"]}

    def run(form, texts):
        requests = "".join(f"1 {form} {text.encode().hex()}\n" for text in texts)
        lines = subprocess.check_output(commands[form], input=requests, cwd=adapters, text=True)
        replies = [line.split(" ") for line in lines.splitlines()]
        assert len(replies) == len(texts)
        return [bytes.fromhex(digits) if status == "0" else None for _, status, digits in replies]

    return run


@pytest.fixture(scope="session")
def corpus(public_data):
    files = sorted(public_data("corpus").glob("*.json"))
    assert files
    return [file.read_text() for file in files]


@pytest.mark.parametrize("form", FORMS)
def test_random_values(form, canon, theirs):
    texts = random_json.values(form, 4000)
    expected = theirs(form, texts)
    options = ["--form", form, *OPTIONS[form]]
    digests = canon("hash", "--text", "--lines", *options, input="\n".join(texts)).stdout.split()
    for text, output, digest in zip(texts, expected, digests, strict=True):
        assert digest.decode() == hashlib.sha256(output).hexdigest(), text
    whole = canon("fmt", *options, input=f"[{','.join(texts)}]").stdout
    assert whole.split(b",") == (b"[" + b",".join(expected) + b"]").split(b",")


def test_the_corpus_in_rfc_8785(canon, theirs, corpus):
    for text, expected in zip(corpus, theirs("jcs", corpus)):
        same = canon("fmt", "--form", "jcs", "--round-ints", input=text).stdout == expected
        assert same, text[:100]


@pytest.mark.parametrize("form, limit", [("matrix", 2**53), ("tuf", 2**63)])
def test_the_corpus_with_forbidden_numbers_as_strings(form, limit, canon, theirs, corpus):
    def integer(literal):
        return int(literal) if abs(int(literal)) < limit else literal

    texts = [json.dumps(json.loads(text, parse_float=str, parse_int=integer), ensure_ascii=False)
             for text in corpus]
    for text, expected in zip(texts, theirs(form, texts)):
        same = canon("fmt", "--form", form, input=text).stdout == expected
        assert same, text[:100]


def test_tuf_refuses_the_files_that_securesystemslib_refuses(canon, theirs, corpus):
    refused = [output is None for output in theirs("tuf", corpus)]
    statuses = [canon("fmt", "--form", "tuf", input=text, status=None).returncode
                for text in corpus]
    assert statuses == [2 * each for each in refused] and set(statuses) == {0, 2}


def test_the_table_of_other_libraries(source, adapters, binary):
    """Only the npm packages are locked, so another version of a Python one may give another row."""
    table = subprocess.check_output([sys.executable, adapters / "compare.py", binary("bxm-canon")],
                                    text=True).splitlines()
    manual = (source / "docs/conformance.md").read_text()
    published = [row for row in table[2:] if "|".join(row.split("|")[:3]) + "|" in manual]
    assert len(published) >= 7 and not [row for row in published if row not in manual]
