"""A model that cannot see, and a server that loses tools or their calls, are found out at once."""

import math

import pytest

import clerkbench
from clerkbench.dataset.writing import write_dataset
from fake_provider import ALL_ROUTES, IMAGE_TOKENS, Error, Say

pytestmark = pytest.mark.usefixtures("short_waits")


def drops_images(request):
    return Say("I see no page.", tokens=(request.tokens - IMAGE_TOKENS * len(request.images), 5))


def refuses_images(error):
    return lambda request: error if request.images else "OK"


@pytest.mark.parametrize("route", ALL_ROUTES)
@pytest.mark.parametrize(
    ("script", "calls"),
    [
        (drops_images, 2),
        (refuses_images(Error(400, "fake is not a multimodal model", "invalid_request_error")), 2),
        (refuses_images(Error(500, "image input is not supported - hint: provide the mmproj")), 2),
        (refuses_images(Error(500, "Internal error.")), 3),
    ],
)
def test_a_model_that_cannot_see_gets_one_message(bench, scans, route, script, calls, capsys):
    bench.script(script)
    row = bench.run(route, dataset=scans, label="v1").iloc[0]
    assert math.isnan(row.score)
    assert "cannot see" in row.note
    assert capsys.readouterr().err.count("cannot see") == 1
    assert len(bench.requests) == calls

    bench.script(bench.right)
    assert bench.score(route, dataset=scans, label="v1") == 1
    assert len(bench.requests) == calls + 6


def test_images_that_litellm_drops_are_found(bench, scans):
    bench.script(lambda request: "I see no page.")
    assert "cannot see" in bench.run("deepseek", "deepseek/deepseek-v4-pro", dataset=scans).iloc[0].note
    assert not any(request.images for request in bench.requests)


@pytest.mark.parametrize(
    ("answer", "calls"), [("No.", 7), (Say("No.", tokens=(900, 5)), 7), (Say("No.", tokens=None), 6)]
)
def test_a_weak_reader_is_ranked_and_a_finished_run_makes_no_call(bench, scans, answer, calls):
    bench.script(lambda request: answer)
    for _ in range(2):
        assert bench.score(dataset=scans, label="v1") == 0
        assert len(bench.requests) == calls


def test_a_bad_key_or_one_stray_error_is_not_taken_for_blindness(bench, scans, capsys):
    bench.script(lambda request: Error(500) if request.number == 0 else bench.right(request))
    assert bench.score(dataset=scans) == 1
    bench.script(lambda request: Error(400, "Unsupported value: temperature."))
    bench.run(dataset=scans)
    assert "cannot see" not in capsys.readouterr().err


@pytest.fixture(scope="module")
def interviews(tmp_path_factory):
    folder = tmp_path_factory.mktemp("interviews")
    drawn = [clerkbench.generate("scheme_interview", "easy", key) for key in range(4)]
    write_dataset(folder, "interviews", "generated", [("test", episode) for episode in drawn])
    return folder


def drops_tools(request):
    return Say("I have no tools.", tokens=(sum(turn.tokens for turn in request.turns), 5))


def refuses_tools(request):
    return Error(400, '"auto" tool choice requires --enable-auto-tool-choice') if request.tools else "OK"


@pytest.mark.parametrize("route", ALL_ROUTES)
@pytest.mark.parametrize(("script", "said"), [(drops_tools, "drops the tools"), (refuses_tools, "refuses tools")])
def test_a_server_that_loses_the_tools_is_stopped(bench, interviews, route, script, said):
    bench.script(script)
    row = bench.run(route, dataset=interviews).iloc[0]
    assert math.isnan(row.score)
    assert said in row.note
    assert len(bench.requests) == 2


@pytest.mark.parametrize(
    ("text", "unparsed"),
    [
        ('<tool_call>\n{"name": "NAME", "arguments": {}}\n</tool_call>', True),
        ('<|python_tag|>{"name": "NAME", "parameters": {}}', True),
        ("<tool_call><function=NAME></function></tool_call>", True),
        ("[TOOL_CALLS]NAME[ARGS]{}", True),
        ("[NAME(fact='age')]", True),
        ('<tool_call>{"name": "NAME", "argum', False),
        ('<tool_call>{"name": "made_up", "arguments": {}}</tool_call>', False),
        ("I would call NAME.", False),
    ],
)
def test_only_well_formed_calls_in_the_text_are_the_servers_fault(bench, interviews, text, unparsed):
    bench.script(lambda request: text.replace("NAME", request.tools[0]["name"]) if request.tools else "OK")
    row = bench.run(dataset=interviews).iloc[0]
    assert ("unparsed" in row.note, math.isnan(row.score)) == (unparsed, unparsed)
