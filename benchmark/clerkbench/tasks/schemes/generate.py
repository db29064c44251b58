"""From a draw to a citizen's file, by the recipe of any scheme task."""

from collections.abc import Sequence
from functools import cache
from random import Random

from clerkbench.core.draw import Draw
from clerkbench.core.task import Generated, Trap
from clerkbench.tasks.schemes.amendments import amend_benefits, draw_scheme_circular
from clerkbench.tasks.schemes.case import CitizenFile, CitizenPaper
from clerkbench.tasks.schemes.citizens.households import Citizen
from clerkbench.tasks.schemes.citizens.papers import Bundle, misstated, write_profile
from clerkbench.tasks.schemes.conditions import comparisons
from clerkbench.tasks.schemes.facts import Facts, known_facts
from clerkbench.tasks.schemes.recipe import Recipe
from clerkbench.tasks.schemes.rulebook import Scheme, granted, rulebook
from clerkbench.tasks.schemes.scenario import named_scenario, steered_scenario
from clerkbench.tasks.schemes.traps import rule_traps

LAYOUTS = {
    "profile": ("json", "yaml", "table", "csv", "ini", "xml", "dotted", "portal"),
    "interview": ("paragraph", "bullets", "numbered", "helpline", "camp", "email", "message", "diary"),
    "paper": ("plain", "boxed", "table", "inline", "locker", "index", "attested", "scan"),
    "circular": ("order", "gazette", "table", "email", "wireless", "notice", "minutes", "corrigendum"),
    "form": ("numbered", "table", "blanks", "portal", "checklist", "schema", "boxes", "columns"),
}


def draw_file(draw: Draw, recipe: Recipe) -> Generated[CitizenFile]:
    rng, difficulty = draw.rng, draw.difficulty
    language = draw.language(("hi", "hi-Latn"))
    citizen_id = draw.options.get("citizen_id")
    if citizen_id is None:
        citizen, amendments, applies, focus = steered_scenario(draw, recipe, language)
    else:
        citizen, amendments, applies, focus = named_scenario(draw, recipe, citizen_id)
    facts = citizen.facts
    schemes = rulebook().in_force(difficulty, amendments if applies else ())
    eligible = [focus] if recipe.has_form else granted(schemes, facts)

    if difficulty != "easy" and recipe.amends_benefits:
        amendments += amend_benefits(eligible, rng)
    circular = draw_scheme_circular(amendments, applies, facts["application_date"], rng) if amendments else None
    papers, planted = _write_papers(draw, recipe, citizen, focus, eligible)
    printed = {
        "profile": difficulty == "easy",
        "interview": difficulty != "easy",
        "paper": len(papers) > 1,
        "circular": circular is not None,
        "form": recipe.has_form,
    }
    file = CitizenFile(
        difficulty=difficulty,
        citizen_id=citizen_id or f"CIT_{rng.randrange(10**5, 10**6)}",
        name=citizen.name,
        applied=facts["application_date"],
        papers=papers,
        relatives=citizen.relatives,
        holdings=tuple(scheme_id for scheme_id in facts["holdings"] if scheme_id in schemes),
        circular=circular,
        target=focus.id if recipe.has_form else None,
        language=language,
        layouts={kind: draw.layout(kind, LAYOUTS[kind]) for kind in LAYOUTS if printed[kind]},
        remark=rng.randrange(60),
    )
    return Generated(file, planted | rule_traps(file, facts))


def _write_papers(
    draw: Draw, recipe: Recipe, citizen: Citizen, focus: Scheme, eligible: Sequence[Scheme]
) -> tuple[tuple[CitizenPaper, ...], set[Trap]]:
    """The papers, and the traps planted in them."""
    relevant = {*_names_in_rulebook(draw.difficulty), *(focus.spec.form if recipe.has_form else ())}
    if draw.difficulty == "easy":
        return (write_profile(citizen, relevant),), set()
    bundle = Bundle(citizen, relevant, draw.rng)
    if draw.difficulty == "hard":
        wrong = _misstate_for_rules([focus, *eligible], citizen.facts, draw.rng)
        bundle.dispute(recipe.misstate_particulars(citizen.facts, wrong, draw.rng))
        bundle.add_relatives_paper()
    papers = bundle.papers()  # Writing the note plants traps too.
    return papers, bundle.traps


@cache
def _names_in_rulebook(difficulty: str) -> frozenset[str]:
    schemes = rulebook().in_force(difficulty).values()
    names = frozenset(name for scheme in schemes for name in scheme.rule_names + scheme.value_names)
    return names - {"application_date"}


def _misstate_for_rules(schemes: Sequence[Scheme], facts: Facts, rng: Random) -> Facts:
    """Misstatements that would change the answer if believed."""
    disputable = {name for name, fact in known_facts().items() if fact.disputed} | {"age"}
    tests = [test for scheme in schemes for test in comparisons(scheme.rule) if test.fact in disputable]
    return misstated(tests, facts, 3, rng)
