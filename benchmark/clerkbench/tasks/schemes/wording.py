"""How a stated fact is worded: as a value on a paper, or as a sentence in English or Hindi."""

from datetime import date
from decimal import Decimal

from clerkbench.tasks.india import devanagari_digits, group_digits, in_fours
from clerkbench.tasks.schemes.case import StatedFact
from clerkbench.tasks.schemes.evidence import value_of
from clerkbench.tasks.schemes.facts import Wording, known_facts

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_PERIODS: dict[str, dict[str, tuple[str, ...]]] = {
    "en": {"": (" a year", " p.a.", " per annum"), "monthly": (" a month", " per month", " monthly")},
    "hi": {"": (" सालाना", " प्रति वर्ष"), "monthly": (" मासिक", " प्रति माह")},
    "hi-Latn": {"": (" salana",), "monthly": (" har mahine", " prati maah")},
}


def format_date(when: date, wording: int = 0) -> str:
    if wording % 3 == 1:
        return f"{when.day} {_MONTHS[when.month - 1]} {when.year}"
    separator = "-" if wording % 3 == 2 else "/"
    return separator.join((f"{when.day:02}", f"{when.month:02}", str(when.year)))


def sentence(entry: StatedFact, language: str = "en") -> str:
    fact = known_facts()[entry.fact]
    if entry.value == fact.fallback or entry.value == "0":
        wordings, language = fact.denies or _wordings(fact.says, entry), "en"
    elif language != "en" and (hindi := _wordings(fact.hindi if language == "hi" else fact.romanised, entry)):
        wordings = hindi
    else:
        wordings, language = _wordings(fact.says, entry), "en"
    choices = wordings.split(" | ")
    text = choices[entry.wording // 8 % len(choices)].replace("{}", format_value(entry, language))
    return (text[:1].upper() + text[1:]).replace("..", ".")


def _wordings(wording: Wording, entry: StatedFact) -> str:
    return wording if isinstance(wording, str) else wording.get(str(entry.value), wording.get("otherwise", ""))


def format_value(entry: StatedFact, language: str = "en") -> str:
    fact, text, wording = known_facts()[entry.fact], str(entry.value), entry.wording
    match fact.type:
        case "flag":
            return "Yes" if entry.value else "No"
        case "choice":
            return text.replace("_", " ").replace("semi pucca", "semi-pucca")
        case "date":
            return format_date(value_of(entry), wording)
        case "aadhaar":
            return in_fours(text)
        case "mobile":
            return ("+91 {} {}", "{}{}", "{}-{}", "0{}{}")[wording % 4].format(text[:5], text[5:])
        case "acres":
            if language == "hi":
                return f"{text} {'हेक्टेयर' if entry.unit else 'एकड़'}"
            unit = "hectare" if entry.unit else "acre"
            return f"{text} {unit}" if text == "1" else f"{text} {unit}s"
        case "rupees":
            periods = _PERIODS[language][entry.unit] if fact.monthly else ("",)
            return _rupees(int(entry.value), wording, language) + periods[wording % len(periods)]
    return text


def _rupees(amount: int, wording: int, language: str) -> str:
    if language == "hi":
        return f"₹{devanagari_digits(group_digits(amount)) if wording % 4 == 3 else group_digits(amount)}"
    if amount >= 100_000 and wording % 2:
        unit, size = ("crore", 10**7) if amount >= 10**7 else ("lakh", 10**5)
        return f"Rs {Decimal(amount) / size:f} {unit}"
    return ("Rs {}", "₹{}", "Rs. {}/-")[wording // 2 % 3].format(group_digits(amount))
