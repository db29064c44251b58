"""`clerkbench run`, which is also `run-benchmark`."""

import gc
import signal
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from clerkbench.cli.options import DatasetSource, Difficulties, Limit, Split, Tasks
from clerkbench.cli.printing import echo, print_board

Many = list[str] | None


def run(
    model: Annotated[
        Many, Option(metavar="NAME", help="A litellm name, direct/NAME or baseline/oracle|naive|blind. Repeatable.")
    ] = None,
    config: Annotated[str | None, Option(metavar="FILE", help="A YAML file, or a shipped config's name.")] = None,
    task: Tasks = None,
    difficulty: Difficulties = None,
    split: Split = None,
    limit: Limit = None,
    repeats: Annotated[int | None, Option(metavar="K", help="Tries per episode. Default: 1.")] = None,
    param: Annotated[Many, Option(metavar="KEY=VALUE", help="A model parameter. Repeatable.")] = None,
    api_base: Annotated[str | None, Option(metavar="URL", help="A custom endpoint.")] = None,
    api_key_env: Annotated[
        str | None, Option(metavar="VAR", help="The variable with the key. A custom endpoint gets no other.")
    ] = None,
    label: Annotated[
        str | None, Option(metavar="TEXT", help="Names this measurement, so that its replies are reused.")
    ] = None,
    dataset: DatasetSource = None,
    prompts: Annotated[Path | None, Option(metavar="DIR", help="Your own templates.")] = None,
    concurrency: Annotated[
        int | None, Option(metavar="N", help="The most calls in flight per model. Default: adaptive.")
    ] = None,
    max_cost: Annotated[float | None, Option(metavar="USD", help="A cap on what this run spends.")] = None,
    shard: Annotated[str | None, Option(metavar="I/N", help="Make only this part of the calls.")] = None,
    timeout: Annotated[float | None, Option(metavar="S", help="The deadline for one call. Default: 1800.")] = None,
    redo: Annotated[
        Many, Option(metavar="OUTCOME", help="Call again where it was this, such as truncated. Repeatable.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Print calls, tokens and cost, and call nothing.")] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="Don't ask before spending.")] = False,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The folder of the journal and the boards. Default: results.")
    ] = None,
) -> None:
    """Call models, grade their replies and print the leaderboard. With no model, run the baselines."""
    given = dict(locals())
    gc.set_threshold(100_000, 20)  # By default the collector walks litellm's and pandas' objects over and over.
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Slurm and Kubernetes stop a job with it.

    from clerkbench.api import measure, preview
    from clerkbench.runner.config import RunConfig, settle
    from clerkbench.runner.estimate import summary
    from clerkbench.runner.execute import UnfinishedError
    from clerkbench.runner.typed_text import read_params

    flags = {name: value for name, value in given.items() if name in RunConfig.model_fields}
    settings = settle(config, flags | {"models": model, "params": read_params(param or ()) or None})
    if dry_run:
        echo(summary(preview(settings)))
        return
    try:
        result = measure(settings, yes)
    except UnfinishedError as error:
        echo(f"error: {error}", err=True)
        raise Exit(3) from None

    print_board(result.board)
    gc.freeze()  # Spares the interpreter a last walk over everything.
    if result.account:
        echo(result.account, err=True)
        raise Exit(3)
