import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clerkbench
from clerkbench.core.errors import InputError
from clerkbench.episodes.fields import field_names, field_results, only_fields
from clerkbench.episodes.generate import make_episode
from clerkbench.tasks.invoices.extraction.case import ExtractionCase
from clerkbench.tasks.invoices.extraction.own import ItemList, OwnDocument
from clerkbench.tasks.invoices.extraction.task import TASK
from importing.samples import answers, graded

PENS, INK, PAD = (
    {"item": item, "quantity": 1, "amount": amount} for item, amount in [("Pens A4", 2), ("Ink", 3.5), ("Pad", 4)]
)
RECORDS = [
    {"text": "First", "invoice_number": "A-1", "total": 7.5, "line_items": [PENS, INK, PENS]},
    {"text": "Second", "invoice_number": "A-2", "total": 4, "line_items": [PAD]},
    {"text": "Third", "invoice_number": "A-3", "total": 9, "line_items": []},
]
JSONL = "\n".join(map(json.dumps, RECORDS))
HEADER = ["text", "invoice_number", "total", "item", "quantity", "amount"]
FIRST, REST = ["First", "A-1", "7.50"], [["Second", "A-2", "4", *PAD.values()], ["Third", "A-3", "9", "", "", ""]]


def with_later_rows(cells, header=HEADER):
    return [header, [*FIRST, *PENS.values()], [*cells, *INK.values()], [*cells, *PENS.values()], *REST]


TABLES = {
    "repeated": with_later_rows(FIRST),
    "blank": with_later_rows(["", "", ""]),
    "only the document repeated": with_later_rows(["First", "", ""]),
    "respelt": with_later_rows(["First", "a-1", "7.5"]),
    "named": with_later_rows(FIRST, [*HEADER[:3], "Line Items.Item", "line_items.quantity", "LineItems.Amount"]),
    "apart": [with_later_rows(FIRST)[at] for at in (0, 1, 4, 2, 5, 3)],
    "totals row": [*with_later_rows(["", "", ""]), ["Total", "", "20.50", "", "", "11.50"]],
    "JSON in a cell": [
        list(RECORDS[0]),
        *([*list(row.values())[:3], json.dumps(row["line_items"])] for row in RECORDS),
    ],
}


@pytest.mark.parametrize("layout", TABLES)
def test_a_row_for_each_line_gives_the_same_dataset_as_a_list(imported, layout):
    assert imported(TABLES[layout]) == imported(JSONL, ".jsonl")


def test_the_prompt_does_not_tell_how_many_lines_there_are(imported):
    assert len({episode.instructions for episode in imported(JSONL, ".jsonl")}) == 1


def test_a_slip_in_a_repeated_cell_is_no_column_of_the_lines(imported):
    rows = with_later_rows(FIRST)
    rows[2][2] = "7.05"
    with pytest.raises(InputError, match=r"row 3: the same invoice as in row 2, with another total.*--line total"):
        imported(rows)


def test_the_flag_names_a_line_s_columns_where_the_table_cannot_show_them(imported):
    rows = [["text", "fee", "total"], ["a", "2", "5"], ["a", "3", "5"]]
    with pytest.raises(InputError, match="--line"):
        imported(rows)
    assert answers(imported(rows, line_columns=["Fee"]), "line_items") == [[{"fee": 2}, {"fee": 3}]]


@pytest.mark.parametrize(
    ("rows", "mistakes", "share"),
    [
        ([INK, PENS, PENS | {"amount": "2.00", "item": "PENS a4"}], [], 1),
        ([PENS, PENS], [("line_items[2]", "missing")], 6 / 9),
        ([PENS, INK, PENS, PENS], [("line_items[extra]", "extra")], 9 / 12),
        ([PENS, PENS, INK | {"amount": 3.6}], [("line_items[2].amount", "wrong_value")], 8 / 9),
        ([PENS, PENS, INK | {"unit": "box"}], [("line_items[2].unit", "extra")], 9 / 10),
        (
            [PENS, PENS, INK | {"amount": 1.5}, INK | {"amount": 2}],
            [("line_items[2].amount", "wrong_value"), ("line_items[extra]", "extra")],
            8 / 12,
        ),
        ([PENS, PENS, "Ink"], [("line_items[2]", "missing"), ("line_items[extra]", "extra")], 6 / 12),
        ("three rows", [("line_items", "wrong_type")], 0),
    ],
)
def test_rows_match_one_to_one_in_any_order(imported, rows, mistakes, share):
    grade = graded(imported(JSONL, ".jsonl")[0], line_items=rows)
    assert [(mistake.where, mistake.kind) for mistake in grade.mistakes] == mistakes
    assert (grade.passed, grade.score) == (not mistakes, pytest.approx((2 + share) / 3))


def test_no_lines_is_an_empty_list_or_null_and_not_an_omitted_key(imported):
    episode = imported(JSONL, ".jsonl")[2]
    assert [graded(episode, line_items=rows).passed for rows in ([], None, [PAD], [{}])] == [True, True, False, False]
    assert clerkbench.grade(episode, "{}").score == 0


cell = st.sampled_from(["a", "b", None, (), ("a", "c"), ("b", None)])


@settings(max_examples=150, derandomize=True)
@given(rows=st.lists(st.tuples(cell, cell, cell), min_size=1, max_size=5), data=st.data())
def test_any_right_answer_passes_in_any_order_and_not_with_a_row_more_or_less(rows, data):
    items = ItemList(name="lines", columns=[(name, "text") for name in "xyz"], rows=rows)
    paper = OwnDocument(text="t", fields=(), locale="und", lists=[items])
    episode = make_episode("own", TASK, "easy", ExtractionCase(paper=paper))

    def a_right_value(key):
        return data.draw(st.sampled_from(key or ["a", "z", None])) if isinstance(key, tuple) else key

    right = data.draw(st.permutations([dict(zip("xyz", map(a_right_value, row), strict=True)) for row in rows]))
    assert [graded(episode, lines=lines).passed for lines in (right, right[1:], right + right[:1])] == [
        True,
        False,
        False,
    ]


def test_each_field_has_a_verdict_and_a_reading_that_ignores_spelling(imported):
    table = "text,date,iban,po_number,total,vendor\na,2026-04-03,,?,5,Roy || Ray"
    [episode] = imported(table, types={"iban": "account"})
    one = field_results(
        episode, {"date": "3 Apr 2026", "iban": "X1", "po_number": "7", "total": "6.00", "vendor": None}
    )
    other = field_results(episode, {"date": "2026-04-03", "iban": None, "po_number": "#7", "total": 6, "vendor": "ray"})
    assert [(result.field, result.key, result.verdict) for result in one] == [
        ("date", "2026-04-03", "right"),
        ("iban", None, "invented"),
        ("po_number", "?", "not_graded"),
        ("total", "5.00", "wrong"),
        ("vendor", "Roy || Ray", "left_blank"),
    ]
    assert [a.reading == b.reading for a, b in zip(one, other, strict=True)] == [True, False, True, True, False]
    assert only_fields(episode, ["po_number"]) is None


def test_a_subset_of_fields_is_graded_alone(imported):
    episode = imported(JSONL, ".jsonl")[0]
    slips = {"total": 1, "note": "x", "line_items": [INK | {"item": "Oil"}, PENS, PENS]}
    passed = {name: graded(only_fields(episode, [name.upper()]), **slips).passed for name in field_names(episode)}
    assert [name for name in passed if passed[name]] == ["invoice_number", "line_items.amount", "line_items.quantity"]
    lists = [field_results(episode, {"line_items": rows})[-1] for rows in ([INK, PENS], [PENS, INK], [INK, PENS, PENS])]
    assert lists[0].reading == lists[1].reading != lists[2].reading
