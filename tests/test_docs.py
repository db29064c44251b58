"""The docs' examples are what the code makes, their commands and links work, and the guides print what they show."""

import os
import re
import shlex
import socket
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest
import typer
from typer.testing import CliRunner

import clerkbench
from clerkbench import tasks
from clerkbench.cli.app import app
from clerkbench.episodes import generate as generation
from clerkbench.episodes.render import Templates

ROOT = Path(__file__).parent.parent
PAGES = {path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in ROOT.glob("docs/**/*.md")}
PAGES["README.md"] = (ROOT / "README.md").read_text("utf-8")


def blocks(page, language=r"\w*", after=""):
    return re.findall(rf"{after}^```{language}\n(.*?)\n```$", PAGES[page], re.DOTALL | re.MULTILINE)


def test_generated_examples_are_current():
    examples = [found for page in PAGES for found in blocks(page, after=r"<!-- example: (\S+) (\S+) (\S+) (\w+) -->\n")]
    assert examples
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


def flags_of(command):
    own = {flag for parameter in command.params for flag in parameter.opts}
    return own.union(*map(flags_of, getattr(command, "commands", {}).values()))


def test_the_flags_that_the_manual_names_exist():
    known = flags_of(typer.main.get_command(app)) | {"--url"}  # The last is OpenEnv's.
    pages = [text for page, text in PAGES.items() if page not in ("docs/results.md", "docs/speed.md")]
    assert set(re.findall(r"`(--[a-z-]+)[ `]", "".join(pages))) - known == set()


class Terminal:
    """Runs a guide's commands. ClerkBench's own run in this process, which saves starting Python for each."""

    def __init__(self):
        self.server, self.status = None, 0
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def run(self, line):
        if line == "echo $?":
            status, self.status = self.status, 0
            return str(status)
        assert self.status == 0, f"The command before `{line}` failed."
        program, *arguments = shlex.split(line.replace("\\\n", "").replace("8765", str(self.port)))
        if line == "kill $!":
            return self.stop_server()
        if program == "python" and arguments[-1] == "&":
            return self.start_server(arguments[:-1])
        if program not in ("clerkbench", "run-benchmark"):
            return subprocess.check_output([program, *arguments], encoding="utf-8")
        result = CliRunner().invoke(app, ["run", *arguments] if program == "run-benchmark" else arguments)
        self.status = result.exit_code
        return result.output

    def start_server(self, arguments):
        self.server = subprocess.Popen([sys.executable, *arguments])
        while self.server.poll() is None:
            with socket.socket() as client:
                if client.connect_ex(("127.0.0.1", self.port)) == 0:
                    return ""
            time.sleep(0.1)
        raise AssertionError("The stand-in server did not start.")

    def stop_server(self):
        if self.server:
            self.server.terminate()
            self.server.wait()
        return ""


@pytest.fixture
def terminal(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    terminal = Terminal()
    yield terminal
    terminal.stop_server()


def assert_shows(printed, shown):
    """In order, and whatever the spacing. A guide may leave lines out, such as those of published entries."""
    rest = f" {' '.join(printed.split())} "
    for line in shown.splitlines():
        words = f" {' '.join(line.split())} "
        assert words in rest, f"{line!r} is not in:\n{printed}"
        rest = rest[rest.index(words) + len(words) - 1 :]


@pytest.mark.parametrize("guide", ["choose-a-model", "your-documents", "gate-a-checkpoint"])
def test_a_guide_prints_what_it_shows(guide, terminal):
    session = "\n".join(blocks(f"docs/guides/{guide}.md", "console")) + "\n"
    steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE)
    assert steps
    for command, shown in steps:
        assert_shows(terminal.run(command), shown)
    assert terminal.status == 0


def test_the_training_guide_prints_what_it_shows(capsys):
    page, names = "docs/guides/train.md", {}
    without_trl = blocks(page, "python", after=r"(?<!<!-- needs: trl -->\n)")
    for code, shown in zip(without_trl, blocks(page, "text"), strict=True):
        exec(code, names)
        assert capsys.readouterr().out == f"{shown}\n"


@pytest.mark.parametrize("config", ["lite", "scan", "agent"])
def test_each_track_has_a_small_config(config, tmp_path):
    board = clerkbench.run("baseline/oracle", config=config, limit=1, out=tmp_path)
    assert config.replace("lite", "clerkbench-v1") in board["dataset"][0]


def test_the_architecture_page_names_files_that_exist():
    package = ROOT / "benchmark/clerkbench"
    files = [path.as_posix() for folder in (package, ROOT / "prompts", ROOT / "tests") for path in folder.rglob("*")]
    named = set(re.findall(r"`([a-z_/]+(?:\.py|\.yaml|\.typ|/))`", PAGES["docs/architecture.md"].split("## Adding")[0]))
    assert len(named) > 40
    at_root = {name for name in named if (ROOT / name).exists()}
    assert [name for name in named - at_root if not any(file.endswith(f"/{name.rstrip('/')}") for file in files)] == []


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
    published = {
        (r.model, f"{r.score:.3f} | {r.score_low:.3f}-{r.score_high:.3f}"): r.kind for r in boards.itertuples()
    }
    row = r"^\| `([^`]+)`.*?\| (\d\.\d{3} \| \d\.\d{3}-\d\.\d{3}) \|"
    models = {figures for figures, kind in published.items() if kind == "model"}
    assert models < set(re.findall(row, PAGES["docs/results.md"], re.MULTILINE)) <= published.keys()
    assert set() < set(re.findall(row, PAGES["README.md"], re.MULTILINE)) <= published.keys()
