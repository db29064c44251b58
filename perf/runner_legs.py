"""The command lines that perf/runner.py times: each harness gets the same prompts and the same server."""

import json
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from processes import Command

PROMPT_BYTES = 4096
HAND_TUNED_CONCURRENCY = 32  # What the limited server takes. ClerkBench is told nothing.
# Inspect's own switches for speed: no screen, no live log or control server, and no images or raw calls in its log.
INSPECT_TUNING = "--display none --no-log-realtime --ctl-server false --no-log-images --no-log-model-api --max-tasks 8"

INSPECT_TASK = """
from inspect_ai import Task, task
from inspect_ai.dataset import FieldSpec, json_dataset
from inspect_ai.scorer import exact

@task
def clerk():
    return Task(dataset=json_dataset("prompts.jsonl", FieldSpec(input="prompt", target="answer")), scorer=exact())
"""
LM_EVAL_TASK = """
task: clerk
dataset_path: json
dataset_kwargs: {data_files: {test: prompts.jsonl}}
test_split: test
output_type: generate_until
doc_to_text: prompt
doc_to_target: answer
generation_kwargs: {until: []}
metric_list: [{metric: exact_match, aggregation: mean, higher_is_better: true}]
"""


@dataclass(frozen=True)
class Work:
    """What is written in a folder for all harnesses to run."""

    calls: int  # For each model.
    server_flag: str  # It tells the mock what to reply.
    inspect_tasks: list[str]


def write_track(folder: Path, track: str, limit: int) -> Work:
    """The track's test episodes. The server gives the right answers, and plays the reference conversations."""
    from mock_provider import episode_key

    import clerkbench
    from clerkbench.dataset.writing import write_dataset
    from clerkbench.episodes.conversation import reference_turns

    episodes = clerkbench.load(track=track, limit=limit)
    write_dataset(folder / "dataset", "perf", "generated", [("test", episode) for episode in episodes], track)
    script = {episode_key(clerkbench.render(episode)): reference_turns(episode) for episode in episodes}
    (folder / "script.json").write_text(json.dumps(script))
    tasks = sorted({f"clerkbench/{episode.task}" for episode in episodes})
    tasks += ["-T", f"dataset={folder / 'dataset'}"]
    return Work(sum(map(len, script.values())), f"--script={folder / 'script.json'}", tasks)


def write_prompts(folder: Path, count: int) -> Work:
    """Distinct invoices, padded to one size, in each harness's format. The server gives the first one's answer."""
    import clerkbench
    from clerkbench.dataset.writing import write_dataset

    episodes = []
    for key in range(count):
        episode = clerkbench.generate("invoice_extraction", "easy", key)
        short_by = PROMPT_BYTES - len((episode.instructions + episode.documents).encode())
        episodes.append(replace(episode, documents=episode.documents + "\n" + "- " * (short_by // 2)))
    write_dataset(folder / "dataset", "perf", "generated", [("test", episode) for episode in episodes])
    rows = [{"prompt": f"{e.instructions}\n\n{e.documents}", "answer": e.answer} for e in episodes]
    (folder / "prompts.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    (folder / "clerk_task.py").write_text(INSPECT_TASK)
    (folder / "tasks").mkdir()
    (folder / "tasks" / "clerk.yaml").write_text(LM_EVAL_TASK)
    return Work(count, f"--reply={episodes[0].answer}", ["clerk_task.py"])


@dataclass(frozen=True)
class Legs:
    """Each method gives the processes of one leg, to run side by side in the folder of the prompts."""

    url: str
    models: list[str]
    work: Work
    peers: Path
    out: Path
    limit: int | None = None

    def direct(self) -> list[Command]:
        return self._ours("direct")

    def litellm(self) -> list[Command]:
        """litellm's own code for OpenAI makes each request and reads each response."""
        return self._ours("openai")

    def _ours(self, route: str) -> list[Command]:
        models = [f"--model={route}/{model}" for model in self.models]
        program = Path(sys.executable).with_name("run-benchmark")
        return [[program, *models, "--api-base", self.url, "--dataset", "dataset", "--out", self.out, *self._limit]]

    def inspect(self) -> list[Command]:
        """Scans and agents need ClerkBench's tasks, so there Inspect is the one that `make test` installs."""
        tasks = self.work.inspect_tasks
        scripts = self.peers / "bin" if tasks[0].endswith(".py") else Path(sys.executable).parent
        models = ",".join(f"openai-api/mock/{model}" for model in self.models)
        settings = ["--model", models, "--model-base-url", self.url, "--log-dir", self.out, *INSPECT_TUNING.split()]
        settings += ["--max-connections", str(HAND_TUNED_CONCURRENCY)]
        return [[scripts / "inspect", "eval", *tasks, *settings, *self._limit]]

    def lm_eval(self) -> list[Command]:
        server = f"base_url={self.url}/chat/completions,num_concurrent={HAND_TUNED_CONCURRENCY},max_retries=10"
        common: Command = [self.peers / "bin" / "lm-eval", "run", "--model", "local-chat-completions", *self._limit]
        common += ["--tasks", "tasks/clerk.yaml", "--apply_chat_template", "--log_samples", "--output_path", self.out]
        return [[*common, "--model_args", f"model={model},{server}"] for model in self.models]

    @property
    def _limit(self) -> list[str]:
        return ["--limit", str(self.limit)] if self.limit else []
