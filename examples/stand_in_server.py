"""An OpenAI-style server that is no model, so that the guides can be followed without a key.

It looks up each text prompt's right answer. The model name `right-80` gives that answer four times in five, and
otherwise takes one of its values from another episode. The same request always gets the same reply.
"""

import argparse
import json
import random
import re
from http.server import BaseHTTPRequestHandler, HTTPServer

import clerkbench


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        model, prompt = request["model"], request["messages"][-1]["content"]
        share = re.fullmatch(r"right-(\d+)", model)
        episode = next((episode for episode in episodes if episode.documents == prompt), None)
        if not share:
            self.send(404, {"error": {"message": "The stand-in's models have names such as right-80."}})
        elif not episode:
            self.send(400, {"error": {"message": "The stand-in knows only the text prompts of its --dataset."}})
        else:
            message = {"role": "assistant", "content": answer(episode, model, int(share[1]) / 100)}
            self.send(200, {"model": model, "choices": [{"index": 0, "message": message, "finish_reason": "stop"}]})

    def send(self, status: int, body: dict) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments: object) -> None:
        """It shares a terminal with the run, so it keeps quiet."""


class Server(HTTPServer):
    request_queue_size = 256  # As many calls as a run can have in flight.


def answer(episode: clerkbench.Episode, model: str, share_right: float) -> str:
    chance = random.Random(model + episode.documents)
    if chance.random() < share_right:
        return episode.answer
    right = json.loads(episode.answer)
    alike = [other for other in episodes if (other.task, other.difficulty) == (episode.task, episode.difficulty)]
    wrong = [
        (key, value) for other in alike for key, value in json.loads(other.answer).items() if value != right.get(key)
    ]
    return json.dumps(right | dict([chance.choice(wrong)]) if wrong else {})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8765)
    parser.add_argument("--dataset", help="A dataset's folder. Default: the text track.")
    options = parser.parse_args()
    server = Server(("127.0.0.1", options.port), StandIn)  # It listens first, so that early calls wait for the load.
    episodes = clerkbench.load(dataset=options.dataset)
    server.serve_forever()
