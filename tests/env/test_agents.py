"""The environment's routes, TRL and Inspect all play an agent task as the benchmark does."""

import inspect
import json
from dataclasses import replace
from typing import Literal, get_args, get_origin, get_type_hints

import httpx
import pytest
from openenv.core.env_server.mcp_types import CallToolAction, ListToolsAction
from openenv.core.generic_client import GenericEnvClient
from openenv.core.mcp_client import MCPToolClient

import clerkbench
from clerkbench.core.task import Move
from clerkbench.dataset.parquet import from_row
from clerkbench.dataset.writing import write_dataset
from clerkbench.env.actions import read_action
from clerkbench.env.loop import reset
from clerkbench.env.openenv_adapter import ClerkAction
from clerkbench.env.sessions import FullError, Sessions
from clerkbench.env.trl import environment_factory, reward, training_dataset
from clerkbench.episodes.baselines import BASELINES
from clerkbench.episodes.conversation import call_limit, next_request, reference_turns, scripted_turns
from clerkbench.tasks import AGENT_TASK_NAMES
from fake_provider import Say, ToolCall

PLAYERS = ("reference", "naive", "bad calls", "past the limit")
each_task = pytest.mark.parametrize("name", AGENT_TASK_NAMES)
each_player = pytest.mark.parametrize("player", PLAYERS)


def turns_of(player, episode):
    """The model's own messages."""
    reference, tool = reference_turns(episode), clerkbench.tools(episode)[0]["function"]["name"]
    if player == "naive":
        return BASELINES["baseline/naive"](None)(episode)
    if player == "past the limit":  # Only the reference's last call is too many.
        moves = [Move(tool, {"colour": "red"})] * (call_limit(episode) - len(calls_in(reference)) + 1)
    else:
        moves = [Move("shred", {}), Move(tool, {"self": 1}), Move(tool, {})] * (player == "bad calls")
    if not moves:
        return reference
    (first, _) = scripted_turns([moves], "")
    for call in first["tool_calls"]:
        call["id"] += "_bad"
    if player == "bad calls":
        first["tool_calls"][-1]["function"]["arguments"] = '{"page": '
    return [first, *reference]


def calls_in(turns):
    return [call["function"] for turn in turns for call in turn.get("tool_calls", [])]


def results_of(episode, turns):
    """What the benchmark's tools return, for the calls within the limit."""
    calls = [{"id": "", "type": "function", "function": call} for call in calls_in(turns)[: call_limit(episode)]]
    messages = next_request(episode, [{"role": "assistant", "tool_calls": calls}]).messages if calls else []
    return [json.loads(message["content"]) for message in messages[1:]]


def check_route(start, step, name, player):
    """`start` gives an observation; `step` gives an observation, a reward and whether the episode is done."""
    episode = clerkbench.generate(name, "medium", 3)
    turns = turns_of(player, episode)
    expected, first = clerkbench.grade(episode, turns), start(task_name=name, difficulty="medium", seed=3)
    assert (first["track"], first["available_tools"]) == ("agent", clerkbench.tools(episode))
    assert first["prompt"] == f"{episode.instructions}\n\n{episode.documents}"

    actions = [{"tool_name": call["name"], "arguments": call["arguments"]} for call in calls_in(turns)]
    *before, (seen, earned, done) = map(step, [*actions, {"reply": turns[-1]["content"]}][: first["max_steps"]])
    assert [observation["result"] for observation, _, _ in before] == results_of(episode, turns)
    for observation, *outcome in before:
        changed = {key for key, value in observation.items() if first.get(key) != value}
        assert (changed, outcome) == ({"step_number", "tool_name", "result"}, [0, False])
    assert (earned, seen["score"], seen["part_scores"], done) == (expected.score, expected.score, expected.parts, True)
    assert seen["passed"] == expected.passed == (player in ("reference", "bad calls"))
    assert seen["out_of_turns"] == (player == "past the limit")


@each_task
@each_player
def test_in_process(name, player):
    play = reset(task_name=name, difficulty="medium", seed=3)
    check_route(lambda **_: play.observation, play.step, name, player)


@each_task
@pytest.mark.parametrize("player", ["naive", "bad calls"])
def test_over_http_and_the_websocket(server, name, player):
    with httpx.Client(base_url=server, params={"episode_id": f"{name} {player}"}, timeout=120) as http:
        check_route(
            lambda **arguments: http.post("/reset", json=arguments).json()["observation"],
            lambda action: list(map(http.post("/step", json=action).json().get, ["observation", "reward", "done"])),
            name,
            player,
        )
    with GenericEnvClient(base_url=server).sync() as env:
        check_route(
            lambda **arguments: env.reset(**arguments).observation,
            lambda action: ((result := env.step(action)).observation, result.reward, result.done),
            name,
            player,
        )


@each_task
@pytest.mark.parametrize("way", ["actions", "json-rpc"])
def test_openenvs_mcp_client(server, name, way):
    episode = clerkbench.generate(name, "medium", 4)
    turns = turns_of("bad calls", episode)
    del turns[0]["tool_calls"][1:]  # The client cannot send these two.
    with MCPToolClient(base_url=server).sync() as env:

        def call(tool, arguments):
            if way == "json-rpc":
                return env.call_tool(tool, **arguments)
            return env.step(CallToolAction(tool_name=tool, arguments=arguments)).observation.result

        assert env.reset(task_name=name, difficulty="medium", seed=4).observation.prompt.endswith(episode.documents)
        listed = env.list_tools() if way == "json-rpc" else env.step(ListToolsAction()).observation.tools
        results = [call(each["name"], json.loads(each["arguments"])) for each in calls_in(turns)]
        last = env.step(ClerkAction(reply=turns[-1]["content"]))
    assert [[tool.name, tool.description, tool.input_schema] for tool in listed] == [
        list(tool["function"].values()) for tool in clerkbench.tools(episode)
    ]
    assert results == results_of(episode, turns)
    assert (last.reward, last.done, last.observation.step_number) == (1, True, len(results) + 1)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ({"name": "list_inbox", "arguments": {}}, "A tool call is"),
        ({"type": "call_tool"}, "A tool call is"),
        ({"tool_name": "list_inbox", "page": 1}, "cannot stand beside"),
        ({"field_name": "Total", "value": 1}, "no single fields"),
    ],
)
def test_a_misshapen_call_is_refused_and_does_not_end_the_episode(action, message):
    play = reset(task_name="payables_desk", tries=1)
    with pytest.raises(clerkbench.InputError, match=message):
        play.step(action)
    assert (play.steps, play.done) == (0, False)


def test_tools_and_tries_belong_to_their_own_tasks():
    with pytest.raises(clerkbench.InputError, match="has no tools"):
        reset().step({"tool_name": "ask"})
    with pytest.raises(clerkbench.InputError, match="one try"):
        reset(track="agent", tries=3)
    with pytest.raises(clerkbench.InputError, match="is on agent"):
        reset(task_name="payables_desk", track="text")


@each_task
def test_an_agent_task_implies_its_frozen_release(name):
    episode = clerkbench.load(name, "easy", "dev")[2]
    assert reset(task_name=name, split="dev", seed=2).observation["prompt"].endswith(episode.documents)


def test_odd_arguments_give_a_result_that_can_be_sent():
    play = reset(task_name="payables_desk")
    for arguments in ({"id": "\ud800"}, {"id": float("nan")}, [1], 5):
        seen = play.step({"tool_name": "open_record", "arguments": arguments}).observation
        assert list(seen["result"]) == ["error"]
        json.dumps(seen, allow_nan=False, ensure_ascii=False).encode()


def test_a_full_server_drops_no_agent_at_work():
    sessions = Sessions(limit=1, idle_seconds=60)
    sessions.add(reset(task_name="payables_desk"), named=False, replace=False)
    sessions.step(read_action({"tool_name": "list_inbox"}))
    with pytest.raises(FullError):
        sessions.add(reset(), named=False, replace=False)


@pytest.fixture(scope="module")
def rows():
    return training_dataset(track="agent", difficulty=["easy", "hard"], episodes=4)


def methods_of(environment):
    """As GRPOTrainer finds them."""
    names = [name for name, _ in inspect.getmembers(type(environment), inspect.isfunction)]
    return {name: getattr(environment, name) for name in names if name != "reset" and not name.startswith("_")}


def test_trl_is_offered_each_episodes_own_tools(rows):
    factories = environment_factory(rows)
    for row in rows:
        methods = methods_of(factories[row["environment"]]())
        tools = {tool["function"]["name"]: tool["function"] for tool in clerkbench.tools(from_row(row))}
        assert methods.keys() == tools.keys()
        for name, method in methods.items():
            wanted, given = tools[name]["parameters"], inspect.signature(method).parameters
            assert [key for key in given if given[key].default is inspect.Parameter.empty] == wanted["required"]
            assert method.__doc__.startswith(tools[name]["description"])
            choices = {
                k: list(get_args(h)) if get_origin(h) is Literal else None for k, h in get_type_hints(method).items()
            }
            assert choices == {key: schema.get("enum") for key, schema in wanted["properties"].items()}


@each_player
def test_trl_gets_the_same_results_and_scores(rows, player):
    """Its calls have parsed arguments and no id, and it answers an unknown tool by itself."""
    environments = {name: factory() for name, factory in environment_factory(rows).items()}
    completions, expected = [], []
    for row in rows:
        episode, environment = from_row(row), environments[row["environment"]]
        turns = turns_of(player, episode)
        if player == "bad calls":
            turns[0]["tool_calls"] = turns[0]["tool_calls"][1:2]
        assert environment.reset(**row) is None
        methods, completion = methods_of(environment), []
        for turn in turns:
            calls = [call | {"arguments": json.loads(call["arguments"])} for call in calls_in([turn])]
            completion.append(turn | {"tool_calls": [{"type": "function", "function": call} for call in calls]})
            completion += [{"role": "tool", "content": methods[c["name"]](**c["arguments"])} for c in calls]
        results = [json.loads(message["content"]) for message in completion if message["role"] == "tool"]
        assert results[: call_limit(episode)] == results_of(episode, turns)
        completions.append(completion)
        expected.append(clerkbench.grade(episode, turns).score)
    assert reward(completions=completions, **rows.to_dict()) == expected


def test_trls_reward_never_grades_a_tools_message(rows):
    interviews = rows.filter(lambda row: row["task"] == "scheme_interview").to_list()
    for row in [*interviews, *training_dataset("invoice_extraction", "easy", 1)]:
        *calls, last = reference_turns(from_row(row))
        completions = [[*calls, last], [*calls, last | {"role": "tool"}]]
        assert reward(completions=completions, **{key: [value] * 2 for key, value in row.items()}) == [1, 0]


@each_task
def test_inspect_gets_the_same_results_and_scores(name, tmp_path, run_inspect):
    players = [*PLAYERS, "cut off"]
    episodes = [replace(clerkbench.generate(name, "medium", key), id=each) for key, each in enumerate(players, 2)]
    write_dataset(tmp_path / "data", "agents", "generated", [("test", episode) for episode in episodes], "agent")
    by_prompt = {episode.documents: episode for episode in episodes}

    def play(request):
        episode = by_prompt[request.prompt]
        assert [tool["name"] for tool in request.tools] == [t["function"]["name"] for t in clerkbench.tools(episode)]
        turn = turns_of(episode.id, episode)[sum(each.role == "assistant" for each in request.turns)]
        finish = "length" if episode.id == "cut off" and turn["content"] else "stop"
        return Say(turn["content"], finish, calls=[ToolCall(**call) for call in calls_in([turn])])

    log, _ = run_inspect(name, tmp_path / "data", play)
    samples = {sample.id: sample for sample in log.samples}
    for episode in episodes:
        sample, turns = samples[episode.id], turns_of(episode.id, episode)
        score = sample.scores["exact_grader"]
        assert [json.loads(each.text) for each in sample.messages if each.role == "tool"] == results_of(episode, turns)
        assert score.value["score"] == (0 if episode.id == "cut off" else clerkbench.grade(episode, turns).score)
        outcomes = {"cut off": "truncated", "past the limit": "out_of_turns"}
        assert score.metadata["outcome"] == outcomes.get(episode.id, "graded")
