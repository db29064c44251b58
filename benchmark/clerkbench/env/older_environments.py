"""The names and shapes that scripts written for PDSRationEnv, GovScheme-Env and Invoice Processing OpenEnv expect.

No field gives an answer away.
"""

from functools import cache
from typing import Any

from clerkbench.core.episode import Answer, Grade
from clerkbench.core.jsontext import to_json
from clerkbench.grading.keys import fold_key, fold_keys, lookup
from clerkbench.tasks.invoices.extraction.case import ExtractionCase
from clerkbench.tasks.invoices.extraction.own import OwnDocument
from clerkbench.tasks.ration.reconciliation.case import Claim, ShopDay
from clerkbench.tasks.ration.reconciliation.view import view_day
from clerkbench.tasks.schemes.case import CitizenFile
from clerkbench.tasks.schemes.form_filling.view import box_hints
from clerkbench.tasks.schemes.ranking.view import named_schemes
from clerkbench.tasks.schemes.rulebook import Scheme, rulebook
from clerkbench.tasks.schemes.view import benefit_text, profile

ACTION_TYPES = {
    "scheme_identification": "identify_schemes",
    "scheme_ranking": "rank_schemes",
    "form_filling": "fill_form",
}
_DEFAULT_DIFFICULTIES = {"scheme_ranking": "medium", "form_filling": "hard"}


def default_difficulty(task: str) -> str:
    return _DEFAULT_DIFFICULTIES.get(task, "easy")


def single_fields(case: object) -> tuple[str, ...]:
    """Fields that may be answered one a step. A wrong one is a mistake whose `where` is its name."""
    if not isinstance(case, ExtractionCase) or (isinstance(case.paper, OwnDocument) and case.paper.lists):
        return ()  # A step cannot carry a list of rows.
    return tuple(case.kinds)


def fixed_fields(task: str, case: Any, documents: str) -> Answer:
    """The observation's fields that stay the same all episode."""
    match task:
        case "ration_reconciliation":
            return {"dealer_log": documents, "raw_beneficiaries": _claims(case), "opening_stock_kg": case.opening_kg}
        case "register_recovery":
            return {"dealer_log": documents}
        case "scheme_identification":
            return _citizen(case, with_amounts=True)
        case "scheme_ranking":
            return _citizen(case) | {"identified_schemes": named_schemes(case)}
        case "form_filling":
            return _citizen(case) | {"form_template": box_hints(case)}
        case "invoice_extraction" | "invoice_audit" | "payment_matching":
            return {"raw_text": documents}
    return {}


def changing_fields(task: str, case: Any, given: Answer, grade: Grade | None) -> Answer:
    """Those that change, after the player has `given` this much."""
    match task:
        case "ration_reconciliation":
            return _partial_scores(grade.parts if grade else {})
        case "scheme_identification":
            return {"identified_schemes": _listed_schemes(case, given)}
        case "invoice_extraction":
            return _extraction_progress(case, given)
    return {}


def _claims(day: ShopDay) -> list[Answer]:
    return [
        {
            "entry": shown["number"],
            "aadhaar_id": claim.aadhaar,
            "name": shown["name"],
            "category": claim.category,
            "members": claim.members,
            "wheat_kg": claim.kg,
            "auth_method": claim.method,
        }
        for claim, shown in zip(day.log, view_day(day)["log"], strict=True)
        if isinstance(claim, Claim)
    ]


def _partial_scores(parts: dict[str, float]) -> Answer:
    return {
        "partial_score_beneficiaries": parts.get("records", 0.0),
        "partial_score_stock": parts.get("stock", 0.0),
        "partial_score_fraud": parts.get("fraud", 0.0),
    }


def _citizen(file: CitizenFile, with_amounts: bool = False) -> Answer:
    """A ranking and a form ask for the amounts, so they get none."""
    schemes = rulebook().in_force(file.difficulty)
    available = [schemes[file.target]] if file.target else schemes.values()
    return {
        "citizen_profile": profile(file),
        "available_schemes": [_described(scheme, with_amounts) for scheme in available],
        "identified_schemes": [],
        "target_scheme_id": file.target,
        "form_template": {},
    }


@cache
def _described(scheme: Scheme, with_amount: bool) -> Answer:
    """As the rulebook has it, before any circular. An amount that depends on the citizen would tell of their facts."""
    return {
        "scheme_id": scheme.id,
        "name": scheme.spec.name,
        "benefit_type": scheme.spec.benefit.kind,
        "benefit_description": benefit_text(scheme),
        "annual_benefit_inr": scheme.yearly_value({}) if with_amount and not scheme.value_names else None,
    }


def _listed_schemes(file: CitizenFile, given: Answer) -> list[str]:
    """The player's own last list."""
    listed = lookup(given, "scheme_ids")
    named = {fold_key(item) for item in listed if isinstance(item, str)} if isinstance(listed, list) else set()
    return [scheme_id for scheme_id in rulebook().in_force(file.difficulty) if fold_key(scheme_id) in named]


def _extraction_progress(case: ExtractionCase, given: Answer) -> Answer:
    folded = fold_keys(given)
    extracted = {name: folded[fold_key(name)] for name in case.kinds if fold_key(name) in folded}
    return {
        "extracted_fields": [{"name": name, "value": _as_text(value)} for name, value in extracted.items()],
        "remaining_fields": [name for name in single_fields(case) if name not in extracted],
    }


def _as_text(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else to_json(value)


def beside_reset(observation: Answer) -> Answer:
    """More fields at the top of /reset's reply. Pages are too large to send twice."""
    return observation if observation["task_name"] == "invoice_extraction" and not observation["pages"] else {}


def beside_step(observation: Answer) -> Answer:
    """More fields at the top of /step's reply. The scheme scripts cannot take an `info` that is text."""
    if observation["task_name"] != "invoice_extraction":
        return {}
    return {"info": f"Step {observation['step_number']}. Fields left: {len(observation['remaining_fields'])}."}


def beside_state(state: Answer) -> Answer:
    return {"FinalScore": state["score"]} if state["task_name"] == "invoice_extraction" else {}
