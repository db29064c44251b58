"""One episode as the page shows it: its documents, and every entry's reply, read from the journal."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from clerkbench.core.episode import Episode
from clerkbench.core.jsontext import to_json
from clerkbench.core.messages import text_of
from clerkbench.core.terminal import printable
from clerkbench.episodes.conversation import reference
from clerkbench.journal.reading import ReplyRef, read_try
from clerkbench.journal.records import Try
from clerkbench.leaderboards.board import Board
from clerkbench.leaderboards.episode_view import SentPrompts
from clerkbench.leaderboards.graded_reply import grade_reply
from clerkbench.leaderboards.scorecards import Scorecard
from clerkbench.leaderboards.text import clipped
from clerkbench.leaderboards.transcript import TranscriptStep, steps_of, transcript
from clerkbench.tasks import get_task

PROMPT_CHARACTERS = 200_000
REPLY_CHARACTERS = 8000
ANSWER_CHARACTERS = 40_000
MOST_MISTAKES = 30


class SideBySide:
    """Texts go by number, so that the page stores each once however many episodes and replies share it."""

    def __init__(self, board: Board, episodes: Sequence[Episode]) -> None:
        self._prompts = SentPrompts(board.scope.dataset)
        self._numbers: dict[str, int] = {}
        self._used: dict[int, str] = {}
        self._refs: dict[str, list[tuple[Scorecard, ReplyRef]]] = defaultdict(list)
        standing = board.journal.standing([card.entry for card in board.own], {episode.id for episode in episodes})
        for card in board.own:
            for slot, ref in sorted(standing[card.entry.id].items()):
                if not ref.continues:
                    self._refs[slot.episode_id].append((card, ref))

    def view(self, episode: Episode) -> tuple[dict[str, Any], dict[int, str]]:
        """The episode, and the texts that it points at, which are not yet printable."""
        self._used = {}
        view: dict[str, Any] = {
            "id": printable(episode.id),
            "pages": [[page.data_uri(), page.width, page.height] for page in episode.pages],
            "documents": self._text(episode.documents, PROMPT_CHARACTERS),
            "instructions": self._text(episode.instructions, PROMPT_CHARACTERS),
            "replies": [self._reply(episode, card, read_try(ref)) for card, ref in self._refs[episode.id]],
        }
        if get_task(episode.task).kind == "agent":
            view["transcript"] = self._steps(steps_of(reference(episode)))
        else:
            view["answer"] = self._text(episode.answer, PROMPT_CHARACTERS)
        return view, self._used

    def _reply(self, episode: Episode, card: Scorecard, reply: Try) -> dict[str, Any]:
        graded = grade_reply(episode, reply)
        view: dict[str, Any] = {"entry": card.name, "try": reply.repeat, "why": printable(graded.explanation)}
        if get_task(episode.task).kind == "agent":
            view["transcript"] = self._steps(transcript(episode, reply))
        else:
            view["text"] = self._text(reply.text, REPLY_CHARACTERS)
        if graded.grade and graded.grade.parsed:
            shown = zip(graded.mistakes(MOST_MISTAKES), graded.grade.mistakes, strict=False)
            view["mistakes"] = [[*map(printable, texts), _value(mistake.got)] for texts, mistake in shown]
            view["mistakeCount"] = len(graded.grade.mistakes)
        if graded.answer is not None and len(answer := to_json(graded.answer)) <= ANSWER_CHARACTERS:
            view["answer"] = self._text(answer, ANSWER_CHARACTERS)
        if card.entry.prompts or card.entry.shots:
            messages, view["warning"] = self._prompts.sent(card.entry, episode)
            view["prompt"] = [[m["role"], self._text(text_of(m), PROMPT_CHARACTERS)] for m in messages]
        return view

    def _steps(self, steps: list[TranscriptStep]) -> list[tuple[str, int]]:
        return [(speaker, self._text(text, REPLY_CHARACTERS)) for speaker, text in steps]

    def _text(self, text: str, limit: int) -> int:
        text = clipped(text, limit)
        number = self._numbers.setdefault(text, len(self._numbers))
        self._used[number] = text
        return number


def _value(got: object) -> str | None:
    """As it stands in the answer's text, where the page finds and marks it."""
    text = to_json(got)
    return printable(text) if len(text) <= 1000 else None
