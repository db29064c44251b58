"""Reading the name of a person or a firm. A legal form may be abbreviated, but not dropped or changed."""

import re

from clerkbench.grading.values.text import plain, spelt_out

_ADDRESSING_A_FIRM = re.compile(r"^(?:(?:m/s|messrs|firma|मेसर्स)[. ]|fa\.) ?")
_TITLE = re.compile(r"^(?:(?:mr|mrs|shri|sri|smt|shrimati|herr|frau|mme|श्री|श्रीमती)[. ]|(?:ms|sh|km|dr)\.) ?")
_PUNCTUATION = re.compile(r"""[\s.,;:'"()/_-]+""")
_SHORT_FORMS = {
    "private": "pvt",
    "limited": "ltd",
    "company": "co",
    "incorporated": "inc",
    "corporation": "corp",
    "brothers": "bros",
    "aktiengesellschaft": "ag",
    "sendirian": "sdn",
    "berhad": "bhd",
    "und": "and",
    "et": "and",
}
_OF_A_FIRM = re.compile(
    r"\b(?:pvt|ltd|co|inc|corp|bros|ag|sdn|bhd|llc|llp|plc|gmbh|kg|sarl|sas|bv|pty|pte"
    r"|trad(?:ers|ing)|enterprises?|stores?|services?|industries|shop)\b"
)


def read_name(given: object, locale: str) -> str | None:
    """A title goes from before a person's full name. In MR. FIXIT and Dr. Oetker GmbH it is part of the name."""
    text = _ADDRESSING_A_FIRM.sub("", plain(given).casefold())
    if title := _TITLE.match(text):
        rest = text[title.end() :]
        if " " in rest and not _is_firm(rest):
            text = rest
    return "".join(_words(text)) or None


def is_that_name(expected: object, given: object, locale: str) -> bool:
    """A model may add a title to a person's name, however short the name is."""
    untitled = _TITLE.sub("", plain(given).casefold())
    spellings = [given] if _is_firm(untitled) else [given, untitled]
    name = read_name(expected, locale)
    return name is not None and any(read_name(spelling, locale) == name for spelling in spellings)


def _words(text: str) -> list[str]:
    return [_SHORT_FORMS.get(word, word) for word in _PUNCTUATION.split(spelt_out(text))]


def _is_firm(text: str) -> bool:
    return bool(_OF_A_FIRM.search(" ".join(_words(text))))
