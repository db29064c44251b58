"""How much an import takes. Each limit is far above real use."""

from clerkbench.core.errors import InputError

MAX_FIELDS = 200
MAX_LINE_ITEMS = 2000  # In one list of one document.
MAX_CHARACTERS = 1_000_000
MAX_FILE_BYTES = 100_000_000
MAX_PAGES = 200
MAX_PIXELS = 120_000_000  # Of one page.


def check_page_count(pages: int) -> None:
    if pages > MAX_PAGES:
        raise InputError(f"has more pages than the limit of {MAX_PAGES}. Split it.")
