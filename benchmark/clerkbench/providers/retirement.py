"""Telling the user that a hosted model is retired, and what replaces it."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

NOTICE = timedelta(days=30)


def retirement_notice(row: Mapping[str, Any], table: Mapping[str, Any], today: date) -> str | None:
    """`row` is the model's in litellm's `table`."""
    if not _is_going(row, today):
        return None
    successor, seen = row.get("successor_model"), set()
    while successor not in seen and _is_going(later := table.get(successor or "", {}), today):
        seen.add(successor)
        successor = later.get("successor_model")
    day = row["deprecation_date"]
    state = f"as retired since {day}" if day <= today.isoformat() else f"to be retired on {day}"
    return f"litellm lists it {state}." + (f" Its successor is {successor}." if successor else "")


def _is_going(row: Mapping[str, Any], today: date) -> bool:
    return "deprecation_date" in row and row["deprecation_date"] <= (today + NOTICE).isoformat()
