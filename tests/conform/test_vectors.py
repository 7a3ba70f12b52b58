"""The vector files, and the Python implementation against results that were fixed elsewhere."""

import hashlib
import json
import re
import subprocess
import sys

import pytest


def refusal(reference, read, given):
    with pytest.raises(reference.Refusal) as caught:
        read(given)
    return caught.value


def table(page, heading):
    """The rows of the table with this heading row, without their backticks."""
    rows = page.read_text().partition(heading + "\n")[2].partition("\n\n")[0].splitlines()[1:]
    assert rows
    return [[cell.strip(" `") for cell in row.split("|")[1:-1]] for row in rows]


def test_the_files_regenerate_unchanged(source, tmp_path, vectors):
    subprocess.run([sys.executable, "-B", source / "vectors/generate.py", tmp_path], check=True)
    for name in vectors:
        assert (tmp_path / f"{name}.json").read_bytes() == (
            source / f"vectors/{name}.json").read_bytes()


def test_each_rule_has_cases_and_each_case_its_own_id(source, vectors):
    cases = sum(vectors.values(), [])
    spec = "".join(page.read_text() for page in (source / "spec").glob("*.md"))
    assert {case["rule"] for case in cases} == set(re.findall(r"^\*\*([A-Z]\d+)\. ", spec, re.M))
    assert len({case["id"] for case in cases}) == len(cases) >= 500


def test_no_verdict_depends_on_skipping_a_byte_order_mark(vectors, reference):
    assert not any(case["text"].startswith("\ufeff") for case in vectors["valid"])
    for case in vectors["invalid-text"]:
        if case.get("text", "").startswith("\ufeff"):
            refusal(reference, reference.parse, case["text"][1:].encode())


def test_the_pretty_form(vectors, reference, canon):
    for case in (case for case in vectors["valid"] if case["rule"] == "N6"):
        document = bytes.fromhex(case["hex"])
        assert reference.write(reference.decode(document), "") == case["text"]
        assert canon("decode", "--pretty", input=document).stdout.decode() == case["text"] + "\n"


def test_the_examples_in_the_specification(source, reference, canon):
    for text, spaced in table(source / "spec/bytes.md", "| Text | Bytes |"):
        assert reference.encode(reference.parse(text.encode())) == bytes.fromhex(spaced)
        assert canon("encode", input=text).stdout == bytes.fromhex(spaced)
    for spaced, code, offset, _ in table(source / "spec/bytes.md", "| Bytes | Code | N | Why |"):
        start = f"{code} at byte {offset}:"
        assert str(refusal(reference, reference.decode, bytes.fromhex(spaced))).startswith(start)
        assert start in canon("hash", input=bytes.fromhex(spaced), status=2).stderr.decode()
    for text, normal in table(source / "spec/text.md", "| Text | Normal form |"):
        assert reference.write(reference.parse(text.encode())) == normal
        assert canon("fmt", input=text).stdout.decode() == normal + "\n"
    pretty = (source / "spec/text.md").read_text().split("```\n")[1]
    assert reference.write(reference.parse(pretty.encode()), "") + "\n" == pretty
    assert canon("fmt", "--pretty", input=pretty).stdout.decode() == pretty


@pytest.mark.many_runs
def test_the_vectors_of_the_original(public_data, conform, adapter, reference):
    folder = public_data("bxm-vectors")
    report = conform(adapter(reference.answer), "--vectors", folder / "valid.json",
                     "--vectors", folder / "invalid.json", status=0)
    assert [case["result"] for case in report["cases"]] == ["pass"] * 60


def test_json_test_suite(public_data, reference):
    files = list(public_data("json-test-suite/test_parsing").iterdir())
    accepted = {file.stem for file in files
                if reference.answer("encode", file.read_bytes())[0] == 0}
    assert accepted == {
        "i_number_double_huge_neg_exp", "i_number_real_underflow", "i_structure_500_nested_arrays",
        *(file.stem for file in files if re.match("y_(?!object_duplicated_key)", file.stem))}


def test_the_published_hashes_of_the_corpus(public_data, reference):
    lines = public_data("corpus/canon-hashes.txt").read_text().splitlines()
    assert lines
    for digest, name in map(str.split, lines):
        # The standard parser is many times as fast, and gives the same value for these files.
        value = json.loads(public_data(f"corpus/{name}").read_bytes())
        assert hashlib.sha256(reference.encode(value)).hexdigest() == digest, name
