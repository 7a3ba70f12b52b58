"""What turns one value into another."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ._native import CanonError, change_lines, changes, encode, from_text
from ._paths import reusable

if TYPE_CHECKING:
    from ._native import _Data, _Paths, _Text


class Change(NamedTuple):
    """One difference. `before` is None where a value was added, and `after` where removed."""

    kind: Literal["added", "removed", "changed"]
    path: str
    before: Any
    after: Any
    line: str


def diff(a: _Data, b: _Data) -> list[Change]:
    """The changes between two values in Canon bytes."""
    return list(map(Change._make, changes(a, b)))


def diff_value(a: object, b: object, *, without: _Paths = (),
               default: Callable[[Any], object] | None = None) -> list[Change]:
    """The changes between two values."""
    paths = reusable(without)
    return diff(*(encode(each, without=paths, default=default) for each in (a, b)))


def diff_text(a: _Text, b: _Text) -> list[str]:
    """What turns one JSON text into another, a line a change."""
    before, after = _exactly(a), _exactly(b)
    if before and after:
        return change_lines(before, after)
    return list(_lines_with_lost_digits(a, b))


def _exactly(text: _Text) -> bytes | None:
    """The text's Canon bytes, unless they would lose digits of a number."""
    try:
        return from_text(text, exact_floats=True)
    except CanonError as error:
        if error.status != "text-inexact-float":
            raise
        return None


def _lines_with_lost_digits(a: _Text, b: _Text) -> Iterator[str]:
    """Also reports decimals that differ only in digits which a float cannot hold."""
    lines = {change.path: change.line for change in diff(from_text(a), from_text(b))}
    for change in diff(_numbers_as_spelled(a), _numbers_as_spelled(b)):
        if change.path in lines:
            yield lines[change.path]
            continue
        old, new = change.before[1:].decode(), change.after[1:].decode()
        if not (_exactly(old) and _exactly(new)) and _decimal(old) != _decimal(new):
            yield f"~ {change.path} {old} -> {new}"


def _numbers_as_spelled(text: _Text) -> bytes:
    """Canon bytes of good text, with bytes for each number: a 1, then its literal."""
    import re

    def replace(token: re.Match[bytes]) -> bytes:
        if token[0].startswith(b'"'):
            return token[0]
        if token[0].startswith(b"h"):
            return b'h"00' + token[0][2:]
        return b'h"01%s"' % token[0].hex().encode()

    utf8 = text.encode() if isinstance(text, str) else bytes(text)
    return from_text(re.sub(rb'h?"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[-+.\deE]*', replace, utf8))


def _decimal(literal: str) -> object:
    from decimal import Context, Decimal

    # An exponent past Decimal's range gives NaN, which differs from everything.
    return Decimal(literal, Context(traps=[]))
