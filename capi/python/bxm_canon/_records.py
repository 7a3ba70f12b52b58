"""The records of a JSON Lines file, one at a time."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from io import TextIOBase
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from ._native import CanonError, loads, scan_records
from ._paths import reusable

if TYPE_CHECKING:
    from ._native import _Form, _Paths

_BLOCK_SIZE = 1 << 17


class _Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Record(NamedTuple):
    """A line of the file: its number from 1, its text without the line end, and its hash."""

    line: int
    text: bytes
    hash: str

    @property
    def value(self) -> Any:
        """The whole record, which is parsed at each use."""
        return loads(self.text)


def records(file: str | bytes | os.PathLike[Any] | _Readable, *, form: _Form = "canon",
            without: _Paths = (), round_ints: bool = False, strict_json: bool = False,
            exact_floats: bool = False) -> Iterator[Record]:
    """Each record of a JSON Lines file, given by name or open in binary mode.

    The options are those of hash_lines. A bad record raises CanonError, with its place in the file,
    after those before it have been given.
    """
    if isinstance(file, TextIOBase):
        raise TypeError("open the file in binary mode, or pass its name or its .buffer")
    scan = partial(scan_records, form=form, without=reusable(without), round_ints=round_ints,
                   strict_json=strict_json, exact_floats=exact_floats)
    scan(b"", 0, 1)  # refuses bad options now

    def scanned(block: bytes, offset: int, line: int) -> Iterator[Record]:
        return map(Record._make, zip(*scan(block, offset, line)))

    def each() -> Iterator[Record]:
        offset, line = 0, 1
        for block in _blocks(file):
            try:
                found = scanned(block, offset, line)
            except CanonError as error:
                good = block.rfind(b"\n", 0, error.offset - offset) + 1
                yield from scanned(block[:good], offset, line)
                raise
            yield from found
            offset += len(block)
            line += block.count(b"\n")

    return each()


def _blocks(file: str | bytes | os.PathLike[Any] | _Readable) -> Iterator[bytes]:
    """Runs of whole lines. From a pipe, each comes as soon as it is complete."""
    if isinstance(file, (str, bytes, os.PathLike)):
        with open(file, "rb") as stream:
            yield from _blocks(stream)
        return
    read = getattr(file, "read1", file.read)
    unfinished: list[bytes] = []
    while piece := read(_BLOCK_SIZE):
        if end := piece.rfind(b"\n") + 1:
            yield b"".join([*unfinished, piece[:end]])
            unfinished.clear()
        unfinished.append(piece[end:])
    yield b"".join(unfinished)
