"""Wording for the terminal."""

import sys


def say(message: str, end: str = "\n") -> None:
    print(message, file=sys.stderr, end=end, flush=True)


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def dollars(amount: float) -> str:
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"
