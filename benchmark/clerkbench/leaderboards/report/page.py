"""Filling the page's template. Charts are plain HTML and SVG, which reflow on a phone and need no script."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from clerkbench.core.terminal import count, dollars
from clerkbench.episodes.grade import grader_version
from clerkbench.leaderboards import text
from clerkbench.leaderboards.board import Board
from clerkbench.leaderboards.graded_reply import RATED_OUTCOMES
from clerkbench.leaderboards.report import charts
from clerkbench.leaderboards.report.failures import failure_list
from clerkbench.leaderboards.summary import RANK_RULE, left_out_remark


def report_page(board: Board, include_private: bool = False) -> bytes:
    jinja = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters |= {
        "score": text.score_text,
        "dollars": dollars,
        "counted": count,
        "percent": text.percent,
        "line": text.one_line,
        "words": lambda name: name.replace("_", " "),
        "place": lambda share: f"{100 * share:.2f}%",
    }
    style, script = (files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js"))
    rows = charts.with_badges(board.rows)
    failures = failure_list(board, include_private)
    page = jinja.get_template("page.html.j2").render(
        scope=board.scope,
        rows=rows,
        rank_rule=RANK_RULE,
        left_out=left_out_remark(board),
        grader=grader_version(task for task, _ in board.scope.cell_names),
        outcomes=RATED_OUTCOMES,
        heat=charts.heat_map(board),
        costs=charts.cost_chart(rows),
        sizes=charts.size_charts(board),
        traps=charts.traps(board),
        failures=failures,
        style=style,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return page.encode().replace(b"<!-- failures -->", failures.json)
