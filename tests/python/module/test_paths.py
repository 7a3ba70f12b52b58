"""select, and without= in every function that has it."""

import hashlib
import json
import re

import bxm_canon as canon
import pytest
from helpers import refusal


def assert_leaves(value, without, rest):
    text, data, expected = json.dumps(value), canon.encode(value), canon.encode(rest)
    digest = hashlib.sha256(expected).hexdigest()
    assert canon.encode(value, without=without) == expected
    assert canon.from_text(text, without=without) == expected
    assert canon.hash_value(value, without=without) == canon.hash(data, without=without) == digest
    assert canon.hash_text(text, without=without) == digest
    assert canon.hash_lines(f"{text}\n{text}", without=without) == [digest] * 2
    assert canon.fingerprint(data, without=without) == canon.fingerprint(expected)
    assert canon.dumps(value, without=without).decode() == canon.to_text(expected)


@pytest.mark.parametrize("without", ["$.sig", ["$.sig", "$.absent[3]"], {'$["sig"]'}])
def test_one_path_or_several(without):
    assert_leaves({"sig": 1, "item": {"sig": 2}}, without, {"item": {"sig": 2}})


@pytest.mark.parametrize("without, rest", [
    (None, {"at": 0, "rows": [{"at": 1, "n": 1}, {"at": 2}, 3]}),
    ("$..at", {"rows": [{"n": 1}, {}, 3]}),
    ("$.rows[*].at", {"at": 0, "rows": [{"n": 1}, {}, 3]}),
    (["$.rows[0]", "$.rows[1].at", "$['at']"], {"rows": [{}, 3]}),
    (["$.rows[-1]", "$.rows[-3].n"], {"at": 0, "rows": [{"at": 1}, {"at": 2}]}),
    ("$.rows[::2]", {"at": 0, "rows": [{"at": 2}]}),
    ("$.*", {}),
])
def test_wildcards_and_slices(without, rest):
    assert_leaves({"at": 0, "rows": [{"at": 1, "n": 1}, {"at": 2}, 3]}, without, rest)


def test_a_list_of_paths_that_changes_between_calls():
    paths = ["$.a"]
    assert_leaves({"a": 1, "b": 2}, paths, {"b": 2})
    paths[0] = "$.b"
    assert_leaves({"a": 1, "b": 2}, paths, {"a": 1})
    assert canon.select(canon.encode([1]), "$") == [[1]]
    assert refusal(canon.hash_value, [1], without="$").code == "bad-path"


def test_very_many_paths():
    value = {f"k{n}": n for n in range(40_001)}
    assert_leaves(value, [f"$.k{n}" for n in range(1, 40_001)], {"k0": 0})


def test_text_and_bytes_that_are_left_out_are_still_checked():
    error = refusal(canon.hash_text, r'{"order":{"to":1,"t\u006f":2}}', without="$.order")
    assert (error.offset, error.path) == (17, "$.order.to")
    assert refusal(canon.hash, b"\x08\1\1a\3\x80\0", without="$.a").code == "overlong-varint"


@pytest.mark.parametrize("path", ["", "$", "sig", "$.a\0.b", "$.a[", '$["\ud800"]'], ids=ascii)
def test_a_bad_path_is_refused_even_with_no_records(path):
    error = refusal(canon.hash_lines, "", without=["$.good", path])
    assert error.code == "bad-path" and ascii(path) in str(error)


def test_a_bad_path_says_what_to_write():
    assert '["x-sig"]' in str(refusal(canon.hash_value, 1, without="$.x-sig"))
    assert "filter" in str(refusal(canon.select, b"\0", "$[?@.a]"))


def steps_of(normalized_path):
    """$['a'][0] as ("a", 0)."""
    def key(quoted):
        return json.loads('"%s"' % quoted.replace('"', '\\"').replace("\\'", "'"))

    steps = re.findall(r"\[(?:(\d+)|'((?:[^'\\]|\\.)*)')\]", normalized_path)
    return tuple(int(index) if index else key(quoted) for index, quoted in steps)


def less(value, places, here=()):
    if isinstance(value, list):
        return list(less(dict(enumerate(value)), places, here).values())
    if isinstance(value, dict):
        return {step: less(child, places, (*here, step))
                for step, child in value.items() if (*here, step) not in places}
    return value


def test_the_jsonpath_compliance_suite(public_data):
    cases = json.loads(public_data("jsonpath/cts.json").read_bytes())["tests"]
    cases = [case for case in cases if "?" not in case["selector"]]
    assert len(cases) >= 320
    for case in cases:
        path = case["selector"]
        if case.get("invalid_selector"):
            assert refusal(canon.select, b"\0", path).code == "bad-path", case
            continue
        value = case["document"]
        assert canon.select(canon.encode(value), path) in case.get("results", [case.get("result")])
        if path != "$":
            matched = case.get("results_paths", [case.get("result_paths")])[0]
            assert_leaves(value, path, less(value, set(map(steps_of, matched))))
