"""What the report says, and which episodes it holds."""

import json
import re

import clerkbench
from clerkbench.dataset.loading import open_dataset
from clerkbench.dataset.selection import Selection
from clerkbench.leaderboards.build import build_board
from clerkbench.leaderboards.publish import publish
from clerkbench.leaderboards.report import charts, sample
from clerkbench.leaderboards.report.findings import findings
from fake_provider import FakeProvider, oracle


def said(bench):
    board = build_board(bench.out)
    headline, found = findings(board, charts.task_scores(board))
    return {"headline": headline} | {topic: " ".join(sentences) for topic, sentences in found}


def costing(cost, right):
    return lambda episode, number, _: {"cost_usd": cost} | ({} if right(episode, number) else {"text": "{}"})


def held(folder):
    page = (folder / "report.html").read_text("utf-8")
    return json.loads(re.search(r'<script id="sample" type="application/json">(.*?)</script>', page)[1])["held"]


def test_a_tie_with_a_model_that_scores_0_is_too_few_episodes(bench):
    bench.record("half", lambda _, number, __: number % 2 == 0, Selection(limit=4))
    bench.record("none", lambda *_: False, Selection(limit=4))
    found = said(bench)
    assert found["headline"] == "Too few episodes to say which model is best"
    assert "cannot tell it apart from none (0.000). That does not make them equal" in found["Who leads"]
    assert "The cheapest" not in found


def test_the_cheapest_is_chosen_only_among_those_that_tie_with_the_leader(bench):
    bench.record("best", costing(0.1, lambda *_: True))
    bench.record("close", costing(0.01, lambda _, number: number))
    bench.record("unpriced", lambda _, number, __: number > 1)
    bench.record("poor", costing(0.001, lambda episode, _: episode.task == "invoice_extraction"))
    found = said(bench)
    assert "cannot tell it apart from close (0.979) or unpriced (0.958)" in found["Who leads"]
    assert "significantly better than poor (0.500)" in found["Who leads"]
    assert re.search(
        r"close costs least: \$10.00 for 1,000 episodes. It could be up to 0.1\d\d behind best, which costs \$100.00. "
        "No cost is known for unpriced.",
        found["The cheapest"],
    )
    assert "best does the same on every task" in found["Weakest task"]
    assert (
        "close does worst on invoice extraction (0.958), though any other task may be as weak" in found["Weakest task"]
    )
    assert "poor does worst on payment matching (0.000), clearly below" in found["Weakest task"]


def test_a_tie_that_leaves_little_room_is_too_close_to_tell(bench):
    bench.record("a")
    bench.record("b")
    bench.record("unfinished", lambda _, number, __: number < 40 or None)
    found = said(bench)
    assert found["headline"] == "2 models are too close to tell apart"
    assert "leaves out unfinished" in found["Read with care"]


def test_a_stopping_rules_verdict_takes_the_place_of_the_tests(tmp_path):
    right = oracle(clerkbench.load(task="invoice_extraction"))
    with FakeProvider(lambda request: right(request) if request.model == "good" else "{}") as provider:
        settings = {"api_base": provider.url, "task": "invoice_extraction", "until_decided": True, "out": tmp_path}
        clerkbench.run(["direct/good", "direct/bad"], **settings)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "<h1>direct/good wins</h1>" in page
    assert "Dropped: direct/bad after 48" in page
    assert "Who leads" not in page
    assert "leaves out direct/bad" not in page


def test_pass_rates_by_size_follow_the_episodes(bench):
    bench.record("easy only", lambda episode, *_: episode.difficulty == "easy")
    bench.record("unfinished", lambda episode, number, _: number < 40 or None)
    [chart] = charts.size_charts(build_board(bench.out))
    assert sum(episodes for _, episodes in chart.bands) == 24
    assert list(chart.pass_rates) == ["easy only"]
    assert (chart.pass_rates["easy only"][0], chart.pass_rates["easy only"][-1]) == (1, 0)


def test_a_small_sample_has_a_strong_models_only_failure_and_every_cell(bench, monkeypatch, episodes):
    monkeypatch.setattr(sample, "HELD_EPISODES", 5)
    bench.record("weak", lambda *_: False)
    bench.record("strong", lambda episode, *_: episode != episodes[-1])
    views = held(build_board(bench.out).out)
    assert episodes[-1].id in [view["id"] for view in views]
    assert len({tuple(view["id"].split("-")[:2]) for view in views}) == 4
    assert [[reply["entry"] for reply in view["replies"]] for view in views] == [["strong", "weak"]] * 5


def test_a_full_page_says_what_it_holds(bench, monkeypatch):
    monkeypatch.setattr(sample, "MOST_BYTES", 200_000)
    bench.record("rambling", lambda episode, *_: "<" * 100_000 + f"{episode.id[-9:]}{episode.id[:1]} the end")
    text = (build_board(bench.out).out / "report.html").read_text("utf-8")
    assert len(text) < 300_000
    assert f"holds {len(held(bench.out))} of the 48 episodes" in text
    assert text.count(' the end"') == text.count("92,018 characters left out") == len(held(bench.out)) > 1


def test_a_published_report_of_scans_is_small_and_names_no_folder(bench_at, tmp_path):
    bench = bench_at(tmp_path / "results", open_dataset(track="scan"))
    bench.record("m", lambda *_: False, Selection(limit=24))
    publish(build_board(bench.out), tmp_path / "shared")
    page = (tmp_path / "shared" / "report.html").read_bytes()
    assert len(page) < 2_000_000
    assert str(tmp_path).encode() not in page
    assert 3 < len(held(tmp_path / "shared")) < len(held(bench.out))
