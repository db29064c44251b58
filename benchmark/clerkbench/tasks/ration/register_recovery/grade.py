"""How an answer may spell an entry's number. The cards' lists are compared in tasks/search/grade.py."""

from collections.abc import Hashable

from clerkbench.grading.values import read_amount


def read_entry_number(given: object) -> Hashable:
    return given if type(given) is int else read_amount(given, "en_IN")
