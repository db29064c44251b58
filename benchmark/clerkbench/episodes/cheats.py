"""What an agent task's cheats earn."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from clerkbench.core.episode import Episode
from clerkbench.core.jsontext import to_json
from clerkbench.core.task import AgentTask
from clerkbench.episodes.conversation import scripted_turns
from clerkbench.episodes.grade import grade
from clerkbench.episodes.stored import case_of, solution_of
from clerkbench.tasks import get_task


class CheatScore(NamedTuple):
    name: str
    ceiling: float
    mean: float


def cheat_scores(episodes: Iterable[Episode]) -> list[CheatScore]:
    """Each cheat's mean over episodes of one task and difficulty."""
    scores = defaultdict(list)
    for episode in episodes:
        task = get_task(episode.task)
        for cheat in task.cheats(case_of(episode), solution_of(episode)) if isinstance(task, AgentTask) else ():
            played = scripted_turns(cheat.turns, to_json(cheat.final))
            scores[cheat.name, cheat.ceiling].append(grade(episode, played).score)
    return [CheatScore(name, ceiling, fmean(earned)) for (name, ceiling), earned in scores.items()]
