"""The day from which a circular holds."""

from datetime import date

import pytest

from clerkbench.tasks.circulars import Circular, circular_dates, in_force


def test_a_circular_holds_from_its_effective_day_and_not_from_its_issue():
    circular = Circular(layout="memo", number=1, issued=date(2025, 3, 1), effective=date(2025, 3, 10))
    assert [in_force(circular, date(2025, 3, day)) for day in (1, 9, 10, 11)] == [False, False, True, True]
    assert not in_force(None, date(2025, 3, 10))


@pytest.mark.parametrize(
    ("applies", "gap_days", "issued", "effective"),
    [(True, 0, 17, 20), (True, 5, 12, 15), (False, 0, 17, 21), (False, 5, 17, 26)],
)
def test_a_circular_is_issued_before_the_day_whether_or_not_it_applies(applies, gap_days, issued, effective):
    dates = circular_dates(date(2025, 3, 20), applies, gap_days=gap_days, notice_days=3)
    assert dates == (date(2025, 3, issued), date(2025, 3, effective))
