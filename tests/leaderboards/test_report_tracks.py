"""The report of scans, of agents and of a user's own documents, in a browser."""

import json
import re
from base64 import b64decode

import pytest
from playwright.sync_api import expect

import clerkbench
from clerkbench.dataset.loading import open_dataset
from clerkbench.dataset.selection import Selection
from clerkbench.importing.importer import import_documents
from clerkbench.importing.options import ImportOptions
from clerkbench.leaderboards.build import build_board
from clerkbench.leaderboards.publish import publish


def test_a_scan_shows_what_reading_costs_and_the_pages_that_were_sent(open_report, bench_at, tmp_path):
    bench = bench_at(tmp_path, open_dataset(track="scan"))
    selection = Selection(("invoice_audit",), ("medium",), limit=2)
    bench.record("m", selection=selection, dataset=open_dataset())
    bench.record("m", lambda _, number, __: number == 1, selection)
    episode = build_board(tmp_path).scope.episodes[1]
    page = open_report(tmp_path, f"#episodes?episode={episode.id}", width=390)
    assert "m scores 0.500 on 2 scans and 1.000 on the same cases as text" in page.text_content("#findings")
    assert page.locator("#scans .overall td").all_text_contents()[1:4] == ["0.500", "1.000", "-0.500"]
    pictures = page.locator(".pages img")
    shown = [b64decode(picture.get_attribute("src").partition(",")[2]) for picture in pictures.all()]
    assert shown == [sent.read() for sent in episode.pages]
    assert pictures.first.evaluate("picture => picture.naturalWidth") == episode.pages[0].width
    pictures.first.click()
    assert pictures.first.bounding_box()["width"] == episode.pages[0].width
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_an_agent_shows_its_figures_and_its_transcript(open_report, tmp_path):
    clerkbench.run(
        ["baseline/oracle", "baseline/naive"], task="payables_desk", difficulty="easy", limit=1, out=tmp_path
    )
    page = open_report(tmp_path)
    assert "Wrongly paid" in page.inner_text("#details")
    page.click("#list > a")
    oracle, naive = page.locator(".reply").first, page.locator(".reply").last
    expect(oracle.locator(".call").first).to_contain_text("list_inbox")
    assert oracle.locator(".call").count() == oracle.locator(".call + .result").count() > 3
    assert (oracle.locator(".mistakes").count(), naive.locator(".mistakes").count()) == (0, 1)
    invoice = naive.locator(".mistakes b").inner_text()
    assert naive.locator("mark").inner_text().startswith(f'pay {{"invoice": "{invoice}"')
    oracle.locator(".result summary").nth(1).click()
    expect(oracle.locator(".result pre")).to_contain_text(re.compile(r'"record": \n.+\n.+\n'))


@pytest.fixture
def own(tmp_path, bench_at):
    """Twenty bills. The key is wrong on the first, and the second model misreads every other vendor."""
    rows = [f"Bill from Secret{n} Ltd for {n}1.50,Secret{n} Ltd,{n}1.50,Hush{n % 2}" for n in range(1, 21)]
    rows[0] = rows[0].replace(",11.50,", ",77.25,")
    (tmp_path / "bills.csv").write_text("\n".join(["text,vendor,total,trap", *rows]))
    import_documents(tmp_path / "bills.csv", tmp_path / "bills", ImportOptions(tags=["trap"]))
    bench = bench_at(tmp_path / "results", open_dataset(tmp_path / "bills"))

    def read(episode, sloppy):
        vendor, total = episode.documents.split("from ")[1].split(" for ")
        return {"text": json.dumps({"vendor": "Other" if sloppy else vendor, "total": total[:6]}), "cost_usd": 0.002}

    bench.record("careful", lambda episode, *_: read(episode, False))
    bench.record("sloppy", lambda episode, number, _: read(episode, number % 2))
    return bench.out


def test_own_documents_lead_with_their_owners_question(open_report, own):
    page = open_report(build_board(own, include_private=True).out)
    findings = page.inner_text("#findings")
    assert "careful gets 95.0% of" in findings
    assert "weakest fields are vendor (50.0% right)" in findings
    assert page.locator(".row:not(.heading) .score").all_inner_texts() == ["95.0%", "45.0%"]
    assert page.locator("#fields tr", has_text="vendor").locator("td").all_inner_texts() == ["100.0%", "50.0%"]
    both = page.locator("#unchecked tr", has_text="if both agree").locator("td").all_inner_texts()[1:]
    assert (both[0], both[1], both[3]) == ("50.0%", "10.0%", "$4.00")
    assert page.locator("#tags tr", has_text="Hush0").locator("td").all_inner_texts() == ["100% of 10", "0% of 10 *"]
    assert "77.25" in page.inner_text("#suspects")
    page.click("#suspects a")
    expect(page.locator(".documents")).to_contain_text("Bill from Secret1 Ltd")


def test_own_documents_stay_out_unless_asked_for(open_report, own, tmp_path):
    publish(board := build_board(own), tmp_path / "shared")
    for folder in (own, tmp_path / "shared"):
        text = (folder / "report.html").read_text("utf-8")
        secrets = ["Secret", "Hush", "77.25", board.scope.episodes[0].id, str(tmp_path)]
        assert [secret for secret in secrets if secret in text] == []
    page = open_report(own)
    assert "--include-private" in page.inner_text("#held")
    assert "in 1 place" in page.inner_text("#suspects")
