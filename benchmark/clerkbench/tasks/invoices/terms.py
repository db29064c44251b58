"""Payment terms. Days are calendar days, and the document's own date is day 0."""

from datetime import date, timedelta
from decimal import Decimal
from random import Random

from clerkbench.core.task import Record
from clerkbench.tasks.invoices.arithmetic import percent_of


class PaymentTerms(Record):
    days: int  # 0 is due on receipt.
    discount_percent: int = 0
    discount_days: int = 0
    from_month_end: bool = False  # The days start after the last day of the document's month.

    def due_date(self, issued: date) -> date:
        return (_month_end(issued) if self.from_month_end else issued) + timedelta(self.days)

    def discount_deadline(self, issued: date) -> date:
        return issued + timedelta(self.discount_days)

    def payable(self, total: Decimal, issued: date, paid: date) -> Decimal:
        """What settles the total on the day `paid`. The discount is rounded, then taken off."""
        in_time = paid <= self.discount_deadline(issued)
        return total - percent_of(total, self.discount_percent) if in_time else total

    def wording(self, language: str = "en") -> str:
        net, month_end, discount = _WORDINGS.get(language, _WORDINGS["en"])
        if self.days == 0:
            return {"de": "sofort fällig", "fr": "payable à réception"}.get(language, "Due on receipt")
        pattern = month_end if self.from_month_end else discount if self.discount_percent else net
        return pattern.format(days=self.days, percent=self.discount_percent, early=self.discount_days)


_WORDINGS = {
    "en": ("Net {days}", "{days} days after month end", "{percent}/{early} Net {days}"),
    "de": ("{days} Tage netto", "{days} Tage nach Monatsende", "{early} Tage {percent} % Skonto, {days} Tage netto"),
    "fr": (
        "{days} jours net",
        "{days} jours après la fin du mois",
        "escompte de {percent} % sous {early} jours, {days} jours net",
    ),
}


def draw_terms(rng: Random, *, discount: bool = False) -> PaymentTerms:
    if discount:
        days = rng.choice((30, 45, 60))
        return PaymentTerms(days=days, discount_percent=rng.randint(1, 3), discount_days=rng.choice((7, 10, 14, 15)))
    return PaymentTerms(days=rng.choice((7, 10, 14, 15, 20, 21, 30, 45, 60, 90)))


def _month_end(day: date) -> date:
    return (day.replace(day=1) + timedelta(31)).replace(day=1) - timedelta(1)
