"""Reading the name of a person or a firm. A legal form may be abbreviated, but not dropped or changed."""

import re

from clerkbench.grading.values.text import plain, without_accents

_TITLE = re.compile(
    r"^(?:(?:m/s|messrs|mr|mrs|shri|sri|smt|shrimati|firma|herr|frau|mme|श्री|श्रीमती|मेसर्स)[. ]|(?:ms|sh|km|dr|fa)\.) ?"
)
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "œ": "oe", "&": " and ", "+": " and "})
_PUNCTUATION = re.compile(r"""[\s.,;:'"()/_-]+""")
_SHORT_FORMS = {
    "private": "pvt",
    "limited": "ltd",
    "company": "co",
    "incorporated": "inc",
    "corporation": "corp",
    "brothers": "bros",
    "aktiengesellschaft": "ag",
    "und": "and",
    "et": "and",
}


def read_name(given: object, locale: str) -> str | None:
    text = without_accents(_TITLE.sub("", plain(given).casefold()).translate(_UMLAUTS))
    return "".join(_SHORT_FORMS.get(word, word) for word in _PUNCTUATION.split(text)) or None
