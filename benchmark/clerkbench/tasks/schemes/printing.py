"""What the templates print: the rulebook of a tier, built once, and the wording of a file."""

from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any

from clerkbench.tasks.india import devanagari_digits, group_digits, in_fours
from clerkbench.tasks.schemes.case import CitizenFile, Entry, Paper, Relative, age_on, value_of
from clerkbench.tasks.schemes.facts import Fact, Wording, known_facts
from clerkbench.tasks.schemes.rulebook import Scheme, rulebook

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_PERIODS: dict[str, dict[str, tuple[str, ...]]] = {
    "en": {"": (" a year", " p.a.", " per annum"), "monthly": (" a month", " per month", " monthly")},
    "hi": {"": (" सालाना", " प्रति वर्ष"), "monthly": (" मासिक", " प्रति माह")},
    "hi-Latn": {"": (" salana",), "monthly": (" har mahine", " prati maah")},
}


@cache
def rulebook_view(difficulty: str, rules: bool, values: bool) -> dict[str, Any]:
    book, schemes = rulebook().file, rulebook().in_force(difficulty).values()
    names = {name for scheme in schemes for name in (scheme.rule_names if rules else scheme.entry.form)}
    names |= {name for scheme in schemes if values for name in scheme.value_names}
    tested = {name: fact for name, fact in known_facts().items() if name in names and fact.lines}
    return {
        "as_of": day(book.as_of),
        "schemes": "\n".join(_scheme_text(scheme, values) for scheme in schemes) if rules else "",
        "glossary": "\n".join(_definition(name, fact) for name, fact in tested.items() if name != "application_date"),
        "groups": "\n".join(f"{name} = {', '.join(members)}" for name, members in book.groups.items() if name in names),
        "valuation": ", ".join(f"{kind} {percent}%" for kind, percent in book.valuation.items()),
    }


def _scheme_text(scheme: Scheme, values: bool) -> str:
    entry = scheme.entry
    dates = "".join(f", {word} {day(end)}" for word, end in (("opens", entry.opens), ("closes", entry.closes)) if end)
    lines = [f"{scheme.id} ({entry.name}{dates})", f"Needs: {'; '.join(need.text for need in scheme.needs)}"]
    if scheme.bars:
        lines.append(f"Bars: {'; '.join(bar.text for bar in scheme.bars)}")
    return "\n ".join([*lines, benefit_text(scheme)] if values else lines)


def benefit_text(scheme: Scheme) -> str:
    cost = f"; cost: {scheme.cost.text}" if scheme.cost else ""
    return f"Benefit ({scheme.entry.benefit.kind}): {scheme.amount.text}{cost}"


def _definition(name: str, fact: Fact) -> str:
    choices = [f"{value}*" if value == fact.default else value for value in fact.values if fact.type == "choice"]
    meaning = f" ({fact.means})" if fact.means else ""
    return f"{name}{meaning}{': ' if choices else ''}{', '.join(choices)}"


def day(when: date, wording: int = 0) -> str:
    if wording % 3 == 1:
        return f"{when.day} {_MONTHS[when.month - 1]} {when.year}"
    return "/-"[wording % 3 // 2].join((f"{when.day:02}", f"{when.month:02}", str(when.year)))


def file_view(file: CitizenFile) -> dict[str, Any]:
    view = {name: getattr(file, name) for name in ("difficulty", "citizen_id", "name", "language", "layouts", "remark")}
    view |= {"applied": day(file.applied), "holdings": file.holdings, "circular": _circular_view(file)}
    if file.difficulty == "easy":
        return view | {"profile": profile(file)}
    statement, *papers = file.papers
    return view | {
        "sentences": [_sentence(entry, file.language) for entry in statement.entries],
        "relatives": [_relative_sentence(relative) for relative in file.relatives],
        "papers": [_paper_view(paper) for paper in papers],
    }


def profile(file: CitizenFile) -> dict[str, Any]:
    """The fields that a file prints as such. Beyond easy, that is only its heading."""
    fields: dict[str, Any] = {"citizen_id": file.citizen_id, "name": file.name, "application_date": day(file.applied)}
    if file.difficulty != "easy":
        return fields
    for entry in file.papers[0].entries:
        if entry.fact == "date_of_birth":
            fields["age"] = age_on(file.applied, value_of(entry))
        fields[entry.fact] = _field(entry)
    fields["schemes_held"] = ", ".join(file.holdings) or "none"
    for place, relative in enumerate(file.relatives, 1):
        theirs = "".join(f"; {entry.fact} {str(_field(entry)).replace('True', 'yes')}" for entry in relative.entries)
        fields[f"relative_{place}"] = _introduction(relative) + theirs
    return fields


def _field(entry: Entry) -> Any:
    match known_facts()[entry.fact].type:
        case "acres":
            return value_of(entry)
        case "date":
            return day(value_of(entry), 1)
        case "aadhaar" | "mobile":
            return _spelt(entry)
    return entry.value


def _sentence(entry: Entry, language: str = "en") -> str:
    fact = known_facts()[entry.fact]
    if entry.value == fact.fallback or entry.value == "0":
        wordings, language = fact.denies or _wordings(fact.says, entry), "en"
    elif language != "en" and (hindi := _wordings(fact.hindi if language == "hi" else fact.romanised, entry)):
        wordings = hindi
    else:
        wordings, language = _wordings(fact.says, entry), "en"
    choices = wordings.split(" | ")
    sentence = choices[entry.wording // 8 % len(choices)].replace("{}", _spelt(entry, language))
    return (sentence[:1].upper() + sentence[1:]).replace("..", ".")


def _wordings(wording: Wording, entry: Entry) -> str:
    return wording if isinstance(wording, str) else wording.get(str(entry.value), wording.get("otherwise", ""))


def _spelt(entry: Entry, language: str = "en") -> str:
    fact, text, wording = known_facts()[entry.fact], str(entry.value), entry.wording
    match fact.type:
        case "flag":
            return "Yes" if entry.value else "No"
        case "choice":
            return text.replace("_", " ").replace("semi pucca", "semi-pucca")
        case "date":
            return day(value_of(entry), wording)
        case "aadhaar":
            return in_fours(text)
        case "mobile":
            return ("+91 {} {}", "{}{}", "{}-{}", "0{}{}")[wording % 4].format(text[:5], text[5:])
        case "acres":
            unit = ("hectare", "हेक्टेयर") if entry.unit else ("acre", "एकड़")
            return f"{text} {unit[1] if language == 'hi' else unit[0] + 's' * (text != '1')}"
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


def _introduction(relative: Relative) -> str:
    home = "same household" if relative.resident else "lives separately"
    return f"{relative.name} ({relative.relation}, aged {relative.age}, {home})"


def _relative_sentence(relative: Relative) -> str:
    theirs = "; ".join(_sentence(entry).rstrip(".") for entry in relative.entries)
    return f"{_introduction(relative)}{': ' if theirs else ''}{theirs}."


def _paper_view(paper: Paper) -> dict[str, Any]:
    rows = [(known_facts()[entry.fact].label, _spelt(entry)) for entry in paper.entries]
    heading = {"kind": paper.kind, "holder": paper.holder, "issued": day(paper.issued), "cancelled": paper.cancelled}
    return heading | {"rows": rows}


def _circular_view(file: CitizenFile) -> dict[str, Any] | None:
    if (circular := file.circular) is None:
        return None
    return {
        "number": f"{circular.number}/{circular.issued.year}",
        "issued": day(circular.issued),
        "effective": day(circular.effective),
        "changes": [(scheme, group_digits(old), group_digits(new)) for scheme, old, new in circular.amendments],
    }
