"""`clerkbench dataset ...`"""

import signal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from clerkbench.cli.dataset_import import import_invoices
from clerkbench.cli.options import DatasetSource, Difficulties, Tasks, Track
from clerkbench.core.errors import InputError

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
    track: Track = None,
) -> None:
    """Rebuild a track's release from its keys, and compare it with the shipped one."""
    from clerkbench.dataset.building import build_release
    from clerkbench.dataset.releases import current_release

    release = current_release(track)
    built = build_release(release, out)
    _describe(built, out)
    if (shipped := release.digest) and shipped != built.digest:
        label = f"{release.name}@{shipped[:8]}"
        typer.echo(f"This differs from the shipped {label}: a generator or template has changed.", err=True)
        raise typer.Exit(1)


@dataset_app.command()
def verify(
    folder: Annotated[str | None, Argument(metavar="[SOURCE]", help="The same as --dataset.")] = None,
    dataset: DatasetSource = None,
    track: Track = None,
) -> None:
    """Check a dataset's hashes and validity. Exits 1 on any failure."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from clerkbench.dataset import verification

    if folder and dataset:
        raise InputError("Name the dataset once: as SOURCE or with --dataset.")
    checks = dict(verification.verify(folder or dataset, track))
    results = {True: "[green]ok", False: "[red]FAILED", None: "[dim]skipped"}
    table = Table("Check", "Result", Column("Found", overflow="fold"), box=None)
    for title, check in checks.items():
        table.add_row(title, results[check.holds], Text(check.found))
    console = Console()
    console.width = console.width if console.is_terminal else 1000  # A log keeps each row on one line.
    console.print(table)
    if any(check.holds is False for check in checks.values()):
        raise typer.Exit(1)


@dataset_app.command()
def export(
    folder: Annotated[Path, Argument(metavar="DIR")], dataset: DatasetSource = None, track: Track = None
) -> None:
    """Write a Hugging Face dataset folder: Parquet files, a manifest and a card. By default it has every track."""
    from clerkbench.dataset import exporting

    for manifest in exporting.export(exporting.datasets_to_share(dataset, track), folder):
        _describe(manifest, folder)


@dataset_app.command()
def push(
    repository: Annotated[str, Argument(metavar="REPO", help="org/name on the Hugging Face Hub.")],
    dataset: DatasetSource = None,
    track: Track = None,
    private: Annotated[bool, Option("--private", help="Only to a private repository.")] = False,
    make_private_data_public: Annotated[
        bool, Option("--make-private-data-public", help="Let an imported or secret dataset go to a public repository.")
    ] = False,
    eval_yaml: Annotated[
        bool, Option("--eval-yaml", help="Also upload eval.yaml, which the Hub takes only from listed frameworks.")
    ] = False,
) -> None:
    """Upload a dataset to the Hub and tag its version. By default that is every track's release."""
    from clerkbench.dataset.exporting import datasets_to_share
    from clerkbench.dataset.upload import upload

    typer.echo(upload(datasets_to_share(dataset, track), repository, private, make_private_data_public, eval_yaml))


@dataset_app.command()
def generate(
    out: Annotated[Path, Option(metavar="DIR", help="Where to write the dataset.")],
    split: Annotated[str | None, Option("--split", metavar="SPLIT", help="train (the default) or test.")] = None,
    track: Track = None,
    task: Tasks = None,
    difficulty: Difficulties = None,
    limit: Annotated[
        int | None, Option("--limit", "--count", metavar="N", help="N in all. Default: as many as in the test split.")
    ] = None,
    start: Annotated[int, Option(metavar="K", min=0, help="The first key; raise it for further episodes.")] = 0,
    size: Annotated[int | None, Option(metavar="N", help="The number of items, for the search tasks.")] = None,
    secret_env: Annotated[
        str | None, Option(metavar="VAR", help="Holds the secret of a test split. Default: CLERKBENCH_SECRET.")
    ] = None,
) -> None:
    """Make fresh training episodes, or a private test split from a secret."""
    from clerkbench.dataset.building import build_fresh, split_and_secret
    from clerkbench.dataset.releases import current_release
    from clerkbench.dataset.selection import Selection

    split, secret = split_and_secret(split, secret_env)
    selection = Selection.of(task, difficulty, split, limit)
    _describe(build_fresh(out, current_release(track, task), selection, start, size, secret), out)


def _describe(manifest: "Manifest", folder: Path | None) -> None:
    from clerkbench.core.terminal import count

    episodes = count(sum(part.episodes for part in manifest.parts), "episode")
    typer.echo(f"{manifest.name}: {episodes}{f' in {folder}' if folder else ''}, digest {manifest.digest}")
