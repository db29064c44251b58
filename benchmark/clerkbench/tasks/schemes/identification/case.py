"""The solution. The case is a `CitizenFile`, which the scheme tasks share."""

from clerkbench.core.task import Solution


class Eligibility(Solution):
    scheme_ids: tuple[str, ...]
