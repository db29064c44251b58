"""What leaves a machine says nothing about it. The journal already holds no key; this withholds places and accounts."""

import json
import re
from collections.abc import Sequence
from typing import Any, cast
from urllib.parse import urlsplit

from clerkbench.core.messages import FunctionCall, Message, ToolCall, text_of
from clerkbench.journal.keys import key_without_request, made_elsewhere_id, short_digest
from clerkbench.journal.records import Entry, Reply
from clerkbench.journal.standing import Journal
from clerkbench.leaderboards.names import made_elsewhere
from clerkbench.leaderboards.scorecards import Scorecard

WITHHELD = "(withheld)"

# Any other parameter may name a person or an account, so only its name is published.
_SAMPLING_PARAMETERS = frozenset(
    """
    temperature top_p top_k min_p top_a typical_p seed do_sample num_beams length_penalty logprobs top_logprobs
    max_tokens max_completion_tokens max_output_tokens max_new_tokens min_tokens num_predict num_ctx
    frequency_penalty presence_penalty repetition_penalty repeat_penalty repeat_last_n mirostat mirostat_eta
    mirostat_tau reasoning_effort reasoning_format thinking_budget thinking_level enable_thinking think verbosity
    stop stop_token_ids ignore_eos service_tier tool_choice parallel_tool_calls
    """.split()  # noqa: SIM905
)
# Mappings that may hold those, and the further keys that are known in each.
_GROUPS = {
    "extra_body": (),
    "options": (),
    "chat_template_kwargs": (),
    "thinking": ("type", "budget_tokens"),
    "reasoning": ("effort", "enabled", "exclude", "summary"),
    "output_config": ("effort",),
    "response_format": ("type",),
    "provider": ("order", "only", "allow_fallbacks", "quantizations"),  # Which of OpenRouter's back ends answered.
}
_ADDRESS = re.compile(r"\b\w+://\S*|\b(?:\d{1,3}(?:\.\d{1,3}){3}|localhost)(?::\d+)?")
# The folders of a path, as in hosted_vllm//home/ann/step-900. Its last part stays, because it names the weights.
_FOLDERS = re.compile(r"(?<![^\s/@=])(?:~|[A-Za-z]:|\.\.?)?[/\\](?:[^/\\]+[/\\])+(?=[^/\\])")


class Redactor:
    def __init__(self, journal: Journal) -> None:
        self._served_models: dict[str, int] = {}
        entries = (entry for file in journal.all_files for entry in file.run.entries)
        addresses = [urlsplit(entry.endpoint) for entry in entries if entry.endpoint]
        # A bare name such as "gpu" may well be a word of a reply.
        hosts = {host for url in addresses for host in (url.netloc, url.hostname) if host and re.search("[.:]", host)}
        self._hosts = sorted(hosts, key=lambda host: (-len(host), host))

    def entries(self, scorecards: Sequence[Scorecard]) -> list[Entry]:
        shared = []
        for number, scorecard in enumerate(scorecards):
            entry = scorecard.entry
            public = {field: self._setting(getattr(entry, field)) for field in ("model", "name", "label")}
            public["params"] = self._parameters(entry.params)
            if entry.endpoint or any(value != getattr(entry, field) for field, value in public.items()):
                # An id hashes what was withheld, and would confirm a guess at it.
                new_id = short_digest(number, public, scorecard.replies["replied_at"].min())
                origin = f"{made_elsewhere_id(public['name'])}-" if made_elsewhere(entry) else ""
                public |= {"id": origin + new_id, "measurement": ""}
            shared.append(entry.model_copy(update=public | {"endpoint": None, "prompts_folder": None}))
        return shared

    def reply(self, reply: Reply, shared: Entry) -> Reply:
        """An error may quote anything that was sent, and a custom server describes itself as it likes."""
        public: dict[str, Any] = {"error": None, "batch_row": None}
        public["text"] = "" if reply.ending == "provider_error" else self._without_hosts(reply.text)
        public["reasoning"] = reply.reasoning and self._without_hosts(reply.reasoning)
        public["message"] = reply.message and self._message(cast(Message, reply.message), reply.turn)
        if shared.id != reply.entry or made_elsewhere(shared):
            key = key_without_request(shared.id, reply.episode_id, reply.repeat)
            public |= {"entry": shared.id, "key": key, "served_by": None, "usage": None}
            if reply.served_model:  # Numbered, so that the board still says if there were several.
                number = self._served_models.setdefault(reply.served_model, len(self._served_models) + 1)
                public["served_model"] = f"model {number}"
        return reply.model_copy(update=public)

    def _message(self, message: Message, turn: int) -> Any:
        """What grading needs of it. Reasoning signed for one account may lie anywhere else, even in a call's id."""
        graded = Message(role=message["role"], content=text_of(message) or None)
        for number, call in enumerate(message.get("tool_calls") or ()):
            function = FunctionCall(name=call["function"]["name"], arguments=call["function"]["arguments"])
            bare = ToolCall(id=f"call_{turn}_{number}", type="function", function=function)
            graded.setdefault("tool_calls", []).append(bare)
        return json.loads(self._without_hosts(json.dumps(graded)))

    def _parameters(self, params: dict[str, Any], also_known: Sequence[str] = ()) -> dict[str, Any]:
        public: dict[str, Any] = {}
        for name, value in params.items():
            if name in _GROUPS and isinstance(value, dict):
                public[name] = self._parameters(value, _GROUPS[name])
            else:
                is_switch = name in _GROUPS and isinstance(value, bool)  # As in `thinking: false`.
                known = name in _SAMPLING_PARAMETERS or name in also_known or is_switch
                public[name] = self._setting(value) if known else WITHHELD
        return public

    def _setting(self, value: Any) -> Any:
        if isinstance(value, dict):
            return WITHHELD
        if isinstance(value, list):
            return [self._setting(item) for item in value]
        if isinstance(value, str):
            return _FOLDERS.sub("", self._without_hosts(_ADDRESS.sub(WITHHELD, value)))
        return value

    def _without_hosts(self, text: str) -> str:
        for host in self._hosts:
            text = text.replace(host, WITHHELD)
        return text
