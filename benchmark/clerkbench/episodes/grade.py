"""From a reply, which is a text or a conversation, to its grade."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from clerkbench.core.episode import Answer, Episode, Grade, Mistake
from clerkbench.core.errors import InputError
from clerkbench.core.messages import Message, text_of
from clerkbench.core.task import AgentTask, OneCallTask
from clerkbench.episodes.conversation import Replay
from clerkbench.episodes.read_conversation import read_conversation
from clerkbench.episodes.stored import check_episode
from clerkbench.grading.find_answer import NoAnswerError, find_answer
from clerkbench.grading.mistakes import MistakeKind
from clerkbench.tasks import get_task

TextOrConversation = str | Sequence[Mapping[str, Any]] | None


class Graded(NamedTuple):
    grade: Grade
    answer: Answer | None  # The JSON object found in the model's last message.


def grade(episode: Episode, reply: TextOrConversation) -> Grade:
    """Grade a text, or a list of OpenAI-style messages. None, which providers give for an empty reply, scores 0."""
    check_episode(episode)
    return grade_stored(episode.task, episode.solution, reply, episode.case).grade


def grade_stored(task_name: str, solution: str, reply: TextOrConversation, case: str | None = None) -> Graded:
    """Grade from the JSON texts that an episode or a dataset's row stores. Only an agent task needs its case."""
    task = get_task(task_name)
    turns = _model_turns(reply)
    if isinstance(task, OneCallTask):
        return _grade_text(task, task.solution_type.model_validate_json(solution), text_of(turns[-1]) if turns else "")
    if case is None:
        raise InputError(f"{task.name} is graded by replaying its tool calls, which needs the episode's case.")
    return _grade_turns(
        task, task.case_type.model_validate_json(case), task.solution_type.model_validate_json(solution), turns
    )


def _model_turns(reply: object) -> list[Message]:
    if reply is None or isinstance(reply, str):
        return [{"role": "assistant", "content": reply}]
    if not isinstance(reply, list | tuple):
        raise InputError(
            f"A reply is text or a list of messages, not {type(reply).__name__}. For an answer object, use json.dumps."
        )
    return [message for message in read_conversation(reply) if message["role"] == "assistant"]


def _grade_text(task: OneCallTask[Any, Any], solution: Any, text: str) -> Graded:
    try:
        found = find_answer(text, task.answer(solution))
    except NoAnswerError as error:
        return unparseable(error)
    return Graded(replace(task.grade(solution, found.answer), bare=found.bare), found.answer)


def unparseable(error: NoAnswerError) -> Graded:
    mistake = Mistake("reply", "a JSON object", str(error), MistakeKind.UNPARSEABLE)
    return Graded(Grade(0.0, {}, (mistake,), parsed=False), None)


def _grade_turns(task: AgentTask[Any, Any], case: Any, solution: Any, turns: list[Message]) -> Graded:
    replay = Replay(task, case, solution, turns)
    try:
        answer, bare = find_answer(text_of(replay.final) if replay.final else "", task.answer(solution))
    except NoAnswerError:
        answer, bare = None, False
    graded = replay.toolbox.grade(answer)
    figures = graded.figures | {"calls": replay.calls}
    return Graded(replace(graded, bare=bare, out_of_turns=replay.out_of_turns, figures=figures), answer)


def grader_version(task_names: Iterable[str]) -> int | str:
    """What follows the words "grader version": the tasks' one number, or else "1 for a, b; 2 for c"."""
    names_by_version = defaultdict(list)
    for name in sorted(set(task_names)):
        names_by_version[get_task(name).grader_version].append(name)
    if len(names_by_version) == 1:
        return next(iter(names_by_version))
    return "; ".join(f"{version} for {', '.join(names)}" for version, names in sorted(names_by_version.items()))
