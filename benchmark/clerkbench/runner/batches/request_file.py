"""Writing a selection's requests as a batch file, for an engine that ClerkBench does not call."""

import re
from collections.abc import Sequence
from contextlib import aclosing, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from clerkbench.core.errors import InputError
from clerkbench.providers import event_loop
from clerkbench.providers.batches.custom_ids import custom_id_of
from clerkbench.providers.batches.refusals import BATCH_ROUTES
from clerkbench.providers.batches.rows import api_path, http_call, row_line
from clerkbench.providers.errors import CallError
from clerkbench.providers.model import PLACEHOLDER_KEY, Model
from clerkbench.providers.settings import ModelSettings
from clerkbench.providers.transport import open_transport
from clerkbench.runner.calls import Call
from clerkbench.runner.consent import obstacles
from clerkbench.runner.options import RunOptions
from clerkbench.runner.plan import make_plan

_NOWHERE = "http://unused.invalid/v1"  # A direct/ model must have an address, though nothing is sent.
_REQUEST_START = re.compile(rb'\{"custom_id": ".*?", "(method|params)": ')


def write_requests(path: Path, options: RunOptions) -> int:
    """How many rows it has. Each one's body is what a run with these options would send."""
    if len(options.models) != 1 or options.models[0].model.lower().startswith("baseline/"):
        raise InputError("A batch file is for one model. Name it with --model, such as direct/Qwen/Qwen3-8B.")
    try:
        _check_replaceable(path)
        # The folder is also the plan's --out: no journal is there, so every call is still to be made.
        with TemporaryDirectory(dir=path.parent, prefix=".") as folder:
            settings = _without_server(options.models[0])
            plan = make_plan(
                replace(
                    options, models=[settings], out=folder, batch=True, until_decided=False, margin=None, max_cost=None
                )
            )
            if found := obstacles(plan):
                raise InputError("\n".join(found))
            (planned,) = plan.entries
            with (draft := Path(folder, "rows")).open("wb") as file:
                writing = event_loop.submit(_write(file, planned.model, planned.calls, options.timeout))
                try:
                    writing.result()
                finally:
                    writing.cancel()
            draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    return len(planned.calls)


def _check_replaceable(path: Path) -> None:
    with suppress(FileNotFoundError), path.open("rb") as file:
        if (start := file.read(10_000)) and not _REQUEST_START.match(start):
            raise InputError(f"{path} exists, and is not a file of requests. Choose another name.")


def _without_server(settings: ModelSettings) -> ModelSettings:
    """These settings with all that a run would ask for and a file does not need."""
    prefix, slash, _ = settings.model.partition("/")
    if slash and prefix not in BATCH_ROUTES:
        raise InputError(
            f"Write the model as direct/{settings.model} to have that name and its parameters in the file as they are, "
            "or as openai/NAME or anthropic/NAME for those providers."
        )
    api_base = settings.api_base or (_NOWHERE if prefix == "direct" else None)
    return replace(settings, api_base=api_base, label="file", params=settings.params | {"api_key": PLACEHOLDER_KEY})


async def _write(file: IO[bytes], model: Model, calls: Sequence[Call], timeout: float) -> None:
    async with aclosing(open_transport(model, timeout)) as transport:
        for call in calls:
            try:
                live = await http_call(transport, call.request, call.repeat)
                path = api_path(live)
            except CallError as error:
                raise InputError(f"{model.entry.model}: {model.secrets.scrub_error(str(error))}") from None
            custom_id = custom_id_of(call.slot)
            if path == "/responses":
                raise InputError(
                    f"{model.entry.model} uses OpenAI's Responses API, which `grade` cannot read. Use --batch."
                )
            if path == "/messages" and not re.fullmatch(r"[\w-]{1,64}", custom_id, re.ASCII):
                raise InputError(f"Anthropic would not take {custom_id!r} as a row's id. Use `clerkbench run --batch`.")
            file.write(row_line(custom_id, live) + b"\n")
