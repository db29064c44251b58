"""What one check of a dataset found."""

from typing import NamedTuple


class CheckResult(NamedTuple):
    holds: bool | None  # None: the check does not apply.
    found: str


def none_of(failing: list[str], checked: int) -> CheckResult:
    if failing:
        return CheckResult(False, f"{len(failing):,} of {checked:,} fail, such as {', '.join(failing[:3])}")
    return CheckResult(True, f"all {checked:,}")
