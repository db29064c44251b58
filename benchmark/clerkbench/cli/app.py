"""The two commands, and how their errors reach the terminal."""

import sys
from typing import Annotated

import typer

import clerkbench
from clerkbench.cli.batches import batches, requests
from clerkbench.cli.compare import compare
from clerkbench.cli.dataset import dataset_app
from clerkbench.cli.grade import grade
from clerkbench.cli.leaderboard import leaderboard
from clerkbench.cli.run import run
from clerkbench.cli.serve import serve
from clerkbench.cli.show import show
from clerkbench.cli.tasks import tasks
from clerkbench.core.errors import InputError
from clerkbench.core.terminal import say

app = typer.Typer(
    help="Can a language model do a clerk's paperwork exactly?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"clerkbench {clerkbench.__version__}")
        raise typer.Exit


@app.callback()
def _common_flags(
    version: Annotated[bool, typer.Option("--version", help="Print the version.", callback=_print_version)] = False,
) -> None:
    pass


app.command()(run)
app.command()(leaderboard)
app.command()(compare)
app.command()(show)
app.command()(grade)
app.command()(requests)
app.command()(batches)
app.command()(tasks)
app.command()(serve)
app.add_typer(dataset_app, name="dataset")


def main() -> None:
    try:
        app()
    except InputError as error:
        say(f"error: {error}")
        sys.exit(2)


def run_benchmark() -> None:
    if sys.argv[1:] != ["--version"]:
        sys.argv.insert(1, "run")
    main()
