"""From a column's heading to the name by which a model is asked for it."""

import re
import unicodedata

SOURCE_COLUMNS = ("text", "file")
LINE_ITEMS = "line_items"


def field_name(heading: str) -> str:
    """'Invoice Number', 'InvoiceNumber' and 'INVOICE_NUMBER' are all invoice_number."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " ", unicodedata.normalize("NFC", heading))
    spelt = spaced.lower().replace("#", " number ").replace("%", " percent ")
    return "_".join("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in spelt).split())


def column_name(heading: str) -> str:
    """'Line Items.Unit Price' is a column of the line items. Any other heading is a field's name."""
    before, _, after = heading.partition(".")
    if field_name(before).replace("_", "") == "lineitems" and field_name(after):
        return f"{LINE_ITEMS}.{field_name(after)}"
    return field_name(heading)
