"""Episodes generated and replies graded per second of CPU time, for each task and difficulty.

python perf/tasks.py [--task NAME] [--seconds S]
"""

import argparse
import sys
from collections.abc import Callable
from itertools import pairwise
from time import process_time

import clerkbench
from clerkbench.core.episode import DIFFICULTIES
from clerkbench.core.jsontext import to_json
from clerkbench.episodes.stored import case_of
from clerkbench.tasks import ONE_CALL_TASK_NAMES, get_task

TARGETS = {"easy": (500, 5000), "hard": (20, 500)}  # Generated, graded.
HARD_SEARCH_TARGET = 1
AT_LEAST = 20  # Calls in a measurement; the time of one search varies widely.


def rate(call: Callable[[int], object], seconds: float) -> float:
    started, calls = process_time(), 0
    while (spent := process_time() - started) < seconds or calls < AT_LEAST:
        call(calls)
        calls += 1
    return calls / spent


def measure(name: str, difficulty: str, seconds: float) -> tuple[float, float]:
    first = clerkbench.generate(name, difficulty, "warm-up")
    clerkbench.grade(first, first.answer)
    episodes = []
    generated = rate(lambda key: episodes.append(clerkbench.generate(name, difficulty, key)), seconds)
    # In equal shares: the right answer, another episode's, and the naive clerk's in a fence after prose.
    replies = []
    for other, episode in pairwise(episodes[:200]):
        naive = to_json(get_task(name).naive(case_of(episode)))
        replies += [(episode, text) for text in (episode.answer, other.answer, f"My answer:\n```json\n{naive}\n```")]
    return generated, rate(lambda n: clerkbench.grade(*replies[n % len(replies)]), seconds)


def misses(name: str, difficulty: str, rates: tuple[float, float]) -> list[str]:
    to_generate, to_grade = TARGETS.get(difficulty, (0, 0))
    if difficulty == "hard" and get_task(name).kind == "search":
        to_generate = HARD_SEARCH_TARGET
    checks = zip(("generating", "grading"), rates, (to_generate, to_grade), strict=True)
    return [f"{what} under {target:,}" for what, measured, target in checks if measured < target]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", action="append", choices=ONE_CALL_TASK_NAMES)
    parser.add_argument("--seconds", type=float, default=1, help="CPU time for each figure")
    options = parser.parse_args()
    print("| Task | Difficulty | Generated/s | Graded/s | Misses |\n|---|---|--:|--:|---|")
    missed = False
    for name in options.task or ONE_CALL_TASK_NAMES:
        for difficulty in DIFFICULTIES:
            rates = measure(name, difficulty, options.seconds)
            short = misses(name, difficulty, rates)
            missed |= bool(short)
            print(f"| {name} | {difficulty} | {rates[0]:,.1f} | {rates[1]:,.0f} | {', '.join(short)} |", flush=True)
    sys.exit(missed)


if __name__ == "__main__":
    main()
