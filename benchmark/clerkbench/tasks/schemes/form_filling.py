"""form_filling: one scheme's application form, from a citizen's file."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from itertools import chain
from typing import Any, NamedTuple

from clerkbench.core.episode import Answer, Grade, Mistake
from clerkbench.core.task import Solution, Trap, UnsolvableError
from clerkbench.grading.keys import MISSING, fold_key, fold_keys, lookup
from clerkbench.grading.scoring import weighted_grade
from clerkbench.grading.values import ValueKind, is_absent, read_value, same_value
from clerkbench.tasks.schemes.base import SchemeTask
from clerkbench.tasks.schemes.case import CitizenFile, value_of
from clerkbench.tasks.schemes.facts import LOCALE, Facts, FactType, known_facts
from clerkbench.tasks.schemes.printing import benefit_text, day
from clerkbench.tasks.schemes.rulebook import Scheme, rulebook

_COMMON = (
    "aadhaar_number", "date_of_birth", "gender", "state", "district",
    "bank_account_number", "ifsc_code", "mobile_number", "caste",
)  # fmt: skip
_WORDS = r"[^\W\d_][^\d_]*"
_FORMATS: dict[FactType, tuple[str, str]] = {  # As the form words it, and as the grader checks it.
    "name": ("name", _WORDS),
    "state": ("name", _WORDS),
    "date": ("DD/MM/YYYY", r"[0-3][0-9]/[01][0-9]/[0-9]{4}"),
    "aadhaar": ("12 digits", r"[0-9]{12}"),
    "account": ("9 to 18 digits", r"[0-9]{9,18}"),
    "ifsc": ("11 letters and digits", r"[A-Z]{4}0[A-Z0-9]{6}"),
    "mobile": ("10 digits", r"[6-9][0-9]{9}"),
    "digits": ("digits", r"[0-9]+"),
    "survey": ("as written", r"[0-9]+/[0-9]+"),
    "number": ("whole number", r"[0-9]+(\.0+)?"),
    "rupees": ("whole rupees", r"[0-9]+(\.0+)?"),
    "acres": ("number of acres", r"[0-9]+(\.[0-9]+)?"),
    "flag": ("true or false", "true|false"),
}
_NAME, _BENEFIT = "applicant_name", "yearly_benefit_inr"
_MOST_PENALTIES = 3
_WORDY = ("name", "state", "text")
_DIGIT = re.compile(r"(?<![_\d])\d")  # A choice such as class_9_10 is a word.
_PRINTED_BUT_NOT_KEPT = re.compile(r"age|citizenid|schemesheld|relative\w*")  # Folded keys that `Form.on_file` lacks.


class Box(NamedTuple):
    """A field of a blank form."""

    name: str
    fact: str
    kind: ValueKind
    hint: str
    pattern: str


class Filled(NamedTuple):
    name: str
    kind: ValueKind
    pattern: str
    value: str | None


class Form(Solution):
    fields: tuple[Filled, ...]
    on_file: dict[ValueKind, tuple[str, ...]]  # Every value in the case, right or not. Any other is made up.


class FormFilling(SchemeTask[Form]):
    name = "form_filling"
    description = "Fill in a welfare scheme's application form from a citizen's file, inventing nothing."
    job = "fill"
    action_type = "fill_form"
    default_difficulty = "hard"
    solution_type = Form

    def decide(self, file: CitizenFile, schemes: Mapping[str, Scheme], facts: Facts, traps: set[Trap]) -> Form:
        facts = facts | {_NAME: file.name, _BENEFIT: schemes[_scheme(file).id].yearly_value(facts)}
        fields = tuple(
            Filled(box.name, box.kind, box.pattern, None if facts[box.fact] is None else str(facts[box.fact]))
            for box in _boxes(_scheme(file), file.difficulty)
        )
        return Form(fields=fields, on_file=_on_file(file, fields), traps=tuple(sorted(traps)))

    def answer(self, solution: Form) -> Answer:
        return {"form_data": {field.name: _written(field) for field in solution.fields}}

    def grade(self, solution: Form, given: Answer) -> Grade:
        entered, on_file = fold_keys(lookup(given, "form_data")), _OnFile(solution.on_file)
        accurate = well_formed = complete = 0
        mistakes = []
        for field in solution.fields:
            value = entered.pop(fold_key(field.name), MISSING)
            fault = _fault(field, value, on_file)
            if fault in (None, "wrong_value"):
                in_format = field.value is None or bool(re.fullmatch(field.pattern, str(value).strip(), re.IGNORECASE))
                accurate, well_formed, complete = accurate + (not fault), well_formed + in_format, complete + 1
                fault = fault or (None if in_format else "wrong_format")
            if fault:
                mistakes.append(Mistake(field.name, _written(field), value, fault))
        for name, value in entered.items():
            mistakes.append(Mistake(name, MISSING, value, _fault_of_extra(name, value, on_file)))
        size = len(solution.fields)
        shares = {
            "accuracy": (4, accurate / size),
            "format": (3, well_formed / size),
            "completeness": (2, complete / size),
        }
        earned = weighted_grade(shares, mistakes)
        penalty = min(_MOST_PENALTIES, sum(mistake.kind == "fabricated" for mistake in mistakes)) / 10
        return Grade(max(0.0, earned.score - penalty), earned.parts | {"penalty": penalty}, earned.mistakes)

    def blind(self, solutions: Sequence[Form]) -> Answer:
        """Each common field's commonest value where a third of the forms share it, and otherwise null."""
        forms = [self.answer(solution)["form_data"] for solution in solutions]
        nulls = {name: None for name in forms[0] if all(name in form for form in forms)} if forms else {}
        modes = {name: Counter(form[name] for form in forms).most_common(1)[0] for name in nulls}
        guesses = nulls | {name: value for name, (value, count) in modes.items() if 3 * count >= len(forms)}
        answers = [{"form_data": nulls}, {"form_data": guesses}]
        return max(answers, key=lambda answer: sum(self.grade(solution, answer).score for solution in solutions))

    def view(self, case: CitizenFile) -> dict[str, Any]:
        scheme = _scheme(case)
        benefit = benefit_text(scheme) if case.difficulty != "easy" else None
        form = {"scheme_id": scheme.id, "title": scheme.entry.name, "benefit": benefit, "boxes": _template(case)}
        return super().view(case) | {"form": form}

    def observe(self, case: CitizenFile, documents: str) -> Answer:
        return super().observe(case, documents) | {"form_template": _template(case)}


def _scheme(file: CitizenFile) -> Scheme:
    schemes = rulebook().in_force(file.difficulty)
    if file.target is None or file.target not in schemes:
        raise UnsolvableError(f"There is no form for {file.target}.")
    return schemes[file.target]


def _template(file: CitizenFile) -> dict[str, str]:
    return {box.name: box.hint for box in _boxes(_scheme(file), file.difficulty)}


@cache
def _boxes(scheme: Scheme, difficulty: str) -> tuple[Box, ...]:
    boxes = [Box(_NAME, _NAME, "name", *_FORMATS["name"])]
    for name in dict.fromkeys((*_COMMON, *scheme.entry.form)):
        fact = known_facts()[name]
        if fact.type == "choice":
            hint = " / ".join(fact.values) if len(fact.values) < 7 else f"one of the listed values of {name}"
            shape = hint, "|".join(fact.values).replace("_", "[_ -]")
        else:
            shape = _FORMATS[fact.type]
        boxes.append(Box("category" if name == "caste" else name, name, fact.kind, *shape))
    if difficulty != "easy":
        boxes.append(Box(_BENEFIT, _BENEFIT, "amount", *_FORMATS["rupees"]))
    return tuple(boxes)


def _on_file(file: CitizenFile, fields: Sequence[Filled]) -> dict[ValueKind, tuple[str, ...]]:
    found: list[tuple[ValueKind, object]] = [(field.kind, field.value) for field in fields if field.value is not None]
    found += [("date", when) for when in (file.applied, *(paper.issued for paper in file.papers))]
    for relative in file.relatives:
        found += [("name", relative.name), ("amount", relative.age)]
    for entry in chain(*(paper.entries for paper in file.papers), *(relative.entries for relative in file.relatives)):
        kind = known_facts()[entry.fact].kind
        if kind != "boolean":
            found += [(kind, entry.value), (kind, value_of(entry))] if entry.unit else [(kind, entry.value)]
    by_kind: dict[ValueKind, dict[str, None]] = {}
    for kind, value in found:
        by_kind.setdefault(kind, {})[str(value)] = None
    return {kind: tuple(values) for kind, values in by_kind.items()}


def _written(field: Filled) -> str | Decimal | None:
    if field.value is None:
        return None
    if field.kind == "date":
        return day(date.fromisoformat(field.value))
    return Decimal(field.value) if field.kind == "amount" else field.value


class _OnFile:
    """Tells whether a value occurs in the case. A kind's values are read only if it comes to that."""

    def __init__(self, values: Mapping[ValueKind, tuple[str, ...]]) -> None:
        self._values = values

    def has(self, kind: ValueKind, given: object) -> bool:
        value = read_value(kind, given, LOCALE)
        return value is not None and value in _read_all(kind, self._values.get(kind, ()))

    def has_anywhere(self, given: object, but: ValueKind | None = None) -> bool:
        """Words are looked for among words, and figures among figures."""
        in_words = isinstance(given, str) and not _DIGIT.search(given)
        return any(self.has(kind, given) for kind in self._values if kind != but and (kind in _WORDY) == in_words)


@lru_cache(maxsize=4096)
def _read_all(kind: ValueKind, texts: tuple[str, ...]) -> frozenset[Hashable]:
    return frozenset(read_value(kind, text, LOCALE) for text in texts)


def _fault(field: Filled, given: object, on_file: _OnFile) -> str | None:
    if same_value(field.kind, field.value, given, LOCALE):
        return None
    if given is MISSING:
        return "omitted"
    if is_absent(given):
        return "left_blank"
    if on_file.has(field.kind, given):
        return "should_be_null" if field.value is None else "wrong_value"
    return "misplaced" if on_file.has_anywhere(given, but=field.kind) else "fabricated"


def _fault_of_extra(key: str, given: object, on_file: _OnFile) -> str:
    """For a key that the form lacks. Copying the rest of the file invents nothing."""
    cannot_tell = _PRINTED_BUT_NOT_KEPT.fullmatch(key) or read_value("boolean", given, LOCALE) is not None
    return "not_on_the_form" if cannot_tell or is_absent(given) or on_file.has_anywhere(given) else "fabricated"


TASK = FormFilling()
