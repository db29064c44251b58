"""The worked examples that `--shots` puts before an episode."""

from functools import cache

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError
from clerkbench.core.messages import Message
from clerkbench.dataset.loading import Dataset
from clerkbench.episodes.render import OwnPrompts, first_messages


class Shots:
    """Each example is read and printed once, however many episodes it comes before."""

    def __init__(self, dataset: Dataset) -> None:
        self._dev_episodes = cache(dataset.dev_episodes)
        self._exchange = cache(_exchange)

    def examples(self, episode: Episode, number: int) -> list[Episode]:
        """The first of `dev` with its task and difficulty, so that its neighbours share them and prompt caches hit."""
        dev = self._dev_episodes(episode.task, episode.difficulty) if number else []
        others = [example for example in dev if example.documents != episode.documents]
        if len(others) < number:
            raise InputError(
                f"--shots {number} is too many: dev has {len(others)} examples for {episode.id}. Give at most that."
            )
        return others[:number]

    def before(self, episode: Episode, messages: list[Message], number: int, own: OwnPrompts | None) -> list[Message]:
        """The episode's opening messages, with a question and its right answer for each example before the last."""
        shots = [message for example in self.examples(episode, number) for message in self._exchange(example, own)]
        return [*messages[:-1], *shots, messages[-1]]


def _exchange(example: Episode, own: OwnPrompts | None) -> tuple[Message, Message]:
    return first_messages(example, own)[-1], {"role": "assistant", "content": example.answer}
