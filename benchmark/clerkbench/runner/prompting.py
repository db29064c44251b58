"""Whether `--shots` and `--json-schema` can be honoured, found out before any call."""

from collections.abc import Iterable, Sequence

from clerkbench.core.errors import InputError
from clerkbench.core.schemas import Schema
from clerkbench.dataset.loading import Dataset
from clerkbench.providers.model import Model
from clerkbench.providers.schema_limits import why_refused
from clerkbench.providers.settings import ModelSettings
from clerkbench.tasks import AGENT_TASK_NAMES


def check_prompting(models: Sequence[ModelSettings], dataset: Dataset) -> None:
    has_agents = any(task in AGENT_TASK_NAMES for task in dataset.tasks)
    if has_agents and any(model.json_schema for model in models):
        raise InputError("--json-schema does not go with the agent track, where a model must be free to call tools.")
    if any(model.shots for model in models):
        if dataset.manifest.origin == "imported":
            raise InputError("--shots takes its examples from a dev split, and imported data has none.")
        if has_agents or dataset.track != "text":
            raise InputError(f"--shots is for the text track only, not for {'agent' if has_agents else dataset.track}.")


def refused_schemas(model: Model, schemas: Iterable[tuple[str, Schema]]) -> str | None:
    """What to tell the user if the provider cannot take one of these, each of which comes with its task's name."""
    reasons: dict[str, str | None] = {}
    for task, schema in schemas:
        reasons[task] = reasons.get(task) or why_refused(model, schema)
    refused = [f"{task} ({reason})" for task, reason in reasons.items() if reason]
    if not refused:
        return None
    others = " ".join(f"--task {task}" for task, reason in reasons.items() if not reason)
    remedy = f"Choose the other tasks with {others}, or leave out" if others else "Leave out"
    return f"{model.entry.name} cannot take the schema of {' or '.join(refused)}. {remedy} --json-schema."
