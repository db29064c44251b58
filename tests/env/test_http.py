"""Plain HTTP against the real command, sent as `curl -d` sends it."""

import json
from urllib.parse import urlsplit

import httpx
import pytest

import clerkbench


@pytest.fixture
def http(server):
    """A client. What a test leaves open is played out, so that the next finds no open episode."""
    started = []

    def note(response):
        if response.url.path == "/reset" and response.is_success:
            started.append(json.loads(response.read())["episode_id"])

    headers = {"content-type": "application/x-www-form-urlencoded"}
    with httpx.Client(base_url=server, headers=headers, timeout=120, event_hooks={"response": [note]}) as client:
        yield client
        for episode_id in started:
            for action in ({}, {"field_name": "", "value": None}):
                while client.post("/step", json=action, params={"episode_id": episode_id}).is_success:
                    pass


def test_it_listens_on_loopback_and_is_healthy(server, http):
    assert urlsplit(server).hostname == "127.0.0.1"
    assert http.get("/health").json() == {"status": "healthy"}


def test_a_scheme_episode_is_kept_between_calls(http):
    http.post("/reset", json={"task_name": "scheme_identification", "citizen_id": "CIT_001", "seed": 42})
    answer = {"scheme_ids": ["PM_KISAN", "MGNREGA"]}
    stepped = http.post("/step", json={"action_type": "identify_schemes", **answer}).json()
    episode = clerkbench.generate("scheme_identification", "easy", 42, options={"citizen_id": "CIT_001"})
    assert stepped["reward"] == clerkbench.grade(episode, json.dumps(answer)).score
    state = http.get("/state").json()
    assert (state["episode_id"], state["step_count"], state["score"]) == (stepped["episode_id"], 1, stepped["reward"])


def test_an_invoice_is_played_a_field_at_a_time_flat_or_wrapped(http):
    http.post("/reset", json={"task_id": "easy", "seed": 3})
    total = json.loads(clerkbench.generate("invoice_extraction", "easy", 3).answer)["Total"]
    actions = [
        {"field_name": "Total", "value": total},
        {"action": {"field_name": "Vendor", "value": "Nobody"}, "timeout_s": 30},
        {"field_name": "Colour", "value": "red"},
    ]
    assert [http.post("/step", json=action).json()["reward"] for action in actions] == [0.99, -0.51, -1.01]


def test_with_two_open_a_call_must_say_which(http):
    ids = [http.post("/reset", json={"seed": seed}).json()["episode_id"] for seed in (0, 1)]
    right = {"reply": clerkbench.generate("invoice_extraction", "easy", 0).answer}
    for refused in (http.post("/step", json=right), http.get("/state")):
        assert refused.status_code == 409
        assert "episode_id" in refused.json()["detail"]
        assert '"replace": true' in refused.json()["detail"]
    assert http.post("/step", json=right | {"episode_id": ids[0]}).json()["reward"] == 1
    assert http.post("/step", json=right | {"episode_id": ids[0]}).status_code == 409
    assert http.get("/state").json()["episode_id"] == ids[1]
    newest = http.post("/reset", json={"replace": True}).json()["episode_id"]
    assert http.get("/state").json()["episode_id"] == newest


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/reset", '{"sead": 1, "replace": true}', 422),
        ("/reset", '{"replace": "yes"}', 422),
        ("/reset", '{"task_name": "\\ud800"}', 422),
        ("/reset?task_id=hard", "", 422),
        ("/step", "", 422),
        ("/step", "{'Total': 1}", 422),
        ("/step", "[]", 422),
        ("/step", b"\xff", 422),
        pytest.param("/step", "[" * 100_000, 422, id="nested"),
        ("/step", '{"episode_id": "unheard of"}', 404),
        ("/step", '{"episode_id": []}', 404),
        ("/step?episode_id=a", '{"episode_id": "b"}', 422),
        pytest.param("/step", json.dumps({"reply": "x" * 2**21}), 413, id="oversized"),
    ],
)
def test_a_bad_call_is_refused_and_harms_no_episode(http, path, body, status):
    episode_id = http.post("/reset").json()["episode_id"]
    assert http.post(path, content=body).status_code == status
    state = http.get("/state").json()
    assert (state["episode_id"], state["step_count"], state["done"]) == (episode_id, 0, False)


@pytest.mark.parametrize("value", ["NaN", "1e999", '"\\ud800"', "[" * 400 + "]" * 400], ids=range(4))
def test_an_odd_value_is_just_wrong(http, value):
    http.post("/reset")
    assert http.post("/step", content=f'{{"Total": {value}}}').json()["reward"] == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_body_saved_on_windows_is_read(http, encoding):
    assert http.post("/reset", content='{"task_id": "easy"}\r\n'.encode(encoding)).is_success


def test_the_older_scheme_scripts_find_their_shapes(http):
    schemes = http.post("/reset", json={"task_name": "scheme_identification"}).json()["observation"][
        "available_schemes"
    ]
    assert schemes[0] == {
        "scheme_id": "PM_KISAN",
        "name": "PM Kisan Samman Nidhi",
        "benefit_type": "cash",
        "benefit_description": "Benefit (cash): 6,000",
        "annual_benefit_inr": 6000,
    }
    assert "info" not in http.post("/step", json={"scheme_ids": []}).json()


def test_the_older_invoice_scripts_find_their_shapes(http):
    first = http.post("/reset", json={"task_id": "easy", "seed": 1}).json()
    assert first["observation"].items() <= first.items()
    total = json.loads(clerkbench.generate("invoice_extraction", "easy", 1).answer)["Total"]
    stepped = http.post("/step", json={"field_name": "Total", "value": total}).json()
    assert stepped["observation"]["extracted_fields"] == [{"name": "Total", "value": str(total)}]
    assert stepped["info"].startswith("Step 1.")
    assert http.get("/state").json()["FinalScore"] == stepped["observation"]["score"] > 0
