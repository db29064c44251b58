import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from clerkbench.leaderboards.build import build_board
from clerkbench.leaderboards.report import charts, failures

MARKUP = '</script><img src=x onerror="window.ran = 1"><!--<script>'
OFFLINE = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
OFFLINE += ["--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("There is no chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture(scope="module")
def board(tmp_path_factory, bench_at, dataset):
    bench = bench_at(tmp_path_factory.mktemp("results"), dataset)
    bench.record("dear", lambda *_: {"cost_usd": 0.1})
    bench.record("cheap", lambda e, *_: {"cost_usd": 0.001} | ({} if e.difficulty == "easy" else {"text": "{}"}))
    bench.record(MARKUP, lambda e, *_: {"cost_usd": 0.01, "text": MARKUP + bench.with_one_slip(e)}, id="markup")
    bench.record("unfinished", lambda episode, number, _: number < 40 or None)
    return build_board(bench.out)


@pytest.fixture(scope="module")
def page(browser, board):
    page, requests, complaints = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.goto((board.out / "report.html").as_uri())
    yield page
    assert requests == [page.url]
    assert not complaints


def test_the_ranking_draws_each_interval_where_it_lies(page, board):
    rows = page.locator(".ranking .row:not(.heading)")
    assert rows.locator(".rank").all_inner_texts() == [*map(str, board.leaderboard["rank"][:3]), "–"]
    assert "Unranked" in rows.last.inner_text()
    track, band = (rows.nth(1).locator(part).bounding_box() for part in (".track", ".band"))
    drawn = [(x - track["x"]) / track["width"] for x in (band["x"], band["x"] + band["width"])]
    assert drawn == pytest.approx(board.leaderboard.loc[1, ["score_low", "score_high"]].tolist(), abs=0.01)


def test_the_heat_map_and_the_cost_chart_show_the_figures(page):
    cells = page.locator("#tasks tr", has_text="cheap").locator("td")
    assert cells.all_inner_texts() == ["1.00", "0.00", "1.00", "0.00"]
    cheap, dear = (page.locator(f"#cost .point[title^={name}]").bounding_box() for name in ("cheap", "dear"))
    assert cheap["x"] < dear["x"]
    assert cheap["y"] > dear["y"]
    assert "$100.00" in page.locator("#cost tr", has_text="dear").inner_text()


def test_a_line_of_the_size_chart_can_be_hidden(page):
    expect(page.locator("#size .series:not([hidden])")).to_have_count(3)
    page.locator("#size label", has_text="cheap").click()
    expect(page.locator("#size .series:not([hidden])")).to_have_count(2)


def test_failures_can_be_filtered_and_read_and_stay_text(page, episodes):
    assert "all 72 failed replies" in page.inner_text("#left-out")
    page.click("#show-more")
    expect(page.locator("#list > details")).to_have_count(30)
    page.select_option("[name=model]", MARKUP)
    expect(page.locator("#matches")).to_have_text("48 of 72 match")
    page.fill("[name=search]", episodes[5].id)
    page.click("#list summary")
    episode = episodes[5]
    expect(page.locator("#list pre")).to_have_count(4)
    reply, *rest = page.locator("#list pre").all_text_contents()
    assert reply.startswith(MARKUP)
    assert rest == [episode.answer, episode.instructions, episode.documents]
    assert '"not this"' in page.inner_text("#list table")
    assert MARKUP in page.inner_text(".ranking")
    assert page.evaluate("[window.ran, document.images.length]") == [None, 0]


@pytest.mark.parametrize("width", [360, 800, 1280])
def test_the_page_never_scrolls_sideways(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_pass_rates_by_size_follow_the_episodes(board):
    [chart] = charts.size_charts(board)
    assert sum(episodes for _, episodes in chart.bands) == 24
    assert (chart.pass_rates["cheap"][0], chart.pass_rates["cheap"][-1]) == (1, 0)
    assert "unfinished" not in chart.pass_rates


def test_the_trap_that_a_model_falls_for_comes_first(bench, episodes):
    bench.record("sound")
    tags = build_board(bench.out).by_tag
    tags = tags[tags["tag"].str.startswith("trap:")]
    task, tag = tags.loc[tags[["compared", "others"]].min(axis=1).idxmax(), ["task", "tag"]]
    bench.record("gullible", lambda episode, *_: not (episode.task == task and tag in episode.tags))
    worst = charts.traps(build_board(bench.out)).worst
    assert worst["sound"] == []
    assert [worst["gullible"][0][key] for key in ("tag", "pass_rate_with", "pass_rate_without")] == [tag, 0, 1]


def test_a_strong_models_only_failure_gets_onto_a_full_page(bench, monkeypatch, episodes):
    monkeypatch.setattr(failures, "MOST_BYTES", 50_000)
    bench.record("weak", lambda *_: False)
    bench.record("strong", lambda episode, *_: episode != episodes[-1])
    listed = failures.failure_list(build_board(bench.out), include_private=False)
    assert listed.shown < listed.total
    assert listed.json.count(b'"model":"strong"') == 1


def test_a_full_page_says_what_it_left_out(bench, monkeypatch):
    monkeypatch.setattr(failures, "MOST_BYTES", 200_000)
    bench.record("rambling", lambda *_: "<" * 100_000 + " the end")
    build_board(bench.out)
    text = (bench.out / "report.html").read_text("utf-8")
    shown, left_out = map(int, re.search(r"holds (\d+) of 48 failed.*?the other (\d+)", text, re.DOTALL).groups())
    assert len(text) < 350_000
    assert text.count(' the end"') == text.count("92,008 characters left out") == shown == 48 - left_out
    assert len(set(re.findall(r'"task":"\w+","difficulty":"\w+"', text))) == 4
