"""Filling the page's template. Charts are plain HTML and SVG, which reflow on a phone and need no script."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from clerkbench.core.terminal import count, dollars
from clerkbench.episodes.grade import grader_version
from clerkbench.leaderboards import text
from clerkbench.leaderboards.board import Board, records
from clerkbench.leaderboards.graded_reply import RATED_OUTCOMES
from clerkbench.leaderboards.report import charts
from clerkbench.leaderboards.report.findings import findings
from clerkbench.leaderboards.report.glossary import glossary
from clerkbench.leaderboards.report.own_documents import own_tables
from clerkbench.leaderboards.report.sample import sample
from clerkbench.leaderboards.report.weaknesses import weaknesses
from clerkbench.leaderboards.summary import left_out_remark

STYLES = ("base", "ranking", "tables", "charts", "episodes", "print")
SCRIPTS = ("elements", "address", "board", "answer", "transcript", "list", "episode", "main")


def report_page(board: Board, include_private: bool = False) -> bytes:
    scope = board.scope
    withheld = scope.dataset.manifest.private and not include_private
    episodes = None if withheld else sample(board)
    rows, tasks = charts.with_badges(board.rows), charts.task_scores(board)
    script = _joined("scripts", SCRIPTS, "js")
    variables = {
        "scope": scope,
        "rows": rows,
        "published": board.journal.published,
        "decision": board.decision,
        "findings": findings(board, tasks),
        "left_out": left_out_remark(board),
        "grader": grader_version(tasks.names),
        "outcomes": RATED_OUTCOMES,
        "tasks": tasks,
        "heat": charts.heat_map(board),
        "costs": charts.cost_chart(rows, scope.metric),
        "sizes": charts.size_charts(board),
        "weak": weaknesses(board),
        "meanings": glossary(scope),
        "twins": records(board.twins),
        "own": own_tables(board, withheld) if scope.imported else None,
        "sample": episodes,
        "style": _joined("styles", STYLES, "css"),
        "script": script,
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
    }
    before, _, after = _jinja().get_template("page.html.j2").render(variables).encode().partition(b"<!-- sample -->")
    return b"".join([before, *(episodes.json if episodes else ()), after])


def _joined(folder: str, names: tuple[str, ...], suffix: str) -> str:
    return "\n".join((files(__package__) / folder / f"{name}.{suffix}").read_text("utf-8") for name in names)


@cache
def _jinja() -> Environment:
    jinja = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters |= {
        "score": text.score_text,
        "dollars": dollars,
        "counted": count,
        "thousands": "{:,}".format,
        "percent": text.percent,
        "line": text.one_line,
        "words": lambda name: name.replace("_", " "),
        "place": lambda share: f"{100 * share:.2f}%",
    }
    jinja.tests["starts"] = lambda name, sentence: sentence.startswith(f"{name} ")
    return jinja
