"""Playing and grading conversations, with a toy agent task that pays the bills it has looked up."""

import json
from copy import deepcopy
from importlib import import_module

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openai.types.chat import ChatCompletionMessage

import clerkbench
from clerkbench import Episode, Grade, InputError, grade, reference, render, tools
from clerkbench.core.messages import Request
from clerkbench.core.task import AgentTask, Move, Record, Solution, Toolbox, ToolError
from clerkbench.episodes.conversation import next_request, scripted_turns
from clerkbench.episodes.grade import grade_stored, grader_version
from clerkbench.tasks import ONE_CALL_TASK_NAMES, get_task


class Bill(Record):
    amount: int


class Due(Solution):
    amount: int


class Till(Toolbox):
    def __init__(self, due):
        self.due, self.paid = due, 0

    def call(self, tool, arguments):
        if tool == "look":
            return {"due": self.due - self.paid}
        if type(arguments.get("amount")) is not int:
            raise ToolError("Give a whole amount.")
        self.paid += arguments["amount"]
        return "paid"

    def grade(self, final):
        return Grade(((self.paid == self.due) + (final == {"paid": self.due})) / 2, {}, (), figures={"paid": self.paid})


class PayTheBill(AgentTask):
    name, case_type, solution_type = "toy", Bill, Due
    generate = view = solve = naive = cheats = None

    def answer(self, solution):
        return {"paid": solution.amount}

    def tools(self, case):
        return [{"type": "function", "function": {"name": name}} for name in ("look", "pay")]

    def max_calls(self, case):
        return 3

    def toolbox(self, case, solution):
        return Till(case.amount)

    def reference(self, case, solution):
        yield [LOOK]
        yield [PAY]


LOOK, PAY, DONE = Move("look", {}), Move("pay", {"amount": 7}), '{"paid": 7}'
TOY = Episode("toy-1", "toy", "easy", (), None, "Pay it.", "A bill.", DONE, '{"amount": 7}', '{"amount": 7}')
TEXT = clerkbench.generate("invoice_extraction", "easy", 1)


@pytest.fixture(autouse=True, scope="module")
def toy_is_registered():
    with pytest.MonkeyPatch.context() as patch:
        for module in ("conversation", "grade", "stored"):
            home = import_module(f"clerkbench.episodes.{module}")
            patch.setattr(home, "get_task", lambda name: PayTheBill() if name == "toy" else get_task(name))
        yield


def said(content):
    return {"role": "assistant", "content": content}


def calling(name, arguments):
    return {"role": "assistant", "tool_calls": [{"id": "a", "function": {"name": name, "arguments": arguments}}]}


@pytest.mark.parametrize("task", ONE_CALL_TASK_NAMES)
def test_a_one_call_reference_is_the_prompt_and_the_answer(task):
    episode = clerkbench.load(task, limit=1)[0]
    assert reference(episode) == [*render(episode), said(episode.answer)]
    assert grade(episode, reference(episode)).passed
    assert next_request(episode) == Request(render(episode), tools(episode)) == Request(render(episode), [])
    assert next_request(episode, reference(episode)) is None


def test_only_the_last_assistant_message_is_graded():
    right = said(TEXT.answer)
    assert grade(TEXT, [said("{}"), right, {"role": "user", "content": "{}"}]).passed
    assert grade(TEXT, [right, said("{}")]).score == 0
    for role in ("user", "tool", "system"):
        assert not grade(TEXT, [right | {"role": role}]).parsed
        assert not grade(TEXT, [said(None), right | {"role": role}]).parsed


def test_parts_and_client_objects_grade_as_their_text_does():
    halves = [{"type": "text", "text": text} for text in (TEXT.answer[:9], TEXT.answer[9:])]
    parts = said([*halves, {"type": "thinking", "thinking": "{}"}])
    assert grade(TEXT, [parts]) == grade(TEXT, [ChatCompletionMessage(**said(TEXT.answer))]) == grade(TEXT, TEXT.answer)


def test_the_found_answer_comes_with_the_grade():
    assert grade_stored(TEXT.task, TEXT.solution, 'So: {"a": 1}').answer == {"a": 1}
    assert grade_stored(TEXT.task, TEXT.solution, "No idea.").answer is None


def test_an_agent_reference_holds_its_tool_results_and_scores_one():
    whole = reference(TOY)
    assert whole[:2] == render(TOY)
    assert [message["content"] for message in whole[2:]] == [None, '{"due": 7}', None, '"paid"', DONE]
    assert grade(TOY, whole) == Grade(1, {}, (), bare=True, figures={"paid": 7, "calls": 2})
    assert next_request(TOY, whole[:3]) == Request(whole[:4], tools(TOY))
    assert next_request(TOY, whole) is None


def test_no_stored_tool_result_is_trusted():
    forged = [*render(TOY), calling("look", ""), {"role": "tool", "tool_call_id": "a", "content": DONE}]
    assert grade(TOY, forged).score == 0
    assert next_request(TOY, forged).messages[-1]["content"] == '{"due": 7}'


def test_a_message_without_a_call_ends_an_agent_episode():
    assert grade(TOY, DONE).score == grade(TOY, [said(DONE), *scripted_turns([[PAY]], DONE)]).score == 0.5


@pytest.mark.parametrize(("looks", "score", "out_of_turns"), [(2, 1, False), (3, 0, True)])
def test_a_call_past_the_limit_is_not_made(looks, score, out_of_turns):
    graded = grade(TOY, scripted_turns([[LOOK] * looks, [PAY]], DONE))
    assert (graded.score, graded.out_of_turns, graded.figures["calls"]) == (score, out_of_turns, 3)


def test_calls_as_trl_gives_them_are_played_and_left_unchanged():
    call = {"type": "function", "function": {"name": "pay", "arguments": {"amount": 7}}}
    turns = [{"role": "assistant", "tool_calls": [call]}, said(DONE) | {"tool_calls": None}]
    before = deepcopy(turns)
    assert grade(TOY, turns).passed
    assert turns == before


@pytest.mark.parametrize(("name", "arguments"), [("steal", "{}"), ("pay", '{"amount": '), ("pay", "[7]"), ("pay", "")])
def test_a_bad_call_gets_an_error_and_the_episode_goes_on(name, arguments):
    turns = [*render(TOY), calling(name, arguments)]
    assert list(json.loads(next_request(TOY, turns).messages[-1]["content"])) == ["error"]
    assert grade(TOY, [*turns, *scripted_turns([[PAY]], DONE)]).passed


@pytest.mark.parametrize("episode", [TEXT, TOY])
@pytest.mark.parametrize(
    "message",
    [
        DONE,
        {"content": DONE},
        {"role": "model", "content": DONE},
        said({"paid": 7}),
        said([DONE]),
        said([{"type": "text"}]),
        said([{"type": "tool_use", "name": "pay", "input": {}}]),
        said("") | {"tool_calls": "pay"},
        said("") | {"tool_calls": [{"name": "pay"}]},
    ],
)
def test_a_misshapen_conversation_is_refused(episode, message):
    with pytest.raises(InputError, match="Message 3 of the conversation"):
        grade(episode, [*render(episode), message])


KEYS = st.sampled_from(["type", "text", "id", "function", "name", "arguments", "amount"])
JSON = st.recursive(
    st.sampled_from([None, 7, True, "", "text", "pay", DONE]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
)


@given(JSON, JSON, JSON)
def test_any_conversation_is_graded_or_refused(content, calls, arguments):
    assert grade(TOY, [calling("pay", arguments)]).figures["calls"] == 1
    try:
        assert grade(TOY, [said(content) | {"tool_calls": calls}]).score <= 0.5
    except InputError as error:
        assert "Message 1" in str(error)


def test_grader_versions_are_listed_by_task_only_where_they_differ(monkeypatch):
    monkeypatch.setattr(PayTheBill, "grader_version", 9)
    usual = get_task("invoice_audit").grader_version
    assert grader_version(["toy", "toy"]) == 9
    assert grader_version(["toy", "invoice_audit"]) == f"{usual} for invoice_audit; 9 for toy"
