import io
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

import clerkbench
from clerkbench.core.errors import InputError
from clerkbench.importing.importer import import_documents
from clerkbench.importing.options import ImportOptions
from importing.samples import FULL_PAGE_PICTURE, lines_of_text, pdf, text_at

LETTER = lines_of_text(
    "Larkspur Tools Ltd, 4 Mill Lane, Tadwick",
    "Invoice Q-17 of 3 April 2026",
    "Thank you for your order. Please pay within thirty days.",
)


@pytest.fixture
def episode_of(imported, tmp_path):
    def run(name, content, saving=None, **options):
        if isinstance(content, bytes):
            (tmp_path / name).write_bytes(content)
        else:
            content.save(tmp_path / name, **saving or {})
        [episode] = imported(f"file,total\n{name},5\n", **options)
        return episode

    return run


def shown(page):
    return Image.open(io.BytesIO(page.read()))


def corners(page):
    """Top left, top right, bottom left and bottom right: # for dark and . for light."""
    return "".join("#" if shade < 128 else "." for shade in shown(page).convert("L").resize((2, 2)).tobytes())


def marked(mode="RGB", paper="white", ink="black"):
    image = Image.new(mode, (40, 60), paper)
    image.paste(Image.new(mode, (20, 30), ink))
    return image


@pytest.mark.parametrize("name", ["a.JPG", "a.png", "a.webp", "a.tif"])
def test_a_sideways_photo_arrives_upright_with_no_metadata(episode_of, name):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Secret camera"
    exif.get_ifd(0x8825)[1] = "N"
    saving = {"exif": exif.tobytes(), "comment": b"Secret", "xmp": b"Secret"}
    episode = episode_of(name, marked().rotate(90, expand=True), saving)
    [page] = episode.pages
    assert (page.width, page.height, corners(page), episode.source) == (40, 60, "#...", name)
    assert not shown(page).getexif() and b"Secret" not in page.read()
    assert name not in str(clerkbench.render(episode))


def test_a_sideways_heic_is_turned_once(episode_of):
    [page] = episode_of("a.heic", Path(__file__).with_name("sideways.heic").read_bytes()).pages
    assert (page.width, page.height, corners(page), dict(shown(page).getexif())) == (40, 60, "#...", {})


@pytest.mark.parametrize(
    ("name", "image", "expected"),
    [
        ("cmyk.jpg", marked().convert("CMYK"), "#..."),
        ("deep.png", marked("I;16", 60_000, 9000), "#..."),
        ("deep.tif", marked("I;16B", 4000, 600), "#..."),
        ("float.tif", marked("F", 1.0, 0.1), "#..."),
        ("palette.png", marked().convert("P"), "#..."),
        ("clear.png", marked("RGBA", (0, 0, 0, 0), (0, 0, 0, 255)), "#..."),
        ("clear-grey.png", marked("LA", (0, 0), (0, 255)), "#..."),
        ("white-on-clear.png", marked("RGBA", (0, 0, 0, 0), "white"), ".###"),
    ],
)
def test_any_kind_of_pixel_stays_legible(episode_of, name, image, expected):
    assert [corners(page) for page in episode_of(name, image).pages] == [expected]


@pytest.mark.parametrize(("dpi", "height"), [((200, 200), 60), ((200, 100), 120)])
def test_a_fax_keeps_its_shape_on_paper(episode_of, dpi, height):
    [page] = episode_of("a.tif", marked().convert("1"), {"dpi": dpi, "compression": "group4"}).pages
    assert (page.width, page.height, corners(page)) == (40, height, "#...")


def test_a_tiff_has_many_pages_and_a_phone_s_jpeg_one(episode_of):
    saving = {"save_all": True, "append_images": [marked().rotate(180)]}
    assert [corners(page) for page in episode_of("a.tiff", marked(), saving).pages] == ["#...", "...#"]
    assert [corners(page) for page in episode_of("a.jpg", marked(), saving | {"format": "MPO"}).pages] == ["#..."]


def test_margins_and_specks_go_before_scaling_and_faint_print_stays(episode_of):
    scan = Image.new("L", (4200, 6000), "white")
    draw = ImageDraw.Draw(scan)
    draw.rectangle((1500, 1000, 2300, 2000), "black")
    draw.text((1500, 2400), "Total 5.00", 200, font_size=80)
    draw.ellipse((300, 5000, 308, 5008), "black")
    [page] = episode_of("a.jpg", scan).pages
    assert 800 < page.width < 1200 and 1500 < page.height < 1900


def test_a_long_till_roll_is_cut_between_lines_and_keeps_its_width(episode_of):
    roll = Image.new("L", (600, 5000), "white")
    for top in range(0, 5000, 50):
        roll.paste(0, (0, top, 600, top + 20))
    pages = episode_of("a.png", roll).pages
    assert [page.width for page in pages] == [600] * 3
    assert all(shown(page).getpixel((300, 0)) > 200 for page in pages[1:])


ROWS = [("Subtotal", "400.00"), ("Freight", "35.00"), ("Total", "435.00")]
SCRAMBLED = "".join(text_at(300, 700 - 15 * at, ROWS[at][1]) for at in (2, 0, 1)) + "".join(
    text_at(50, 700 - 15 * at, label) for at, (label, _) in enumerate(ROWS)
)
LEFTWARDS = text_at(400, 600, "48.00") + text_at(300, 600, "8.00") + text_at(200, 600, "40.00")


@pytest.mark.parametrize(
    ("turned", "page"),
    [
        ("", ""),
        ("", "/Rotate 90"),
        ("0 .7 -.7 0 595 0 cm ", "/Rotate 90"),
        ("0 -.7 .7 0 0 842 cm ", ""),
        ("-1 0 0 -1 595 842 cm ", ""),
    ],
)
def test_a_pdf_s_text_stands_as_on_the_page(episode_of, turned, page):
    episode = episode_of("a.pdf", pdf(turned + SCRAMBLED + LEFTWARDS, page=page))
    lines = [tuple(line.split()) for line in episode.documents.splitlines() if line]
    assert (lines, episode.pages) == ([*ROWS, ("40.00", "8.00", "48.00")], ())


@pytest.mark.parametrize(("turned", "page"), [("", "/Rotate 90"), ("0 .7 -.7 0 595 0 cm ", ""), ("", "/Rotate 180")])
def test_a_pdf_s_pages_are_turned_until_their_text_is_upright(episode_of, turned, page):
    [sent] = episode_of("a.pdf", pdf(f"{turned}{LETTER}50 790 110 50 re f", page=page), send="pages").pages
    assert corners(sent) == "#..."


FIELD = "<</Type/Annot/Subtype/Widget/FT/Tx/T(total)/V(415.00)/Rect[200 600 400 614]/DA(/F1 11 Tf)/F 4>>"
FORM = pdf(
    LETTER + text_at(50, 603, "Total:"),
    page=f"/Annots[{FIELD}]",
    catalog=f"/AcroForm<</Fields[{FIELD}]/NeedAppearances true>>",
)
OCR_LAYER = pdf(FULL_PAGE_PICTURE + LETTER.replace("Tf", "Tf 3 Tr"))
NOT_WHAT_IT_SHOWS = {
    "a scan": (pdf(FULL_PAGE_PICTURE + text_at(9, 9, "Scanned with a phone")), 1),
    "a scan with an OCR layer": (OCR_LAYER, 1),
    "a scan behind a text page": (pdf(LETTER, FULL_PAGE_PICTURE), 2),
    "a filled form": (FORM, 1),
    "white text": (pdf(LETTER + text_at(50, 500, "Total 9.00", "1 g")), 1),
    "a figure printed over": (pdf(LETTER + text_at(50, 500, "19.00") + text_at(51, 500, "25.00")), 1),
    "an unreadable font": (pdf(LETTER, font="/Encoding<</Differences[101/g7 111/g8]>>"), 1),
}


@pytest.mark.parametrize("kind", NOT_WHAT_IT_SHOWS)
def test_a_pdf_whose_text_is_not_what_it_shows_goes_as_pages(episode_of, kind):
    content, pages = NOT_WHAT_IT_SHOWS[kind]
    episode = episode_of("a.pdf", content)
    assert len(episode.pages) == pages and "Larkspur" not in episode.documents + episode.case


def test_a_form_s_values_are_sent_either_way(episode_of):
    assert ["Total:", "415.00"] in map(str.split, episode_of("a.pdf", FORM, send="text").documents.splitlines())
    assert episode_of("a.pdf", FORM).pages != episode_of("a.pdf", FORM.replace(b"415.00", b"999.00")).pages


def test_send_text_takes_an_ocr_layer_and_refuses_what_has_none(episode_of):
    assert "Invoice Q-17" in episode_of("a.pdf", OCR_LAYER, send="text").documents
    with pytest.raises(InputError, match="no readable text on page 2"):
        episode_of("a.pdf", pdf(LETTER, FULL_PAGE_PICTURE), send="text")
    with pytest.raises(InputError, match="is a picture"):
        episode_of("a.png", marked(), send="text")


def test_every_bad_file_and_cell_is_listed_at_once(imported, tmp_path):
    marked().save(tmp_path / "good.png")
    Image.new("1", (11_000, 11_000)).save(tmp_path / "huge.png")
    Image.effect_noise((200, 200), 50).save(whole := io.BytesIO(), "JPEG")
    files = {
        "cut.jpg": whole.getvalue()[:3000],
        "locked.pdf": pdf(LETTER, password="x"),
        "broken.pdf": b"%PDF-1.4",
        "blank.pdf": pdf(""),
        "long.pdf": pdf(*[""] * 201),
        "letter.docx": b"PK\xff\xfe",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    rows = "".join(f"{name},5\n" for name in ["huge.png", *files, "none.png", ""])
    with pytest.raises(InputError) as refusal:
        imported(f"file,total\n{rows}good.png,ca. 5\nshort\n")
    causes = ["120,000,000 pixels", "damaged", "password", "damaged", "no text", "limit of 200", "not UTF-8"]
    causes += ["no file", "no 'text' or 'file'", "not a readable amount", "1 of the header's 2"]
    for number, (line, cause) in enumerate(zip(str(refusal.value).splitlines()[1:], causes, strict=True), 2):
        assert line.startswith(f"  row {number}") and cause in line


def test_a_preview_holds_what_is_sent_and_replaces_only_its_own_files(episode_of, tmp_path):
    episode, preview = episode_of("a.png", marked()), tmp_path / "preview"
    for _ in range(2):
        import_documents(tmp_path / "table.csv", tmp_path / "never", ImportOptions(), preview)
    assert (preview / "0001-a-page-1.jpg").read_bytes() == episode.pages[0].read()
    assert episode.instructions in (preview / "0001-a.txt").read_text() and not (tmp_path / "never").exists()
    with pytest.raises(InputError, match="holds other files"):
        import_documents(tmp_path / "table.csv", None, ImportOptions(), tmp_path)


def test_a_date_copied_from_a_picture_is_read_as_the_table_writes_dates(imported, tmp_path):
    marked().save(tmp_path / "a.png")
    marked().rotate(180).save(tmp_path / "b.png")
    episode, _ = imported("file,date\na.png,02/12/2017\nb.png,30/03/2018\n")
    assert [clerkbench.grade(episode, f'{{"date": "{day}"}}').passed for day in ("02/12/2017", "12/02/2017")] == [
        True,
        False,
    ]
