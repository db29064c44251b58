"""The one judge of whether an entry's replies were a fair try. Runs and boards both ask it, so they cannot disagree.

It is pure: it is shown replies, and names those that the server or the settings spoilt. A run then withdraws them in
the journal, so that they never count and the same command calls again.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from clerkbench.core.episode import Episode
from clerkbench.dataset.shots import Shots
from clerkbench.journal.records import Entry, Reply, Try
from clerkbench.providers.endings import NO_FINISH_REASON
from clerkbench.providers.fair_try.cut_prompts import cut_prompts
from clerkbench.providers.fair_try.ignored_schema import fits_schema, ignored_schema
from clerkbench.providers.fair_try.misplaced_answers import (
    calls_a_tool,
    misplaced_answers,
    misplaced_tool_calls,
    place_of_answer,
    place_of_tool_calls,
)
from clerkbench.providers.fair_try.observation import Fault, Observation, Placement
from clerkbench.providers.fair_try.token_limits import hidden_cap, no_room_for_prompt

MISPLACED = 3
MISPLACED_WHILE_MORE_COME = 6  # A model that only slips now and then may open with three slips.


class Watcher:
    """Watches the replies of one entry. Each turn of a conversation is a reply."""

    def __init__(self, entry: Entry, shots: Shots | None = None) -> None:
        self._entry = entry
        self._shots = shots
        self._seen: dict[tuple[str, int, int], Observation] = {}
        self._withdrawn: set[tuple[str, int, int]] = set()
        self._unjudged = 0  # How many replies have come since the last verdict.
        self._answers_arrive = self._tool_calls_arrive = False  # Once true, no reply need be searched again.

    def see_try(self, stored: Try, episode: Episode | None) -> None:
        for turn in stored.turns:
            self.see(turn, episode)

    def see(self, reply: Reply, episode: Episode | None) -> None:
        if reply.ending == "provider_error" or self._entry.kind != "model":
            return
        answer: Placement = None
        tool_calls: Placement = None
        if reply.ending == "complete":
            answer = "right" if self._answers_arrive else place_of_answer(reply)
            tool_calls = "right" if self._tool_calls_arrive else place_of_tool_calls(reply, episode)
            self._answers_arrive, self._tool_calls_arrive = answer == "right", tool_calls == "right"
        text_prompt = episode if episode and not episode.pages and reply.turn == 0 else None
        observation = Observation(
            key=reply.key,
            episode_id=reply.episode_id,
            repeat=reply.repeat,
            turn=reply.turn,
            follows=reply.follows,
            ending=reply.ending,
            finish_reason=reply.finish_reason,
            error=reply.error,
            input_tokens=reply.input_tokens,
            output_tokens=reply.output_tokens,
            largest_cap=reply.largest_cap,
            served_model=reply.served_model,
            prompt_length=self._prompt_length(text_prompt) if text_prompt else None,
            answer=answer,
            tool_calls=tool_calls,
            calls_a_tool=calls_a_tool(reply),
            fits_schema=fits_schema(reply, episode) if episode and self._entry.json_schema else None,
        )
        self._seen[observation.position] = observation
        self._withdrawn.discard(observation.position)
        self._unjudged += 1

    def _prompt_length(self, episode: Episode) -> int:
        examples = self._shots.examples(episode, self._entry.shots) if self._shots else []
        shots = sum(len(example.documents) + len(example.answer) for example in examples)
        return len(episode.instructions) + shots + len(episode.documents)

    def faults(self, more_to_come: bool = False) -> list[Fault]:
        """While more replies come it judges only as their number grows by a tenth, which keeps the work linear."""
        if more_to_come and self._unjudged <= len(self._seen) // 10:
            return []
        self._unjudged = 0
        seen = list(self._seen.values())
        enough = MISPLACED_WHILE_MORE_COME if more_to_come else MISPLACED
        found = (
            no_room_for_prompt(seen, self._entry),
            cut_prompts(seen),
            hidden_cap(seen, self._entry),
            misplaced_answers(seen, enough),
            misplaced_tool_calls(seen, enough),
            ignored_schema(seen, enough, more_to_come),
            _broken_off(seen),
        )
        return [fault for fault in found if fault]

    def withdraw(self, fault: Fault, at: datetime) -> list[Reply]:
        """The journal's lines that take the place of the spoilt replies, for those that have none yet.

        The replies remain as evidence, so that one which was still in flight is found spoilt too.
        """
        new = [spoilt for spoilt in fault.spoilt if spoilt.position not in self._withdrawn]
        self._withdrawn.update(spoilt.position for spoilt in new)
        return [
            Reply(
                key=spoilt.key,
                entry=self._entry.id,
                episode_id=spoilt.episode_id,
                repeat=spoilt.repeat,
                turn=spoilt.turn,
                follows=spoilt.follows,
                at=at,
                ending="provider_error",
                spoilt=fault.message,
            )
            for spoilt in new
        ]

    def forget_withdrawn(self) -> None:
        """For a new run, by when the server may have been mended."""
        while self._withdrawn:
            del self._seen[self._withdrawn.pop()]

    def served_models(self) -> Counter[str]:
        """How many replies named each model. More than one is worth a note, but may be no more than an alias."""
        return Counter(seen.served_model for seen in self._seen.values() if seen.served_model)


def _broken_off(seen: Sequence[Observation]) -> Fault | None:
    """A reply with no finish reason was broken off, unless the server never gives one."""
    complete = [observation for observation in seen if observation.ending == "complete"]
    without = [o for o in complete if o.finish_reason == NO_FINISH_REASON and not o.calls_a_tool]
    if without and any(o.finish_reason and not o.calls_a_tool for o in complete):
        return Fault("The server broke replies off, with no finish reason. Look in its log.", without, passing=True)
    return None
