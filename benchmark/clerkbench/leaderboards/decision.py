"""What `--until-decided` found, in words and as decision.json. Entries go by their names here."""

import json

from clerkbench.core.terminal import count
from clerkbench.journal.records import Decision
from clerkbench.leaderboards.text import listed, percent


def decision_json(decision: Decision) -> bytes:
    dropped = {name: dropped.episodes for name, dropped in decision.dropped.items()}
    return json.dumps(decision.model_dump() | {"dropped": dropped}, indent=1).encode() + b"\n"


def decision_in_words(decision: Decision) -> str:
    kept, episodes = listed(decision.kept), count(decision.episodes, "episode")
    open_question = f"which is the best of {kept}"
    if decision.margin:
        open_question = f"whether each of {kept} is within {decision.margin:g} of the best"
    sentences = {
        "decided": [f"{kept} wins, after {episodes}."],
        "within_margin": [f"After {episodes}, these are within {decision.margin:g} of the best: {kept}."],
        "undecided": [f"Undecided: all {episodes} were run, and they do not show {open_question}."],
    }[decision.verdict]
    if decision.verdict == "within_margin" and decision.cheapest:
        sentences.append(f"The cheapest of them is {decision.cheapest}.")
    if drops := [f"{name} after {out.episodes:,}" for name, out in decision.dropped.items()]:
        sentences.append(f"Dropped: {listed(drops, most=20)}.")
    full = decision.calls + decision.calls_saved
    saved = f"which saved {percent(decision.calls_saved / full, 0)}" if decision.calls_saved else "so nothing was saved"
    return " ".join([*sentences, f"That took {decision.calls:,} of a full run's {full:,} calls, {saved}."])
