"""The boxes of a scheme's application form, and the format that each asks for."""

from functools import cache
from typing import NamedTuple

from clerkbench.core.task import UnsolvableError
from clerkbench.grading.values import ValueKind
from clerkbench.tasks.schemes.case import CitizenFile
from clerkbench.tasks.schemes.facts import FactType, known_facts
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
APPLICANT_NAME, YEARLY_BENEFIT = "applicant_name", "yearly_benefit_inr"


class Box(NamedTuple):
    """A field of a blank form."""

    name: str
    fact: str
    kind: ValueKind
    hint: str
    pattern: str


def target_scheme(file: CitizenFile) -> Scheme:
    schemes = rulebook().in_force(file.difficulty)
    if file.target is None or file.target not in schemes:
        raise UnsolvableError(f"There is no form for {file.target}.")
    return schemes[file.target]


@cache
def boxes_of(scheme: Scheme, difficulty: str) -> tuple[Box, ...]:
    boxes = [Box(APPLICANT_NAME, APPLICANT_NAME, "name", *_FORMATS["name"])]
    for name in dict.fromkeys((*_COMMON, *scheme.spec.form)):
        fact = known_facts()[name]
        if fact.type == "choice":
            hint = " / ".join(fact.values) if len(fact.values) < 7 else f"one of the listed values of {name}"
            shape = hint, "|".join(fact.values).replace("_", "[_ -]")
        else:
            shape = _FORMATS[fact.type]
        boxes.append(Box("category" if name == "caste" else name, name, fact.kind, *shape))
    if difficulty != "easy":
        boxes.append(Box(YEARLY_BENEFIT, YEARLY_BENEFIT, "amount", *_FORMATS["rupees"]))
    return tuple(boxes)
