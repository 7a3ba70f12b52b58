from collections.abc import Callable, Iterable
from mmap import mmap
from typing import Any, Literal, TypeAlias

_Data: TypeAlias = bytes | bytearray | memoryview | mmap
_Text: TypeAlias = str | _Data
_Paths: TypeAlias = str | Iterable[str] | None
_Form: TypeAlias = Literal["canon", "jcs", "matrix", "tuf"]
_Default: TypeAlias = Callable[[Any], object] | None

__version__: str

class CanonError(ValueError):
    code: str
    status: str
    offset: int
    cause: str
    path: str
    line: int
    column: int

def encode(obj: object, *, without: _Paths = ..., default: _Default = ...) -> bytes: ...
def decode(data: _Data) -> Any: ...
def dumps(
    obj: object, *, pretty: bool = ..., form: _Form = ..., without: _Paths = ...,
    round_ints: bool = ..., strict_json: bool = ..., default: _Default = ...,
) -> bytes: ...
def loads(
    text: _Text, *, without: _Paths = ..., strict_json: bool = ..., exact_floats: bool = ...,
) -> Any: ...
def select(data: _Data, path: str) -> list[Any]: ...
def check(data: _Data) -> None: ...
def is_canonical(data: _Data) -> bool: ...
def check_form(
    text: _Text, *, pretty: bool = ..., form: _Form = ..., without: _Paths = ...,
    round_ints: bool = ..., strict_json: bool = ...,
) -> None: ...
def is_in_form(
    text: _Text, *, pretty: bool = ..., form: _Form = ..., without: _Paths = ...,
    round_ints: bool = ..., strict_json: bool = ...,
) -> bool: ...
def from_text(
    text: _Text, *, without: _Paths = ..., strict_json: bool = ..., exact_floats: bool = ...,
) -> bytes: ...
def to_text(
    data: _Data, pretty: bool = ..., *, form: _Form = ..., without: _Paths = ...,
    round_ints: bool = ..., strict_json: bool = ...,
) -> str: ...
def fmt(
    text: _Text, pretty: bool = ..., *, form: _Form = ..., without: _Paths = ...,
    round_ints: bool = ..., strict_json: bool = ..., exact_floats: bool = ...,
) -> str: ...
def jcs(
    text: _Text, *, without: _Paths = ..., round_ints: bool = ..., exact_floats: bool = ...,
) -> bytes: ...
def hash(
    data: _Data, *, form: _Form = ..., without: _Paths = ..., round_ints: bool = ...,
    strict_json: bool = ...,
) -> str: ...
def digest(
    data: _Data, *, form: _Form = ..., without: _Paths = ..., round_ints: bool = ...,
    strict_json: bool = ...,
) -> bytes: ...
def hash_value(
    obj: object, *, form: _Form = ..., without: _Paths = ..., round_ints: bool = ...,
    strict_json: bool = ..., default: _Default = ...,
) -> str: ...
def digest_value(
    obj: object, *, form: _Form = ..., without: _Paths = ..., round_ints: bool = ...,
    strict_json: bool = ..., default: _Default = ...,
) -> bytes: ...
def hash_text(
    text: _Text, *, form: _Form = ..., without: _Paths = ..., round_ints: bool = ...,
    strict_json: bool = ..., exact_floats: bool = ..., threads: int = ...,
) -> str: ...
def digest_text(
    text: _Text, *, form: _Form = ..., without: _Paths = ..., round_ints: bool = ...,
    strict_json: bool = ..., exact_floats: bool = ..., threads: int = ...,
) -> bytes: ...
def hash_lines(
    text: _Text, *, form: _Form = ..., without: _Paths = ..., round_ints: bool = ...,
    strict_json: bool = ..., exact_floats: bool = ...,
) -> list[str]: ...
def digest_lines(
    text: _Text, *, form: _Form = ..., without: _Paths = ..., round_ints: bool = ...,
    strict_json: bool = ..., exact_floats: bool = ...,
) -> list[bytes]: ...
def fingerprint(data: _Data, *, without: _Paths = ...) -> str: ...
def scan_records(
    text: _Text, offset: int, line: int, *, form: _Form = ..., without: _Paths = ...,
    round_ints: bool = ..., strict_json: bool = ..., exact_floats: bool = ...,
) -> tuple[list[int], list[bytes], list[str]]: ...
def changes(a: _Data, b: _Data) -> list[tuple[str, str, Any, Any, str]]: ...
def change_lines(a: _Data, b: _Data) -> list[str]: ...
