"""The failed replies that the page lists, as JSON within a fixed size."""

import json
import shlex
from itertools import chain, zip_longest
from typing import NamedTuple

from clerkbench.core.messages import text_of
from clerkbench.core.task import TRAP_TAG
from clerkbench.core.terminal import printable
from clerkbench.leaderboards.board import Board
from clerkbench.leaderboards.episode_view import SentPrompts
from clerkbench.leaderboards.scorecards import MISTAKES_KEPT, REPLY_CHARACTERS, Failure, Scorecard
from clerkbench.leaderboards.text import clipped, score_text

MOST_BYTES = 8_000_000
PROMPT_CHARACTERS = 200_000


class FailureList(NamedTuple):
    total: int  # Failed replies of the user's own entries.
    shown: int
    private: bool  # The episodes' text was kept out.
    json: bytes  # Safe inside a script element. As text it would take up to four times the memory.
    reply_characters: int = REPLY_CHARACTERS
    mistakes: int = MISTAKES_KEPT


class _Texts:
    """Prompts and answers, each stored once however many replies point at it."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self.encoded: list[bytes] = []
        self.size = 0

    def number(self, text: str) -> int:
        if text not in self._numbers:
            self._numbers[text] = len(self.encoded)
            self.encoded.append(_encoded(printable(clipped(text, PROMPT_CHARACTERS))))
            self.size += len(self.encoded[-1])
        return self._numbers[text]


def failure_list(board: Board, include_private: bool) -> FailureList:
    """Takes a failure from every entry in turn until the page is full, so that a strong model's few all get in."""
    own = [scorecard for scorecard in board.scorecards if scorecard.kind != "published"]
    total = sum(int((scorecard.passes == 0).sum()) for scorecard in own)
    if board.scope.dataset.manifest.private and not include_private:
        return FailureList(total, 0, True, b"")
    texts, prompts, size = _Texts(), SentPrompts(board.scope.dataset), 0
    items: list[bytes] = []
    queues = [[(scorecard, failure) for failure in scorecard.failures] for scorecard in own]
    for scorecard, failure in filter(None, chain.from_iterable(zip_longest(*queues))):
        if size + texts.size > MOST_BYTES:
            break
        items.append(_item(scorecard, failure, texts, prompts))
        size += len(items[-1])
    data = b'{"texts":[%b],"failures":[%b]}' % (b",".join(texts.encoded), b",".join(items))
    return FailureList(total, len(items), False, data)


def _item(scorecard: Scorecard, failure: Failure, texts: _Texts, prompts: SentPrompts) -> bytes:
    episode = failure.episode
    messages, warning = prompts.sent(scorecard.entry, episode)
    return _encoded(
        {
            "model": scorecard.name,
            "episode": printable(episode.id),
            "try": failure.repeat + 1 if scorecard.entry.repeats > 1 else None,
            "task": episode.task,
            "difficulty": episode.difficulty,
            "traps": [tag.removeprefix(TRAP_TAG) for tag in episode.tags if tag.startswith(TRAP_TAG)],
            "outcome": failure.outcome,
            "score": score_text(failure.score),
            "mistakes": [[printable(part) for part in mistake] for mistake in failure.mistakes],
            "mistakeCount": failure.mistake_count,
            "reply": printable(failure.reply),
            "answer": texts.number(episode.answer),
            "prompt": [(message["role"], texts.number(text_of(message))) for message in messages],
            "warning": warning,
            "command": printable(shlex.join(["clerkbench", "show", episode.id, "--model", scorecard.name])),
        }
    )


def _encoded(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c").encode()
