"""Finding records by their words, and an invoice number in any spelling."""

import re
from collections import defaultdict
from functools import lru_cache

from clerkbench.grading.values.text import without_accents
from clerkbench.tasks.invoices.payables_desk.case import PrintedRecord, number_key

GROUPED_IBAN = re.compile(r"\b[a-z]{2}\d\d(?: [a-z\d]{4}){4,5} \d{2,3}\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+|[1-9][0-9]*|0(?![0-9])")


def words_of(text: str) -> tuple[str, ...]:
    """Runs of letters or of digits, without letter case, accents or leading zeros."""
    ungrouped = GROUPED_IBAN.sub(lambda iban: iban[0].replace(" ", ""), text)
    return tuple(_WORD.findall(without_accents(ungrouped.casefold())))


class Index:
    def __init__(self, records: tuple[PrintedRecord, ...]) -> None:
        self.records = records
        self.by_id = {words_of(record.id): record for record in records}
        self._by_word: dict[str, set[int]] = defaultdict(set)
        self._by_number: dict[str, set[int]] = defaultdict(set)
        for position, record in enumerate(records):
            for word in set(words_of(f"{record.id} {record.summary} {record.content}".replace("\\n", " "))):
                self._by_word[word].add(position)
            if record.invoice_number:
                self._by_number[number_key(record.invoice_number)].add(position)

    def with_number(self, number: str) -> list[PrintedRecord]:
        return [self.records[position] for position in sorted(self._by_number.get(number_key(number), ()))]

    def search(self, query: str) -> list[PrintedRecord]:
        """Records with every word of the query, and those whose invoice number it spells, in filing order."""
        holders = sorted((self._by_word.get(word, set()) for word in words_of(query)), key=len)
        if not holders:
            return list(self.records)
        found = set.intersection(*holders) | self._by_number.get(number_key(query), set())
        return [self.records[position] for position in sorted(found)]


@lru_cache(maxsize=32)
def index_of(records: tuple[PrintedRecord, ...]) -> Index:
    """Kept, because every turn of an episode replays it from the start."""
    return Index(records)
