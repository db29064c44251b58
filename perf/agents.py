"""On fresh keys: each agent task's reference passes well within the limit, and doing nothing and cheating do not pay.

python perf/agents.py [--task NAME] [--episodes N]
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import fmean
from time import process_time

import clerkbench
from clerkbench import Episode
from clerkbench.core.episode import DIFFICULTIES
from clerkbench.episodes.cheats import cheat_scores
from clerkbench.episodes.conversation import reference_turns
from clerkbench.episodes.stored import case_of
from clerkbench.tasks import AGENT_TASK_NAMES, get_task

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import interview_clerk

# For each task, players who must pass. Those besides the reference see only the prompt and the tools' results.
PLAYERS = {
    "scheme_interview": {
        "a reader of the prompt, in random order": lambda e: interview_clerk.play(e, Random(e.id).choice),
    },
}


def checks(name: str, episodes: Sequence[Episode]) -> Iterator[tuple[bool, str]]:
    limits = [get_task(name).max_calls(case_of(episode)) for episode in episodes]
    for player, play in {"the reference": reference_turns, **PLAYERS.get(name, {})}.items():
        conversations = list(map(play, episodes))
        started = process_time()
        grades = list(map(clerkbench.grade, episodes, conversations))
        replay_ms = (process_time() - started) / len(episodes) * 1000
        passes, calls = sum(grade.passed for grade in grades), [grade.figures["calls"] for grade in grades]
        used = max(made / limit for made, limit in zip(calls, limits, strict=True))
        yield (
            passes == len(episodes) and used <= 1 / 3,
            f"{player}: passes {passes} of {len(episodes)}; {fmean(calls):.1f} calls, at most {used:.0%} of the limit; "
            f"{replay_ms:.1f} ms to replay and grade",
        )
    passes = sum(clerkbench.grade(episode, text).passed for episode in episodes for text in ("", episode.answer))
    yield passes == 0, f"doing nothing: passes {passes}"
    for cheat in cheat_scores(episodes):
        yield cheat.mean <= cheat.ceiling, f"{cheat.name}: {cheat.mean:.3f}, ceiling {cheat.ceiling}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", action="append", choices=AGENT_TASK_NAMES)
    parser.add_argument("--episodes", type=int, default=500, help="for each task and difficulty")
    options, failed = parser.parse_args(), False
    for name in options.task or AGENT_TASK_NAMES:
        for difficulty in DIFFICULTIES:
            print(name, difficulty)
            episodes = [clerkbench.generate(name, difficulty, f"perf.{n}") for n in range(options.episodes)]
            for holds, found in checks(name, episodes):
                print(f"  {'ok    ' if holds else 'FAILED'} {found}", flush=True)
                failed |= not holds
    sys.exit(failed)


if __name__ == "__main__":
    main()
