"""What a scorecard keeps of an entry's extraction replies, field by field."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from hashlib import blake2b
from typing import NamedTuple

from clerkbench.episodes.fields import FieldResult, FieldVerdict
from clerkbench.grading.keys import MISSING
from clerkbench.leaderboards.graded_reply import GradedReply
from clerkbench.leaderboards.packed import pack, unpack
from clerkbench.leaderboards.text import cell_value

NO_ANSWER = "no_answer"  # Beside the verdicts: the reply was unparseable, cut off or refused.
_EXACT = Context(prec=MAX_PREC, Emin=MIN_EMIN, Emax=MAX_EMAX)


class DocumentReading(NamedTuple):
    """A reply that held an answer."""

    position: int  # The episode's, in the scope.
    repeat: int
    digest: str  # Equal where answers agree on every field.
    has_wrong_field: bool


class Dispute(NamedTuple):
    """A cell that an entry reads otherwise than the key."""

    position: int
    where: str
    reading: str
    key: str
    given: str


class Readings(NamedTuple):
    verdicts: dict[str, dict[str, float]]  # For each field, how many replies had each verdict.
    packed_documents: str
    packed_disputes: str

    def documents(self) -> list[DocumentReading]:
        return [DocumentReading(*reading) for reading in json.loads(unpack(self.packed_documents))]

    def disputes(self) -> list[Dispute]:
        return [Dispute(*dispute) for dispute in json.loads(unpack(self.packed_disputes))]


class ReadingsCollector:
    def __init__(self, repeats: int, with_disputes: bool) -> None:
        self._repeats, self._with_disputes = repeats, with_disputes
        self._verdicts: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
        self._documents: list[DocumentReading] = []
        self._disputes: defaultdict[tuple[int, str, str], dict[int, Dispute]] = defaultdict(dict)

    def add(self, position: int, repeat: int, graded: GradedReply) -> None:
        answered = graded.answer is not None
        for result in graded.fields:
            self._count([result], answered)
            for column in dict.fromkeys(cell.field for cell in result.cells):
                self._count([cell for cell in result.cells if cell.field == column], answered)
        if not (answered and graded.fields):
            return
        digest = _digest(tuple(result.reading for result in graded.fields))
        self._documents.append(DocumentReading(position, repeat, digest, any(r.mistakes for r in graded.fields)))
        if self._with_disputes and not graded.passed:
            for cell in _disputed(graded.fields):
                dispute = Dispute(position, cell.where, _digest(cell.reading), *map(cell_value, (cell.key, cell.given)))
                self._disputes[dispute[:3]][repeat] = dispute

    def readings(self) -> Readings | None:
        """An entry disputes a cell only if most of its tries do, and alike."""
        if not self._verdicts:
            return None
        disputes = sorted(tries[min(tries)] for tries in self._disputes.values() if len(tries) > self._repeats / 2)
        verdicts = {field: dict(counts) for field, counts in self._verdicts.items()}
        return Readings(verdicts, pack(json.dumps(sorted(self._documents))), pack(json.dumps(disputes)))

    def _count(self, results: Sequence[FieldResult], answered: bool) -> None:
        """One field of one document counts once, however many rows it has."""
        graded = [result for result in results if result.verdict != FieldVerdict.NOT_GRADED]
        for result in graded:
            self._verdicts[result.field][result.verdict.value if answered else NO_ANSWER] += 1 / len(graded)


def _disputed(fields: Sequence[FieldResult]) -> Iterator[FieldResult]:
    """A field that is left out is no reading of it, but a row that is left out is."""
    for result in fields:
        if result.given is not MISSING:
            for cell in result.cells or [result]:
                is_wrong = cell.verdict not in (FieldVerdict.RIGHT, FieldVerdict.NOT_GRADED)
                if is_wrong and (cell.key is not None or cell.reading is not None):
                    yield cell


def _digest(reading: Hashable) -> str:
    return blake2b(_canonical(reading).encode(), digest_size=8).hexdigest()


def _canonical(reading: object) -> str:
    """The same text for equal readings in every process, which `hash` and `repr` do not give."""
    if isinstance(reading, frozenset):
        return f"{{{','.join(sorted(map(_canonical, reading)))}}}"
    if isinstance(reading, tuple):
        return f"({','.join(map(_canonical, reading))})"
    if isinstance(reading, Decimal):
        return str(reading.normalize(_EXACT)) if reading else "0"
    return ascii(reading)
