"""`clerkbench dataset ...`"""

import os
import signal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from clerkbench.cli.dataset_import import import_invoices
from clerkbench.cli.options import DatasetSource, Difficulties, Tasks
from clerkbench.core.errors import InputError, one_of

if TYPE_CHECKING:
    from clerkbench.dataset.manifest import Manifest

dataset_app = typer.Typer(help="Build, check, share and import datasets.", no_args_is_help=True)
dataset_app.command("import")(import_invoices)


@dataset_app.callback()
def _stop_tidily() -> None:
    # `kill` and a scheduler's time limit then act as Ctrl-C does, and leave no unfinished files.
    signal.signal(signal.SIGTERM, signal.default_int_handler)


@dataset_app.command()
def build(
    out: Annotated[Path | None, Option(metavar="DIR", help="Keep the result here. Default: only compare.")] = None,
) -> None:
    """Rebuild the release from its keys, and compare it with the shipped one."""
    from clerkbench.dataset.building import build_release
    from clerkbench.dataset.loading import open_dataset

    with TemporaryDirectory() as scratch:
        built = build_release(out or Path(scratch))
    _describe(built, out)
    shipped = open_dataset().manifest
    if built.name == shipped.name and built.digest != shipped.digest:
        typer.echo(f"This differs from the shipped {shipped.label}: a generator or template has changed.", err=True)
        raise typer.Exit(1)


@dataset_app.command()
def verify(
    folder: Annotated[str | None, Argument(metavar="[SOURCE]", help="The same as --dataset.")] = None,
    dataset: DatasetSource = None,
) -> None:
    """Check a dataset's hashes and validity. Exits 1 on any failure."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from clerkbench.dataset import verification

    if folder and dataset:
        raise InputError("Name the dataset once: as SOURCE or with --dataset.")
    verdicts = dict(verification.verify(folder or dataset))
    results = {True: "[green]ok", False: "[red]FAILED", None: "[dim]skipped"}
    table = Table("Check", "Result", Column("Found", overflow="fold"), box=None)
    for title, verdict in verdicts.items():
        table.add_row(title, results[verdict.holds], Text(verdict.found))
    console = Console()
    console.width = console.width if console.is_terminal else 1000  # A log keeps each row on one line.
    console.print(table)
    if any(verdict.holds is False for verdict in verdicts.values()):
        raise typer.Exit(1)


@dataset_app.command()
def export(folder: Annotated[Path, Argument(metavar="DIR")], dataset: DatasetSource = None) -> None:
    """Write a Hugging Face dataset folder: Parquet files, a manifest and a card."""
    from clerkbench.dataset.loading import open_dataset
    from clerkbench.dataset.writing import write_dataset

    source = open_dataset(dataset)
    _describe(write_dataset(folder, source.manifest.name, source.manifest.origin, source.rows()), folder)


@dataset_app.command()
def push(
    repository: Annotated[str, Argument(metavar="REPO", help="org/name on the Hugging Face Hub.")],
    dataset: DatasetSource = None,
    private: Annotated[bool, Option("--private", help="Only to a private repository.")] = False,
    make_private_data_public: Annotated[
        bool, Option("--make-private-data-public", help="Let an imported or secret dataset go to a public repository.")
    ] = False,
) -> None:
    """Upload a dataset to the Hub and tag its version."""
    from clerkbench.dataset.loading import open_dataset
    from clerkbench.dataset.upload import upload

    source = open_dataset(dataset)
    keep_private = private or (source.manifest.private and not make_private_data_public)
    typer.echo(upload(source, repository, keep_private))


@dataset_app.command()
def generate(
    out: Annotated[Path, Option(metavar="DIR", help="Where to write the dataset.")],
    split: Annotated[str | None, Option("--split", metavar="SPLIT", help="train (the default) or test.")] = None,
    task: Tasks = None,
    difficulty: Difficulties = None,
    limit: Annotated[
        int | None, Option("--limit", "--count", metavar="N", help="N in all. Default: 100 per task and difficulty.")
    ] = None,
    start: Annotated[int, Option(metavar="K", min=0, help="The first key; raise it for further episodes.")] = 0,
    size: Annotated[int | None, Option(metavar="N", help="The number of items, for the search tasks.")] = None,
    secret_env: Annotated[
        str | None, Option(metavar="VAR", help="Holds the secret of a test split. Default: CLERKBENCH_SECRET.")
    ] = None,
) -> None:
    """Make fresh training episodes, or a private test split from a secret."""
    from clerkbench.dataset.building import build_fresh
    from clerkbench.dataset.selection import Selection

    split = one_of("split", split or ("test" if secret_env else "train"), ("train", "test"))
    secret = None
    if split == "test":
        secret = os.environ.get(secret_env or "CLERKBENCH_SECRET")
        if not secret:
            # The name is not echoed: it may be the secret itself, given by mistake.
            raise InputError("A private test split needs a secret in CLERKBENCH_SECRET, or where --secret-env says.")
    elif secret_env:
        raise InputError("Training episodes take no secret. Drop --secret-env, or ask for --split test.")
    _describe(build_fresh(out, Selection.of(task, difficulty, split, limit), start, size, secret), out)


def _describe(manifest: "Manifest", folder: Path | None) -> None:
    episodes = sum(part.episodes for part in manifest.parts)
    typer.echo(f"{manifest.name}: {episodes:,} episodes{f' in {folder}' if folder else ''}, digest {manifest.digest}")
