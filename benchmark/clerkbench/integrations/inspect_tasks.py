"""`inspect eval clerkbench/<task>`. Inspect finds this module through an entry point."""

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ChatMessage, ChatMessageSystem, ChatMessageUser
from inspect_ai.scorer import Score, Scorer, Target, grouped, mean, scorer, stderr
from inspect_ai.solver import TaskState, generate

from clerkbench.core.episode import Episode
from clerkbench.episodes.grade import grade_stored, grader_version
from clerkbench.tasks import ONE_CALL_TASK_NAMES

# The model's own failures score 0 whatever the text holds, as they do on a ClerkBench board.
_FAILURES = {"max_tokens": "truncated", "model_length": "context_exceeded", "content_filter": "refused"}


# As on a board, the score weighs the difficulties equally, and the pass rate is a share of all episodes.
@scorer(
    metrics={
        "score": [grouped(mean(), "difficulty", all="groups"), stderr()],
        "passed": [grouped(mean(), "difficulty", all="samples"), stderr()],
    }
)
def exact_grader() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        if state.output.choices and (failure := _FAILURES.get(state.output.stop_reason)):
            return Score(value={"score": 0.0, "passed": 0.0}, explanation=failure, metadata={"outcome": failure})
        grade = grade_stored(state.metadata["task"], state.metadata["solution"], state.output.completion).grade
        return Score(
            value={"score": grade.score, "passed": float(grade.passed)},
            explanation="\n".join(f"{m.where}: {m.kind}; expected {m.expected}, got {m.got}" for m in grade.mistakes),
            metadata={"outcome": "graded" if grade.parsed else "unparseable", "parts": grade.parts},
        )

    return score


def _sample(episode: Episode) -> Sample:
    system: list[ChatMessage] = [ChatMessageSystem(content=episode.instructions)] if episode.instructions else []
    return Sample(
        id=episode.id,
        input=[*system, ChatMessageUser(content=episode.documents)],
        target=episode.answer,
        metadata={name: getattr(episode, name) for name in ("task", "difficulty", "tags", "solution")},
    )


def _register(name: str) -> None:
    @task(name=name)
    def clerkbench_task(
        difficulty: str | list[str] | None = None,
        split: str = "test",
        limit: int | None = None,
        dataset: str | None = None,
        track: str | None = None,
    ) -> Task:
        from clerkbench.dataset.loading import load  # Inspect imports this module on every start, whatever it runs.

        samples = [_sample(episode) for episode in load(name, difficulty, split, limit, dataset, track)]
        version = grader_version([name])
        return Task(MemoryDataset(samples, name), solver=generate(), scorer=exact_grader(), version=version)


for _name in ONE_CALL_TASK_NAMES:
    _register(_name)
