"""`inspect eval clerkbench/<task>`. Inspect finds this module through an entry point."""

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ChatMessage, ChatMessageSystem, ChatMessageUser, Content, ContentImage, ContentText
from inspect_ai.scorer import Score, Scorer, Target, grouped, mean, scorer, stderr
from inspect_ai.solver import TaskState, generate

from clerkbench.core.episode import Episode
from clerkbench.episodes.grade import grade_stored, grader_version
from clerkbench.integrations.inspect_turns import failure_of, model_turns, tool_loop
from clerkbench.tasks import TASK_NAMES, get_task


# As on a board, the score weighs the difficulties equally, and the pass rate is a share of all episodes.
@scorer(
    metrics={
        "score": [grouped(mean(), "difficulty", all="groups"), stderr()],
        "passed": [grouped(mean(), "difficulty", all="samples"), stderr()],
    }
)
def exact_grader() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        if failure := failure_of(state.output):
            return Score(value={"score": 0.0, "passed": 0.0}, explanation=failure, metadata={"outcome": failure})
        stored = state.metadata
        grade = grade_stored(stored["task"], stored["solution"], model_turns(state.messages), stored.get("case")).grade
        outcome = "out_of_turns" if grade.out_of_turns else "graded" if grade.parsed else "unparseable"
        return Score(
            value={"score": grade.score, "passed": float(grade.passed)},
            explanation="\n".join(f"{m.where}: {m.kind}; expected {m.expected}, got {m.got}" for m in grade.mistakes),
            metadata={"outcome": outcome, "parts": grade.parts, **grade.figures},
        )

    return score


def _sample(episode: Episode) -> Sample:
    system: list[ChatMessage] = [ChatMessageSystem(content=episode.instructions)] if episode.instructions else []
    pages: list[Content] = [ContentImage(image=page.data_uri()) for page in episode.pages]
    content = [*pages, ContentText(text=episode.documents)] if pages else episode.documents
    for_grading = ("solution", "case") if _has_tools(episode.task) else ("solution",)
    return Sample(
        id=episode.id,
        input=[*system, ChatMessageUser(content=content)],
        target=episode.answer,
        metadata={name: getattr(episode, name) for name in ("task", "difficulty", "tags", *for_grading)},
    )


def _has_tools(name: str) -> bool:
    return get_task(name).kind == "agent"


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
        solver = tool_loop() if _has_tools(name) else generate()
        return Task(MemoryDataset(samples, name), solver=solver, scorer=exact_grader(), version=grader_version([name]))


for _name in TASK_NAMES:
    _register(_name)
