"""`clerkbench run`, which is also `run-benchmark`."""

import gc
import signal
from typing import Any

from typer import Exit

from clerkbench.cli.options import with_flags
from clerkbench.cli.printing import echo, print_board
from clerkbench.runner.options import RUN_OPTIONS


@with_flags(RUN_OPTIONS)
def run(**flags: Any) -> None:
    """Call models, grade their replies and print the leaderboard. With no model, run the baselines."""
    gc.set_threshold(100_000, 20)  # By default the collector walks litellm's and pandas' objects over and over.
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Slurm and Kubernetes stop a job with it.

    from clerkbench.run_and_score import preview, run_and_score
    from clerkbench.runner.config import resolve_options
    from clerkbench.runner.estimate import summary
    from clerkbench.runner.execute import UnfinishedError
    from clerkbench.runner.user_yaml import read_params

    options = resolve_options(flags | {"params": read_params(flags["params"] or ())})
    if options.dry_run:
        echo(summary(preview(options)))
        return
    try:
        result = run_and_score(options)
    except UnfinishedError as error:
        echo(f"error: {error}", err=True)
        raise Exit(3) from None

    print_board(result.board)
    gc.freeze()  # Spares the interpreter a last walk over everything.
    if result.account:
        echo(result.account, err=True)
        raise Exit(3)
