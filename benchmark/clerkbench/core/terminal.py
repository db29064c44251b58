"""Wording for the terminal."""

import re
import sys

# Terminal controls, direction overrides, and lone surrogates, which no encoder accepts.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Line breaks and tabs stay; other controls are spelt out, as in `\\x1b`."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def say(message: str, end: str = "\n") -> None:
    print(printable(message), file=sys.stderr, end=end, flush=True)


def at_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


def agrees(reason: str) -> bool:
    say(f"{reason} Go ahead? [y/N] ", end="")
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def dollars(amount: float) -> str:
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"
