"""OpenEnv's own client and validator against the real command, and the Space's baseline agent."""

import asyncio
import json
import re
import runpy
import shutil
from pathlib import Path

import pytest
from openenv.cli._cli_utils import validate_env_structure
from openenv.core.generic_client import GenericEnvClient
from websockets.exceptions import ConnectionClosed

import clerkbench
from clerkbench.core.jsontext import to_json
from clerkbench.dataset.releases import current_release
from clerkbench.env.older_environments import default_difficulty
from clerkbench.env.openenv_adapter import ClerkAction, ClerkEnvironment
from clerkbench.env.server import listen
from clerkbench.episodes.stored import case_of
from clerkbench.tasks import AGENT_TASK_NAMES, DEFAULT_TASK, ONE_CALL_TASK_NAMES, get_task
from fake_provider import Error, FakeProvider, Say, ToolCall

SPACE = Path(__file__).parents[2] / "space"


@pytest.fixture
def env(server):
    with GenericEnvClient(base_url=server).sync() as client:
        yield client


@pytest.mark.parametrize("name", ONE_CALL_TASK_NAMES)
@pytest.mark.parametrize("difficulty", ["easy", "medium"])  # Made in place, and in a worker process.
def test_the_client_plays_every_task_for_the_benchmarks_score(env, name, difficulty):
    episode = clerkbench.generate(name, difficulty, 11)
    naive = to_json(get_task(name).naive(case_of(episode)))
    first = env.reset(task_name=name, difficulty=difficulty, seed=11, episode_id="mine")
    assert first.observation["prompt"] == f"{episode.instructions}\n\n{episode.documents}"
    results = [env.step(json.loads(naive))]
    assert results[0].reward == clerkbench.grade(episode, naive).score
    if not results[0].done:
        results.append(env.step({"reply": episode.answer}))
    assert sum(result.reward for result in results) == pytest.approx(1)
    assert env.state().items() >= {"episode_id": "mine", "step_count": len(results), "score": 1, "done": True}.items()


def test_mistakes_are_errors_that_the_connection_survives(env):
    right = {"reply": clerkbench.generate(DEFAULT_TASK, "easy", 2).answer}
    with pytest.raises(RuntimeError, match="Reset first"):
        env.step(right)
    env.reset(seed=2)
    with pytest.raises(RuntimeError, match="Did you mean difficulty"):
        env.reset(dificulty="hard")
    assert env.step(right).reward == 1
    with pytest.raises(RuntimeError, match="over"):
        env.step(right)


def test_an_oversized_message_closes_only_its_own_connection(server, env):
    env.reset()
    with GenericEnvClient(base_url=server).sync() as other, pytest.raises(ConnectionClosed):
        other.step({"reply": "x" * 2**21})
    assert env.step({}).observation["step_number"] == 1


def test_256_clients_each_play_their_own_episode(server):
    async def play(seed, all_started):
        async with GenericEnvClient(base_url=server) as client:
            await client.reset(seed=seed)
            await all_started.wait()
            return (await client.step({"reply": clerkbench.generate(DEFAULT_TASK, "easy", seed).answer})).reward

    async def play_all():
        all_started = asyncio.Barrier(256)
        return await asyncio.gather(*(play(seed, all_started) for seed in range(256)))

    assert asyncio.run(play_all()) == [1] * 256


def test_a_slow_case_is_made_while_the_event_loop_serves_others():
    async def race():
        slow = asyncio.create_task(ClerkEnvironment().reset_async(difficulty="hard"))
        await asyncio.sleep(0)
        await ClerkEnvironment().reset_async(difficulty="easy")
        return slow.done(), (await slow).difficulty

    assert asyncio.run(race()) == (False, "hard")


def test_a_fault_in_a_grader_is_logged_and_not_quoted_to_the_player(monkeypatch, caplog):
    environment = ClerkEnvironment()
    environment.reset()
    monkeypatch.setattr(type(get_task(DEFAULT_TASK)), "grade", lambda *_: {}["the answer"])
    with pytest.raises(RuntimeError, match="server's log") as raised:
        asyncio.run(environment.step_async(ClerkAction()))
    assert "the answer" in caplog.text
    assert "the answer" not in str(raised.value)


def test_a_port_in_use_is_explained(server):
    with pytest.raises(clerkbench.InputError, match="--port"):
        listen("127.0.0.1", int(server.rpartition(":")[2]))


def test_openenv_accepts_the_space_and_the_server(server, command, tmp_path):
    space = shutil.copytree(SPACE, tmp_path / "space")
    validate_env_structure(space)  # What `openenv push` requires.
    for target in ([space, "--level", "static"], ["--url", server]):
        done = command("openenv", "validate", *target)
        assert done.returncode == 0, done.stdout + done.stderr


def infer(server, monkeypatch, script, tracks="text"):
    with FakeProvider(script) as provider:
        settings = {"API_BASE_URL": provider.url, "MODEL_NAME": "m", "HF_TOKEN": "hf_secret", "ENV_URL": server}
        for name, value in (settings | {"TRACKS": tracks}).items():
            monkeypatch.setenv(name, value)
        runpy.run_path(SPACE / "inference.py", run_name="__main__")
    return provider.requests


def test_the_baseline_agent_prints_its_lines(server, monkeypatch, capsys):
    episodes = [clerkbench.generate(name, default_difficulty(name), 0) for name in ONE_CALL_TASK_NAMES]

    def right_the_second_time(request):
        first, *later = request.body["messages"]
        return next(e.answer for e in episodes if e.documents in first["content"]) if later else "No\nidea."

    requests = infer(server, monkeypatch, right_the_second_time)
    assert {(request.model, request.key) for request in requests} == {("m", "hf_secret")}
    assert re.sub(r" action=.* reward=", " reward=", capsys.readouterr().out) == "".join(
        f"[START] task={name} env=clerkbench model=m\n"
        "[STEP] step=1 reward=0.00 done=false error=null\n"
        "[STEP] step=2 reward=1.00 done=true error=null\n"
        "[END] success=true steps=2 score=1.000 rewards=0.00,1.00\n"
        for name in ONE_CALL_TASK_NAMES
    )


def test_the_baseline_agent_reads_pages_and_calls_tools(server, monkeypatch, capsys):
    scanned = current_release("scan").tasks
    scans = [clerkbench.generate(name, default_difficulty(name), 0, track="scan") for name in scanned]
    answers = {tuple(page.read() for page in scan.pages): scan.answer for scan in scans}
    agents = [clerkbench.generate(name, "easy", 0) for name in AGENT_TASK_NAMES]

    def play(request):
        if request.images:
            return answers[tuple(request.images)]
        reference = clerkbench.reference(next(e for e in agents if e.documents in request.prompt))[2:]
        *earlier, message = reference[: len(request.turns)]
        assert [turn.text for turn in request.turns[1:]] == [each["content"] or "" for each in earlier]
        return Say(message["content"], calls=[ToolCall(**call["function"]) for call in message.get("tool_calls", [])])

    infer(server, monkeypatch, play, "scan, agent")
    printed = capsys.readouterr().out
    assert re.findall(r"task=(\S+)", printed) == [*(f"{name}-scan" for name in scanned), *AGENT_TASK_NAMES]
    assert printed.count("[END] success=true") == len(scans) + len(agents)


def test_the_baseline_agent_ends_each_episode_and_fails_when_the_provider_does(server, monkeypatch, capsys):
    with pytest.raises(SystemExit, match="ended in an error"):
        infer(server, monkeypatch, lambda request: Error(401, f"Bad key {request.key}"))
    printed = capsys.readouterr().out
    assert printed.count("[END] success=false") == printed.count("Bad key ***") == len(ONE_CALL_TASK_NAMES)
