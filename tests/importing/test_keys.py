"""What a key's cells can say, and importing again."""

import json

import pytest
from PIL import Image

import clerkbench
from clerkbench.core.errors import InputError
from clerkbench.importing.settings import SETTINGS
from fake_provider import FakeProvider, model_on
from importing.samples import answers, graded

HEADER = ["text", "ref", "total", "vendor", "country", "clerk"]
ROWS = [HEADER, ["A-1 5.00", "A-1", "5.00", "Roy", "DE", "Ann"], ["B-2 9.00", "B-2", "9.00", "Ray", "", "Bo"]]


def prompts(episodes):
    return [clerkbench.render(episode) for episode in episodes]


@pytest.mark.parametrize(
    ("column", "key", "right", "wrong"),
    [
        ("address", "NO. 5, JALAN KENARI 2, 81100 KOTA", ["NO.5,JALAN KENARI 2,81100 KOTA"], ["NO. 5, JALAN KENARI 2"]),
        ("address", "7 Elm Road, Norvale", ["7,Elm Road.\nNorvale."], ["71 Elm Road, Norvale"]),
        ("address", "Unit 1, 23 Elm Road", ["Unit 1,23 Elm Road"], ["Unit 123 Elm Road", "Unit 1/23 Elm Road"]),
        ("Anschrift", "Hauptstraße 1-23, München", ["HAUPTSTRASSE 1 - 23 MUENCHEN"], ["Hauptstraße 12-3, München"]),
        ("currency", "MYR", ["RM", "myr", "Malaysian Ringgit"], ["Rp", "$", "money"]),
        ("currency", "CAD", ["$", "C$", "CAD ($)", "Canadian dollars"], ["USD", "US$", "US Dollars", "USD CAD"]),
        ("currency", "PLN", ["zł"], ["Kč"]),
        ("currency", "Rs.", ["INR", "₹"], ["PKR"]),
        ("vendor", "MR. FIXIT", ["Mr Fixit"], ["FIXIT"]),
        ("vendor", "MR. FIXIT (M) SDN BHD", ["Mr. Fixit (M) Sdn. Bhd."], ["FIXIT (M) SDN BHD"]),
        ("vendor", "Oetker GmbH", ["Firma Oetker GmbH"], ["Dr. Oetker GmbH"]),
        ("customer", "Mr. John Smith", ["John Smith"], ["Smith"]),
        ("customer", "Ramesh", ["Shri Ramesh"], ["Shri"]),
        (
            "vendor",
            "Kranich S.A. || Kranich spółka akcyjna",
            ["KRANICH SA", "Kranich spółka akcyjna"],
            ["Kranich", None],
        ),
        ("total", "1,234.50||n/a||8", [1234.5, None, 8], [0, "1234.50 || 8"]),
        ("vat", "DE 123 456 789", ["DE123456789"], [123456789]),
    ],
)
def test_what_a_key_accepts(imported, column, key, right, wrong):
    [episode] = imported([["text", column, "ref"], ["a", key, "1"]])
    passed = [graded(episode, **{column.lower(): value}).passed for value in (*right, *wrong)]
    assert passed == [True] * len(right) + [False] * len(wrong)


@pytest.mark.parametrize("column", ["narration", "Verwendung"])
def test_notes_with_figures_in_them_are_text(imported, column):
    imported([["text", column], ["a", "Terms changed to 15 days."], ["b", "Ordernummer: 1234567"], ["c", "Order: 76"]])
    assert imported.report.columns[0].kind == "text"


def test_a_value_not_recorded_is_asked_for_and_not_graded(imported):
    unsure = imported([*ROWS[:2], ["B-2 9.00", "B-2", " ? ", "Ray", "", "Bo"]])
    assert prompts(unsure) == prompts(imported(ROWS))
    assert graded(unsure[1], total=77).passed and graded(unsure[1], ref="X").score == 3 / 4


def test_a_tag_is_not_asked_for_and_a_description_is_shown(imported):
    first, second = imported(ROWS, tags=["Country"], descriptions={"TOTAL": "With\nVAT."})
    assert (first.tags, second.tags) == (("country:DE",), ())
    assert "country" not in first.instructions and "sign. With VAT.\n" in first.instructions


def test_importing_again_keeps_types_wording_and_flags_until_a_flag_changes_them(imported):
    first = imported(ROWS, out="own", name="mine", skip=["clerk"], tags=["country"], descriptions={"total": "Gross."})
    mended = [HEADER, ["A-1 5.00", "one of two", "5.50", "", "DE", "Ann"], ["B-2 9.00", "", "9", "", "FR", "Bo"]]
    again = imported(mended, out="own")
    assert prompts(again) == prompts(first) != prompts(imported(mended))
    assert answers(again, "total") == [5.5, 9] and again[1].tags == ("country:FR",)
    changed = imported(mended, out="own", types={"clerk": "name"}, descriptions={"total": ""})
    assert (imported.report.new_prompts, imported.report.manifest.name) == (2, "mine")
    assert "clerk: a full name" in changed[0].instructions and "Gross" not in changed[0].instructions


def test_a_dataset_with_no_settings_file_keeps_its_types_too(imported, tmp_path):
    first = imported(ROWS, out="own", types={"ref": "text"})
    (tmp_path / "own" / SETTINGS).unlink()
    assert imported(ROWS, out="own") == first


def test_only_an_unchanged_file_keeps_its_pages(imported, tmp_path, monkeypatch):
    for name, shade in [("a.png", 0), ("b.png", 90)]:
        Image.new("L", (30, 30), shade).save(tmp_path / name)
    first = imported("file,total\na.png,1\nb.png,2\n", out="own")
    monkeypatch.setattr("clerkbench.importing.pages.JPEG_QUALITY", 50)
    Image.new("L", (30, 30), 200).save(tmp_path / "b.png")
    b, a = imported("file,total\nb.png,2\na.png,3\n", out="own")
    assert a.pages[0].read() and a.pages == first[0].pages and b.pages != first[1].pages


def test_the_instructions_for_a_plain_table_are_those_of_0_1_0(imported):
    [episode] = imported([["text", "currency", "address", "total"], ["a", "EUR", "7 Elm Road", "5"]])
    assert episode.instructions == (
        "You are an accounts clerk. Read these fields from the document that follows.\n\n"
        "- address: text, as printed\n- currency: text, as printed\n- total: a number; keep a minus sign\n\n"
        "Answer with one JSON object that has exactly these keys: address, currency, total.\n"
        'Write dates as "YYYY-MM-DD" and amounts as JSON numbers, with no currency sign or thousands separator. '
        "Write null for a field that has no value. A key that was not asked for counts as a mistake."
    )


def test_the_odd_dates_out_are_named_or_the_flag_settles_the_rest(imported):
    days = ["03/04/2026", "25/04/2026", "12/28/2026", "26/04/2026", "27/04/2026", "01/13/2026"]
    rows = [["text", "date"], *([f"Bill {at}", day] for at, day in enumerate(days))]
    with pytest.raises(InputError, match=r"2 problems:\n  row 4.*month first, unlike 3 other.*\n  row 7"):
        imported(rows)
    assert answers(imported(rows, table_locale="en_GB"), "date")[:3] == ["2026-04-03", "2026-04-25", "2026-12-28"]


def test_rows_without_a_document_are_all_named(imported):
    with pytest.raises(InputError, match=r"3 problems:\n  row 2: it has no.*\n  row 4.*\n  row 5"):
        imported("text,total\n,1.00\nTotal 2.00,2.00\n,3.00\n,4.00\n")


def test_a_row_whose_document_holds_none_of_its_values_is_named(imported):
    imported("text,ref,total\nA-1 5.00,A-1,5\nB-7 9.00,Z-9,77\nA-1 5.00,A-1,5\n")
    assert (imported.report.mismatched, imported.report.values["ref"], imported.report.seen["ref"]) == (["row 3"], 2, 1)


def test_the_blind_baseline_shows_what_not_reading_earns(imported, tmp_path):
    rows = [[f"Bill {n}", f"{n}.50", "EUR", "" if n else "88", ""] for n in range(10)]
    episodes = imported(
        [["text", "total", "currency", "po_number", "iban"], *rows], out="own", types={"iban": "account"}
    )
    board = clerkbench.run(["baseline/blind"], dataset=tmp_path / "own", out=tmp_path / "results")
    nulls = [clerkbench.grade(each, json.dumps(dict.fromkeys(json.loads(each.answer)))).score for each in episodes]
    assert (sum(nulls) / 10, board.score[0]) == pytest.approx((19 / 40, 29 / 40))


def test_after_a_key_is_mended_the_same_run_makes_no_call_and_gives_the_new_score(imported, tmp_path):
    Image.new("L", (30, 30)).save(tmp_path / "a.png")
    (tmp_path / "b.txt").write_text("Tailoring 5.00")
    with FakeProvider() as provider:
        provider.script = lambda request: '{"vendor": "Tailoring", "total": 5}'
        options = {"api_base": provider.base("direct"), "label": "a", "dataset": tmp_path / "own"}
        scores, calls = [], []
        for vendor in ("Taii oring", "Tailoring"):
            imported(f"file,vendor,total\na.png,{vendor},5\nb.txt,Tailoring,5\n", out="own")
            board = clerkbench.run(model_on("direct"), out=tmp_path / "results", **options)
            scores.append(board.query("kind == 'model'").score.item())
            calls.append(len(provider.requests))
        assert scores == [0.75, 1] and calls[1] == calls[0] >= 2


def test_no_name_tag_or_value_reaches_the_card_or_a_published_folder(imported, command, tmp_path):
    (tmp_path / "Quokka.txt").write_text("Quokka Ltd")
    imported("file,vendor,site\nQuokka.txt,Quokka Ltd,Quokka Bay\n", out="own", tags=["site"])
    clerkbench.run(["baseline/oracle"], dataset=tmp_path / "own", out=tmp_path / "results")
    assert command("clerkbench", "leaderboard", "--publish", "shared").returncode == 0
    shared = [tmp_path / "own/README.md", *(path for path in (tmp_path / "shared").rglob("*") if path.is_file())]
    assert [path.name for path in shared if b"Quokka" in path.read_bytes()] == []
    assert "site:Quokka Bay" in (tmp_path / "results/by_tag.csv").read_text()
