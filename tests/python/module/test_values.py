"""Which objects are values, and how the others are refused."""

import array
import collections
import decimal
import enum
import pickle
import random

import bxm_canon as canon
import pytest
from helpers import nested

Colour = enum.IntEnum("Colour", {"RED": 1})
Point = collections.namedtuple("Point", "x y")
ENCODERS = [canon.encode, canon.hash_value]


@pytest.mark.parametrize("value, spelled", [
    ([True, 1, 1.0, False, 0, 0.0, None],
     "0707 02 0302 043ff0000000000000 01 0300 040000000000000000 00"),
    (2**63 - 1, "03feffffffffffffffff01"),
    (-2**63, "03ffffffffffffffffff01"),
    (bytearray(b"ab"), "05026162"),
    (bytearray(), "0500"),
    (memoryview(b"axb")[::2], "05026162"),
    (memoryview(array.array("b", [-1])), "0501ff"),
    (Point(Colour.RED, ()), "0702 0302 0700"),
    (collections.OrderedDict(b=1, a=2), "0802 0161 0304 0162 0302"),
    ({"id\0b": 2, "id": 0, "id\0a": 1}, "0803 026964 0300 0469640061 0302 0469640062 0304"),
    ({"～": 1, "b": 2, "🐍": 3, "aa": 4}, "0804 026161 0308 0162 0304 03efbd9e 0302 04f09f908d 0306"),
])
def test_encodings(value, spelled):
    assert canon.encode(value) == bytes.fromhex(spelled)


def test_a_dict_with_deleted_or_shared_keys():
    class Thing:
        def __init__(self):
            self.b, self.gone, self.a = 1, 0, 2

    attributes = vars(Thing())
    del attributes["gone"]
    assert canon.encode(attributes) == canon.encode(dict(attributes)) == b"\x08\2\1a\3\4\1b\3\2"


@pytest.mark.parametrize("function", ENCODERS)
@pytest.mark.parametrize("value, kind, words", [
    (2**63, OverflowError, "64 signed bits"),
    (-2**63 - 1, OverflowError, "64 signed bits"),
    pytest.param(10**5000, OverflowError, "64 signed bits", id="huge"),
    ({1: 2}, TypeError, "key must be str, not int"),
    ({b"a": 2}, TypeError, "key must be str, not bytes"),
    ({1}, TypeError, "set"),
    (decimal.Decimal(1), TypeError, "Decimal"),
    (collections.deque(), TypeError, "deque"),
    (memoryview(array.array("i", [1])), TypeError, "memoryview"),
    (memoryview(b"\1").cast("?"), TypeError, "memoryview"),
    (memoryview(b"abcd").cast("B", (2, 2)), TypeError, "memoryview"),
])
def test_what_has_no_canon_form_is_refused_with_its_place(function, value, kind, words):
    with pytest.raises(kind, match=words + r".* \(at \$\.a\[1\]\)$"):
        function({"z": 0, "a": [0, value]})
    assert canon.encode([1]) == b"\7\1\3\2"


class Distinct(str):
    __hash__ = object.__hash__
    __eq__ = object.__eq__


@pytest.mark.parametrize("function", ENCODERS)
@pytest.mark.parametrize("value, code, path", [
    (float("nan"), "nan", "$.a[1]"),
    (float("-inf"), "infinity", "$.a[1]"),
    (-0.0, "negative-zero", "$.a[1]"),
    ("x\ud9abz", "text", "$.a[1]"),
    ("\ud83d\udc0d", "text", "$.a[1]"),
    ({"\udc80": 1}, "text", "$.a[1]"),
    ({Distinct("k"): 1, "j": 0, Distinct("k"): 1}, "duplicate-key", "$.a[1].k"),
])
def test_what_canon_forbids_is_refused_with_its_place(function, value, code, path):
    with pytest.raises(canon.CanonError) as caught:
        function({"a": [0, value]})
    error = caught.value
    assert (error.code, error.offset, error.path) == (code, -1, path)
    assert str(error) == f"{code}: {error.cause} (at {path})"


def test_a_released_memoryview_is_refused():
    view = memoryview(b"\0")
    view.release()
    for function in canon.encode, canon.decode, canon.hash_text:
        with pytest.raises(ValueError, match="released"):
            function(view)


def test_512_levels_are_allowed():
    data = b"\7\1" * 511 + b"\7\0"
    assert canon.encode(nested(512)) == canon.encode(canon.decode(data)) == data


@pytest.mark.parametrize("depth", [513, 250_000])
def test_more_levels_are_too_deep(depth):
    with pytest.raises(canon.CanonError, match="^too-deep"):
        canon.encode(nested(depth))


@pytest.mark.parametrize("tail, length", [(0, 1), (0, 2), (5, 3), (100, 77), (300, 300)])
def test_a_cycle_is_too_deep(tail, length):
    start = {}
    start["next"] = nested(length, start)
    with pytest.raises(canon.CanonError) as caught:
        canon.hash_value(nested(tail + 1, start))
    assert caught.value.code == "too-deep"


def test_a_cycle_is_not_followed_round_and_round():
    ring = []
    ring.append(ring)
    with pytest.raises(canon.CanonError, match=r"contains itself \(at \$\[0\]\)"):
        canon.encode(ring)


def test_a_shared_part_is_no_cycle():
    part = [[]]
    assert canon.to_text(canon.encode([part, [part, [part]]])) == "[[[]],[[[]],[[[]]]]]"


def test_keys_that_differ_only_in_the_middle_or_in_length_stay_apart():
    keys = ["k" * size for size in range(80)]
    keys += [key[:i] + mark + key[i + 1:] for key in keys
             for i in range(len(key)) for mark in "\0é"]
    value = [{key: None} for key in keys]
    for _ in range(2):
        assert canon.decode(canon.encode(value)) == value


@pytest.mark.parametrize("widest", ["é", "Ā", "～", "🐍"])
def test_text_of_each_width_becomes_utf_8(widest):
    rng = random.Random(1)
    edges = [each for each in "\0\x7f\x80\xff\u07ff\u0800\ud7ff\ue000\uffff" if each < widest]
    for size in range(100):
        for plain in 0, 3, 100:
            weights = [plain, 1] + [0.3] * len(edges)
            text = "".join(rng.choices(["a", widest, *edges], weights, k=size)) + widest
            for each in text, text[::-1]:
                assert canon.encode(each)[1:] == canon.encode(each.encode())[1:]


def test_errors_pickle():
    with pytest.raises(ValueError) as caught:
        canon.from_text('{"a":\n[1,]}')
    copy = pickle.loads(pickle.dumps(caught.value))
    assert type(copy) is canon.CanonError and str(copy) == str(caught.value)
    assert vars(copy) == vars(caught.value)
    assert (copy.code, copy.line, copy.path[:3]) == ("text", 2, "$.a")
    assert canon.CanonError("made by hand").offset == -1
