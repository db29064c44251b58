"""The right value of each box."""

from collections.abc import Mapping, Sequence
from itertools import chain

from clerkbench.core.task import Trap
from clerkbench.grading.values import ValueKind
from clerkbench.tasks.schemes.case import CitizenFile
from clerkbench.tasks.schemes.evidence import value_of
from clerkbench.tasks.schemes.facts import Facts, known_facts
from clerkbench.tasks.schemes.form_filling.blank_form import APPLICANT_NAME, YEARLY_BENEFIT, boxes_of, target_scheme
from clerkbench.tasks.schemes.form_filling.case import Filled, Form
from clerkbench.tasks.schemes.rulebook import Scheme


def decide(file: CitizenFile, schemes: Mapping[str, Scheme], facts: Facts, traps: set[Trap]) -> Form:
    facts = facts | {APPLICANT_NAME: file.name, YEARLY_BENEFIT: schemes[target_scheme(file).id].yearly_value(facts)}
    fields = tuple(
        Filled(box.name, box.kind, box.pattern, None if facts[box.fact] is None else str(facts[box.fact]))
        for box in boxes_of(target_scheme(file), file.difficulty)
    )
    return Form(fields=fields, on_file=_on_file(file, fields), traps=tuple(sorted(traps)))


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
