"""What leaves a machine says nothing about it. The journal already holds no key; this withholds places and accounts."""

import json
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from clerkbench.journal.keys import key_without_request, short_digest
from clerkbench.journal.records import Entry, Reply
from clerkbench.journal.standing import Journal
from clerkbench.leaderboards.scorecards import Scorecard

WITHHELD = "(withheld)"

_PRIVATE_PARAMETER = re.compile(
    r"(^|_)(api_base|url|endpoint|host|proxy|headers|key|user|organization|project|metadata)(_id)?$", re.IGNORECASE
)
_ADDRESS = re.compile(r"\b\w+://\S*|\b(?:\d{1,3}(?:\.\d{1,3}){3}|localhost)(?::\d+)?")
# The folders of a path, as in hosted_vllm//home/ann/step-900. Its last part stays, because it names the weights.
_FOLDERS = re.compile(r"(?<![^\s/@=])(?:~|[A-Za-z]:|\.\.?)?[/\\](?:[^/\\]+[/\\])+(?=[^/\\])")


class Redactor:
    def __init__(self, journal: Journal) -> None:
        entries = (entry for file in journal.files for entry in file.run.entries)
        addresses = [urlsplit(entry.endpoint) for entry in entries if entry.endpoint]
        # A bare name such as "gpu" may well be a word of a reply.
        hosts = {host for url in addresses for host in (url.netloc, url.hostname) if host and re.search("[.:]", host)}
        self._hosts = sorted(hosts, key=lambda host: (-len(host), host))

    def entries(self, scorecards: Sequence[Scorecard]) -> list[Entry]:
        shared = []
        for number, scorecard in enumerate(scorecards):
            entry = scorecard.entry
            public = {field: self._setting(getattr(entry, field)) for field in ("model", "name", "label", "params")}
            if entry.endpoint or any(value != getattr(entry, field) for field, value in public.items()):
                # An id hashes what was withheld, and would confirm a guess at it.
                public |= {"id": short_digest(number, public, scorecard.replies["replied_at"].min()), "measurement": ""}
            shared.append(entry.model_copy(update=public | {"endpoint": None, "prompts_folder": None}))
        return shared

    def reply(self, reply: Reply, shared: Entry) -> Reply:
        """An error may quote anything that was sent, and a custom server describes itself as it likes."""
        public: dict[str, Any] = {"error": None}
        public["text"] = "" if reply.ending == "provider_error" else self._without_hosts(reply.text)
        public["reasoning"] = reply.reasoning and self._without_hosts(reply.reasoning)
        public["message"] = reply.message and self._message(reply.message)
        if shared.id != reply.entry:
            key = key_without_request(shared.id, reply.episode_id, reply.repeat)
            public |= {"entry": shared.id, "key": key, "served_by": None, "usage": None}
        return reply.model_copy(update=public)

    def _message(self, message: dict[str, Any]) -> Any:
        """What grading needs of it. The rest is the provider's, such as reasoning signed for one account."""
        graded = {name: message[name] for name in ("role", "content", "tool_calls") if name in message}
        return json.loads(self._without_hosts(json.dumps(graded)))

    def _setting(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {
                name: WITHHELD if _PRIVATE_PARAMETER.search(name) else self._setting(v) for name, v in value.items()
            }
        if isinstance(value, list):
            return [self._setting(item) for item in value]
        if isinstance(value, str):
            return _FOLDERS.sub("", self._without_hosts(_ADDRESS.sub(WITHHELD, value)))
        return value

    def _without_hosts(self, text: str) -> str:
        for host in self._hosts:
            text = text.replace(host, WITHHELD)
        return text
