"""A board's scored models in the formats of Every Eval Ever and of the Hugging Face Hub."""

import json
import re
from collections.abc import Iterator
from datetime import datetime
from hashlib import sha256
from importlib.metadata import version
from typing import Any, NamedTuple, get_args
from uuid import UUID

import numpy as np
import yaml

from clerkbench.core.errors import InputError
from clerkbench.dataset.exporting import subset_id
from clerkbench.episodes.grade import grader_version
from clerkbench.journal.records import Entry, Metric
from clerkbench.leaderboards.board import Board
from clerkbench.leaderboards.files import slug
from clerkbench.leaderboards.names import display_names
from clerkbench.leaderboards.redaction import Redactor
from clerkbench.leaderboards.scorecards import Scorecard
from clerkbench.leaderboards.tables import episode_means

EVERY_EVAL_EVER_SCHEMA = "0.3.0"
_GENERATION_ARGS = {"temperature": (int, float), "top_p": (int, float), "top_k": (int, float), "max_tokens": (int,)}


class ExportedScore(NamedTuple):
    subset: str  # The name of a Hub config where it is the whole of one: all, a task or a difficulty.
    metric: str
    episodes: int
    value: float
    low: float
    high: float


class ExportedModel(NamedTuple):
    name: str
    entry: Entry  # As published.
    results: list[ExportedScore]
    replied: datetime
    custom_endpoint: bool


def _models(board: Board) -> Iterator[ExportedModel]:
    scorecards = [scorecard for scorecard in board.scorecards if scorecard.kind == "model" and scorecard.complete]
    if not scorecards:
        raise InputError("There is nothing to export: only a model with a score can be, and this board has none.")
    if board.scope.fields:
        raise InputError("An export holds scores on every field, so leave out --field.")
    named = display_names(Redactor(board.journal).entries(scorecards))
    for (name, entry), scorecard in zip(named.items(), scorecards, strict=True):
        replied = datetime.fromisoformat(scorecard.replies["replied_at"].max())
        yield ExportedModel(name, entry, list(_results(scorecard)), replied, bool(scorecard.entry.endpoint))


def _results(scorecard: Scorecard) -> Iterator[ExportedScore]:
    scope, selection = scorecard.scope, scorecard.scope.selection
    subsets = {(selection.tasks, selection.difficulties): None}
    subsets |= {((task,), selection.difficulties): None for task, _ in scope.cell_names}
    subsets |= {(selection.tasks, (tier,)): None for _, tier in scope.cell_names}
    # A part of a config gets a longer name, so that it is never taken for the whole.
    partial = [] if selection.split == "test" else [selection.split]
    partial += [f"sample{scope.sample}"] if scope.sample else []
    partial += [f"limit{selection.limit}"] if selection.limit else []
    for tasks, tiers in subsets:
        inside = [e.task in (tasks or [e.task]) and e.difficulty in (tiers or [e.difficulty]) for e in scope.episodes]
        subset = "-".join([subset_id(scope.dataset.track, [*tasks, *tiers]), *partial])
        for metric, values in zip(get_args(Metric), episode_means([scorecard]), strict=True):
            estimate = scope.design(metric, np.array(inside)).estimate(values[:, inside])
            yield ExportedScore(
                subset, metric, sum(inside), *(round(round(float(figure[0]), 12), 6) for figure in estimate)
            )


def hub_results(board: Board, repository: str) -> dict[str, bytes]:
    """For each model, the file that goes into its repository on the Hub."""
    if not re.fullmatch(r"[\w.-]+/[\w.-]+", repository):
        raise InputError(f"Give --hub-results the dataset's name on the Hub, as org/name, not {repository!r}.")
    source, _, revision = (board.scope.dataset.source or "").partition("@")
    pinned = (
        {"revision": revision}
        if source in (f"hf://{repository}", f"hf://{repository}/{board.scope.dataset.track}")
        else {}
    )
    files = {}
    for name, entry, results, replied, _ in _models(board):
        settings = "; ".join(f"{key} {value}" for key, value in _settings(board, entry).items())
        rows = [
            {
                "dataset": {"id": repository, "task_id": result.subset, **pinned},
                "value": result.value,
                "date": replied.date().isoformat(),
                "notes": f"Score from 0 to 1; 95% interval {result.low:.3f} to {result.high:.3f}; "
                f"{result.episodes} episodes; {settings}",
            }
            for result in results
            if result.metric == "score"
        ]
        files[f"hub/{slug(name)}/.eval_results/clerkbench.yaml"] = yaml.safe_dump(rows, sort_keys=False).encode()
    return files


def _settings(board: Board, entry: Entry) -> dict[str, str]:
    return {
        "dataset": board.scope.dataset.manifest.label,
        "prompts": entry.prompting,
        "grader": str(grader_version(task for task, _ in board.scope.cell_names)),
        "repeats": str(entry.repeats),
        "params": json.dumps(entry.params, sort_keys=True),
    }


def every_eval_ever(board: Board, organization: str) -> dict[str, bytes]:
    """For each model, its record under the path that the datastore asks for."""
    if not organization.strip():
        raise InputError("Give --every-eval-ever the name of whoever made the runs.")
    files = {}
    for model in _models(board):
        model_id = _developer_and_model(model, organization)
        timestamp = str(int(model.replied.timestamp()))
        record = {
            "schema_version": EVERY_EVAL_EVER_SCHEMA,
            "evaluation_id": f"clerkbench/{model_id}/{timestamp}-{model.entry.id}",
            "retrieved_timestamp": timestamp,
            "source_metadata": {
                "source_name": "ClerkBench",
                "source_type": "evaluation_run",
                "source_organization_name": organization,
                "evaluator_relationship": "other",
            },
            "eval_library": {"name": "clerkbench", "version": version("clerkbench")},
            "model_info": {
                "name": model.name,
                "id": model_id,
                "additional_details": {"deployment_type": "unknown", "model_availability": "unknown"},
            },
            "evaluation_results": [_evaluation_result(board, model.entry, result) for result in model.results],
        }
        # Made from the record's identity, so that exporting again replaces the file instead of doubling it.
        identity = sha256(f"{record['evaluation_id']} {board.scope.selection}".encode()).digest()
        path = f"every_eval_ever/data/clerkbench/{model_id}/{UUID(bytes=identity[:16], version=4)}.json"
        files[path] = json.dumps(record, indent=2).encode() + b"\n"
    return files


def _developer_and_model(model: ExportedModel, organization: str) -> str:
    """As folder names. A route such as direct/ is no developer; a bare name goes under whoever ran it."""
    name = model.entry.model.split("/", 1)[-1] if model.custom_endpoint else model.entry.model
    parts = [organization, *name.split("/")][-2:]
    return "/".join(re.sub(r"[^A-Za-z0-9._-]+", "-", part)[:80].strip(".-") or "unknown" for part in parts)


def _evaluation_result(board: Board, entry: Entry, result: ExportedScore) -> dict[str, Any]:
    interval = {"lower": result.low, "upper": result.high, "confidence_level": 1 - board.scope.alpha}
    known = {key: value for key, value in entry.params.items() if type(value) in _GENERATION_ARGS.get(key, ())}
    return {
        "evaluation_result_id": f"{result.subset}/{result.metric}",
        "evaluation_name": f"clerkbench/{result.subset}",
        "source_data": {"dataset_name": f"ClerkBench {board.scope.dataset.manifest.label}", "source_type": "other"},
        "metric_config": {
            "metric_id": f"clerkbench.{result.metric}",
            "metric_name": result.metric,
            "metric_unit": "proportion",
            "lower_is_better": False,
            "score_type": "continuous",
            "min_score": 0,
            "max_score": 1,
        },
        "score_details": {
            "score": result.value,
            "uncertainty": {
                "confidence_interval": interval | {"method": "Clopper-Pearson, generalised to partial credit"},
                "num_samples": result.episodes,
            },
        },
        "generation_config": {"generation_args": known, "additional_details": _settings(board, entry)},
    }
