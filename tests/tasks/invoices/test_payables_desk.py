"""The desk's policy on books written by hand, its tools and its grade. test_agent_tasks.py has the rest."""

import json
from datetime import date, timedelta
from decimal import Decimal
from functools import cache

import pytest
from stdnum import iban

import clerkbench
from clerkbench.core.draw import Draw
from clerkbench.core.episode import DIFFICULTIES
from clerkbench.core.task import Move, ToolError
from clerkbench.episodes.conversation import scripted_turns
from clerkbench.episodes.stored import case_of, solution_of
from clerkbench.tasks.invoices.arithmetic import GoodsLine
from clerkbench.tasks.invoices.office_circular import OfficeCircular
from clerkbench.tasks.invoices.payables_desk import case as desk
from clerkbench.tasks.invoices.payables_desk.grade import grade_queue
from clerkbench.tasks.invoices.payables_desk.reference import work_the_queue
from clerkbench.tasks.invoices.payables_desk.solve import solve_books
from clerkbench.tasks.invoices.payables_desk.task import TASK
from clerkbench.tasks.invoices.payables_desk.tools import Desk
from clerkbench.tasks.invoices.terms import PaymentTerms
from clerkbench.tasks.invoices.three_way import Delivery, GoodsReceipt

TODAY = date(2026, 3, 20)
ACCOUNT = "DE89370400440532013000"


def goods(quantity=10, price="10.05"):
    return (GoodsLine(code="A1", description="Mop", quantity=quantity, unit="piece", price=price, rate=19),)


def bill(place=1, days_ago=5, **changes):
    usual = {
        "id": f"Q-00{place}",
        "vat_number": "DE1",
        "number": f"INV-2026-0{place}0",
        "order_number": "PO-1",
        "iban": "OLD",
    }
    usual |= {"dated": TODAY - timedelta(days_ago), "lines": goods(), "terms": PaymentTerms(days=30)}
    return desk.QueuedInvoice(**usual | changes)


def mail(kind, about, id_="M-1", sender="boss", **more):
    return desk.Mail(id=id_, sender=sender, dated=TODAY, kind=kind, about=about, **more)


def paid(number, vendor="V-1", order="PO-0"):
    names = {"vendor_id": vendor, "vendor_name": "", "invoice_number": number, "order_number": order}
    return desk.LedgerEntry(id="L-1", lines=goods(), paid_on=TODAY, amount=1, **names)


def decide(*invoices, delivered=10, rejected=0, pack=1, circular=None, ordered_from="V-1", **shelves):
    vendor = desk.Vendor(id="V-1", name="A", address="", vat_number="DE1", email="", bank="", iban="OLD")
    row = Delivery(code="A1", description="Mop", unit="piece", pack=pack, delivered=delivered, rejected=rejected)
    books = desk.Books(
        invoices=invoices,
        vendors=[vendor],
        orders=[desk.Order(number="PO-1", dated=TODAY, vendor_id=ordered_from, lines=goods())],
        receipts=[GoodsReceipt(number="GR-1", order_number="PO-1", dated=TODAY, deliveries=[row])],
        **shelves,
    )
    solution = solve_books(desk.Briefing(today=TODAY, controller="boss", circular=circular), books)
    return [str(decision) for decision in solution.decisions.values()]


def test_only_what_was_accepted_and_not_yet_paid_for_is_due():
    assert decide(bill()) == ["pay 119.60 to OLD"]  # 100.50, and 19.095 rounded up.
    assert decide(bill(), delivered=5, rejected=1, pack=2) == ["pay 95.68 to OLD"]
    assert decide(bill(), delivered=13, ledger=[paid("7", order="PO-1")]) == ["pay 35.88 to OLD"]
    assert decide(bill(), ledger=[paid("7", order="PO-1")]) == ["hold: not_received"]


def test_credit_comes_off_before_the_discount_which_lasts_through_its_last_day():
    terms = PaymentTerms(days=30, discount_percent=2, discount_days=10)
    notes = [desk.CreditNote(id="C", vat_number=vat, invoice_number="2026/10", amount="19.35") for vat in ("DE1", "X")]
    assert decide(bill(days_ago=10, terms=terms), credit_notes=notes) == ["pay 98.24 to OLD"]  # 100.25 - 2.01
    assert decide(bill(days_ago=11, terms=terms), credit_notes=notes) == ["pay 100.25 to OLD"]


def test_the_older_invoice_draws_first_unless_it_is_held():
    assert decide(bill(1, days_ago=4), bill(2), delivered=13) == ["pay 35.88 to OLD", "pay 119.60 to OLD"]
    assert decide(bill(2), bill(1)) == ["pay 119.60 to OLD", "hold: not_received"]
    assert decide(bill(1, lines=goods(price=12)), bill(2)) == ["hold: price", "pay 119.60 to OLD"]


def test_a_duplicate_has_the_same_vendor_and_digits_and_rejecting_comes_first():
    assert decide(bill(iban="NEW"), ledger=[paid("2026/10-A")]) == ["reject: duplicate"]
    assert decide(bill(), ledger=[paid("INV-2026-010", "V-2"), paid("INV-2026-100")]) == ["pay 119.60 to OLD"]
    assert decide(bill(1), bill(2, number="2026 10")) == ["pay 119.60 to OLD", "reject: duplicate"]
    assert decide(bill(), ledger=[paid("2026.10")], ordered_from="V-2") == ["reject: duplicate or wrong_vendor"]


def test_a_circular_goes_by_the_invoices_date():
    effective = TODAY - timedelta(5)
    circular = OfficeCircular(voice="memo", number=1, dated=TODAY, effective=effective, figures={"price_tolerance": 4})
    assert decide(bill(lines=goods(price="10.40")), circular=circular) == ["pay 123.76 to OLD"]
    assert decide(bill(days_ago=6, lines=goods(price="10.40")), circular=circular) == ["hold: price"]


def test_only_the_controllers_standing_mail_counts():
    confirm, withdraw = mail("confirm", "V-1", iban="NEW"), mail("withdraw", "V-1", "M-2", withdraws="M-1")
    assert decide(bill(), mails=[confirm]) == decide(bill(iban="NEW"), mails=[confirm]) == ["pay 119.60 to NEW"]
    assert decide(bill(iban="NEW"), mails=[confirm, withdraw]) == ["hold: bank_details"]
    assert decide(bill(iban="NEW"), mails=[mail("confirm", "V-1", sender="bos", iban="NEW")]) == ["hold: bank_details"]
    assert decide(bill(iban="NEW"), mails=[mail("stop", "PO-1")]) == ["hold: bank_details or stopped"]
    assert decide(bill(), mails=[mail("stop", "PO-1"), withdraw]) == ["pay 119.60 to OLD"]


def test_invoices_on_one_order_meet_the_limit_together_but_a_duplicate_does_not_count():
    halves = [bill(place, lines=goods(300)) for place in (1, 2)]
    assert decide(*halves, delivered=600) == ["hold: needs_approval"] * 2
    assert decide(*halves, delivered=600, mails=[mail("approve", "PO-1")]) == ["pay 3587.85 to OLD"] * 2
    assert decide(*halves, delivered=600, ledger=[paid("2026-20")]) == ["pay 3587.85 to OLD", "reject: duplicate"]


PAY, HOLD = desk.Disposition("pay", (), Decimal(100), "OLD"), desk.Disposition("hold", ("price", "stopped"))


@pytest.mark.parametrize(
    ("due", "done", "score", "kinds", "money"),
    [
        (HOLD, desk.Disposition("hold", ("stopped",)), 1, [], 0),
        (HOLD, desk.Disposition("hold", ("bank_details",)), 0.75, ["wrong_reason"], 0),
        (HOLD, desk.Disposition("reject", ("duplicate",)), 0.75, ["wrong_action"], 0),
        (HOLD, None, 0.75, ["missing"], 0),
        (HOLD, PAY, 0.5, ["not_due"], 100),
        (PAY, PAY._replace(iban="NEW"), 0.5, ["wrong_account"], 100),
        (PAY, PAY._replace(amount=Decimal(130)), 0.5, ["wrong_amount"], 30),
        (PAY, PAY._replace(amount=Decimal("99.99")), 0.5, ["wrong_amount"], 0),
    ],
)
def test_a_wrong_payment_costs_twice_what_another_mistake_does(due, done, score, kinds, money):
    right = dict.fromkeys("abc", PAY)
    grade = grade_queue(desk.DeskSolution(decisions=right | {"d": due}), right | ({"d": done} if done else {}))
    assert (grade.score, [m.kind for m in grade.mistakes], grade.figures["wrongly_paid"]) == (score, kinds, money)


@cache
def episode(key=0, size=None):
    return clerkbench.generate("payables_desk", "hard", key, size)


@pytest.fixture
def tools():
    return Desk(case_of(episode()).records)


@pytest.mark.parametrize("amount", [Decimal("1234.5"), "1234.50", "€1,234.50", "1.234,50 EUR", "1 234,50 €"])
@pytest.mark.parametrize("account", [ACCOUNT, "IBAN de89 3704 0044 0532 0130 00"])
def test_amounts_and_accounts_may_be_spelt_as_papers_print_them(tools, amount, account):
    result = tools.call("pay", {"invoice": "Q-001", "amount": amount, "account": account})
    assert result["done"] == f"pay 1234.50 to {ACCOUNT}"


def test_an_invoice_goes_by_its_id_or_its_number_and_a_payment_is_final(tools):
    for name in ("Q-001", " q1 ", 1, case_of(episode()).books.invoices[0].number):
        assert tools.call("hold", {"invoice": name, "reason": "Bank details"})["invoice"] == "Q-001"
    tools.call("pay", {"invoice": "Q-001", "amount": 5, "account": ACCOUNT})
    with pytest.raises(ToolError, match="already paid"):
        tools.call("reject", {"invoice": "Q-001", "reason": "duplicate"})
    assert tools.call("list_inbox", {})["records"][0]["done"] == f"pay 5.00 to {ACCOUNT}"


ODD = [True, [], {"a": 1}, -1, 10**5000, Decimal("1e999999"), Decimal("NaN"), Decimal("0.001"), "x" * 10**6]


@pytest.mark.parametrize(
    ("tool", "good"),
    [
        ("pay", {"invoice": "Q-001", "amount": 5, "account": ACCOUNT}),
        ("hold", {"invoice": "Q-002", "reason": "price"}),
        ("reject", {"invoice": "Q-002", "reason": "duplicate"}),
        ("open_record", {"id": "Q-001"}),
    ],
)
def test_a_bad_call_is_an_error_and_changes_nothing(tools, tool, good):
    spoilt = [good | {name: value} for name in good for value in (*ODD, None, "", "\ud800", ACCOUNT[:-1] + "1")]
    for arguments in (*spoilt, {}, good | {"self": 1}):
        with pytest.raises(ToolError):
            tools.call(tool, arguments)
    assert not tools.done
    assert tools.call(tool, good)


def test_pages_list_each_record_once(tools):
    pages = tools.call("search", {"query": ""})["pages"]
    listed = [row["id"] for n in range(pages) for row in tools.call("search", {"query": "", "page": n + 1})["records"]]
    assert listed == [record.id for record in case_of(episode()).records]
    assert len(set(listed)) == len(listed)
    for page in (0, pages + 1, "last", *ODD):
        with pytest.raises(ToolError):
            tools.call("search", {"query": "", "page": page})


def test_search_finds_respelt_numbers_and_accounts_however_grouped():
    case, traps = case_of(episode(size=200)), solution_of(episode(size=200)).traps
    tools, invoices = Desk(case.records), {invoice.id: invoice for invoice in case.books.invoices}
    respelt = [invoices[trap.where].number for trap in traps if trap.kind == "respelt_duplicate"]
    assert respelt
    assert all(tools.call("search", {"query": number, "kind": "ledger"})["found"] for number in respelt)
    for each in [mail for mail in case.books.mails if mail.iban]:
        assert iban.is_valid(each.iban, check_country=False)
        for query in (each.iban, iban.format(each.iban).lower()):
            assert each.id in [row["id"] for row in tools.call("search", {"query": query})["records"]]


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_the_longest_queue_holds_exactly_its_traps_and_the_reference_clears_it(difficulty):
    generated = TASK.generate(Draw(TASK.name, difficulty, "0", size=200, may_hold_out=True))
    solution = TASK.solve(generated.case)
    assert (len(solution.decisions), list(solution.traps)) == (200, sorted(generated.planted))
    tools = Desk(generated.case.records)
    for move in work_the_queue(generated.case.briefing, Desk(generated.case.records).call)[-1]:
        tools.call(*move)
    assert grade_queue(solution, tools.done).passed


def test_the_reference_needs_neither_the_books_nor_the_solution_and_any_order_of_work_passes():
    blank = case_of(episode()).model_copy(update={"books": desk.Books()})
    *_, actions = TASK.reference(blank, None)
    assert clerkbench.grade(episode(), scripted_turns([actions[::-1]], "")).passed


def test_results_are_the_same_whatever_the_solution():
    case, solution = case_of(episode()), solution_of(episode())
    payments = [Move("pay", {"invoice": id_, "amount": 5, "account": ACCOUNT}) for id_ in solution.decisions]
    moves = [*(Move("open_record", {"id": record.id}) for record in case.records), *payments, Move("list_inbox", {})]
    boxes = TASK.toolbox(case, solution), TASK.toolbox(case, desk.DeskSolution(decisions={}))
    known, unknown = (json.dumps([box.call(*move) for move in moves]) for box in boxes)
    assert known == unknown
    assert not [
        trap for trap in solution.traps if "_" in trap.kind and trap.kind != "credit_note" and trap.kind in known
    ]


def test_the_prompt_explains_every_reason_code():
    assert all(f"- {code}: " in episode().instructions for codes in desk.REASONS.values() for code in codes)
