"""Path arguments, for the functions that make several calls with them."""

from collections.abc import Iterable


def reusable(paths: str | Iterable[str] | None) -> str | tuple[str, ...] | None:
    return paths if paths is None or isinstance(paths, str) else tuple(paths)
