"""Keeping keys out of the journal and the terminal."""

import os
import re
from base64 import b64encode
from hashlib import sha256
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

HIDDEN = "***"
SHORTEST_AMBIENT_KEY = 16  # Shorter values in the environment are settings, such as AUTH=disabled.

_SECRET_NAME = re.compile(
    r"secret|passw|credential|cookie|bearer|api_?key|access_key|private_key"
    r"|(^|_)(key|auth|authorization|authentication|jwt|sig|signature|(?<!eos_)(?<!bos_)(?<!pad_)(?<!stop_)token)$"
)
_KEY_SHAPE = re.compile(r"(sk-|hf_|gsk_|xai-|AIza|Bearer )[\w.-]{12,}")


def _names_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(re.sub(r"(?<=[a-z])(?=[A-Z])|-", "_", name).lower()))


def _is_placeholder(key: str) -> bool:
    """Such as "EMPTY" or "not-needed", which may well be a word of a reply."""
    return len(key) < (8 if re.search(r"\d", key) else 12)


def ambient_keys() -> set[str]:
    """Those in the environment, where litellm finds them by itself."""
    values = (value.strip() for name, value in os.environ.items() if _names_secret(name))
    return {value for value in values if len(value) >= SHORTEST_AMBIENT_KEY}


class Secrets:
    """Collects one model's secrets while giving out what may be stored, then scrubs them from what comes back."""

    def __init__(self) -> None:
        self._ambient = ambient_keys()
        self._values: list[str] = []
        self._keys: list[str] = []
        self.add(*self._ambient)

    def add(self, *values: str) -> None:
        spellings = {s for v in values for s in (v, quote(v, safe=""), v.replace("/", r"\/"), v.rpartition(" ")[2])}
        self._values = sorted({*self._values, *spellings} - {""}, key=len, reverse=True)
        self._keys = [value for value in self._values if not _is_placeholder(value)]

    def public_url(self, url: str) -> str:
        """Without its user, password and query."""
        parts = urlsplit(url)
        login, _, host = parts.netloc.rpartition("@")
        if login:
            self.add(*unquote(login).split(":", 1), b64encode(unquote(login).encode()).decode())
        self.add(parts.query, *(value for _, value in parse_qsl(parts.query)))
        return f"{parts.scheme}://{host.lower()}{parts.path.rstrip('/')}"

    def public_param(self, name: str, value: Any, header: bool = False) -> Any:
        if _names_secret(name) and not isinstance(value, bool):
            self.add(*_texts(value))
            return HIDDEN
        if isinstance(value, dict):
            return {key: self.public_param(key, inner, name.endswith("headers")) for key, inner in value.items()}
        if isinstance(value, list):
            return [self.public_param(name, inner, header) for inner in value]
        if header or (isinstance(value, str) and (value in self._ambient or _KEY_SHAPE.fullmatch(value))):
            # It may be a secret, or it may change the reply: a short digest hides it and still tells entries apart.
            self.add(str(value))
            return f"{HIDDEN}{sha256(ascii(value).encode()).hexdigest()[:6]}"
        if isinstance(value, str) and re.fullmatch(r"\w+://[^\s\[\]]+", value, re.ASCII):
            return self.public_url(value)
        return value

    def scrub_reply(self, value: Any, prompt: tuple[str, ...]) -> Any:
        """What the prompt itself prints is no secret, and the answer may need it."""
        if isinstance(value, dict):
            return {self.scrub_reply(k, prompt): self.scrub_reply(inner, prompt) for k, inner in value.items()}
        if isinstance(value, list):
            return [self.scrub_reply(inner, prompt) for inner in value]
        for secret in self._keys if isinstance(value, str) else ():
            if secret in value and not any(secret in text for text in prompt):
                value = value.replace(secret, HIDDEN)
        return value

    def scrub_error(self, message: str) -> str:
        """One short printable line, without even the short secrets."""
        message = self.scrub_reply(message, ())[:2000]
        for secret in self._values:
            message = re.sub(rf"(?<![\w.]){re.escape(secret)}(?!\w|\.\w)", HIDDEN, message)
        return " ".join("".join(c if c.isprintable() else " " for c in message).split())[:500]


def _texts(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        return [text for inner in (value.values() if isinstance(value, dict) else value) for text in _texts(inner)]
    return [str(value)]
