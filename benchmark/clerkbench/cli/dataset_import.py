"""`clerkbench dataset import`"""

from pathlib import Path
from typing import Annotated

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

    from clerkbench.cli.printing import echo, print_table
    from clerkbench.importing import ImportOptions, import_table

    if not all("=" in pair for pair in types or ()):
        raise InputError("--type takes COLUMN=TYPE, such as --type order_number=identifier.")
    chosen = dict(pair.rsplit("=", 1) for pair in types or ())
    result = import_table(table, out, ImportOptions(name, chosen, skip or (), locale, table_locale, sheet))

    rows = []
    for column, printed in result.columns:
        values = [value for value in column.values if value is not None]
        rows.append([column.name, column.kind, str(len(values)), str(printed), values[0][:40] if values else ""])
    headings = ["Column", "Type", "Values", "Seen in the invoice", "First value"]
    print_table(headings, rows, words=["Column", "Type", "First value"])
    if unseen := [column.name for column, printed in result.columns if not printed and any(column.values)]:
        echo(f"No invoice prints {', '.join(unseen)}. Unless a model can work it out, use --skip.", "yellow", err=True)
    for what in result.left_out:
        echo(f"Left out {what}.", err=True)
    episodes = sum(part.episodes for part in result.manifest.parts)
    echo(f"{result.manifest.label}: {episodes:,} {'invoice' if episodes == 1 else 'invoices'} in {out}")
    echo(f"Next: run-benchmark --dataset {shlex.quote(str(out))} --model MODEL", err=True)
