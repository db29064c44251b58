"""Every right answer of a track fits its schema, and a real server accepts every one of those schemas.

python perf/schemas.py [--track TRACK] [--api-base http://127.0.0.1:8080/v1]
"""

import argparse
import json
import sys
from urllib.error import HTTPError
from urllib.request import Request as HttpRequest
from urllib.request import urlopen

from jsonschema import Draft202012Validator

import clerkbench
from clerkbench.core.messages import Request
from clerkbench.core.schemas import Schema
from clerkbench.providers.request_body import request_body


def refusal(api_base: str, schema: Schema) -> str | None:
    """One token is enough: a server builds its grammar before it writes any."""
    body = request_body(Request([{"role": "user", "content": "Hi"}], [], schema)) | {"max_tokens": 1}
    post = HttpRequest(f"{api_base}/chat/completions", json.dumps(body).encode(), {"Content-Type": "application/json"})
    try:
        with urlopen(post, timeout=600):
            return None
    except HTTPError as error:
        return error.read().decode()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--track", default="text")
    parser.add_argument("--api-base")
    arguments = parser.parse_args()

    episodes = [episode for split in ("test", "dev") for episode in clerkbench.load(split=split, track=arguments.track)]
    schemas = {episode.id: clerkbench.schema(episode) for episode in episodes}
    failures = [e.id for e in episodes if not Draft202012Validator(schemas[e.id]).is_valid(json.loads(e.answer))]
    print(f"{len(episodes) - len(failures):,} of {len(episodes):,} right answers fit their schemas.")
    if arguments.api_base:
        if not refusal(arguments.api_base, {"type": "no such type"}):
            sys.exit("The server accepts a broken schema too, so it shows nothing.")
        distinct = {json.dumps(schema): episode_id for episode_id, schema in schemas.items()}.values()
        refused = [f"{name}: {why}" for name in distinct if (why := refusal(arguments.api_base, schemas[name]))]
        print(f"The server accepts {len(distinct) - len(refused):,} of {len(distinct):,} distinct schemas.")
        failures += refused
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
