"""What a user can ask of an import."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from babel import Locale, UnknownLocaleError

from clerkbench.core.errors import InputError

DEFAULT_NAME = "own-invoices"


@dataclass(frozen=True)
class ImportOptions:
    """Whatever is not set stays as in the earlier import. Columns are named in any spelling."""

    name: str | None = None
    types: Mapping[str, str] = field(default_factory=dict)
    skip: Sequence[str] = ()
    locale: str | None = None
    table_locale: str | None = None
    sheet: str | None = None
    send: str | None = None
    tags: Sequence[str] = ()
    descriptions: Mapping[str, str] = field(default_factory=dict)
    line_columns: Sequence[str] = ()


def checked_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise InputError("A dataset's name has up to 64 letters, digits, dots, hyphens and underscores.")
    return name


def known_locale(name: str | None) -> str | None:
    if name is None:
        return None
    try:
        locale = Locale.parse(name.strip().replace("-", "_"))
    except (UnknownLocaleError, ValueError, TypeError):
        raise InputError(f"Unknown locale {name!r}. Give a language and a country, such as de_DE or en_IN.") from None
    if locale.language == "en" and not locale.territory:
        raise InputError("English dates differ by country. Give one: en_US, en_GB, en_IN and so on.")
    return str(locale)
