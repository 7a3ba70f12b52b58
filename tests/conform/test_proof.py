"""Right implementations earn every level, and each planted fault is caught."""

import sys

import pytest

from planted_faults import FAULTS
from planted_form_faults import FORM_FAULTS

pytestmark = pytest.mark.many_runs

HIGHEST = {"canon": "exact", "jcs": "strict", "matrix": "refusal", "tuf": "refusal"}
FORMS_OF = {"F": ["jcs", "matrix", "tuf"], "J": ["jcs"], "M": ["matrix"], "O": ["tuf"]}
PLANTED = [("canon", rule, fault) for fault, (rule, _, _) in FAULTS.items()] + [
    (form, rule, fault) for fault, (rules, _, _) in FORM_FAULTS.items()
    for rule in rules.split() for form in FORMS_OF[rule[0]]]


@pytest.mark.parametrize("form, level", HIGHEST.items())
def test_the_command_earns_the_highest_level(form, level, conform, binary, vectors, form_vectors):
    report = conform([binary("bxm-canon")], "--form", form, "--claim", level, status=0)
    assert report["level"] == level and report["text"].endswith(f"Level earned: {level}\n")
    cases = form_vectors.get(form) or sum(vectors.values(), [])
    assert [case["result"] for case in report["cases"]] == ["pass"] * len(cases)


@pytest.mark.parametrize("form, level", HIGHEST.items())
def test_the_python_implementations_earn_it_and_agree_with_libcanon(form, level, conform, source):
    program = "reference.py" if form == "canon" else "forms_reference.py"
    command = [sys.executable, source / "vectors" / program]
    assert conform(command, "--batch", "--form", form, "--claim", level, status=0)["form"] == form
    report = conform(command, "--batch", "--form", form, "--fuzz", "1200", "--seed", "0", status=0)
    assert "1200 inputs of seed 0" in report["text"] and report["level"] == "none"


@pytest.mark.parametrize("program, form, cases", [
    ("reference.py", "canon", ["r7-negative-zero", "b2-null"]),
    ("forms_reference.py", "tuf", ["o4-a-half", "o1-u-000a"])])
def test_they_are_adapters_without_batch_too(program, form, cases, conform, source):
    options = ["--form", form, "--only", cases[0], "--only", cases[1]]
    report = conform([sys.executable, source / "vectors" / program], *options, status=0)
    assert {case["id"] for case in report["cases"] if case["result"] == "pass"} == set(cases)


@pytest.mark.parametrize("form, rule, fault", PLANTED)
def test_a_planted_fault_is_caught(form, rule, fault, conform, python_adapter):
    report = conform(python_adapter(fault, form), "--batch", "--form", form, "--only", rule,
                     status=1)
    # An edit that merely raises an exception would prove nothing.
    assert [case for case in report["cases"]
            if case["result"] == "fail" and "before its input ended" not in case["detail"]]
    assert f"FAIL  {rule} " in report["text"]


@pytest.mark.parametrize("form, fault, level, claim", [
    ("canon", "only plus infinity", "none", "bytes"), ("canon", "ties to even", "bytes", "text"),
    ("canon", "the string's start as offset", "text", "exact"),
    ("jcs", "the sign of zero kept", "none", "output"),
    ("jcs", "infinity as null", "output", "refusal"),
    ("jcs", "the last repeat wins", "refusal", "strict"),
    ("matrix", "fractions cut", "output", "refusal")])
def test_a_fault_costs_its_level_and_no_lower_one(form, fault, level, claim, conform,
                                                  python_adapter):
    options = ["--batch", "--form", form, "--claim", claim]
    assert conform(python_adapter(fault, form), *options, status=1)["level"] == level
