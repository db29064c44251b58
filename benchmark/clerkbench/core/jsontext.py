"""Writing answers as JSON text."""

import json
from decimal import Decimal
from typing import Any


def to_json(value: Any) -> str:
    """Decimals become JSON numbers, which no locale can misread; dates become ISO text."""
    return _ENCODER.encode(value)


def _plain(value: object) -> int | float | str:
    if not isinstance(value, Decimal):
        return str(value)
    # A float prints any decimal of up to 15 digits unchanged; a longer one stays exact as text.
    if Decimal(repr(float(value))) != value:
        return str(value)
    return int(value) if value == value.to_integral_value() else float(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, default=_plain)  # json.dumps would make one for every call.
