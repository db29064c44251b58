import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clerkbench.grading.find_answer import NoAnswerError, find_answer
from clerkbench.grading.json_spans import MAX_CHARACTERS
from clerkbench.grading.keys import CONFLICT, MISSING, fold_keys, lookup

RIGHT = '{"total": 12.5, "lines": [{"n": 1}]}'
ANSWER = {"total": Decimal("12.5"), "lines": [{"n": 1}]}
DRAFT = '{"total": 99}'
CUT_OFF = '{"lines": [{"n": 1}, {"n": 2}, {"n'


def answer_in(text, example=ANSWER):
    try:
        return find_answer(text, example).answer
    except NoAnswerError:
        return None


def test_only_valid_json_alone_is_bare():
    assert find_answer(f" {RIGHT}\n", ANSWER) == (ANSWER, True)
    assert find_answer(f"```json\n{RIGHT}\n```", ANSWER) == (ANSWER, False)
    assert find_answer('{"a": 1,}', ANSWER) == ({"a": 1}, False)
    assert find_answer('{"a": NaN}', ANSWER) == ({"a": "NaN"}, False)


@pytest.mark.parametrize(
    "reply",
    [
        "Here's the clerk's answer: @ That's all.",
        'The 5" pipe and the set {a, b} aside: @',
        'I must start with "{" and so: @',
        "An open { brace, then @",
        'I would write {"total": and so on. Final answer: @',
        'Start: {"total": [1, 2\n\n## Answer #1 (it\'s final): @',
        '{"total": "cut off\nLet me start again.\n@',
        '{"total": 99\n@',
        '```json\n{"lines": [{"n": 7},\n```\n```json\n@\n```',
        "DRAFT\nNo, wait.\n@",
        "@\nSo $\\frac{x}{2}$, ${}^2$ and {x} hold, and an empty object is {}",
        '@ It has the form {"total": ...}, or {"a", "b"}.',
        "@\nIn short: CUT",
        "\\boxed{@}",
        "{@}",
        "[@]",
        "See [1] and [a link](x): @",
        "<answer>@</answer>",
        "\ufeff@",
        "\ud800 @",
        "<think>DRAFT</think>@",
        "<think>DRAFT</think> and <think>CUT</think>@",
        "@<think>DRAFT</think>",
        "DRAFT</think>@",
        "CUT\n</think>\n@",
        '{"total": [</think>@',
        "No `<think>` tags are needed. @",
        "@ <Thinking>DRAFT</Thinking>",
        "@ <seed:think>DRAFT</seed:think>",
        "@ [THINK]DRAFT[/THINK]",
        "<|channel|>analysis<|message|>CUT<|end|>\n<|start|>assistant<|channel|>final<|message|>@<|return|>",
        "analysisWe try DRAFT.assistantfinal@",
        pytest.param("{" * 100_000 + "@", id="many open braces"),
        pytest.param("<think>" + "DRAFT" * 200_000 + "</think>@", id="long reasoning"),
    ],
)
def test_the_answer_is_found(reply):
    assert answer_in(reply.replace("@", RIGHT).replace("DRAFT", DRAFT).replace("CUT", CUT_OFF)) == ANSWER


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "The total is 12.5.",
        "[1, 2]",
        "[@, @]",
        "[@, ",
        "<think>@",
        "<think>@</think>I cannot say.",
        "@</think>",
        "@<think>But is it",
        "[THINK]@",
        "<|channel|>analysis<|message|>@",
        "analysisWe try @",
        '{"first": @, "second": ',
        '{"a \\"b\\"": @, "second": ',
        '{"all": [@, // one more\n @',
        '{"all": [@, ... @',
        '{"note": "not {\'total\': 1} but',
        '{"sum": 260 + 13, "inner": @}',
        '{"sum": 260 + 13, "inner": @, "more',
        '{"total": 1,234.50}',
        '{"a": [1, 2}',
        "{records: [@]}",
        pytest.param('{"a":' * 100_000, id="never closed"),
        pytest.param('{"a":' * 65 + "1" + "}" * 65, id="too deep"),
        pytest.param('{"a":' * 20_000 + "1" + "}" * 20_000, id="far too deep"),
        pytest.param('{"a": "' + "x" * MAX_CHARACTERS + '", "b": @}', id="too long"),
    ],
)
def test_there_is_no_answer(reply):
    assert answer_in(reply.replace("@", RIGHT)) is None


@pytest.mark.parametrize(
    ("after", "answer"),
    [
        ('The one line is `{"n": 1}`.', ANSWER),
        ('Sources: [{"page": 1}]\n```json\n{"n": 1}\n```', ANSWER),
        ('Note that I report `{"total": 3}` here.', ANSWER),
        ('This follows the format {"total": null, "lines": []}.', ANSWER),
        ('The format was {"total": "<amount>", "lines": ["..."]}', ANSWER),
        ('The format was {"total": <amount>, "lines": [...]}', ANSWER),
        ('No: {"Total": 3, "lines": []} as `{"n": 1}` shows.', {"Total": 3, "lines": []}),
        ('No.\n{"Total": 3}', {"Total": 3}),
        ('No. **Final answer:** {"total": null, "lines": []}', {"total": None, "lines": []}),
        ('No.\n{"answer": {"total": 3}}', {"total": 3}),
        ('Correction:\n{"total": 1,234.50}', None),
        ('Correction: {"total": 1,234.50, "lines": []}', None),
        ("```json\n{\n  total: 3\n}\n```", None),
        ('Again:\n```json\n{"total": 3, "lines": [{"n": 1}, {"n', None),
        ("No:\n{}", {}),
    ],
)
def test_only_what_is_set_apart_or_filled_in_replaces_an_answer(after, answer):
    assert answer_in(f"{RIGHT}\n{after}") == answer


def test_with_no_key_that_was_asked_for_the_last_object_counts():
    assert answer_in('One is {"a": 1}, another {"b": 2}') == {"b": 2}


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        (r'{"a": 0} $\boxed{\{"a\_b": [\{"c": 1\}]\}}$', {"a_b": [{"c": 1}]}),
        (r'So: {"a": "C:\\_x\\{"}', {"a": "C:\\_x\\{"}),
        ("{'a': 'it\\'s \"so\"', 'b': True, 'c': None}", {"a": 'it\'s "so"', "b": True, "c": None}),
        ("{'a': \"it's True\"}", {"a": "it's True"}),
        ('{ // don\'t }\n"a": [1, /* ] */ 2,], # "\n}', {"a": [1, 2]}),
        ('{"a": "http://x/#y,]",}', {"a": "http://x/#y,]"}),
        ('{"cards": {4711: [1, 2]}}', {"cards": {"4711": [1, 2]}}),
        ('{"vendor": "Roy\nand Sons", "n": 1}', {"vendor": "Roy\nand Sons", "n": 1}),
        ("```json\n{}\n```", {}),
        ('{"a": 1e999999, "b": -Infinity}', {"a": "1e999999", "b": "-Infinity"}),
        pytest.param('{"a": ' + "9" * 5000 + "}", {"a": "9" * 5000}, id="huge integer"),
    ],
)
def test_notations(reply, answer):
    assert answer_in(reply) == answer


def test_a_key_with_two_values_has_none():
    assert answer_in('{"a": 1, "a": 2, "a": 1, "b": 3, "b": 3}') == {"a": CONFLICT, "b": 3}
    assert lookup({"Due Date": 1, "due_date": 2}, "DueDate") is CONFLICT
    assert lookup({"Due Date": 1, "due-date": 1}, "DueDate") == 1


def test_an_omitted_key_is_not_null():
    assert lookup({"a": None}, "A") is None
    assert lookup({"a": None}, "b") is lookup(["b"], "b") is MISSING
    assert fold_keys("text") == {}


pieces = st.sampled_from([*"{}[]\"'\\:,#\n a1", "//", "/*", "```", "<think>", "</think>", '{"a":', "{}", "\ud800"])
awkward_text = st.lists(pieces, max_size=12).map("".join)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | awkward_text,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(awkward_text, inner, max_size=3),
    max_leaves=8,
)
objects = st.dictionaries(awkward_text, values, min_size=1, max_size=3)


@given(objects, st.sampled_from([None, 2]))
def test_any_object_survives_prose_and_reasoning(answer, indent):
    text = json.dumps(answer, indent=indent)
    assert answer_in(f"<think>{DRAFT}</think>It's this:\n```json\n{text}\n```\nDone {{x}}.", answer) == answer


@given(objects)
def test_python_notation_reads_as_json_does(answer):
    assert answer_in(f"Answer: {answer!r}", answer) == answer


@given(objects, st.sampled_from([None, 2]))
def test_no_part_of_a_cut_off_answer_is_an_answer(inner, indent):
    text = json.dumps({"first": inner, "rest": [inner, inner]}, indent=indent)
    assert not any(answer_in(text[:end], {"first": 0, "rest": 0}) for end in range(0, len(text), 3))


@given(st.lists(pieces, max_size=60).map("".join))
def test_any_text_gives_an_object_or_nothing(text):
    assert isinstance(answer_in(text), dict | None)


def test_no_break_spaces_between_tokens_are_white_space():
    assert answer_in('{\u00a0"a":\u00a01,\u202f"b":\u00a0"x\u00a0y"}') == {"a": 1, "b": "x\u00a0y"}


def test_a_broken_answer_says_where_it_breaks():
    with pytest.raises(NoAnswerError, match=r'line 3\. .*"total": 1,▶234\.50'):
        find_answer('So:\n{\n "lines": [],\n "total": 1,234.50\n}', ANSWER)
    with pytest.raises(NoAnswerError, match="never closed"):
        find_answer('{"total": 1, "lines": []', ANSWER)


def test_hedging_is_not_settled_by_the_right_answer():
    hedged = {"first": ANSWER, "second": {"total": 99, "lines": []}}
    assert answer_in(json.dumps(hedged, default=float))["total"] == 99


@given(awkward_text, objects, awkward_text)
def test_the_short_cut_finds_what_the_scan_finds(before, answer, after):
    """A reasoning block in front changes nothing, but rules the short cut out."""
    text = f"{before}\n{json.dumps(answer)}\n{after}"
    assert answer_in(text) == answer_in(f"<think></think>{text}")
