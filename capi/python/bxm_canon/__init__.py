"""BXM Canon: a binary encoding in which every value has exactly one encoding, and so one hash."""

from ._native import (
    CanonError,
    __version__,
    check,
    decode,
    diff_text,
    encode,
    fingerprint,
    fmt,
    from_text,
    hash,
    hash_lines,
    hash_text,
    hash_value,
    is_canonical,
    jcs,
    to_text,
)

__all__ = [
    "CanonError",
    "__version__",
    "check",
    "decode",
    "diff_text",
    "encode",
    "fingerprint",
    "fmt",
    "from_text",
    "hash",
    "hash_lines",
    "hash_text",
    "hash_value",
    "is_canonical",
    "jcs",
    "to_text",
]
