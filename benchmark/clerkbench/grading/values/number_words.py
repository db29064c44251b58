"""Amounts in English words, as on a cheque: 'Rupees Two Lakh Five Hundred and Forty Paise Only'."""

import re
from decimal import Decimal

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL = {word: n for n, word in enumerate(_ONES.split())} | {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
SCALES: dict[str, int] = {
    word: 10**power
    for power, words in {
        9: "billion bn mrd milliarde milliarden milliard milliards",
        7: "crore crores करोड़",
        6: "million millions millionen mio mn m",
        5: "lakh lakhs lac lacs लाख",
        3: "thousand k tsd hazar hazaar हज़ार हजार",
        2: "hundred",
    }.items()
    for word in words.split()
}
_MAIN_UNIT = r"(?:rupees?|rs|inr|(?:us )?dollars?|usd|euros?|eur|pounds?(?: sterling)?|gbp|(?:swiss )?francs?|chf)"
_SMALL_UNIT = r"(?:paise|paisa|cents?|pence|centimes?|rappen)"
_SIGN_AND_UNIT = re.compile(rf"(?P<minus>minus |negative )?(?:(?:indian )?{_MAIN_UNIT} |[₹$€£] ?)?(?P<rest>.*)")
_WHOLE_AND_HUNDREDTHS = re.compile(
    rf"""(?:(?P<whole>.+?)\ (?:{_MAIN_UNIT.replace(" ", "[ ]")}\ (?:and\ )?|and\ ))?
         (?:(?P<a>\w+(?:\ \w+)?)\ {_SMALL_UNIT} | {_SMALL_UNIT}\ (?P<b>\w+(?:\ \w+)?) | (?P<c>\d\d?|no)/100)""",
    re.VERBOSE,
)


def read_words(text: str) -> Decimal | None:
    """`text` is in lower case."""
    text = " ".join(re.sub(r"(?<=[a-z])[-,.]", " ", text).split()).removesuffix(" only")
    parts = _SIGN_AND_UNIT.fullmatch(text)
    assert parts is not None  # Each part is optional.
    text = re.sub(f" {_MAIN_UNIT}$", "", parts["rest"])
    if split := _WHOLE_AND_HUNDREDTHS.fullmatch(text):
        whole = _whole((split["whole"] or "zero").split())
        hundredths = _whole((split["a"] or split["b"] or split["c"].replace("no", "0")).split())
    else:
        whole, hundredths = _whole(text.split()), 0
    if whole is None or hundredths is None or hundredths >= 100:
        return None
    return (whole + Decimal(hundredths) / 100) * (-1 if parts["minus"] else 1)


def _whole(words: list[str]) -> int | None:
    """Splits at the largest scale, so that 'five six' and 'thousand thousand' are refused, not summed."""
    scale, at = max(((SCALES.get(word, 0), -at) for at, word in enumerate(words)), default=(0, 0))
    if not scale:
        return _below_a_scale(words)
    before, after = words[:-at], words[1 - at :]
    count = 1 if before == ["a"] else _whole(before)
    rest = _whole(after[1:] if after[0] == "and" else after) if after else 0
    return None if not count or rest is None or rest >= scale else count * scale + rest


def _below_a_scale(words: list[str]) -> int | None:
    match words:
        case [word]:
            return int(word) if word.isdecimal() and len(word) <= 3 else _SMALL.get(word)
        case [tens, ones] if _SMALL.get(tens, 0) >= 20 and 0 < _SMALL.get(ones, 0) < 10:
            return _SMALL[tens] + _SMALL[ones]
    return None
