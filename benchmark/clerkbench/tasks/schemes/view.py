"""What the templates print: the rulebook of a tier, built once, and the wording of a file."""

from functools import cache
from typing import Any

from clerkbench.tasks.india import group_digits
from clerkbench.tasks.schemes.case import CitizenFile, CitizenPaper, Relative, StatedFact
from clerkbench.tasks.schemes.evidence import age_on, value_of
from clerkbench.tasks.schemes.facts import Fact, known_facts
from clerkbench.tasks.schemes.rulebook import Scheme, rulebook
from clerkbench.tasks.schemes.wording import format_date, format_value, sentence


@cache
def rulebook_view(difficulty: str, *, conditions: bool, benefits: bool) -> dict[str, Any]:
    """Without the conditions, the glossary explains the facts that forms ask for."""
    book, schemes = rulebook().file, rulebook().in_force(difficulty).values()
    names = {name for scheme in schemes for name in (scheme.rule_names if conditions else scheme.spec.form)}
    if benefits:
        names |= {name for scheme in schemes for name in scheme.value_names}
    tested = {name: fact for name, fact in known_facts().items() if name in names and fact.branches}
    return {
        "as_of": format_date(book.as_of),
        "schemes": "\n".join(_scheme_text(scheme, benefits) for scheme in schemes) if conditions else "",
        "glossary": "\n".join(_definition(name, fact) for name, fact in tested.items() if name != "application_date"),
        "groups": "\n".join(f"{name} = {', '.join(members)}" for name, members in book.groups.items() if name in names),
        "valuation": ", ".join(f"{kind} {percent}%" for kind, percent in book.valuation.items()),
    }


def _scheme_text(scheme: Scheme, benefits: bool) -> str:
    spec = scheme.spec
    dates = "".join(
        f", {word} {format_date(end)}" for word, end in (("opens", spec.opens), ("closes", spec.closes)) if end
    )
    lines = [f"{scheme.id} ({spec.name}{dates})", f"Needs: {'; '.join(need.text for need in scheme.needs)}"]
    if scheme.bars:
        lines.append(f"Bars: {'; '.join(bar.text for bar in scheme.bars)}")
    return "\n ".join([*lines, benefit_text(scheme)] if benefits else lines)


def benefit_text(scheme: Scheme) -> str:
    cost = f"; cost: {scheme.cost.text}" if scheme.cost else ""
    return f"Benefit ({scheme.spec.benefit.kind}): {scheme.amount.text}{cost}"


def _definition(name: str, fact: Fact) -> str:
    choices = [f"{value}*" if value == fact.default else value for value in fact.values if fact.type == "choice"]
    meaning = f" ({fact.means})" if fact.means else ""
    return f"{name}{meaning}{': ' if choices else ''}{', '.join(choices)}"


def file_view(file: CitizenFile) -> dict[str, Any]:
    view = {name: getattr(file, name) for name in ("difficulty", "citizen_id", "name", "language", "layouts", "remark")}
    view |= {"applied": format_date(file.applied), "holdings": file.holdings, "circular": circular_view(file)}
    if file.difficulty == "easy":
        return view | {"profile": profile(file)}
    statement, *papers = file.papers
    return view | {
        "sentences": [sentence(entry, file.language) for entry in statement.entries],
        "relatives": [_relative_sentence(relative) for relative in file.relatives],
        "papers": [paper_view(paper) for paper in papers],
    }


def profile(file: CitizenFile) -> dict[str, Any]:
    """The fields that a file prints as such. Beyond easy, that is only its heading."""
    fields: dict[str, Any] = {
        "citizen_id": file.citizen_id,
        "name": file.name,
        "application_date": format_date(file.applied),
    }
    if file.difficulty != "easy":
        return fields
    for entry in file.papers[0].entries:
        if entry.fact == "date_of_birth":
            fields["age"] = age_on(file.applied, value_of(entry))
        fields[entry.fact] = _field(entry)
    fields["schemes_held"] = ", ".join(file.holdings) or "none"
    for place, relative in enumerate(file.relatives, 1):
        theirs = "".join(f"; {entry.fact} {str(_field(entry)).replace('True', 'yes')}" for entry in relative.entries)
        fields[f"relative_{place}"] = introduction(relative) + theirs
    return fields


def _field(entry: StatedFact) -> Any:
    match known_facts()[entry.fact].type:
        case "acres":
            return value_of(entry)
        case "date":
            return format_date(value_of(entry), 1)
        case "aadhaar" | "mobile":
            return format_value(entry)
    return entry.value


def introduction(relative: Relative) -> str:
    home = "same household" if relative.resident else "lives separately"
    return f"{relative.name} ({relative.relation}, aged {relative.age}, {home})"


def _relative_sentence(relative: Relative) -> str:
    theirs = "; ".join(sentence(entry).rstrip(".") for entry in relative.entries)
    return f"{introduction(relative)}{': ' if theirs else ''}{theirs}."


def paper_view(paper: CitizenPaper) -> dict[str, Any]:
    rows = [(known_facts()[entry.fact].label, format_value(entry)) for entry in paper.entries]
    heading = {
        "kind": paper.kind,
        "holder": paper.holder,
        "issued": format_date(paper.issued),
        "cancelled": paper.cancelled,
    }
    return heading | {"rows": rows}


def circular_view(file: CitizenFile) -> dict[str, Any] | None:
    if (circular := file.circular) is None:
        return None
    return {
        "number": f"{circular.number}/{circular.issued.year}",
        "issued": format_date(circular.issued),
        "effective": format_date(circular.effective),
        "changes": [(scheme, group_digits(old), group_digits(new)) for scheme, old, new in circular.amendments],
    }
