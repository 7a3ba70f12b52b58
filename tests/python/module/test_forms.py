"""RFC 8785, Matrix and TUF, from values, text and bytes."""

import hashlib
import json
import random

import bxm_canon as canon
import pytest
from helpers import refusal

FORMS = ["jcs", "matrix", "tuf"]
MIXED = {"～": 1, "b": "\n\x1f\"\\\x7f", "🐍": None, "aa": [True, -4]}


@pytest.mark.parametrize("form, text", [
    ("jcs", '{"aa":[true,-4],"b":"\\n\\u001f\\"\\\\\x7f","🐍":null,"～":1}'),
    ("matrix", '{"aa":[true,-4],"b":"\\n\\u001f\\"\\\\\x7f","～":1,"🐍":null}'),
    ("tuf", '{"aa":[true,-4],"b":"\n\x1f\\"\\\\\x7f","～":1,"🐍":null}'),
], ids=FORMS)
def test_each_form_by_every_way(form, text):
    value = MIXED | {"sig": "x"}
    source, data, options = json.dumps(value), canon.encode(value), dict(form=form, without="$.sig")
    assert canon.dumps(value, **options) == text.encode()
    assert canon.fmt(source, **options) == canon.to_text(data, **options) == text
    expected = hashlib.sha256(text.encode()).hexdigest()
    assert canon.hash_value(value, **options) == canon.hash(data, **options) == expected
    assert canon.hash_text(source, **options) == expected
    assert canon.hash_lines(f"{source}\n" * 40, **options) == [expected] * 40


@pytest.mark.parametrize("number, spellings", [
    (-0.0, ["0", "0", None]),
    (1.5, ["1.5", None, None]),
    (1.0, ["1", "1", None]),
    (1e10, ["10000000000", "10000000000", None]),
    (1e21, ["1e+21", None, None]),
    (2**53 - 1, ["9007199254740991"] * 3),
    (9007199254741000, ["9007199254741000", None, "9007199254741000"]),
    (9007199254741001, [None, None, "9007199254741001"]),
    (2 * 10**19, ["20000000000000000000", None, None]),
    (2 * 10**19 + 1, [None, None, None]),
    (10**400, [None, None, None]),
], ids=lambda each: str(each)[:20])
def test_a_number_in_a_value_is_read_as_it_is_in_text(number, spellings):
    value = {"n": [number]}
    for form, spelling in zip(FORMS, spellings):
        if spelling:
            expected = '{"n":[%s]}' % spelling
            assert canon.dumps(value, form=form).decode() == expected
            assert canon.fmt(json.dumps(value), form=form) == expected
            continue
        assert refusal(canon.fmt, json.dumps(value), form=form).path == "$.n[0]"
        for function in canon.dumps, canon.hash_value:
            with pytest.raises((canon.CanonError, OverflowError), match=r"\(at \$\.n\[0\]\)$"):
                function(value, form=form)


def test_round_ints():
    error = refusal(canon.dumps, [9007199254741001], form="jcs")
    assert "round_ints=True" in str(error) and error.offset == -1
    rounded = canon.dumps([9007199254741001, 2 * 10**19 + 1], form="jcs", round_ints=True)
    assert rounded == b"[9007199254741000,20000000000000000000]"


@pytest.mark.parametrize("options", [{"strict_json": True}, *[{"form": each} for each in FORMS]],
                         ids=str)
def test_json_has_no_bytes(options):
    value = {"a": [b"\0"]}
    for function, given in [
        (canon.dumps, value), (canon.hash_value, value),
        (canon.to_text, canon.encode(value)), (canon.hash, canon.encode(value)),
        *[(each, '{"a":[h"00"]}') for each in (canon.fmt, canon.hash_text, canon.hash_lines)],
    ]:
        error = refusal(function, given, **options)
        assert error.status.endswith("bytes") and error.path == "$.a[0]"


def test_strict_json_changes_no_hash():
    assert canon.hash_value(MIXED, strict_json=True) == canon.hash_value(MIXED)
    assert refusal(canon.loads, 'h"00"', strict_json=True).status == "text-json-bytes"


def test_a_refusal_has_the_callers_index_though_items_are_left_out():
    assert refusal(canon.dumps, [0, 0, 1.5], form="matrix", without="$[0]").path == "$[2]"


def test_dumps_gives_normal_text_by_default():
    assert canon.dumps({"b": 1.0, "a": b"\1"}) == b'{"a":h"01","b":1.0}'
    assert canon.dumps([1], pretty=True) == b"[\n  1\n]"


@pytest.mark.parametrize("text, form, offset", [
    ('{"a":1,"b":1.5}', "jcs", None),
    ('{"a":1,"b":1.50}', "jcs", 14),
    ('{"b":1,"a":1}', "matrix", 2),
    ('["é", 1]', "tuf", 6),
    ("[1.0]", "canon", None),
    ("[1.0]", "jcs", 2),
    ("[1]\n", "jcs", 3),
])
def test_whether_text_is_in_a_form(text, form, offset):
    assert canon.is_in_form(text, form=form) is (offset is None)
    if offset is None:
        assert canon.check_form(text, form=form) is None
    else:
        error = refusal(canon.check_form, text, form=form)
        assert (error.status, error.offset) == ("text-not-in-form", offset)


def test_bad_text_is_in_no_form():
    assert canon.is_in_form("[1,]") is False
    assert "trailing comma" in refusal(canon.check_form, "[1,]").cause


def random_value(rng, levels):
    def text():
        return "".join(rng.choices('ab\0\n"\\é\uffff🐍', k=rng.randrange(4)))

    kind = rng.randrange(6 if levels else 3)
    if kind < 3:
        return [rng.choice([None, True, False]), rng.randrange(1 - 2**53, 2**53), text()][kind]
    items = [random_value(rng, levels - 1) for _ in range(rng.randrange(5))]
    return items if kind == 3 else {text(): item for item in items}


def test_matrix_is_what_its_specification_writes_in_python():
    rng = random.Random(1)
    for value in (random_value(rng, 4) for _ in range(500)):
        expected = json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
        assert canon.dumps(value, form="matrix") == expected.encode()
        for form in FORMS:
            assert canon.dumps(value, form=form).decode() == canon.fmt(expected, form=form)


def test_rfc_8785_examples(public_data):
    inputs = sorted(public_data("jcs/input").iterdir())
    assert inputs
    for path in inputs:
        text, expected = path.read_bytes(), public_data(f"jcs/output/{path.name}").read_bytes()
        assert canon.jcs(text) == canon.dumps(json.loads(text), form="jcs") == expected
        assert canon.is_in_form(expected, form="jcs")
