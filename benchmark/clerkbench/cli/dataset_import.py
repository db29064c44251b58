"""`clerkbench dataset import`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from clerkbench.core.errors import InputError

if TYPE_CHECKING:
    from clerkbench.importing.importer import Imported

MAX_NAMED = 20


def import_invoices(
    source: Annotated[
        Path,
        Argument(
            metavar="SOURCE",
            help="CSV, xlsx or JSONL with a text or file column and one for each field; or a folder of e-invoices.",
        ),
    ],
    out: Annotated[Path | None, Option(metavar="DIR", help="Where to write the dataset.")] = None,
    preview: Annotated[
        Path | None, Option(metavar="DIR", help="Write what a model would get there, and import nothing.")
    ] = None,
    send: Annotated[
        str | None, Option(metavar="HOW", help="auto, text or pages: what a model gets of a PDF. Default: auto.")
    ] = None,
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
    tag: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Not asked for, but scores are broken down by it. Repeatable.")
    ] = None,
    describe: Annotated[
        list[str] | None, Option(metavar="COLUMN=TEXT", help="A sentence about a field, for the model. Repeatable.")
    ] = None,
    line: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="A column of the line items, if that is unclear. Repeatable.")
    ] = None,
    sheet: Annotated[str | None, Option(metavar="NAME", help="Which sheet of an xlsx file.")] = None,
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="What boards call the dataset. Default: own-invoices.")
    ] = None,
) -> None:
    """Make a dataset from your own invoices and their right values."""
    import shlex

    from clerkbench.cli.printing import echo
    from clerkbench.core.terminal import count
    from clerkbench.importing.importer import import_documents
    from clerkbench.importing.options import ImportOptions

    if out is None and preview is None:
        raise InputError("Give --out DIR for the dataset, or --preview DIR to see what a model would get.")
    if not all("=" in pair for pair in types or ()):
        raise InputError("--type takes COLUMN=TYPE, such as --type order_number=identifier.")
    if not all("=" in pair for pair in describe or ()):
        raise InputError('--describe takes COLUMN=TEXT, such as --describe "total=With VAT.".')
    options = ImportOptions(
        name=name,
        types=dict(pair.rsplit("=", 1) for pair in types or ()),
        skip=skip or (),
        locale=locale,
        table_locale=table_locale,
        sheet=sheet,
        send=send,
        tags=tag or (),
        descriptions=dict(pair.split("=", 1) for pair in describe or ()),
        line_columns=line or (),
    )
    result = import_documents(source, out, options, preview)
    _print_columns(result)
    _print_documents(result)
    invoices = count(sum(map(len, result.sent.values())), "invoice")
    if result.manifest is None:
        echo(f"What a model would get for {invoices} is in {preview}. Nothing was imported.")
        return
    echo(f"{result.manifest.label}: {invoices} in {out}")
    echo(f"Next: run-benchmark --dataset {shlex.quote(str(out))} --model MODEL", err=True)


def _print_columns(result: "Imported") -> None:
    from clerkbench.cli.printing import echo, print_table
    from clerkbench.tasks.invoices.extraction.own import accepted

    rows = []
    for name, kind, keys, _ in result.columns:
        values, checked, seen = result.values[name], result.checked[name], result.seen[name]
        first = next((value for key in keys for value in accepted(key) if value), "")
        in_text = str(seen) if checked == values else f"{seen} of {checked}" if checked else "-"
        rows.append([name, kind, str(values), in_text, first[:40]])
    headings = ["Column", "Type", "Values", "Seen in the invoice", "First value"]
    print_table(headings, rows, words=["Column", "Type", "First value"])
    if unseen := [name for name in result.checked if not result.seen[name]]:
        echo(f"No invoice prints {', '.join(unseen)}. Unless a model can work it out, use --skip.", "yellow", err=True)


def _print_documents(result: "Imported") -> None:
    from clerkbench.cli.printing import echo

    if result.mismatched:
        rows = _some(result.mismatched)
        echo(f"None of the row's values is in its document: {rows}. Check that they belong together.", "yellow", True)
    for what in result.left_out:
        echo(f"Left out {what}.", err=True)
    for reason, names in sorted(result.sent.items()):
        how = f"as pages ({reason})" if reason else "as text"
        echo(f"{len(names):,} {how}" + (f": {_some(names)}" if reason or len(result.sent) > 1 else ""))
    if result.new_prompts is not None:
        echo(f"Prompts that are new since the earlier import: {result.new_prompts:,}.")


def _some(names: list[str]) -> str:
    return ", ".join(names[:MAX_NAMED]) + (f" and {len(names) - MAX_NAMED:,} more" if names[MAX_NAMED:] else "")
