"""As much of the Hugging Face Hub's HTTP API as the real clients need to push and fetch datasets."""

import base64
import json
import re
import threading
from dataclasses import dataclass, field
from hashlib import sha1, sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

TOKEN = "hf_loopback_token"
FIRST_COMMIT = "0" * 40


@dataclass
class Repository:
    private: bool = False
    commits: dict = field(default_factory=lambda: {FIRST_COMMIT: {".gitattributes": b""}})
    tags: dict = field(default_factory=dict)

    @property
    def files(self):
        return self.commits[self.resolve("main")]

    def resolve(self, revision):
        sha = list(self.commits)[-1] if revision in (None, "main") else self.tags.get(revision, revision)
        if sha not in self.commits:
            raise Refusal(404, "RevisionNotFound")
        return sha


class Refusal(Exception):
    pass


class FakeHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories, self.large_files = {}, {}
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


def listing(files):
    folders = {path.rpartition("/")[0] for path in files} - {""}
    return [{"type": "directory", "path": path, "oid": FIRST_COMMIT} for path in folders] + [
        {"type": "file", "path": path, "size": len(data), "oid": sha1(data).hexdigest()} for path, data in files.items()
    ]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def handle_any(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.signed_in = self.headers.get("Authorization") == f"Bearer {TOKEN}"
        self.extra_headers = {}
        try:
            status, content = 200, self.route(urlsplit(self.path).path)
        except Refusal as refusal:
            status, self.extra_headers["X-Error-Code"] = refusal.args
            content = {"error": refusal.args[1], "url": self.server.url + "/datasets/" + getattr(self, "name", "")}
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **self.extra_headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    do_GET = do_HEAD = do_POST = do_PUT = handle_any

    def route(self, path):
        if path == "/api/repos/create":
            return self.create(json.loads(self.body))
        if path == "/api/validate-yaml":
            return {}
        if path.startswith("/large/"):
            self.server.large_files[sha256(self.body).hexdigest()] = self.body
            return {}
        match = re.fullmatch(r"(?:/api)?/datasets/([^/]+/[^/.]+)(?:\.git)?(?:/([\w-]+)(?:/([^/]+)(?:/(.+))?)?)?", path)
        if not match:
            raise Refusal(404, "EntryNotFound")
        self.name, action, revision, rest = (part and unquote(part) for part in match.groups())
        self.repository = self.server.repositories.get(self.name)
        if not self.repository or (self.repository.private and not self.signed_in):
            raise Refusal(404, "RepoNotFound")
        if action == "info":
            return self.large_file_addresses()
        self.sha = self.repository.resolve(revision)
        self.files = self.repository.commits[self.sha]
        return getattr(self, (action or "revision").replace("-", "_"))(rest)

    def create(self, request):
        if not self.signed_in:
            raise Refusal(401, "Unauthorized")
        self.name = f"{request['organization']}/{request['name']}"
        if self.name in self.server.repositories:
            raise Refusal(409, "Conflict")
        self.server.repositories[self.name] = Repository(request.get("visibility") == "private")
        return {"url": f"{self.server.url}/datasets/{self.name}"}

    def revision(self, _):
        siblings = [{"rfilename": path} for path in self.files]
        return {"id": self.name, "sha": self.sha, "private": self.repository.private, "siblings": siblings}

    def refs(self, _):
        tags = [{"name": n, "ref": f"refs/tags/{n}", "targetCommit": sha} for n, sha in self.repository.tags.items()]
        return {"branches": [], "converts": [], "tags": tags}

    def tree(self, folder):
        return [item for item in listing(self.files) if not folder or item["path"].startswith(f"{folder}/")]

    def paths_info(self, _):
        return [item for item in listing(self.files) if item["path"] in parse_qs(self.body.decode())["paths"]]

    def resolve(self, path):
        self.extra_headers["X-Repo-Commit"] = self.sha
        if path not in self.files:
            raise Refusal(404, "EntryNotFound")
        self.extra_headers["ETag"] = f'"{sha1(self.files[path]).hexdigest()}"'
        return self.files[path]

    def preupload(self, _):
        paths = [file["path"] for file in json.loads(self.body)["files"]]
        modes = {path: "lfs" if path.endswith(".parquet") else "regular" for path in paths}
        return {"files": [{"path": path, "uploadMode": mode, "shouldIgnore": False} for path, mode in modes.items()]}

    def large_file_addresses(self):
        upload = {"actions": {"upload": {"href": f"{self.server.url}/large/"}}}
        return {"transfer": "basic", "objects": [item | upload for item in json.loads(self.body)["objects"]]}

    def commit(self, _):
        files = dict(self.files)
        for line in map(json.loads, self.body.splitlines()):
            kind, value = line["key"], line["value"]
            if kind == "file":
                files[value["path"]] = base64.b64decode(value["content"])
            elif kind == "lfsFile":
                files[value["path"]] = self.server.large_files[value["oid"]]
            elif kind == "deletedFile":
                del files[value["path"]]
        sha = sha1(self.sha.encode() + self.body).hexdigest()
        self.repository.commits[sha] = files
        return {"commitUrl": f"{self.server.url}/datasets/{self.name}/commit/{sha}", "commitOid": sha}

    def tag(self, _):
        self.repository.tags[json.loads(self.body)["tag"]] = self.sha
        return {}
