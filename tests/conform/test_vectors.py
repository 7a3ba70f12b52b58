"""The vector files, and the Python implementation against results that were fixed elsewhere."""

import hashlib
import json
import re
import subprocess
import sys
import unicodedata
from decimal import ROUND_DOWN, ROUND_UP, Context, Decimal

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


def test_the_files_regenerate_unchanged(source, tmp_path, vectors, form_vectors):
    subprocess.run([sys.executable, "-B", source / "vectors/generate.py", tmp_path], check=True)
    for name in vectors | form_vectors:
        assert (tmp_path / f"{name}.json").read_bytes() == (
            source / f"vectors/{name}.json").read_bytes()


def rules_in(source, *pages):
    spec = "".join((source / "spec" / page).read_text() for page in pages)
    return set(re.findall(r"^\*\*([A-Z]\d+)\. ", spec, re.M))


def test_each_rule_has_cases_and_each_case_its_own_id(source, vectors):
    cases = sum(vectors.values(), [])
    assert {case["rule"] for case in cases} == rules_in(source, "bytes.md", "text.md")
    assert len({case["id"] for case in cases}) == len(cases) >= 500


@pytest.mark.parametrize("form, letters, least", [
    ("jcs", "FJ", 300), ("matrix", "FM", 200), ("tuf", "FO", 200)])
def test_each_rule_of_a_form_has_cases(form, letters, least, source, form_vectors):
    cases = form_vectors[form]
    assert {case["rule"] for case in cases} == {
        rule for rule in rules_in(source, "forms.md") if rule[0] in letters}
    assert len({case["id"] for case in cases}) == len(cases) >= least


def test_no_required_output_rests_on_what_is_left_open(form_vectors):
    for case in form_vectors["tuf"]:
        assert unicodedata.is_normalized("NFC", case.get("output", "")), case["id"]

    def check_number(literal):
        number = float(literal)
        assert abs(number) < 2**53 or not literal.lstrip("-").isdigit(), literal
        assert number != 0 or (Decimal(literal) == 0 and literal[0] != "-"), literal
        assert number == float(Context(20, ROUND_DOWN).plus(Decimal(literal))), literal
        assert number == float(Context(20, ROUND_UP).plus(Decimal(literal))), literal

    for case in form_vectors["jcs"]:
        if "output" in case and "may_refuse" not in case:
            json.loads(case["text"], parse_int=check_number, parse_float=check_number)
            assert not [c for c in case["output"]
                        if 0xfdd0 <= ord(c) <= 0xfdef or ord(c) & 0xfffe == 0xfffe], case["id"]


def test_the_files_published_with_rfc_8785(public_data, forms_reference):
    files = list(public_data("jcs/input").iterdir())
    assert len(files) == 6
    for file in files:
        assert forms_reference.FORMS["jcs"].format(file.read_bytes()) == (
            public_data(f"jcs/output/{file.name}").read_bytes())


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


def test_the_vectors_of_the_original(public_data, conform, python_adapter):
    folder = public_data("bxm-vectors")
    report = conform(python_adapter(), "--batch", "--vectors", folder / "valid.json",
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
