"""Objects of other classes than the built-in ones: subclasses, dataclasses, and `default`."""

import collections
import dataclasses
import datetime
import enum
import functools
import gc
import http.cookies
import os
import sys
import time
import types
import typing
import weakref
from collections.abc import Mapping

import bxm_canon as canon
import pytest
from helpers import refusal


def assert_encodes_as(value, plain, **options):
    expected = canon.encode({"a": [plain, plain]})
    assert canon.encode({"a": [value, value]}, **options) == expected
    assert canon.encode(value, **options) == canon.encode(plain)


def assert_refused(value, words, path="$.a[1]", **options):
    with pytest.raises(TypeError, match=words) as caught:
        canon.hash_value({"a": [0, value]}, **options)
    assert str(caught.value).endswith(f"(at {path})")
    return caught.value


PLAIN = ["a", "é", 7, 1.5, b"a", bytearray(b"a"), [1], (1,), {"a": 1}]


# ---- Subclasses of built-in types

@pytest.mark.parametrize("plain", PLAIN, ids=repr)
def test_a_subclass_is_the_value_that_it_holds_whatever_it_overrides(plain):
    def hook(*arguments):
        raise AssertionError("a hook ran")

    names = "getattribute iter len getitem index int float str bytes buffer eq".split()
    subclass = type("Subclass", (type(plain),), {f"__{name}__": hook for name in names})
    assert_encodes_as(subclass(plain), plain)


@pytest.mark.parametrize("value, plain", [
    (collections.defaultdict(list, a=1), {"a": 1}),
    (collections.Counter("aab"), {"a": 2, "b": 1}),
    (collections.OrderedDict(b=1, a=2), {"a": 2, "b": 1}),
    (typing.NamedTuple("Pair", [("x", int), ("y", int)])(1, 2), [1, 2]),
    (sys.version_info, list(sys.version_info)),
    (http.HTTPStatus.OK, 200),
], ids=lambda each: type(each).__name__)
def test_the_standard_librarys_subclasses(value, plain):
    assert_encodes_as(value, plain)


@pytest.mark.parametrize("plain", PLAIN, ids=repr)
def test_an_attribute_of_a_subclass_is_never_dropped_unasked(plain):
    value = type("Tagged", (type(plain),), {})(plain)
    assert_encodes_as(value, plain)
    value.unit = "kg"
    assert_refused(value, "attribute 'unit' would be lost")
    assert_encodes_as(value, plain, default=canon.builtin_value)


def test_nor_is_a_slot_or_the_attribute_of_a_key():
    class Name(str):
        __slots__ = ("language",)

    name = Name("a")
    assert_encodes_as({name: name}, {"a": "a"})
    name.language = "en"
    assert_refused(name, "attribute 'language' would be lost")
    assert_refused({name: 1}, "attribute 'language' would be lost")
    assert_encodes_as({name: name}, {"a": "a"}, default=canon.builtin_value)


def test_cookies_do_not_share_a_hash():
    ann, bob = map(http.cookies.SimpleCookie, ["user=ann", "user=bob"])
    assert_refused(ann, "Morsel", "$.a[1].user")
    assert_encodes_as(bob, {"user": "bob"}, default=lambda morsel: morsel.value)


def test_state_that_only_c_can_see_is_not_dropped():
    assert_refused(time.gmtime(0), "state that would be lost")  # its zone is no item


@pytest.mark.parametrize("held", [{}, {"own": 1}])
@pytest.mark.parametrize("reader", ["__iter__", "__len__", "items"])
def test_a_dict_that_keeps_items_elsewhere(reader, held):
    whole = held | {"elsewhere": 2}
    subclass = type("Proxy", (dict,), {reader: lambda self: getattr(whole, reader)()})
    assert_refused(subclass(held), "keeps items outside the dict")


def test_a_list_that_keeps_its_items_in_an_attribute():
    class Lazy(list):
        def __init__(self, rows):
            self.rows = rows

    assert_refused(Lazy([1]), "attribute 'rows'")


def test_a_dict_may_show_its_entries_as_attributes():
    class Bunch(dict):
        def __init__(self, **entries):
            super().__init__(entries)
            self.__dict__ = self

    assert_encodes_as(Bunch(a=1, b=[2]), {"a": 1, "b": [2]})


@pytest.mark.skipif(sys.version_info < (3, 15), reason="frozendict is new in 3.15")
def test_frozendict():
    assert_encodes_as(frozendict(b=1, a=frozendict()), {"a": {}, "b": 1})  # noqa: F821


# ---- Enums

def test_an_enum_member_is_its_value():
    values = {"A": 1, "B": "b", "C": (1, 2.5), "D": None, "E": {"k": b""}}
    for name, member in enum.Enum("Mixed", values).__members__.items():
        assert_encodes_as(member, values[name])
    for kind in enum.Flag, enum.IntFlag:
        access = kind("Access", "READ WRITE")
        assert_encodes_as(access.READ | access.WRITE, 3)


def test_an_enum_member_is_a_key_only_if_its_value_is_a_str():
    for kind in enum.Enum("Plain", {"A": "a"}), enum.Enum("Text", {"A": "a"}, type=str):
        assert_encodes_as({kind.A: kind.A}, {"a": "a"})
    assert_refused({enum.Enum("Number", "A").A: 0}, "key must be str, not Number")
    both = {enum.Enum("Plain", {"A": "a"}).A: 1, "a": 2}
    assert refusal(canon.encode, both).code == "duplicate-key"


def test_members_that_hold_the_same_built_in_value_are_refused():
    class Level(int, enum.Enum):
        def __new__(cls, value):
            member = int.__new__(cls)
            member._value_ = value
            return member

        LOW = 1
        HIGH = 2

    assert_refused(Level.LOW, "members hold the same int")
    assert_encodes_as([Level.LOW, Level.HIGH], [1, 2], default=lambda member: member.value)


# ---- Dataclasses

@pytest.mark.parametrize("options", [{}, {"slots": True}, {"frozen": True}], ids=str)
def test_a_dataclass_is_the_map_of_its_fields(options):
    @dataclasses.dataclass(**options)
    class Base:
        zone: str
        kind: typing.ClassVar[str] = "no field"

    @dataclasses.dataclass(**options)
    class Place(Base):
        _id: int = dataclasses.field(default=7, compare=False, repr=False)
        inner: object = None

    plain = {"zone": "é", "_id": 7, "inner": [{"zone": "b"}]}
    assert_encodes_as(Place("é", inner=[Base("b")]), plain)
    assert_refused(Place("a", inner={1}), "type set", "$.a[1].inner")
    assert_refused(Place, "type type")


@dataclasses.dataclass
class Order:
    id: int
    note: object = None

    @functools.cached_property
    def label(self):
        return f"order {self.id}"


def test_an_attribute_that_is_no_field_must_be_left_out_by_name():
    order = Order(1)
    assert order.label == "order 1"
    assert_encodes_as(order, {"id": 1, "note": None})
    order.payee = "ann"
    assert_refused(order, "attribute 'payee' is no field")
    assert_encodes_as(order, {"id": 1, "note": None}, without="$..payee")
    assert_encodes_as(order, {"id": 1, "note": None}, default=dataclasses.asdict)


def test_fields_that_are_not_in_the_instances_dict():
    @dataclasses.dataclass
    class Counter:
        count: int = dataclasses.field(default=5, init=False)

    assert_encodes_as(Counter(), {"count": 5})
    assert_encodes_as(dataclasses.make_dataclass("Empty", [])(), {})


def test_a_generic_dataclass():
    item = typing.TypeVar("item")

    @dataclasses.dataclass
    class Box(typing.Generic[item]):
        content: item

    assert_encodes_as(Box[int](1), {"content": 1})


# ---- Mappings

class Computed(Mapping):
    """Makes each value as it is asked for, so nothing else keeps that alive."""

    def __init__(self, **makers):
        self.makers = makers

    def __getitem__(self, key):
        return self.makers[key]()

    def __iter__(self):
        return iter(self.makers)

    def __len__(self):
        return len(self.makers)


@pytest.mark.parametrize("value", [
    collections.UserDict(b=[1], a=2),
    collections.ChainMap({"a": 2}, {"a": 3, "b": [1]}),
    types.MappingProxyType({"b": [1], "a": 2}),
    Computed(b=lambda: [1], a=lambda: 2),
], ids=lambda each: type(each).__name__)
def test_any_mapping_is_a_map(value):
    assert_encodes_as(value, {"a": 2, "b": [1]})


def test_the_environment_is_a_mapping():
    assert_encodes_as(os.environ, dict(os.environ))


def test_a_mapping_with_several_values_for_a_key_is_refused():
    class Query(Computed):
        __eq__ = object.__eq__

        def getlist(self, key):
            return self.makers[key]

        def __getitem__(self, key):
            return self.makers[key][-1]

    assert_encodes_as(Query(a=["1"]), {"a": "1"})
    assert_refused(Query(a=["1", "2"]), "key 'a' has several values")


def test_a_mappings_own_error_is_passed_on():
    with pytest.raises(ZeroDivisionError):
        canon.encode([Computed(a=list, b=lambda: 1 / 0)])
    assert_refused(collections.UserDict({1: 2}), "key must be str, not int")


def test_what_is_left_out_is_never_looked_at():
    class Guarded(Order):
        note = property(lambda self: 1 / 0, lambda self, value: None)

    ring = []
    ring.append(ring)
    for value in [
        Computed(id=lambda: 1, note=lambda: 1 / 0), Guarded(1),
        types.MappingProxyType(Computed(id=lambda: 1, note=lambda: 1 / 0)),
        *[{"id": 1, "note": bad} for bad in (object(), float("nan"), 2**70, "\ud800", ring)],
    ]:
        assert_encodes_as(value, {"id": 1}, without="$..note", default=lambda obj: 1 / 0)


# ---- NumPy

def test_numpy_scalars_are_plain_values():
    np = pytest.importorskip("numpy")
    for kind in "int8 uint8 int16 uint16 int32 uint32 int64 uint64 longlong ulonglong".split():
        assert_encodes_as(getattr(np, kind)(7), 7)
    for kind in np.float16, np.float32, np.float64, np.longdouble:
        assert_encodes_as(kind(1.5), 1.5)
        assert refusal(canon.encode, [kind("nan")]).code == "nan"
    assert_encodes_as(np.float32(0.1), 0.10000000149011612)
    assert_encodes_as([np.True_, np.False_, np.bytes_(b"a")], [True, False, b"a"])
    assert_encodes_as({np.str_("é"): np.str_("b")}, {"é": "b"})
    with pytest.raises(OverflowError):
        canon.encode(np.uint64(2**63))


def test_numpy_objects_that_would_lose_something_are_refused():
    np = pytest.importorskip("numpy")
    for value in np.timedelta64(1, "s"), np.datetime64(1, "s"), np.complex64(1), np.void(b"a"):
        assert_refused(value, type(value).__name__)
    if np.finfo(np.longdouble).nmant > 52:
        assert_refused(np.longdouble(1) / 3, "more digits than a float holds")
    table = np.arange(4, dtype=np.uint8).reshape(2, 2)
    assert_refused(table, "ndarray")
    assert_encodes_as(table, [[0, 1], [2, 3]], default=np.ndarray.tolist)


# ---- default

def test_default_is_asked_again_about_what_it_gives():
    def default(obj):
        return obj.isoformat() if isinstance(obj, datetime.date) else Order(1, sorted(obj))

    days = {datetime.date(2026, 1, 2)}
    assert_encodes_as(days, {"id": 1, "note": ["2026-01-02"]}, default=default)


def test_default_is_not_asked_about_values_or_to_spell_keys():
    assert_encodes_as(Order(1), {"id": 1, "note": None}, default=lambda obj: 1 / 0)
    assert_refused({datetime.date.min: 1}, "key must be str, not datetime.date", default=str)
    assert refusal(canon.encode, float("nan"), default=str).code == "nan"


def test_a_default_that_forgets_to_raise_does_not_make_all_objects_null():
    assert_refused({1}, "default returned None", default=lambda obj: None)
    assert_encodes_as({1}, None, default=lambda obj: canon.NULL)


def test_a_default_that_raises():
    cause = TypeError("not mine")

    def default(obj):
        raise cause

    assert assert_refused({1}, "not mine", default=default).__cause__ is cause
    with pytest.raises(ZeroDivisionError):
        canon.encode({1}, default=lambda obj: 1 / 0)


def test_a_default_that_never_ends():
    assert_refused({1}, "unchanged", default=lambda obj: obj)
    assert_refused({1}, "never a value", default=lambda obj: object())
    assert refusal(canon.encode, {1}, default=lambda obj: [object()]).code == "too-deep"
    assert "contains itself" in refusal(canon.encode, {1}, default=lambda obj: [obj]).cause


def test_a_cycle_through_objects_is_refused_unless_a_path_cuts_it():
    parent = Order(1)
    parent.note = Computed(parent=lambda: parent)
    assert "contains itself" in refusal(canon.encode, parent).cause
    assert_encodes_as(parent, {"id": 1, "note": {}}, without="$..parent")


def test_containers_that_default_empties_are_written_as_they_were():
    def fresh():
        inner = {"a": [1000], "b": {0}, "c": ["é" * 9], "d": {0}, "e": 2.5}
        return [[1000], inner, ["x" * 9], {0}, 1.5]

    def default(obj):
        for container in value[1:2] + [value]:
            container.clear()
        return "set"

    value = fresh()
    assert canon.encode(value, default=default) == canon.encode(fresh(), default=lambda obj: "set")


def test_classes_that_a_program_drops_are_not_kept_for_good():
    classes = [type("Passing", (int,), {}) for _ in range(2100)]
    assert canon.encode([each(1) for each in classes]) == canon.encode([1] * 2100)
    first = weakref.ref(classes[0])
    del classes
    gc.collect()
    assert first() is None
