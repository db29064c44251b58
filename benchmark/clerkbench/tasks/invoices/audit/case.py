"""An invoice to audit, with the papers that it is checked against, and what the audit finds."""

from decimal import Decimal
from typing import Literal, NamedTuple

from clerkbench.core.episode import Answer
from clerkbench.core.task import Record, Solution
from clerkbench.tasks.invoices.arithmetic import GoodsLine
from clerkbench.tasks.invoices.audit.bill import Bill
from clerkbench.tasks.invoices.goods import TAX_RATES
from clerkbench.tasks.invoices.office_circular import OfficeCircular
from clerkbench.tasks.invoices.three_way import Match, OrderFile


class AuditCase(Record):
    bill: Bill
    circular: OfficeCircular | None = None  # With none, the printed rates and discounts are taken as right.
    order: OrderFile | None = None

    def match(self, line: GoodsLine) -> Match | None:
        """What the order's papers allow for this line; None if no order has these goods."""
        return self.order.match(line, self.bill.order_number, self.bill.dated) if self.order else None

    def rules(self) -> dict[str, Decimal]:
        """The figures in force on the invoice's date."""
        if not self.circular:
            return {}
        rates = TAX_RATES[self.bill.office.style.country]
        standing = {f"rate_{tax_class}": rate for tax_class, rate in rates.items()}
        return standing | self.circular.figures_on(self.bill.dated)


FindingKind = Literal[
    "wrong_amount",
    "wrong_sum",
    "wrong_tax",
    "wrong_rate",
    "wrong_tax_type",
    "wrong_discount",
    "wrong_price",
    "wrong_quantity",
    "already_billed",
    "not_ordered",
]


class AuditFinding(NamedTuple):
    where: str
    kind: FindingKind
    correct_value: str  # A plain number, or a type of tax.

    def as_answer(self) -> Answer:
        value = self.correct_value if self.kind == "wrong_tax_type" else Decimal(self.correct_value)
        return self._asdict() | {"correct_value": value}


class AuditSolution(Solution):
    findings: tuple[AuditFinding, ...]
    amounts: dict[str, Decimal]
    locale: str
