"""The report in a browser: what it shows, its address, and its shape on a phone and on paper."""

import json
import re
import shlex
from random import Random
from urllib.parse import urlencode

import pypdfium2
import pytest
from playwright.sync_api import expect

import clerkbench
from clerkbench.dataset.loading import open_dataset
from clerkbench.dataset.selection import Selection
from clerkbench.leaderboards.build import build_board
from clerkbench.leaderboards.report import sample
from clerkbench.tasks import get_task

MARKUP = '</script><img src=x onerror="window.ran = 1"><!--<script>'
A4_PRINTED_WIDTH = 703  # Pixels, between the margins.


def address(**parts):
    return f"#episodes?{urlencode(parts)}"


@pytest.fixture(scope="module")
def board(tmp_path_factory, bench_at, dataset):
    bench = bench_at(tmp_path_factory.mktemp("my results"), dataset)
    bench.record("dear", lambda *_: {"cost_usd": 0.1})
    bench.record("cheap", lambda e, *_: {"cost_usd": 0.001} | ({} if e.difficulty == "easy" else {"text": "{}"}))
    bench.record(MARKUP, lambda e, *_: {"cost_usd": 0.01, "text": MARKUP + bench.with_one_slip(e)}, id="markup")
    endings = ['{"Total": 1 2}', *[{"ending": "truncated"}] * 19]
    bench.record("unfinished", lambda episode, number, _: endings[number] if number < 20 else None)
    return build_board(bench.out)


@pytest.fixture(scope="module")
def whole(tmp_path_factory, bench_at):
    """Every task at every difficulty, with names as long as real ones."""
    bench = bench_at(tmp_path_factory.mktemp("whole"), open_dataset())
    usage = {"cost_usd": 0.0123, "input_tokens": 12_345, "output_tokens": 2_345, "latency_s": 12.3}
    for name, step in (("anthropic/claude-sonnet-4-5-20250929", 5), ("together_ai/meta-llama/Llama-3.3-70B-Turbo", 2)):
        settings = {"selection": Selection(limit=24), "repeats": 2, "params": {"temperature": 0.7, "max_tokens": 8192}}
        bench.record(name, lambda _, n, __, step=step: usage | ({} if n % step else {"text": "{}"}), **settings)
    return build_board(bench.out)


def test_it_opens_with_findings_and_then_the_ranking(open_report, board):
    page = open_report(board.out)
    assert page.inner_text("h1") == "dear leads"
    assert page.locator("main > section > h2").all_inner_texts()[:3] == ["Findings", "Ranking", "Episodes"]
    rows = page.locator(".ranking .row:not(.heading)")
    assert rows.locator(".rank").all_inner_texts() == ["1", "2", "3", ""]
    assert rows.locator(".price").all_inner_texts() == ["$100.00", "$10.00", "$1.00"]
    assert "Unranked" in rows.last.inner_text()
    track, band = (rows.nth(1).locator(part).bounding_box() for part in (".track", ".band"))
    drawn = [(x - track["x"]) / track["width"] for x in (band["x"], band["x"] + band["width"])]
    assert drawn == pytest.approx(board.leaderboard.loc[1, ["score_low", "score_high"]].tolist(), abs=0.01)


def test_a_tie_shows_as_a_range_of_ranks(open_report, whole):
    assert open_report(whole.out).locator(".row:not(.heading, .reference) .rank").all_inner_texts() == ["1–2", "1–2"]


def test_the_charts_show_the_figures(open_report, board):
    page = open_report(board.out)
    assert page.locator(".by-task tr", has_text="cheap").locator("td").all_inner_texts() == ["0.50", "0.50"]
    cheap, dear = (page.locator(f"#cost .point[title^={name}]").bounding_box() for name in ("cheap", "dear"))
    assert cheap["x"] < dear["x"]
    assert cheap["y"] > dear["y"]
    expect(page.locator("#size .series:not([hidden])")).to_have_count(3)
    page.locator("#size label", has_text="cheap").click()
    expect(page.locator("#size .series:not([hidden])")).to_have_count(2)
    page.locator(".by-task tr", has_text="cheap").locator("a").first.click()
    expect(page.locator("#matches")).to_have_text("12 of 48 episodes.")


def test_one_passed_and_another_failed_lives_in_the_address(open_report, board, episodes):
    page = open_report(board.out)
    page.select_option("[name=passed]", "dear")
    page.select_option("[name=failed]", "cheap")
    page.locator("[name=search]").press_sequentially("payment")
    expect(page.locator("#matches")).to_have_text("12 of 48 episodes.")
    assert page.url.endswith(address(passed="dear", failed="cheap", search="payment"))
    page.locator("#list > a").first.click()
    expect(page.locator("#episode h1")).to_have_text(episodes[36].id)
    assert page.locator(".reply h3 span span + span").all_inner_texts()[:2] == ["dear", "cheap"]
    page.get_by_text("Next", exact=True).click()
    page.reload()
    expect(page.locator("#episode h1")).to_have_text(episodes[37].id)
    for _ in range(3):
        page.go_back()
    expect(page.locator("#matches")).to_have_text("24 of 48 episodes.")
    page.go_back()
    expect(page.locator("#matches")).to_have_text("48 of 48 episodes.")
    assert [page.input_value(f"[name={name}]") for name in ("passed", "failed", "search")] == ["dear", "", ""]
    page.get_by_role("link", name="Cost", exact=True).click()
    expect(page).to_have_url(re.compile(r"#cost\?passed=dear$"))
    expect(page.locator("#cost h2")).to_be_in_viewport()


def test_an_address_from_another_board_says_that_nothing_matches(open_report, board):
    page = open_report(board.out, address(failed=MARKUP + "gone"))
    assert (page.inner_text("#matches"), page.input_value("[name=failed]")) == ("0 of 48 episodes.", MARKUP + "gone")
    assert "no such episode" in open_report(board.out, address(episode=MARKUP)).inner_text("#episode")


def test_an_episode_shows_its_document_and_then_every_answer_as_text(open_report, board, episodes):
    page = open_report(board.out, address(episode=episodes[0].id))
    assert page.text_content(".documents") == episodes[0].documents
    boxes = [card.bounding_box() for card in page.locator(".replies > .card").all()]
    assert boxes[0]["y"] == boxes[3]["y"] > page.locator(".documents").bounding_box()["y"]
    dear, markup, cheap, unfinished = page.locator(".reply").all()
    assert json.loads(dear.locator(".answer").text_content()) == json.loads(episodes[0].answer)
    assert dear.locator(".verdict").inner_text() == cheap.locator(".verdict").inner_text() == "✓ passed"
    assert markup.locator("mark").all_inner_texts() == markup.locator("code.failed").all_inner_texts() == ['"not this"']
    assert markup.locator(".written").text_content().startswith(MARKUP)
    assert MARKUP in markup.locator("h3").inner_text()
    assert page.evaluate("[window.ran, document.images.length]") == [None, 0]
    assert "breaks in its line 1" in unfinished.inner_text()


def test_a_cut_off_reply_is_explained_and_counts_among_the_commonest_mistakes(open_report, bench, episodes):
    bench.record("wordy", lambda _, number, __: {"ending": "truncated"} if number < 20 else number > 23)
    page = open_report(build_board(bench.out).out)
    assert re.match(r"truncated\s+The reply was cut off.*\s+20 of 48", page.locator(".mistake-kind").first.inner_text())
    page.click(".mistake-kind a")
    expect(page.locator("#matches")).to_have_text("20 of 48 episodes.")
    page.locator("#list > a").first.click()
    expect(page.locator(".why")).to_contain_text("cut off")


def test_the_wrong_one_of_equal_values_is_marked_and_a_failed_full_score_explained(open_report, bench):
    bench.dataset = open_dataset()
    selection = Selection(("ration_reconciliation", "scheme_ranking"), ("easy",), limit=2)
    ration, ranking = bench.dataset.select(selection)
    answers = {episode.id: json.loads(episode.answer) for episode in (ration, ranking)}
    for record in (records := answers[ration.id]["reconciled_records"])[:1]:
        record["wheat_kg"] = next(other["wheat_kg"] for other in records if other["wheat_kg"] != record["wheat_kg"])
    records.reverse()
    answers[ranking.id]["ranked_schemes"][0]["benefit_inr"] += 1
    bench.record("m", lambda episode, *_: json.dumps(answers[episode.id]), selection)
    page = open_report(build_board(bench.out).out, address(episode=ration.id))
    expect(page.locator("mark")).to_have_count(1)
    before = page.locator(".reply .answer").inner_html().partition("<mark>")[0]
    assert re.findall(r'"aadhaar_id": "(\d+)"', before)[-1] == records[-1]["aadhaar_id"]
    page.get_by_text("Next", exact=True).click()
    expect(page.locator(".verdict")).to_have_text("✗ failed, score 1.000")
    assert "A pass needs no mistake at all" in page.inner_text(".why")


def test_an_episode_outside_the_sample_has_its_grades_and_a_command_that_works(open_report, bench, cli, monkeypatch):
    monkeypatch.setattr(sample, "HELD_EPISODES", 4)
    bench.out = bench.out.with_name("Ann's results")
    bench.record("m", lambda episode, *_: f"Not {episode.id}.")
    page = open_report(build_board(bench.out).out)
    assert "holds 4 of the 48 episodes with every reply" in page.inner_text("#held")
    page.locator("#list > a", has_text="grades only").first.click()
    expect(page.locator(".verdict")).to_have_text("✗ failed, score 0.000")
    clerkbench.run("baseline/oracle", limit=1, out=bench.out)  # On another dataset.
    assert f"Not {page.inner_text('#episode h1')}." in cli(*shlex.split(page.inner_text(".command code"))[1:]).stdout


def test_a_planted_trap_is_named_and_explained_and_chance_names_none(open_report, bench_at, tmp_path):
    bench, coin = bench_at(tmp_path, open_dataset()), Random(0)
    selection = Selection(("invoice_audit",), ("hard",))
    bench.record("gullible", lambda episode, *_: "trap:tolerated_price" not in episode.tags, selection)
    bench.record("coin", lambda *_: coin.random() < 0.5, selection)
    page = open_report(build_board(tmp_path).out)
    gullible, chance = (page.locator("#mistakes article", has_text=name) for name in ("gullible", "coin"))
    meaning = get_task("invoice_audit").trap_meanings["tolerated_price"]
    expect(gullible.locator(".trap").first).to_contain_text(f"tolerated price, in invoice audit{meaning}")
    expect(chance).to_contain_text("No trap is shown to matter")
    gullible.locator(".trap a").first.click()
    page.locator("#list > a").first.click()
    expect(page.locator("#episode .glossary")).to_contain_text(meaning)


def test_a_hostile_answer_is_laid_out_as_it_was_given(open_report, bench, episodes):
    answer = '{"9": "a\\"}[\\\\", "1": [[], {}, 12345678901234567890123, null], "<b>": "\\u2028\\ud800"}'
    bench.record("m", lambda *_: answer, Selection(limit=1))
    page = open_report(build_board(bench.out).out, address(episode=episodes[0].id))
    assert "".join(page.locator(".reply .answer").text_content().split()).startswith('{"9":"a\\"}[\\\\"')
    assert "12345678901234567890123" in page.inner_text(".reply .answer")
    assert page.locator(".reply .mistakes li:visible").count() == 3 < page.locator(".reply .mistakes li").count()


BROKEN_FIGURES = """() => [...document.querySelectorAll("td:not(.text), .row:not(.heading) > span, .verdict")]
    .filter(cell => /^[\\d.,–%$]+$/.test(cell.innerText.trim()))
    .filter(cell => {
        const range = document.createRange();
        range.selectNodeContents(cell.querySelector("span") ?? cell);
        const { width } = range.getBoundingClientRect();
        return range.getClientRects().length > 1 || width > cell.getBoundingClientRect().width + 1;
    }).map(cell => cell.innerText)"""
PAST_THE_EDGE = """selector => [...document.querySelectorAll(selector)]
    .filter(part => part.getBoundingClientRect().right > document.documentElement.clientWidth).length"""


@pytest.mark.parametrize("width", [390, 800, 1280])
def test_at_any_width_figures_stay_whole_and_documents_keep_their_columns(open_report, whole, width):
    page = open_report(whole.out, width=width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(BROKEN_FIGURES) == []
    assert page.evaluate(PAST_THE_EDGE, ".by-task td, .row > span") == 0
    episode = next(episode for episode in whole.scope.episodes if episode.task == "invoice_audit")
    page = open_report(whole.out, address(episode=episode.id), width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    lines = """pre => {
        const range = document.createRange();
        range.selectNodeContents(pre);
        return new Set([...range.getClientRects()].map(box => box.top)).size;
    }"""
    assert page.locator(".documents").evaluate(lines) == len(episode.documents.split("\n"))


def test_on_a4_no_task_bar_or_column_is_lost(open_report, whole):
    page = open_report(whole.out, width=A4_PRINTED_WIDTH, media="print")
    assert page.evaluate(PAST_THE_EDGE, ":is(.by-task, .printed, .figures) :is(td, th), .row > span") == 0
    assert page.evaluate(BROKEN_FIGURES) == []
    sheets = pypdfium2.PdfDocument(page.pdf(format="A4", print_background=False))
    text = " ".join(" ".join(sheet.get_textpage().get_text_bounded() for sheet in sheets).split())
    assert text.count("easy medium hard") == 8
    assert "payment matching" in text
    assert "Parameters" in text
    # The leader's band is the only area of this colour, though backgrounds were not asked for.
    colours = sheets[0].render().to_pil().convert("RGB").getcolors(2**24)
    assert sum(pixels for pixels, (red, green, blue) in colours if 90 < red < 130 and 160 < blue < green < 190) > 200
