"""The published test files, through the command."""

import hashlib
import itertools
import json
import math
import struct

from cli_support import hash_line, refusal


def test_valid_vectors(canon, public_data):
    vectors = json.loads(public_data("bxm-vectors/valid.json").read_bytes())
    assert vectors
    for vector in vectors:
        document = bytes.fromhex(vector["hex"])
        assert canon("encode", input=vector["text"]).stdout == document
        assert canon("encode", input=canon("decode", input=document).stdout).stdout == document


def test_invalid_vectors(canon, public_data):
    vectors = json.loads(public_data("bxm-vectors/invalid.json").read_bytes())
    assert vectors
    for vector in vectors:
        done = canon("check", input=bytes.fromhex(vector["hex"]), status=1)
        assert done.stdout.decode().startswith(f"bad -: {vector['error']} at byte ")


def test_json_test_suite(canon, public_data):
    folder = public_data("json-test-suite/test_parsing")
    names = {path.name for path in folder.iterdir()}
    expected = {name for name in names if name.startswith("y_") and "duplicated_key" not in name}
    expected |= {
        "i_number_double_huge_neg_exp.json",
        "i_number_real_underflow.json",
        "i_structure_500_nested_arrays.json",
        "i_structure_UTF-8_BOM_empty_object.json",
    }
    done = canon("hash", "--text", *names, cwd=folder, status=2)
    assert {line[66:] for line in done.stdout.decode().splitlines()} == expected
    assert done.stderr.count(b": text at byte ") == len(names - expected)


def test_corpus(canon, public_data):
    listing = public_data("corpus/canon-hashes.txt")
    digests = dict(line.split()[::-1] for line in listing.read_text().splitlines())
    assert canon("hash", "--text", *digests, cwd=listing.parent).stdout == listing.read_bytes()
    for name, digest in digests.items():
        document = canon("encode", listing.parent / name).stdout
        assert hashlib.sha256(document).hexdigest() == digest
        pretty = canon("decode", "--pretty", input=document).stdout
        assert canon("encode", input=pretty).stdout == document


def test_corpus_lines(canon, public_data):
    path = public_data("corpus/amazon_cellphones.ndjson")
    expected = b"".join(hash_line(json.loads(line)) for line in path.read_bytes().splitlines())
    assert canon("hash", "--lines", path).stdout == expected
    assert "--lines" in refusal(canon("hash", "--text", path, status=2))


def test_jcs_pairs(canon, public_data):
    inputs = list(public_data("jcs/input").iterdir())
    assert len(inputs) == 6
    for path in inputs:
        expected = public_data(f"jcs/output/{path.name}").read_bytes()
        assert canon("jcs", path).stdout == canon("jcs", input=expected).stdout == expected


def es6_bit_patterns(static):
    yield from (int(word, 16) for word in static.split())
    yield from range(0x0010000000000000, 0x0010000000000000 + 2000)
    digest = bytes(32)
    while True:
        digest = hashlib.sha256(digest).digest()
        for bits, number in zip(struct.unpack("<4Q", digest), struct.unpack("<4d", digest)):
            if number != 0 and math.isfinite(number):
                yield bits


def test_jcs_number_file(canon, public_data):
    checksum, count, _ = public_data("jcs/es6-checksums.txt").read_text().splitlines()[2].split()
    static = public_data("jcs/es6-static-u64.txt").read_text()
    patterns = list(itertools.islice(es6_bit_patterns(static), int(count)))
    numbers = struct.unpack(f"{count}d", struct.pack(f"{count}Q", *patterns))
    spellings = canon("jcs", "--lines", input="".join(f"{n:.17e}\n" for n in numbers)).stdout
    lines = (b"%x,%s\n" % pair for pair in zip(patterns, spellings.splitlines()))
    assert hashlib.sha256(b"".join(lines)).hexdigest() == checksum


def test_jsonpath_compliance(canon, public_data):
    cases = json.loads(public_data("jsonpath/cts.json").read_text())["tests"]
    # No argument can hold a NUL.
    cases = [case for case in cases if not {"?", "\0"} & set(case["selector"])]
    assert len(cases) > 300
    for case in cases:
        text = json.dumps(case.get("document"))
        for words in (["get", "--text", "--"], ["fmt", "--each"]):
            done = canon(*words, case["selector"], input=text, status=None)
            assert (b"bad-path" in done.stderr) == ("invalid_selector" in case), case["name"]
            matches = [json.loads(line) for line in done.stdout.splitlines()]
            assert matches in case.get("results", [case.get("result", [])]), case["name"]
