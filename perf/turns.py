"""The runner's work for one turn, beside writing that turn's request as JSON, early and late in a long conversation.

python perf/turns.py [--invoices N]
"""

import argparse
import json
from datetime import UTC, datetime
from statistics import median
from time import process_time

import clerkbench
from clerkbench.episodes.conversation import reference_turns
from clerkbench.providers.request_body import request_body
from clerkbench.providers.tokens import request_tokens
from clerkbench.runner.calls import Call, first_request


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--invoices", type=int, default=50)
    episode = clerkbench.generate("payables_desk", "hard", 0, size=parser.parse_args().invoices)
    call = Call(episode, 0, first_request(episode).request, "", redo=False)
    ratios, seconds = [], []
    for tool_call in (made for message in reference_turns(episode) for made in message.get("tool_calls", ())):
        message = {"role": "assistant", "content": None, "tool_calls": [tool_call]}  # One a turn, as most models play.
        started = process_time()
        call = call.after("entry", message, datetime.now(UTC))
        request_tokens(call.request, "model")
        body = request_body(call.request)
        prepared = process_time()
        size = len(json.dumps(body))
        seconds.append(prepared - started)
        ratios.append(seconds[-1] / (process_time() - prepared))
    third = len(ratios) // 3
    print(f"{len(ratios)} turns. The last request has {size:,} bytes, and took {seconds[-1] * 1000:.0f} ms.")
    print(
        f"Times the JSON: {median(ratios[:third]):.1f} in the first third, {median(ratios[-third:]):.1f} in the last."
    )


if __name__ == "__main__":
    main()
