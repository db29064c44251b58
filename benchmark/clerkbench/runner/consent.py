"""What must hold before a run spends money: keys, prices and the user's yes."""

from dataclasses import replace

from clerkbench.core.errors import InputError
from clerkbench.core.terminal import agrees, at_terminal, dollars, say
from clerkbench.runner.budget import CONSENT_FROM_USD, HOW_TO_AGREE
from clerkbench.runner.estimate import estimate, summary
from clerkbench.runner.plan import Plan
from clerkbench.runner.prompting import refused_schemas


def obstacles(plan: Plan) -> list[str]:
    """Why the calls cannot start."""
    models = [planned.model for planned in plan.entries if planned.calls]
    found = [f"{model.entry.name} needs a key: set {model.missing_key}." for model in models if model.missing_key]
    for planned in plan.entries:
        schemas = ((call.episode.task, call.request.schema) for call in planned.calls if call.request.schema)
        if refusal := refused_schemas(planned.model, schemas):
            found.append(refusal)
    if plan.options.max_cost is not None:
        found += [
            f"--max-cost needs a price for {model.entry.name}. Give it one in a config, in dollars per million "
            "tokens, as in 'price: {input: 0.5, output: 1.5}', or zeros if it is free."
            for model in models
            if model.pricing is None
        ]
    return found


def with_consent(plan: Plan) -> Plan:
    """Ask for a yes if the estimate calls for one. The plan comes back with the yes, if one was given."""
    may_cost = any(planned.model.hosted or planned.model.pricing for planned in plan.entries)
    if plan.options.yes or plan.options.max_cost is not None or not may_cost:
        return plan
    estimates = [estimate(planned) for planned in plan.entries]
    unpriced = [
        e.model
        for planned, e in zip(plan.entries, estimates, strict=True)
        if planned.model.hosted and e.cost_usd_high is None
    ]
    high = sum(e.cost_usd_high or 0 for e in estimates)
    if high < CONSENT_FROM_USD and not unpriced:
        return plan
    say(summary(estimates))
    reason = f"No price is known for {', '.join(unpriced)}." if unpriced else f"This run may cost {dollars(high)}."
    if not at_terminal():
        raise InputError(f"{reason} {HOW_TO_AGREE}")
    if not agrees(reason):
        raise InputError("Not agreed, so no call was made.")
    return replace(plan, options=replace(plan.options, yes=True))
