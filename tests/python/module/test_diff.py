"""Differences, as lines and as objects."""

import bxm_canon as canon
import pytest
from helpers import refusal


def test_diff_text():
    before, after = '{"n":3,"tags":["a","b"]}', '{"n":4,"tags":["a"],"a key":null}'
    assert canon.diff_text(before, b=after) == [
        "~ $.n 3 -> 4", '- $.tags[1] "b"', '+ $["a key"] null']
    assert canon.diff_text(before, " " + before) == []
    assert refusal(canon.diff_text, "1", "  x").offset == 2


def test_changes_are_objects():
    before, after = {"n": None, "tags": ["a", {"b": b""}]}, {"n": 4, "tags": ("a",), "new": None}
    changes = canon.diff_value(before, after)
    assert changes == canon.diff(canon.encode(before), bytearray(canon.encode(after)))
    assert changes == [
        canon.Change("changed", "$.n", None, 4, "~ $.n null -> 4"),
        canon.Change("removed", "$.tags[1]", {"b": b""}, None, '- $.tags[1] {"b":h""}'),
        canon.Change("added", "$.new", None, None, "+ $.new null"),
    ]
    assert refusal(canon.diff, b"\0", b"\0\0").code == "trailing-bytes"


def test_diff_value_takes_the_options_of_encode():
    before, after = {"at": object(), "tags": {2, 1}}, {"at": 1, "tags": [1, 3]}
    changes = canon.diff_value(before, after, without=iter(["$.at"]), default=sorted)
    assert [change.line for change in changes] == ["~ $.tags[1] 2 -> 3"]


def test_the_path_of_a_change_finds_its_value():
    for key in "", "a b", '"', "\0", "\u202e", "é" * 500:
        (change,) = canon.diff_value({key: 1}, {key: 2})
        assert canon.select(canon.encode({key: 2}), change.path) == [2]


@pytest.mark.parametrize("before, after, differ", [
    ("1767225600.123456701", "1767225600.123456789", True),
    ("0.1", "0.1000000000000000000001", True),
    ("1e-999", "2e-999", True),
    ("0.1", "0.10000000000000001", False),
    ("1767225600.123456789", "17672256001234567890e-10", False),
])
def test_digits_that_a_float_cannot_hold_are_a_difference(before, after, differ):
    around = '{"a":[h"01","1\\"2"],"t":%s,"u":1.00000000000000000001,"z":%d}'
    lines = canon.diff_text(around % (before, 1), around % (after, 2))
    assert lines == [f"~ $.t {before} -> {after}"] * differ + ["~ $.z 1 -> 2"]
