"""Every reply that counts, with its text and its mistakes, for a user's own analysis."""

from collections.abc import Sequence

import pandas as pd

from clerkbench.journal.standing import Journal
from clerkbench.leaderboards.board import chosen_entries
from clerkbench.leaderboards.graded_reply import grade_reply
from clerkbench.leaderboards.scope import Scope
from clerkbench.leaderboards.scorecards import REPLY_COLUMNS, reply_row
from clerkbench.leaderboards.transcript import conversation


def reply_table(journal: Journal, scope: Scope, models: Sequence[str] = ()) -> pd.DataFrame:
    """The rows of episodes.csv, but `mistakes` lists each one's where, kind, expected and got."""
    rows = []
    for name, replies in journal.replies(chosen_entries(journal, scope, models), set(scope.positions)):
        for reply in sorted(replies, key=lambda reply: (scope.positions[reply.episode_id], reply.repeat)):
            episode = scope.episodes[scope.positions[reply.episode_id]]
            graded = grade_reply(episode, reply)
            mistakes = [mistake._asdict() for mistake in graded.grade.mistakes] if graded.grade else []
            row = dict(zip(REPLY_COLUMNS, reply_row(episode, reply, graded), strict=True))
            said = {"text": reply.text, "reasoning": reply.reasoning, "conversation": conversation(episode, reply)}
            rows.append({"model": name, **row, "mistakes": mistakes, **said})
    table = pd.DataFrame(rows, columns=["model", *REPLY_COLUMNS, "text", "reasoning", "conversation"], dtype=object)
    return table.astype(REPLY_COLUMNS | {"model": "str", "mistakes": "object"})
