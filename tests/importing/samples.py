"""Small tables and PDFs, and ways to ask what an episode accepts."""

import csv
import io
import json

from pypdf import PdfWriter

import clerkbench


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def answers(episodes, field):
    return [json.loads(episode.answer)[field] for episode in episodes]


def graded(episode, **changes):
    return clerkbench.grade(episode, json.dumps(json.loads(episode.answer) | changes))


def wrong_fields(episode, **changes):
    return [mistake.where for mistake in graded(episode, **changes).mistakes]


def text_at(x, y, words, style=""):
    return f"q BT /F1 10 Tf {style} {x} {y} Td ({words}) Tj ET Q\n"


def lines_of_text(*lines):
    return "".join(text_at(50, 780 - 15 * at, line) for at, line in enumerate(lines))


FULL_PAGE_PICTURE = "q 595 0 0 842 0 0 cm BI /W 2 /H 1 /CS /G /BPC 8 ID xz\nEI Q\n"


def pdf(*contents, page="", catalog="", font="/Encoding/WinAnsiEncoding", xml=None, password=None):
    """One page for each content stream."""
    kids = " ".join(f"{4 + 2 * at} 0 R" for at in range(len(contents)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(contents)}>>",
        f"<</Type/Font/Subtype/Type1/BaseFont/Helvetica{font}>>",
    ]
    for content in contents:
        resources = f"/Contents {len(objects) + 2} 0 R/Resources<</Font<</F1 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]{resources}{page}>>")
        objects.append(f"<</Length {len(content)}>>\nstream\n{content}\nendstream")
    body, index = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, text in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{text}\nendobj\n"
    size = len(objects) + 1
    data = f"{body}xref\n0 {size}\n{index}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    if not (xml or password):
        return data.encode("cp1252")
    writer = PdfWriter(clone_from=io.BytesIO(data.encode("cp1252")))
    if xml:
        writer.add_attachment("factur-x.xml", xml.encode())
    if password:
        writer.encrypt(password)
    writer.write(written := io.BytesIO())
    return written.getvalue()
