"""How objects that are not of exactly a built-in type become values.

The encoder asks once for each class. Nothing that an object holds may be dropped in silence, since
two objects that differ only there would get one hash.
"""

import builtins
import sys
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cached_property
from itertools import islice
from operator import attrgetter, getitem, index
from types import MemberDescriptorType
from typing import Any, NamedTuple, NoReturn


class Unmapped(Exception):
    """Says why an object has no value, unless `default` gives it one."""


class Plan(NamedTuple):
    """With no members, an instance is the built-in value that it holds. Each may raise Unmapped."""

    # Gives another object to encode, or the same one to mean the built-in value that it holds.
    convert: Callable[[Any], object] | None = None
    # For a map that is read one entry at a time, so that those left out are not read.
    keys: Callable[[Any], tuple[object, ...]] | None = None
    get: Callable[[Any, Any], object] | None = None
    # A shortcut for an instance whose __dict__ has just these keys, in this order. With `keys` it
    # is that dict, and with `convert` the built-in value that it holds.
    fields: tuple[str, ...] | None = None


class Null(Enum):
    """What a `default` function returns to mean null."""

    NULL = None


NULL = Null.NULL

_AS_HELD = Plan()
_POINTER_SIZE = tuple.__itemsize__
_ADVICE = "map it with default="

# Each built-in type, and a way to copy its value out of a subclass's instance past any override.
_BUILT_INS: dict[type, Callable[[Any], object]] = {
    str: str.__str__,
    int: int.__index__,
    float: float.__float__,
    bytes: lambda obj: bytes.__getitem__(obj, slice(None)),
    bytearray: bytearray.copy,
    list: list.copy,
    tuple: lambda obj: tuple(tuple.__iter__(obj)),
    dict: lambda obj: dict(dict.items(obj)),
}
if sys.version_info >= (3, 15):
    _BUILT_INS[builtins.frozendict] = lambda obj: dict(builtins.frozendict.items(obj))


def builtin_value(obj: object) -> object:
    """The built-in value that an instance of a subclass holds, without its attributes.

    As `default`, it says that they are no part of the value.
    """
    base = _built_in_base(type(obj))
    if base is None:
        raise TypeError(f"{type(obj).__name__} is no subclass of a built-in value")
    return _BUILT_INS[base](obj)


def plan_for(cls: type) -> Plan:
    if cls in (bool, type(None)):
        return _AS_HELD
    if cls is memoryview:
        return Plan(_bytes_of_view)
    base = _built_in_base(cls)
    if issubclass(cls, Enum):
        return _plan_for_enum(cls, base)
    if base:
        return _plan_for_subclass(cls, base)
    if hasattr(cls, "__dataclass_fields__"):
        return _plan_for_dataclass(cls)
    if issubclass(cls, Mapping):
        return _plan_for_mapping(cls)
    if (numpy := sys.modules.get("numpy")) and issubclass(cls, numpy.generic):
        return _plan_for_numpy(cls, numpy)
    return _refusing(_ADVICE)


def _built_in_base(cls: type) -> type | None:
    return next((base for base in cls.__mro__ if base in _BUILT_INS), None)


def _refusing(reason: str) -> Plan:
    def refuse(obj: object) -> NoReturn:
        raise Unmapped(reason)

    return Plan(refuse)


def _bytes_of_view(view: memoryview) -> bytes:
    if view.ndim != 1 or view.itemsize != 1 or view.format[-1] not in "Bbc":
        raise Unmapped("it must be a flat run of bytes")
    return view.tobytes()


def _plan_for_enum(cls: type[Enum], base: type | None) -> Plan:
    if base is None:
        return Plan(attrgetter("_value_"))
    # A member with a mixed-in type holds a value besides its `value`. A __new__ of the class's own
    # can leave that the same in all of them.
    members = {id(member): member for member in cls.__members__.values()}.values()
    if len({repr(builtin_value(member)) for member in members}) < len(members):
        return _refusing(f"two of its members hold the same {base.__name__}; {_ADVICE}")
    return _AS_HELD


class _Attributes:
    """What the instances of a class can hold beside the content of a built-in base."""

    def __init__(self, cls: type, base: type) -> None:
        self.has_dict = cls.__dictoffset__ != 0
        self.slots: dict[str, MemberDescriptorType] = {}
        self.has_hidden_state = False  # in C, where Python cannot see it
        # What is worked out from the rest is no state, nor is typing's and pydantic's bookkeeping.
        self.ignored = {"__orig_class__", "__pydantic_initialised__"} | {
            name for each in cls.__mro__ for name, member in vars(each).items()
            if isinstance(member, cached_property)
        }
        while cls is not base and cls.__base__:
            self._add_layer(cls, cls.__base__)
            cls = cls.__base__

    def _add_layer(self, cls: type, parent: type) -> None:
        own = vars(cls)
        if cls in (OrderedDict, defaultdict) or _is_numpy_scalar(cls):
            return  # what these add is for their own workings
        if "n_sequence_fields" in own:  # a named tuple written in C, such as time.struct_time
            self.has_hidden_state |= own["n_fields"] > own["n_sequence_fields"]
            return
        slots = {
            name: member for name, member in own.items()
            if isinstance(member, MemberDescriptorType) and member.__objclass__ is cls
            and name not in ("__dict__", "__weakref__")
        }
        pointers = (len(slots) + (cls.__dictoffset__ != parent.__dictoffset__)
                    + (cls.__weakrefoffset__ != parent.__weakrefoffset__))
        self.has_hidden_state |= cls.__basicsize__ - parent.__basicsize__ > pointers * _POINTER_SIZE
        self.slots |= slots

    def of(self, obj: object) -> dict[str, object]:
        found = dict(object.__getattribute__(obj, "__dict__")) if self.has_dict else {}
        for name, slot in self.slots.items():
            try:
                found[name] = slot.__get__(obj)
            except AttributeError:
                pass
        return found and {name: each for name, each in found.items() if name not in self.ignored}


_HIDDEN_STATE = _refusing(f"it has state that would be lost; {_ADVICE}")


def _plan_for_subclass(cls: type, base: Any) -> Plan:
    attributes = _Attributes(cls, base)
    if attributes.has_hidden_state:
        return _HIDDEN_STATE
    readers = [
        name for name in ("__len__", "__iter__", "items")
        if base in (dict, list, tuple) and hasattr(base, name)
        and getattr(cls, name) not in (getattr(base, name), getattr(OrderedDict, name))
    ]
    if not (attributes.has_dict or attributes.slots or readers):
        return _AS_HELD

    def checked(obj: Any) -> object:
        for name, value in attributes.of(obj).items():
            # A dict may show its own entries as attributes.
            if not (base is dict and dict.get(obj, name, attributes) is value):
                raise Unmapped(f"its attribute {name!r} would be lost; {_ADVICE}")
        if any(_shows_more(obj, name, base.__len__(obj)) for name in readers):
            raise Unmapped(f"it keeps items outside the {base.__name__}; {_ADVICE}")
        return obj

    return Plan(checked, fields=None if attributes.slots or readers else ())


def _shows_more(obj: object, reader: str, held: int) -> bool:
    try:
        shown = getattr(obj, reader)()
        if reader == "__len__":
            return index(shown) > held
        return any(True for _ in islice(shown, held, None))
    except MemoryError:
        raise
    except Exception:  # a class may forbid a way of reading it, and then shows nothing that way
        return False


def _plan_for_dataclass(cls: Any) -> Plan:
    from dataclasses import fields  # slow to import, and loaded already if it is needed

    # Interned, so that the encoder knows an instance's keys by their identity.
    names = tuple(sys.intern(field.name) for field in fields(cls))
    known = frozenset(names)
    attributes = _Attributes(cls, object)
    if attributes.has_hidden_state:
        return _HIDDEN_STATE
    if not attributes.has_dict and attributes.slots.keys() <= known:
        return Plan(keys=lambda obj: names, get=getattr)

    # Other attributes are listed, so that a path can leave them out.
    def keys(obj: object) -> tuple[str, ...]:
        return names + tuple(attributes.of(obj).keys() - known)

    def get(obj: object, name: str) -> object:
        if name not in known:
            raise Unmapped(f"its attribute {name!r} is no field, and would be lost; "
                           f"make it one, name it in without=, or {_ADVICE}")
        return getattr(obj, name)

    intercepted = cls.__getattribute__ is not object.__getattribute__ or any(
        hasattr(type(vars(each).get(name)), "__set__") for each in cls.__mro__ for name in names)
    return Plan(None, keys, get, None if intercepted or attributes.slots else names)


def _plan_for_mapping(cls: type) -> Plan:
    # Query strings and headers are Mappings that show only one of a key's values. They have an
    # equality of their own, and give all the values under one of these names.
    readers = [name for name in ("getlist", "getall", "get_list", "get_all") if hasattr(cls, name)]
    if not readers or cls.__eq__ is Mapping.__eq__:  # type: ignore[comparison-overlap]
        return Plan(keys=tuple, get=getitem)

    def only_value(obj: Mapping[object, object], key: object) -> object:
        if len(getattr(obj, readers[0])(key)) > 1:
            raise Unmapped(f"its key {key!r} has several values; {_ADVICE}")
        return obj[key]

    return Plan(keys=tuple, get=only_value)


def _is_numpy_scalar(cls: type) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and cls in (numpy.float64, numpy.str_, numpy.bytes_)


def _plan_for_numpy(cls: type, numpy: Any) -> Plan:
    # A timedelta64 counts as an integer, but has a unit. A subclass may have attributes.
    if cls.__module__ == "numpy" and cls is not numpy.timedelta64:
        if cls is numpy.bool_:
            return Plan(bool)
        if issubclass(cls, numpy.integer):
            return Plan(index)
        if issubclass(cls, numpy.floating):
            return Plan(_exact_float if cls is numpy.longdouble else float)
    return _refusing(_ADVICE)


def _exact_float(number: Any) -> float:
    rounded = float(number)
    if rounded != number and number == number:
        raise Unmapped(f"it has more digits than a float holds; {_ADVICE}")
    return rounded
