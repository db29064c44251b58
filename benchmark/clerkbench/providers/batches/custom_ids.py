"""The ids of the rows in a file of requests. A first try's is its episode's id."""

import re

from clerkbench.journal.reading import Slot


def custom_id_of(slot: Slot) -> str:
    return f"{slot.episode_id}--repeat-{slot.repeat}" if slot.repeat else slot.episode_id


def slot_of(custom_id: str) -> Slot:
    later = re.fullmatch(r"(.+)--repeat-([1-9][0-9]{0,2})", custom_id, re.DOTALL)
    return Slot(later[1], int(later[2])) if later else Slot(custom_id, 0)
