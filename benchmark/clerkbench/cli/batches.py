"""`clerkbench batches` and `clerkbench requests`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from clerkbench.cli.options import Results, flag, with_flags
from clerkbench.cli.printing import echo, print_table
from clerkbench.core.errors import InputError
from clerkbench.core.paths import expand_home
from clerkbench.core.terminal import count

if TYPE_CHECKING:
    from clerkbench.journal.batches import OpenBatch

_REQUEST_FLAGS = (
    *("models", "config", "params", "shots", "json_schema", "prompts", "repeats"),
    *("task", "difficulty", "split", "limit", "track", "dataset", "shard"),
)


def batches(
    out: Results = Path("results"),
    cancel: Annotated[
        str | None, Option("--cancel", metavar="BATCH", help="Cancel this batch, or all. Finished rows are kept.")
    ] = None,
    forget: Annotated[
        str | None,
        Option("--forget", metavar="BATCH", help="Give up a batch that is lost, so that it is bought again."),
    ] = None,
    api_base: Annotated[str | None, flag("api_base")] = None,
    api_key_env: Annotated[str | None, flag("api_key_env")] = None,
    params: Annotated[list[str] | None, flag("params")] = None,
) -> None:
    """List the batches that have not been collected, or cancel them."""
    from clerkbench.journal.batches import forget_batch, open_batches
    from clerkbench.journal.reading import journal_files

    if cancel and forget:
        raise InputError("Give --cancel or --forget, not both.")
    found = open_batches(journal_files(out))
    if not found:
        echo(f"No batch of {out} is out.")
    elif cancel:
        from clerkbench.runner.batches.cancelling import cancel_batch
        from clerkbench.runner.config import resolve_options
        from clerkbench.runner.user_yaml import read_params

        access = {"api_base": api_base, "api_key_env": api_key_env, "params": read_params(params or ())}
        failures = []
        for batch in _chosen(found, cancel):
            try:
                (settings,) = resolve_options({"models": batch.entry.model, **access}).models
                echo(f"{batch.batch.name} {cancel_batch(batch, settings)}. The next run collects its finished rows.")
            except InputError as error:  # The others are still cancelled.
                failures.append(str(error))
        if failures:
            raise InputError("\n".join(failures))
    elif forget:
        for batch in _chosen(found, forget):
            forget_batch(batch)
            echo(f"{batch.batch.name} is given up. The next run buys its {count(len(batch.rows), 'row')} again.")
    else:
        rows = [
            (b.batch.name, b.entry.name, f"{len(b.rows):,}", f"{b.batch.at:%Y-%m-%d %H:%M}", b.batch_id or "unknown")
            for b in found
        ]
        print_table(["Batch", "Model", "Rows", "Sent (UTC)", "Provider's id"], rows, words=["Model", "Provider's id"])


def _chosen(found: "list[OpenBatch]", name: str) -> "list[OpenBatch]":
    if chosen := [batch for batch in found if name in ("all", batch.batch.name, batch.batch_id)]:
        return chosen
    raise InputError(f"No batch named {name} is out. These are: {', '.join(batch.batch.name for batch in found)}.")


@with_flags(_REQUEST_FLAGS)
def requests(
    file: Annotated[Path, Argument(metavar="FILE", parser=expand_home, help="The JSONL file to write.")], **flags: Any
) -> None:
    """Write a run's requests as a batch file, and call nothing. `clerkbench grade` reads the batch's output."""
    from clerkbench.runner.batches.request_file import write_requests
    from clerkbench.runner.config import resolve_options
    from clerkbench.runner.user_yaml import read_params

    rows = write_requests(file, resolve_options(flags | {"params": read_params(flags["params"] or ())}))
    echo(f"Wrote {count(rows, 'request')} to {file}.", err=True)
