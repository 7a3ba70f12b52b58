"""Right implementations earn every level, and each planted fault is caught."""

import sys

import pytest

from planted_faults import FAULTS

pytestmark = pytest.mark.many_runs


def test_the_command_earns_exact(conform, binary, vectors):
    report = conform([binary("bxm-canon")], "--claim", "exact", status=0)
    assert report["level"] == "exact" and report["text"].endswith("Level earned: exact\n")
    results = [case["result"] for case in report["cases"]]
    assert results == ["pass"] * sum(map(len, vectors.values()))


def test_the_python_implementation_earns_exact(conform, adapter, reference):
    assert conform(adapter(reference.answer), "--claim", "exact", status=0)["level"] == "exact"


def test_it_is_an_adapter_as_a_program(conform, source):
    command = [sys.executable, source / "vectors/reference.py"]
    report = conform(command, "--only", "R7", "--only", "B6", "--only", "T9", status=0)
    assert {case["rule"] for case in report["cases"] if case["result"] == "pass"} == {
        "R7", "B6", "T9"}


def test_it_agrees_with_libcanon_on_damaged_inputs(conform, adapter, reference):
    report = conform(adapter(reference.answer), "--fuzz", "600", "--seed", "0", status=0)
    assert "600 inputs of seed 0" in report["text"] and report["level"] == "none"


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(fault, conform, adapter, implementation):
    rule, old, new = FAULTS[fault]
    report = conform(adapter(implementation((old, new)).answer), "--only", rule, status=1)
    # An edit that merely raises an exception would prove nothing; the relay then exits with 71.
    assert [case for case in report["cases"]
            if case["result"] == "fail" and "exit 71" not in case["detail"]]
    assert f"FAIL  {rule} " in report["text"]


@pytest.mark.parametrize("fault, level", [
    ("only plus infinity", "none"), ("ties to even", "bytes"),
    ("the string's start as offset", "text")])
def test_a_fault_costs_its_level_and_no_lower_one(fault, level, conform, adapter, implementation):
    faulty = adapter(implementation(FAULTS[fault][1:]).answer)
    claim = {"none": "bytes", "bytes": "text", "text": "exact"}[level]
    assert conform(faulty, "--claim", claim, status=1)["level"] == level
