"""How a reply may spell a document's number. The grading itself is that of every search task."""

from collections.abc import Hashable

from clerkbench.grading.values import read_value
from clerkbench.tasks.invoices.payment_matching.case import SERIAL_DIGITS


def read_document_number(given: object) -> Hashable:
    """The running number, which alone identifies a document, whatever prefix stands before it."""
    text = str(read_value("account", given, "en_IN"))
    prefix, serial = text[:-SERIAL_DIGITS], text[-SERIAL_DIGITS:]
    return None if any(map(str.isdigit, prefix)) else serial
