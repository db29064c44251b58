"""A citizen at the counter: what each person would say, what only a paper shows, and what nobody knows."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from itertools import chain
from random import Random

from clerkbench.core.draw import Draw
from clerkbench.core.task import Generated, Trap
from clerkbench.tasks.schemes.amendments import draw_scheme_circular
from clerkbench.tasks.schemes.case import STATEMENT, CitizenFile, CitizenPaper, Relative, StatedFact
from clerkbench.tasks.schemes.citizens.goals import Goal, every_goal
from clerkbench.tasks.schemes.citizens.papers import in_spoken_units, plainly
from clerkbench.tasks.schemes.citizens.sampling import could_vary
from clerkbench.tasks.schemes.evidence import established, with_household
from clerkbench.tasks.schemes.facts import Facts, defaults, known_facts
from clerkbench.tasks.schemes.generate import LAYOUTS
from clerkbench.tasks.schemes.interview.case import APPLICANT, Decisions, Interview, question
from clerkbench.tasks.schemes.interview.inquiry import Inquiry
from clerkbench.tasks.schemes.interview.players import naive
from clerkbench.tasks.schemes.interview.scope import scope_of
from clerkbench.tasks.schemes.interview.solve import scheme_traps, solve
from clerkbench.tasks.schemes.interview.speech import VOICES
from clerkbench.tasks.schemes.interview.tools import WelfareCounter
from clerkbench.tasks.schemes.recipe import Recipe
from clerkbench.tasks.schemes.rulebook import Scheme, granted, rulebook
from clerkbench.tasks.schemes.scenario import Scenario, steered_scenario

MAX_CALLS = {"easy": 75, "medium": 135, "hard": 180}  # About four times the longest of 500 in random order.
_EASY_SCHEMES = 6
_MAY_BE_UNKNOWN = (
    "annual_family_income_inr", "annual_income_inr", "is_bpl", "is_secc_listed", "was_income_taxpayer",
    "has_epfo_or_esic", "land_ownership_acres", "last_exam_percent", "board_percentile", "project_cost_inr",
    "is_defaulter", "turnover_inr", "disability_percent", "earner_died_at_age",
)  # fmt: skip
_MAY_BE_UNKNOWN_OF_RELATIVES = ("is_income_taxpayer", "has_lpg")


class InterviewRecipe(Recipe):
    tries_per_goal = 200

    def first_goal(self, draw: Draw) -> Goal:
        return self.another_goal(draw)

    def another_goal(self, draw: Draw) -> Goal:
        schemes = rulebook().in_force(scope_of(draw.difficulty).book)
        return draw.rng.choice([goal for goal in every_goal(draw.difficulty) if goal.scheme in schemes])

    def extra_grants(self, difficulty: str) -> int:
        return 1 if difficulty == "easy" else 2


def generate(draw: Draw) -> Generated[Interview]:
    language = draw.language(("hi", "hi-Latn"))
    layouts = {}
    if draw.difficulty != "easy":
        layouts = {
            "voice": draw.layout("voice", tuple(VOICES)),
            "circular": draw.layout("circular", LAYOUTS["circular"]),
        }
    while True:
        generated = _draw_interview(draw, steered_scenario(draw, InterviewRecipe(), language), language, layouts)
        if _is_worth_holding(generated.case):
            return generated


def _is_worth_holding(case: Interview) -> bool:
    """Some scheme is granted, some refusal needs a question, and the difficulty has its circular and its traps."""
    solution, difficulty = solve(case), case.file.difficulty
    at_the_start = Inquiry(solution.rules, solution.inferences)
    refused = solution.rules.keys() - {*solution.scheme_ids, *solution.undecided}
    if not solution.scheme_ids or all(at_the_start.verdict(scheme) is False for scheme in refused):
        return False
    if difficulty != "easy" and case.file.circular is None:
        return False
    return difficulty != "hard" or _fools_a_trusting_clerk(case, solution)


def _fools_a_trusting_clerk(case: Interview, solution: Decisions) -> bool:
    counter, (turns, answer) = WelfareCounter(case, solution), naive(case)
    for move in chain.from_iterable(turns):
        counter.call(*move)
    return not counter.grade(answer).passed


def _draw_interview(draw: Draw, scenario: Scenario, language: str, layouts: dict[str, str]) -> Generated[Interview]:
    rng, difficulty, scope = draw.rng, draw.difficulty, scope_of(draw.difficulty)
    citizen, easy = scenario.citizen, difficulty == "easy"
    relatives = () if easy else tuple(_with_every_answer(one, scope.relatives_facts, rng) for one in citizen.relatives)
    facts, applied = with_household(citizen.facts, relatives), citizen.facts["application_date"]
    schemes = rulebook().in_force(scope.book, scenario.amendments if scenario.applies else ())
    amendments = [amendment for amendment in scenario.amendments if amendment.scheme in schemes]
    telling = [scenario.focus, *granted(schemes, facts)]  # The schemes whose facts a clerk is likeliest to need.
    named = _name_schemes(schemes, telling, rng) if easy else tuple(schemes)

    on_paper, nobody_knows = _hide_facts(telling, facts, relatives, rng) if difficulty == "hard" else ({}, [])
    entries = {}
    for name in ("date_of_birth" if name == "age" else name for name in scope.facts):
        plain = easy or question(APPLICANT, name) in nobody_knows
        entries[name] = plainly(name, facts[name]) if plain else in_spoken_units(name, facts[name], rng)
    planted = {Trap(entry.unit, name) for name, entry in entries.items() if entry.unit}
    planted |= {Trap("on_a_paper", kind) for kind in on_paper} | {Trap("nobody_knows", q) for q in nobody_knows}
    papers = [
        CitizenPaper(
            kind=kind,
            holder=citizen.name,
            issued=applied - timedelta(rng.randint(5, 200)),
            entries=(entries.pop(name),),
        )
        for kind, name in on_paper.items()
    ]
    file = CitizenFile(
        difficulty=difficulty,
        citizen_id=f"CIT_{rng.randrange(10**5, 10**6)}",
        name=citizen.name,
        applied=applied,
        papers=(
            CitizenPaper(kind=STATEMENT, holder=citizen.name, issued=applied, entries=tuple(entries.values())),
            *papers,
        ),
        relatives=relatives,
        holdings=tuple(scheme for scheme in facts["holdings"] if scheme in schemes),
        circular=draw_scheme_circular(amendments, scenario.applies, applied, rng) if amendments else None,
        language=language,
        layouts=layouts,
    )
    case = Interview(file=file, schemes=named, nobody_knows=tuple(nobody_knows), max_calls=MAX_CALLS[difficulty])
    return Generated(case, planted | scheme_traps(case, established(file)))


def _with_every_answer(relative: Relative, names: Sequence[str], rng: Random) -> Relative:
    values = defaults() | {entry.fact: entry.value for entry in relative.entries}
    entries = tuple(StatedFact(name, values[name], wording=rng.getrandbits(4)) for name in names)
    return relative.model_copy(update={"entries": entries})


def _name_schemes(schemes: Mapping[str, Scheme], telling: Sequence[Scheme], rng: Random) -> tuple[str, ...]:
    """The goal's scheme, up to two that are granted, and others by chance; in the rulebook's order."""
    first = [scheme.id for scheme in (telling[0], *rng.sample(telling[1:], min(2, len(telling) - 1)))]
    chosen = list(dict.fromkeys([*first, *rng.sample(list(schemes), len(schemes))]))[:_EASY_SCHEMES]
    return tuple(scheme for scheme in schemes if scheme in chosen)


def _hide_facts(
    telling: Sequence[Scheme], facts: Facts, relatives: Sequence[Relative], rng: Random
) -> tuple[dict[str, str], list[str]]:
    """The fact that each kind of paper alone shows, and the questions that nobody can answer."""
    scope = scope_of("hard")
    inferred = {name for one in scope.follows if one.when.holds(facts) for name in one.facts}
    # A fact that could be nothing else for this citizen, such as a farmer's exam marks, is no mystery to them.
    doubtful = [name for name in scope.facts if name not in inferred and could_vary(name, facts)]
    tested = {name for scheme in telling for name in scheme.rule_names}

    unknowns = [(APPLICANT, name) for name in doubtful if name in _MAY_BE_UNKNOWN]
    unknowns += [(one.relation, name) for one in relatives if one.age >= 18 for name in _MAY_BE_UNKNOWN_OF_RELATIVES]
    rng.shuffle(unknowns)
    unknowns.sort(key=lambda unknown: unknown[1] not in tested)
    nobody_knows = [question(*unknown) for unknown in unknowns[: rng.randint(1, 2)]]

    on_paper: dict[str, str] = {}
    for name in sorted(rng.sample(doubtful, len(doubtful)), key=lambda name: name not in tested):
        fact = known_facts()[name]
        has_a_paper = fact.disputed and (fact.type == "flag" or facts[name] != fact.fallback)
        if fact.paper and has_a_paper and len(on_paper) < 2 and question(APPLICANT, name) not in nobody_knows:
            on_paper.setdefault(fact.paper, name)
    return on_paper, nobody_knows
