"""Finding a key in an answer, however the model spelt it."""

from collections.abc import Sequence
from enum import Enum
from functools import lru_cache
from typing import Any


class _NoValue(Enum):
    MISSING = "(missing)"
    CONFLICT = "(given twice, differently)"

    def __str__(self) -> str:
        return self.value

    __repr__ = __str__


MISSING = _NoValue.MISSING
CONFLICT = _NoValue.CONFLICT  # Stands for a key with two values. It matches nothing, so hedging never gains.


def fold_key(name: str) -> str:
    """The name without its letter case, spaces, hyphens and underscores."""
    return _fold_short(name) if len(name) <= 64 else _fold(name)


def _fold(name: str) -> str:
    return "".join(name.casefold().replace("_", "").replace("-", "").split())


_fold_short = lru_cache(maxsize=4096)(_fold)  # Replies repeat a few names thousands of times.


def fold_keys(value: object) -> dict[str, Any]:
    """One level of an object, under folded keys. Anything else has no keys."""
    if not isinstance(value, dict):
        return {}
    return merge_pairs([(fold_key(str(key)), item) for key, item in value.items()])


def lookup(value: object, name: str) -> Any:
    """One key's value, or MISSING. To read several keys of one object, call `fold_keys` once."""
    return fold_keys(value).get(fold_key(name), MISSING)


def merge_pairs(pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    merged = dict(pairs)
    if len(merged) < len(pairs):
        merged |= {key: CONFLICT for key, item in pairs if merged[key] is not item and merged[key] != item}
    return merged
