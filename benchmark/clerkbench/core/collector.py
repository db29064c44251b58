"""Sparing Python's garbage collector work that would find nothing."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def long_lived_objects() -> Iterator[None]:
    """For a large import. By default the collector walks all that it makes over and over, which doubles its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # Or we would thaw what the user's program has frozen.
            gc.freeze()
            gc.unfreeze()  # Together these move every object to the oldest generation, with no walk.
        if was_enabled:
            gc.enable()
