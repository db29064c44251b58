import csv
import json
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

import clerkbench
from clerkbench.core.errors import InputError
from clerkbench.importing.table_files import read_table
from importing.samples import answers, as_csv, pdf, text_at, wrong_fields

HEADER = ["text", "invoice_number", "issue_date", "vendor", "total", "iban"]
TEXTS = ["Rechnung 0071 vom 03.04.2026\nMöbel Kranz GmbH\nSumme 1.234,50 €", "Gutschrift G-9; 25.01.2026; -8,00 €"]
ROWS = [
    [TEXTS[0], "0071", "2026-04-03", "Möbel Kranz GmbH", "1234.50", "NL91ABNA0417164300"],
    [TEXTS[1], "G-9", "2026-01-25", "Roy, Sons & Co.", "-8.00", ""],
]


def respelt(**columns):
    """The header and rows, with some columns' cells replaced."""
    rows = [
        [columns[name][at] if name in columns else cell for name, cell in zip(HEADER, row, strict=True)]
        for at, row in enumerate(ROWS)
    ]
    return [HEADER, *rows]


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def test_the_command_prints_each_type_and_its_dataset_runs(command, tmp_path):
    (tmp_path / "bills").mkdir()
    (tmp_path / "bills/a.txt").write_text(TEXTS[0], encoding="utf-8")
    (tmp_path / "bills/b.PDF").write_bytes(pdf(text_at(20, 200, "Invoice 12, total 5.00")))
    (tmp_path / "bills/table.csv").write_text("File,Ref,Total,Clerk\na.txt,0071,1234.5,Ann\n.\\b.PDF,12,5,Bo\n")
    done = command("clerkbench", "dataset", "import", "bills/table.csv", "--out", "own", "--skip", "clerk")
    assert done.returncode == 0, done.stderr
    printed = [line.split() for line in done.stdout.splitlines()]
    assert ["ref", "identifier", "2", "2", "0071"] in printed and ["total", "amount", "2", "2", "1234.50"] in printed
    episodes = clerkbench.load(dataset=tmp_path / "own")
    assert [episode.documents.strip() for episode in episodes] == [TEXTS[0], "Invoice 12, total 5.00"]
    assert "clerk:" not in episodes[0].instructions and "0071" not in episodes[0].instructions
    assert command("run-benchmark", "--dataset", "own", "--model", "baseline/oracle").returncode == 0
    with (tmp_path / "results/leaderboard.csv").open(encoding="utf-8") as board:
        assert [float(row["score"]) for row in csv.DictReader(board)] == [1]


@pytest.mark.parametrize("locale", ["de-de", None])
def test_values_as_printed_are_right_and_slips_are_wrong(imported, locale):
    invoice, credit = imported(respelt(), locale=locale)
    assert wrong_fields(invoice, total="1.234,50 €", issue_date="03.04.2026", iban="NL91 ABNA 0417 1643 00") == []
    assert wrong_fields(invoice, issue_date="04.03.2026", invoice_number=71) == ["invoice_number", "issue_date"]
    assert wrong_fields(credit, total="-8,00", iban=None) == []
    assert wrong_fields(credit, total="8,00", iban="0") == ["iban", "total"]


def test_without_a_locale_each_invoice_shows_its_own(imported):
    rows = [
        [f"{day} total {total}", "2026-04-03", "1250"]
        for day, total in [("03/04/2026", "1.250"), ("04/03/2026", "1,250")]
    ]
    european, american = imported([["text", "date", "total"], *rows])
    assert wrong_fields(european, date="03/04/2026", total="1.250") == []
    assert wrong_fields(american, date="04/03/2026", total="1,250") == []
    assert wrong_fields(american, date="03/04/2026", total="1.250") == ["date", "total"]


CLEAN = as_csv(respelt())
RECORDS = [{name: cell for name, cell in zip(HEADER, row, strict=True) if cell} for row in ROWS]
TYPED = respelt(
    issue_date=[date(2026, 4, 3), date(2026, 1, 25)], total=[1234.5000000000002, -8], iban=[ROWS[0][5], None]
)
SAVED_AS = {
    "German Excel": "\ufeffsep=;\r\n"
    + as_csv(respelt(total=["1.234,50 €", "8,00-"], issue_date=["03.04.2026", "25.01.2026"]), ";"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "no-break spaces": CLEAN.replace(" ", "\u00a0"),
    "tabs": as_csv(respelt(), "\t"),
    "title and details": 'Invoices "Q1\nFile,export.csv\n\n' + CLEAN,
    "empty rows": CLEAN + ",,,,,\n  \n",
    "totals row": CLEAN + "Total,,,,1226.50,\n",
    "repeated row": CLEAN + as_csv(ROWS[:1]),
    "headings in words": [["Text", "Invoice #", "IssueDate", " VENDOR ", "Total", "IBAN"], *ROWS],
    "columns reversed": [row[::-1] for row in respelt()],
    "index and empty column": [[at or "", *row, "" if at else "notes"] for at, row in enumerate(respelt())],
    "month first": respelt(issue_date=["4/3/2026", "1/25/2026"], total=["$1,234.50", "(8)"]),
    "day first": respelt(issue_date=["03/04/2026", "25/01/2026"], iban=[ROWS[0][5], "n/a"]),
    "text formulas": respelt(invoice_number=['="0071"', "G-9"], issue_date=["3 Apr 2026", "Jan 25, 2026"]),
    "workbook": workbook(Notes=[["Read me"]], Data=[["Invoices"], [], *([None, *row] for row in TYPED)]),
}


@pytest.mark.parametrize("how", SAVED_AS)
def test_any_ordinary_table_gives_the_clean_one_s_dataset(imported, how):
    assert imported(SAVED_AS[how]) == imported(CLEAN)


def test_json_gives_the_same_dataset(imported):
    lines = "\n\n".join(map(json.dumps, RECORDS)).replace('"1234.50"', "1234.5")
    assert imported(lines, ".jsonl") == imported(json.dumps(RECORDS, indent=1), ".json") == imported(CLEAN)


def test_a_workbook_is_read_as_it_is_shown(imported):
    book = workbook(Data=[["text", "ref", "vendor", "vat_rate"], ["a", 71, "Roy", 0.19], ["b", 8.0, None, 0.07]])
    sheet = book["Data"]
    sheet["B2"].number_format, sheet["D2"].number_format, sheet["D3"].number_format = "0000", "0%", "0.0%"
    sheet["F1048576"].number_format = "0"
    sheet.merge_cells("C2:C3")
    assert [json.loads(episode.answer) for episode in imported(book)] == [
        {"ref": "0071", "vat_rate": 19, "vendor": "Roy"},
        {"ref": "8", "vat_rate": 7, "vendor": "Roy"},
    ]


@pytest.mark.parametrize(
    ("name", "cell", "right", "wrong"),
    [
        ("invoice_no", "2026.10", "#2026.10", "2026.1"),
        ("order_number", "2026-04-03", "2026-04-03", "3 April 2026"),
        ("order_total", "20260403", "20,260,403.00", "2026-04-03"),
        ("beleg", "0071", "0071", "71"),
        ("vat_id", "DE136695976", "DE 136 695 976", "136695976"),
        ("due", "3 Apr 2026", "2026-04-03", "2026-03-04"),
        ("shipping", "5.10", 5.1, 51),
        ("tax_office", "Roy Ltd", "ROY LIMITED", "Roy"),
        ("paid", "TRUE", True, False),
        ("bezahlt", "ja", True, "nein"),
        ("country", "NO", "no", False),
        ("contact", "ann.roy@example.com", "Ann.Roy@example.com", "annroy@example.com"),
        ("vendor_address", "1/23 Oak Ave, Leeds", "1/23 Oak Ave\nLeeds", "123 Oak Ave, Leeds"),
        ("billed_to", "Roy & Sons", "M/s Roy and Sons", "Roy"),
    ],
)
def test_the_type_follows_the_name_and_then_the_cells(imported, name, cell, right, wrong):
    [episode] = imported([["text", name], ["a", cell]])
    assert (wrong_fields(episode, **{name: right}), wrong_fields(episode, **{name: wrong})) == ([], [name])


def test_flags_settle_a_type_a_locale_and_a_sheet(imported):
    rows = [["text", "date", "total"], ["a", "03/04/2026", "1.250"]]
    assert answers(imported(rows, locale="de_DE"), "total") == [1250]
    assert answers(imported(rows, locale="de_DE", table_locale="en_US"), "date") == ["2026-03-04"]
    assert answers(imported(rows, types={"Date": "identifier"}, skip=["total"]), "date") == ["03/04/2026"]
    assert len(imported(workbook(A=rows, B=respelt()), sheet="b")) == 2


REFUSED = [
    (respelt(issue_date=["03/04/2026", "01/02/2026"]), {}, "row 2, column issue_date.*ambiguous.*--locale"),
    (respelt(total=["5", "1,234"]), {}, "row 3, column total.*1.234 or 1234.00"),
    (respelt(issue_date=["4/3/2026", "2026-01-25"]), {"locale": "de_DE"}, "row 2.*prints 2026-04-03.*--table-locale"),
    (
        respelt(issue_date=["03/04/2026", "25/01/2026"]),
        {"table_locale": "en_US"},
        "row 3.*day first, unlike --table-locale",
    ),
    (workbook(A=respelt(issue_date=[date(2026, 3, 4), "25/01/2026"])), {}, "row 2.*prints 2026-04-03"),
    (respelt(issue_date=["46115", "46047"]), {}, "row 2.*serial number"),
    (respelt(total=["ca. 5", "8"]), {}, "row 2.*not a readable amount"),
    (respelt(vendor=["Roy", "#REF!"]), {}, "row 3.*spreadsheet's error"),
    (respelt(invoice_number=["2.01809E+12", "7"]), {}, "row 2.*as text"),
    (workbook(A=respelt(invoice_number=["7", 12345678901234567])), {}, "row 3.*as text"),
    (workbook(A=respelt(total=["=1+1", 8])), {}, "row 2.*formula"),
    (workbook(A=respelt(), B=respelt()), {}, "several sheets: A, B"),
    (respelt(text=[TEXTS[0]] * 2), {}, "row 3: the same invoice as in row 2"),
    (respelt(text=["a", ""]), {}, "row 3: it has no 'text' or 'file'"),
    (CLEAN + "c,,,,,\n", {}, "row 4: there is no right value"),
    (CLEAN + "c,1,2026-01-01,Roy,5,50,NL91\n", {}, "row 4: column 7 has a value but no name"),
    (CLEAN + "c,1,2026-01-01", {}, "row 4: it has 3 of"),
    (CLEAN + '"c,1\nd,2\n', {}, "row 4: a quotation mark"),
    (CLEAN.encode("cp1252"), {}, "not UTF-8"),
    ("text,Total,total\na,1,2\n", {}, "two columns"),
    ("file,total\n\nnone.txt,1\n", {}, "row 3: there is no file"),
    ("body,total\na,1\n", {}, "'text' or 'file'"),
    ("text\na\n", {}, "columns of right values"),
    ("text,total\n", {}, "no rows"),
    ("", {}, "empty"),
    ("PK", {"suffix": ".xlsx"}, "damaged"),
    ('{"text": "a", "total": 1}\n{"text": ', {"suffix": ".jsonl"}, "row 2: not valid JSON"),
    ('{"text": "a", "total": 1, "Total": 2}', {"suffix": ".jsonl"}, "row 1.*twice"),
    ('{"text": "a", "lines": [1]}', {"suffix": ".jsonl"}, "row 1.*--skip lines"),
    (CLEAN, {"locale": "klingon"}, "Unknown locale"),
    (CLEAN, {"locale": "en"}, "differ by country"),
    (CLEAN, {"types": {"totl": "amount"}}, "Did you mean total"),
    (CLEAN, {"types": {"total": "money"}}, "Unknown type"),
]


@pytest.mark.parametrize(("content", "options", "message"), REFUSED, ids=[case[2] for case in REFUSED])
def test_bad_input_names_its_cause_and_writes_nothing(imported, content, options, message):
    with pytest.raises(InputError, match=message):
        imported(content, **options)


cells = st.text(st.sampled_from('ab1,;\t|"\n ä'), max_size=8).map(lambda text: "x" + text)


@settings(max_examples=40)
@given(rows=st.lists(st.tuples(cells, cells), min_size=1, max_size=4), separator=st.sampled_from(",;\t|"))
def test_any_csv_reads_back(tmp_path_factory, rows, separator):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text(as_csv([("ID", "Reply"), *rows], separator), encoding="utf-8")
    assert [tuple(row.cells.values()) for row in read_table(path, [("id",), ("reply",)]).rows] == rows
