"""A provider that also has OpenAI's and Anthropic's batch APIs. A row is answered by the script, as a live call is.

A batch runs when it is asked after for the second time, and its results come in reverse order.
"""

import json
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from aiohttp import web

from fake_provider.answers import DROP, Error, Say
from fake_provider.request import Request
from fake_provider.server import WIRES, FakeProvider, respond

_ANTHROPIC = "/v1/messages/batches"


@dataclass
class FakeBatch:
    id: str
    wire: str
    rows: dict  # Each body, by its custom id.
    order: dict = field(default_factory=dict)  # What OpenAI's create was given.
    created: datetime = field(default_factory=lambda: datetime.now(UTC))
    polls_left: float = 2
    runs: int | None = None  # The rows that are run before it expires or is cancelled. None is all.
    rejection: dict | None = None  # Why it fails as a whole.
    cancelled: bool = False
    results: dict | None = None  # Once it has ended: each row's status and body, or None if it was not run.

    def cancel(self, runs):
        self.cancelled, self.runs, self.polls_left = True, runs, 1


class FakeBatchProvider(FakeProvider):
    """`on_step(step, batch)` may change the batch, or return an Error or DROP to be given in the answer's place.

    The steps are list, upload, create, created (it went through), status, results, cancel and delete.
    """

    def __init__(self, script=lambda request: "{}"):
        super().__init__(script)
        self.on_step = lambda step, batch: None
        self.batches = []
        self.files = {}
        self.rows = []  # The Requests of the rows that were run.
        self.billed = []  # Those of them that did not fail.
        self.steps = []  # Each with its request's headers.
        self.most_rows, self.most_bytes, self.page_size = 50_000, 200_000_000, 2

    def add_routes(self, router):
        router.add_post("/v1/files", self._upload)
        router.add_get("/v1/files/{id}/content", self._file_content)
        router.add_delete("/v1/files/{id}", self._delete)
        router.add_get(_ANTHROPIC + "/{id}/results", self._results)
        for path in ("/v1/batches", _ANTHROPIC):
            router.add_post(path, self._create)
            router.add_get(path, self._list)
            router.add_get(path + "/{id}", self._status)
            router.add_post(path + "/{id}/cancel", self._cancel)
        super().add_routes(router)

    def _step(self, step, http, batch=None):
        self.steps.append((step, {name.lower(): value for name, value in http.headers.items()}))
        answer = self.on_step(step, batch)
        if answer is DROP:
            http.transport.abort()
            raise web.HTTPOk
        if answer:
            _fail(http, answer)

    def _batch(self, http):
        found = [batch for batch in self.batches if batch.id == http.match_info["id"]]
        return found[0] if found else _fail(http, Error(404, "No such batch.", "not_found_error"))

    async def _upload(self, http):
        form = await http.post()
        self._step("upload", http)
        content = form["file"].file.read()
        if form["purpose"] != "batch" or not form["file"].filename.endswith(".jsonl"):
            _fail(http, Error(400, "A batch takes a .jsonl file with the purpose batch.", "invalid_request_error"))
        if len(content) > self.most_bytes:
            _fail(http, Error(413, "The file is too large.", "request_too_large"))
        self.files[file_id := f"file-{len(self.steps)}"] = content
        about = {"bytes": len(content), "created_at": 1, "filename": form["file"].filename, "purpose": "batch"}
        return web.json_response({"id": file_id, "object": "file", "status": "processed", **about})

    async def _delete(self, http):
        self._step("delete", http)
        self.files.pop(http.match_info["id"], None)
        return web.json_response({"id": http.match_info["id"], "object": "file", "deleted": True})

    async def _create(self, http):
        order, wire = await http.json(), _wire(http)
        self._step("create", http)
        if wire == "anthropic":
            lines, order, body = order["requests"], {}, "params"
            if len(lines) > self.most_rows or http.content_length > self.most_bytes:
                _fail(http, Error(413, "The batch is too large.", "request_too_large"))
            sound = all(re.fullmatch(r"[\w-]{1,64}", line["custom_id"], re.ASCII) for line in lines)
        else:
            lines, body = [json.loads(line) for line in self.files[order["input_file_id"]].splitlines()], "body"
            sound = all((line["method"], line["url"]) == ("POST", order["endpoint"]) for line in lines)
        batch = FakeBatch(f"batch_{len(self.batches)}", wire, {line["custom_id"]: line[body] for line in lines}, order)
        if not sound or len(batch.rows) < len(lines):
            _fail(http, Error(400, "A row is not as the protocol has it.", "invalid_request_error"))
        if len(lines) > self.most_rows:
            batch.rejection = {"code": "token_limit_exceeded", "message": "Enqueued token limit reached."}
        self.batches.append(batch)
        self._step("created", http, batch)
        return web.json_response(self._shown(batch))

    async def _list(self, http):
        self._step("list", http)
        newest_first = [batch for batch in reversed(self.batches) if batch.wire == _wire(http)]
        if after := http.query.get("after_id" if _wire(http) == "anthropic" else "after"):
            newest_first = newest_first[[batch.id for batch in newest_first].index(after) + 1 :]
        page = newest_first[: min(int(http.query.get("limit", 20)), self.page_size)]
        for batch in page:
            self._advance(batch)
        ends = {"first_id": page[0].id if page else None, "last_id": page[-1].id if page else None}
        data = [self._shown(batch) for batch in page]
        return web.json_response({"object": "list", "data": data, "has_more": len(page) < len(newest_first), **ends})

    async def _status(self, http):
        self._step("status", http, batch := self._batch(http))
        self._advance(batch)
        return web.json_response(self._shown(batch))

    async def _cancel(self, http):
        self._step("cancel", http, batch := self._batch(http))
        if batch.results is not None:
            _fail(http, Error(409, "The batch has ended.", "invalid_request_error"))
        batch.cancel(runs=len(batch.rows) // 2)
        return web.json_response(self._shown(batch))

    async def _file_content(self, http):
        self._step("results", http)
        return web.Response(body=self.files[http.match_info["id"]], content_type="application/octet-stream")

    async def _results(self, http):
        self._step("results", http, batch := self._batch(http))
        lines = [anthropic_line(row, result, batch.cancelled) for row, result in reversed(batch.results.items())]
        return web.Response(body=as_jsonl(lines), content_type="application/binary")

    def _advance(self, batch):
        batch.polls_left -= 1
        if batch.polls_left > 0 or batch.results is not None:
            return
        batch.results = {} if batch.rejection else dict.fromkeys(batch.rows)
        for custom_id in list(batch.results)[: batch.runs]:
            batch.results[custom_id] = self.run_row(batch.wire, batch.rows[custom_id])
        for ending, succeeded in (("output", True), ("errors", False)):
            rows = [(row, result) for row, result in reversed(batch.results.items()) if _ok(result) == succeeded]
            if rows and batch.wire == "openai":
                self.files[f"file-{batch.id}-{ending}"] = as_jsonl(openai_line(*row, batch.cancelled) for row in rows)

    def run_row(self, wire, body):
        """The status and the body that the script gives it."""
        self.rows.append(request := Request(len(self.rows), "", {}, body, 1, wire, *WIRES[wire].read("", body)))
        answer = self.script(request)
        response = respond(request, Say(answer) if isinstance(answer, str) else answer)
        if response.status == 200:
            self.billed.append(request)
        return response.status, json.loads(response.body)

    def _shown(self, batch):
        return (
            _as_anthropic(batch, self.base("anthropic")) if batch.wire == "anthropic" else _as_openai(batch, self.files)
        )


def _as_openai(batch, files):
    results = (batch.results or {}).values()
    if batch.results is None:
        status = "cancelling" if batch.cancelled else "in_progress"
    elif batch.rejection:
        status = "failed"
    else:
        status = "cancelled" if batch.cancelled else "expired" if None in results else "completed"
    done = sum(map(_ok, results))
    named = {"output_file_id": f"file-{batch.id}-output", "error_file_id": f"file-{batch.id}-errors"}
    return batch.order | {
        "id": batch.id,
        "object": "batch",
        "status": status,
        "created_at": int(batch.created.timestamp()),
        "errors": {"object": "list", "data": [batch.rejection]} if status == "failed" else None,
        "request_counts": {"total": len(batch.rows), "completed": done, "failed": len(results) - done},
        **{name: file if file in files else None for name, file in named.items()},
    }


def _as_anthropic(batch, base):
    ended = batch.results is not None
    counts = dict.fromkeys(("succeeded", "errored", "canceled", "expired"), 0)
    for result in (batch.results or {}).values():
        counts[anthropic_line("", result, batch.cancelled)["result"]["type"]] += 1
    return {
        "id": batch.id,
        "type": "message_batch",
        "processing_status": "ended" if ended else "canceling" if batch.cancelled else "in_progress",
        "request_counts": counts | {"processing": 0 if ended else len(batch.rows)},
        "created_at": batch.created.isoformat(),
        "expires_at": (batch.created + timedelta(days=1)).isoformat(),
        "ended_at": batch.created.isoformat() if ended else None,
        "cancel_initiated_at": batch.created.isoformat() if batch.cancelled else None,
        "archived_at": None,
        "results_url": f"{base}{_ANTHROPIC}/{batch.id}/results" if ended else None,
    }


def openai_line(custom_id, result, cancelled=False):
    line = {"id": f"batch_req_{custom_id}", "custom_id": custom_id, "response": None, "error": None}
    if result is None:
        code = "batch_cancelled" if cancelled else "batch_expired"
        return line | {"error": {"code": code, "message": "This request could not be executed."}}
    return line | {"response": {"status_code": result[0], "request_id": "req_1", "body": result[1]}}


def anthropic_line(custom_id, result, cancelled=False):
    if result is None:
        return {"custom_id": custom_id, "result": {"type": "canceled" if cancelled else "expired"}}
    outcome = {"type": "succeeded", "message": result[1]} if _ok(result) else {"type": "errored", "error": result[1]}
    return {"custom_id": custom_id, "result": outcome}


def as_jsonl(lines):
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines).encode()


def _ok(result):
    return result is not None and result[0] == 200


def _wire(http):
    return "anthropic" if http.path.startswith(_ANTHROPIC) else "openai"


def _fail(http, error):
    failure = web.HTTPBadRequest(text=json.dumps(WIRES[_wire(http)].error(error)), content_type="application/json")
    failure.set_status(error.status)
    failure.headers.update(error.headers)
    raise failure
