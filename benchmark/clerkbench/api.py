"""`run`, `leaderboard`, `replies` and `compare`, as Python users call them."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from clerkbench.core.paths import expand_home
from clerkbench.core.terminal import say
from clerkbench.dataset.selection import Names
from clerkbench.run_and_score import preview, run_and_score
from clerkbench.runner.config import resolve_options
from clerkbench.runner.estimate import summary
from clerkbench.runner.keywords import check_keywords, with_run_keywords

if TYPE_CHECKING:
    import pandas as pd

    from clerkbench.leaderboards.compare import Comparison
    from clerkbench.leaderboards.filters import Filters
    from clerkbench.leaderboards.scope import Scope

GivenModel = str | Mapping[str, Any]


@with_run_keywords
def run(models: GivenModel | Iterable[GivenModel] | None = None, **keywords: Any) -> "pd.DataFrame":
    """Run the benchmark and return the leaderboard, or with `dry_run` the estimate for each model.

    A model is a name, or a dict like an item of a config's `models`. The options are the flags of `clerkbench run`;
    one that takes a list also takes a single name. An entry that lacks replies has a blank score, and stderr says why.
    """
    check_keywords(keywords)
    options = resolve_options({"models": models, **keywords})
    if options.dry_run:
        import pandas as pd

        estimates = preview(options)
        say(summary(estimates))
        return pd.DataFrame(map(asdict, estimates))
    result = run_and_score(options)
    if result.account:
        say(result.account)
    if result.board.decision:
        from clerkbench.leaderboards.decision import decision_in_words

        say(decision_in_words(result.board.decision))
    return _blanked(result.board.leaderboard, result.outdated)


def _blanked(leaderboard: "pd.DataFrame", outdated: list[str]) -> "pd.DataFrame":
    """A loop over checkpoints must not take the last one's figures for this one's."""
    blanks: dict[str, Any] = dict.fromkeys(leaderboard.select_dtypes("number").columns.drop(["episodes", "repeats"]))
    blanks |= {"coverage": 0.0, "first_reply": "", "last_reply": "", "note": "No score: no reply came."}
    rows = leaderboard["entry"].isin(outdated)
    return leaderboard.assign(**{column: leaderboard[column].mask(rows, blank) for column, blank in blanks.items()})


def leaderboard(out: str | Path = "results", *, model: Names = None, **filters: "Unpack[Filters]") -> "pd.DataFrame":
    """Grade the stored replies again, write the board's files and return the leaderboard. No model is called.

    The filters are `task`, `difficulty`, `split`, `limit`, `dataset`, `track`, `rank_by` and `field`.
    """
    from clerkbench.leaderboards.build import build_board

    folder, scope = _open(out, filters)
    return build_board(folder, scope, _names(model)).leaderboard


def replies(out: str | Path = "results", *, model: Names = None, **filters: "Unpack[Filters]") -> "pd.DataFrame":
    """One row for each reply that counts, with its `text`, `score` and `mistakes`. It takes `leaderboard`'s filters."""
    from clerkbench.journal.standing import Journal
    from clerkbench.leaderboards.replies import reply_table

    folder, scope = _open(out, filters)
    return reply_table(Journal(folder, scope.dataset), scope, _names(model))


def compare(base: str, new: str, *, out: str | Path = "results", **filters: "Unpack[Filters]") -> "Comparison":
    """Two entries on the same episodes: the difference overall and by task, and the episodes that flipped."""
    from clerkbench.leaderboards import compare as paired

    return paired.compare(*paired.score_pair(expand_home(out), filters, base, new))


def _open(out: str | Path, filters: "Filters") -> "tuple[Path, Scope]":
    from clerkbench.leaderboards.filters import open_scope
    from clerkbench.leaderboards.scope import require_runs

    folder = expand_home(out)
    require_runs(folder)
    return folder, open_scope(folder, filters)


def _names(given: Names) -> list[str]:
    return [given] if isinstance(given, str) else list(given or ())
