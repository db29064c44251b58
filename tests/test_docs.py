"""The docs' examples are what the code makes, and their commands and links work."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import clerkbench
from clerkbench import tasks
from clerkbench.episodes import generate as generation
from clerkbench.episodes.render import Templates

ROOT = Path(__file__).parent.parent
PAGES = {path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in ROOT.glob("docs/*.md")}
PAGES["README.md"] = (ROOT / "README.md").read_text("utf-8")


def blocks(page, language=r"\w*", after=""):
    return re.findall(rf"{after}^```{language}\n(.*?)\n```$", PAGES[page], re.DOTALL | re.MULTILINE)


def test_generated_examples_are_current():
    examples = [found for page in PAGES for found in blocks(page, after=r"<!-- example: (\S+) (\S+) (\S+) (\w+) -->\n")]
    assert {task for task, *_ in examples} >= set(tasks.ONE_CALL_TASK_NAMES)
    for task, difficulty, key, part, shown in examples:
        assert shown == getattr(clerkbench.generate(task, difficulty, key), part)


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert [page for page in PAGES if page != "README.md" and f"({page})" not in PAGES["README.md"]] == []


def test_the_dataset_page_runs(tmp_path):
    for code in blocks("docs/dataset.md", "python"):
        exec(code, {})
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    # The release has its own test, which would only be run twice.
    script = "\n".join(block for block in blocks("docs/dataset.md", "sh") if "verify" not in block)
    settings = os.environ | {"PATH": path, "HF_HOME": "hf", "HF_HUB_OFFLINE": "1"}
    result = subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=settings, capture_output=True, encoding="utf-8")
    assert (result.returncode, "num_rows: 800" in result.stdout) == (0, True), result.stderr


def test_the_task_on_the_architecture_page_works(tmp_path, monkeypatch):
    for part, file in {"module": "change.py", "template": "change.j2"}.items():
        (tmp_path / file).write_text(*blocks("docs/architecture.md", after=f"<!-- task: {part} -->\n"))
    monkeypatch.setattr(tasks, "__path__", [*tasks.__path__, str(tmp_path)])
    monkeypatch.setitem(tasks._MODULES, "change", "change")
    monkeypatch.setattr(tasks, "TASK_NAMES", tuple(tasks._MODULES))
    monkeypatch.setattr(generation, "shipped_templates", lambda: Templates(tmp_path))
    episode = clerkbench.generate("change", "hard", 1)
    price, rebate, paid = map(int, re.findall(r"\d+", episode.documents))
    assert clerkbench.grade(episode, f'{{"change": {paid - price + rebate}}}').passed
    assert clerkbench.grade(episode, f'{{"change": {paid - price}}}').score == 0
    assert episode.tags == ("trap:rebate",)


def test_quoted_scores_are_the_published_ones():
    boards = pd.concat(map(pd.read_csv, ROOT.glob("results/published/*/leaderboard.csv")))
    published = {r.model: f"{r.score:.3f} | {r.score_low:.3f}-{r.score_high:.3f}" for r in boards.itertuples()}
    row = r"^\| `([^`]+)`.*?\| (\d\.\d{3} \| \d\.\d{3}-\d\.\d{3}) \|"
    assert dict(re.findall(row, PAGES["docs/results.md"], re.MULTILINE)) == published
    assert set() < set(re.findall(row, PAGES["README.md"], re.MULTILINE)) <= set(published.items())
