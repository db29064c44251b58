"""`clerkbench serve` under load, played by OpenEnv's own client.

python perf/server.py steps   answers a second at easy, against an empty OpenEnv environment
python perf/server.py soak    256 clients play 10,000 episodes; every reward and the memory are checked
python perf/server.py stall   how long an easy episode takes while other clients start hard ones
"""

import argparse
import asyncio
import json
import subprocess
import sys
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from statistics import median
from time import perf_counter

import psutil
from openenv.core.generic_client import GenericEnvClient

import clerkbench
from clerkbench.core.episode import Episode
from clerkbench.core.jsontext import to_json
from clerkbench.env.reset_arguments import MAX_TRIES
from clerkbench.episodes.stored import case_of
from clerkbench.tasks import ONE_CALL_TASK_NAMES, TASK_NAMES, get_task

OURS = [Path(sys.executable).with_name("clerkbench"), "serve", "--port", "0"]
EMPTY = [sys.executable, Path(__file__).with_name("empty_env.py")]


@dataclass
class Server:
    url: str
    process: psutil.Process

    def cpu_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def megabytes(self) -> float:
        return self.process.memory_info().rss / 2**20


@contextmanager
def serving(command: list) -> Iterator[Server]:
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process, ThreadPoolExecutor() as pool:
        try:
            url = next(line.split()[2] for line in process.stderr if line.startswith("Serving on"))
            pool.submit(sys.stderr.writelines, process.stderr)
            yield Server(url, psutil.Process(process.pid))
        finally:
            process.terminate()


@asynccontextmanager
async def connected(server: Server, clients: int) -> AsyncIterator[list[GenericEnvClient]]:
    async with AsyncExitStack() as stack:
        yield [await stack.enter_async_context(GenericEnvClient(base_url=server.url)) for _ in range(clients)]


@dataclass
class Tally:
    steps: int = 0
    cpu: float = 0  # The server's, on the steps.
    wall: float = 0
    reset_cpu: float = 0


async def time_round(tally: Tally, server: Server, clients: list, task: str, replies: list[str]) -> None:
    """Every client resets, and then every client uses its tries."""

    async def use_tries(client: GenericEnvClient, reply: str) -> None:
        for _ in range(MAX_TRIES):
            tally.steps += 1
            if (await client.step({"reply": reply})).done:
                break

    idle = server.cpu_seconds()
    await asyncio.gather(*(client.reset(task_name=task, difficulty="easy", seed=n) for n, client in enumerate(clients)))
    ready, started = server.cpu_seconds(), perf_counter()
    await asyncio.gather(*map(use_tries, clients, replies))
    tally.wall += perf_counter() - started
    tally.cpu += server.cpu_seconds() - ready
    tally.reset_cpu += ready - idle


async def steps(options: argparse.Namespace) -> bool:
    print("| Task | Steps per CPU second | Empty | Ratio | By the clock | With the resets' CPU |")
    print("|---|--:|--:|--:|--:|--:|")
    ratios = []
    with serving(OURS) as our_server, serving(EMPTY) as empty_server:
        async with (
            connected(our_server, options.clients) as players,
            connected(empty_server, options.clients) as idlers,
        ):
            for task in options.task or ONE_CALL_TASK_NAMES:
                # Other episodes' answers: full-sized, and wrong throughout, which is the dearest kind to grade.
                replies = [clerkbench.generate(task, "easy", f"other-{n}").answer for n in range(options.clients)]
                ours, empty = Tally(), Tally()
                for _ in range(options.rounds):
                    await time_round(ours, our_server, players, task, replies)
                    await time_round(empty, empty_server, idlers, task, replies)
                cpu, wall, with_resets = (
                    ours.steps / seconds(ours) / (empty.steps / seconds(empty))
                    for seconds in (lambda t: t.cpu, lambda t: t.wall, lambda t: t.cpu + t.reset_cpu)
                )
                rates = f"{ours.steps / ours.cpu:,.0f} | {empty.steps / empty.cpu:,.0f}"
                print(f"| {task} | {rates} | {cpu:.2f} | {wall:.2f} | {with_resets:.2f} |", flush=True)
                ratios.append(cpu)
    return min(ratios) >= 0.5


async def plays_true(client: GenericEnvClient, task: str, seed: int) -> bool:
    """Whether the prompt, and the rewards of the naive answer and then the right one, are this episode's."""
    episode = clerkbench.generate(task, "easy", seed)
    if get_task(task).kind == "agent":
        return await calls_true(client, episode, seed)
    naive = to_json(get_task(task).naive(case_of(episode)))
    expected = clerkbench.grade(episode, naive)
    first = await client.reset(task_name=task, difficulty="easy", seed=seed)
    tried = await client.step({"reply": naive})
    if not first.observation["prompt"].endswith(episode.documents):
        return False
    if (tried.reward, tried.done) != (expected.score, expected.passed):
        return False
    return tried.done or (await client.step({"reply": episode.answer})).reward == 1 - expected.score


async def calls_true(client: GenericEnvClient, episode: Episode, seed: int) -> bool:
    """Whether the reference's calls get this episode's results, and its answer the whole reward."""
    messages = clerkbench.reference(episode)
    await client.reset(task_name=episode.task, difficulty="easy", seed=seed)
    results = [
        (await client.step({"tool_name": call["function"]["name"], "arguments": call["function"]["arguments"]}))
        for message in messages
        for call in message.get("tool_calls", [])
    ]
    expected = [json.loads(message["content"]) for message in messages if message["role"] == "tool"]
    last = await client.step({"reply": episode.answer})
    return [result.observation["result"] for result in results] == expected and last.reward == 1


async def soak(options: argparse.Namespace) -> bool:
    tasks, seeds, results, memory = options.task or TASK_NAMES, iter(range(options.episodes)), [], []

    async def keep_playing(client: GenericEnvClient) -> None:
        for seed in seeds:
            results.append(await plays_true(client, tasks[seed % len(tasks)], seed))
            if len(results) % (options.episodes // 10) == 0:
                memory.append(server.megabytes())

    with serving(OURS) as server:
        async with connected(server, options.clients) as clients:
            await asyncio.gather(*map(keep_playing, clients))
    print(f"{len(results):,} episodes, {options.clients} clients, {results.count(False)} with a wrong prompt or reward")
    print("Server memory after each tenth, MB:", *(f"{megabytes:.0f}" for megabytes in memory))
    return all(results) and memory[-1] <= 1.05 * memory[1]


async def stall(options: argparse.Namespace) -> bool:
    tasks = options.task or TASK_NAMES
    searches = [task for task in tasks if get_task(task).kind == "search"] or tasks
    seeds = count()

    async def timed(client: GenericEnvClient, task: str, difficulty: str) -> float:
        started = perf_counter()
        await client.reset(task_name=task, difficulty=difficulty, seed=next(seeds))
        await client.step({})
        return 1000 * (perf_counter() - started)

    async def hard_ones(client: GenericEnvClient) -> list[float]:
        return [await timed(client, task, "hard") for task in list(searches) * options.rounds]

    with serving(OURS) as server:
        async with connected(server, 3) as (player, *others):
            for task in (*searches, tasks[0]):
                await timed(player, task, "easy")
            alone = [await timed(player, tasks[0], "easy") for _ in range(300)]
            busy, meanwhile = asyncio.gather(*map(hard_ones, others)), []
            while not busy.done():
                meanwhile.append(await timed(player, tasks[0], "easy"))
            hard = [time for times in await busy for time in times]
    for label, times in {"easy, alone": alone, "easy, beside hard resets": meanwhile, "hard": hard}.items():
        print(f"{label}: median {median(times):.1f} ms, worst {max(times):.1f} ms, of {len(times):,} episodes")
    return median(meanwhile) < 3 * median(alone) and max(meanwhile) < max(hard) / 4


def main() -> None:
    checks = {check.__name__: check for check in (steps, soak, stall)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--task", action="append", choices=TASK_NAMES)
    parser.add_argument("--clients", type=int, default=256)
    parser.add_argument("--episodes", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if not asyncio.run(checks[options.check](options)):
        sys.exit("The target is missed.")


if __name__ == "__main__":
    main()
