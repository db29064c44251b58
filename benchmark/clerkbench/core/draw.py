"""The only source of chance: all that a generator may depend on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from random import Random

HELD_OUT_TAG = "held_out_layout"


@dataclass
class Draw:
    task: str
    difficulty: str
    key: str
    namespace: str = field(default="train", repr=False)  # A split's name or a secret; two never share a stream.
    size: int | None = None  # Sets the task's dial; None leaves it to the difficulty.
    options: Mapping[str, str] = field(default_factory=dict)  # Named in `Task.reset_options`.
    may_hold_out: bool = False
    _tags: dict[str, tuple[str, ...]] = field(default_factory=dict, init=False)

    @cached_property
    def rng(self) -> Random:
        return self.stream(self.task, self.difficulty, self.key)

    def stream(self, *labels: str) -> Random:
        """A generator that depends on the namespace and these labels alone, so that tasks can share it."""
        parts = (sha256(part.encode(errors="surrogatepass")).digest() for part in (self.namespace, *labels))
        return Random(int.from_bytes(sha256(b"".join(parts)).digest()))

    def layout(self, document: str, layouts: Sequence[str]) -> str:
        """Pick and tag a layout for this kind of document. The last one occurs only in test splits."""
        chosen = self.rng.choice(layouts if self.may_hold_out else layouts[:-1])
        held_out = (HELD_OUT_TAG,) if chosen == layouts[-1] else ()
        self._tags[document] = (f"layout:{document}/{chosen}", *held_out)
        return chosen

    def language(self, others: Sequence[str]) -> str:
        """Pick and tag a language: one of `others` for a quarter of medium and hard, else "en"."""
        mixed = self.difficulty != "easy" and self.rng.randrange(4) == 0
        chosen = self.rng.choice(others) if mixed else "en"
        self._tags["language"] = (f"language:{chosen}",)
        return chosen

    @property
    def tags(self) -> set[str]:
        return {tag for tags in self._tags.values() for tag in tags}
