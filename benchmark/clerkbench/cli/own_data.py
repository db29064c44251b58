"""`clerkbench dataset import`"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from clerkbench.core.errors import InputError


def import_invoices(
    table: Annotated[
        Path, Argument(metavar="TABLE", help="CSV, xlsx or JSONL: a text or file column, and one for each field.")
    ],
    out: Annotated[Path, Option(metavar="DIR", help="Where to write the dataset.")],
    locale: Annotated[
        str | None,
        Option("--locale", metavar="LOCALE", help="How the invoices write dates and numbers, such as de_DE."),
    ] = None,
    table_locale: Annotated[
        str | None, Option(metavar="LOCALE", help="How the table writes them, if it differs from the invoices.")
    ] = None,
    types: Annotated[
        list[str] | None,
        Option("--type", metavar="COLUMN=TYPE", help="amount, date, identifier, name, account, text... Repeatable."),
    ] = None,
    skip: Annotated[list[str] | None, Option(metavar="COLUMN", help="Not a field to ask for. Repeatable.")] = None,
    sheet: Annotated[str | None, Option(metavar="NAME", help="Which sheet of an xlsx file.")] = None,
    name: Annotated[str, Option("--name", metavar="NAME", help="What boards call the dataset.")] = "own-invoices",
) -> None:
    """Make a dataset from your own invoices and their right values."""
    import shlex

    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from clerkbench.dataset.importing import ImportOptions, import_table

    if not all("=" in pair for pair in types or ()):
        raise InputError("--type takes COLUMN=TYPE, such as --type order_number=identifier.")
    chosen = dict(pair.rsplit("=", 1) for pair in types or ())
    result = import_table(table, out, ImportOptions(name, chosen, skip or (), locale, table_locale, sheet))

    headings = ("Column", "Type", "Values", "Seen in the invoice", "First value")
    summary = Table(*(Column(heading, overflow="fold") for heading in headings), box=None)
    for column, printed in result.columns:
        values = [value for value in column.values if value is not None]
        first = "".join(filter(str.isprintable, values[0][:40])) if values else ""
        summary.add_row(*map(Text, (column.name, column.kind, str(len(values)), str(printed), first)))
    console = Console()
    console.width = console.width if console.is_terminal else 1000  # A log keeps each row on one line.
    console.print(summary)
    for what in result.left_out:
        typer.echo(f"Left out {what}.", err=True)
    episodes = sum(part.episodes for part in result.manifest.parts)
    typer.echo(f"{result.manifest.label}: {episodes:,} {'invoice' if episodes == 1 else 'invoices'} in {out}")
    typer.echo(f"Next: run-benchmark --dataset {shlex.quote(str(out))} --model MODEL", err=True)
